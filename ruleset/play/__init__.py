"""Runs games that have people in them. The terminal and the browser both build on it.

A `Match` (in `match`) is one such game, and is immutable: a move, an undo or an edit of the spec
returns a new match. A front end saves the new match with `autosave` before it shows it. So a
refused move or a failed write changes nothing, and a crash loses nothing that a player has seen.

- `session` begins a match or resumes one, from a command's options. `recent_games` finds the saved
  game, and `resuming` plays its moves again.
- `loaded_game` holds one version of the rules, with its words and its look.
- `seat_view` is what one seat sees, and `picking` builds that seat's move one choice at a time.
  `refusals` says why something cannot be chosen, and `recap` what the latest moves have changed.
- `undo` decides whether a move may be taken back, with the help of `secret_dependence`.
- `truncation` explains why an edit has made an earlier move illegal.
- `seats` reads who sits where, and `rulebook` words the rules for players.

Whatever a front end shows to a seat, even the reason for a refusal, must depend only on what that
seat can see. Much of the care in this package is for that.
"""
