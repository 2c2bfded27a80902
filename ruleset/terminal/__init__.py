"""The text front end: it plays a match at one keyboard, and prints games that were played.

`match_loop` runs `ruleset play`. It leaves the rules of a match to `ruleset.play`, as the server
does, and only reads lines (`keyboard`) and prints positions and menus (`position`). `story` prints
the log and the result, also for `run` and `replay`. `boards` renders the boards for both, with
the words of `contents`, the shapes and tiles of `laid`, and `canvas` for the geometry.

All output goes through `screen`, which keeps a spec's words from being taken as markup or control
codes. Input can come from a pipe as well as from a person, so a game can be scripted.
"""
