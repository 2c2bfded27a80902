"""Turns the engine's integers back into the game's own words.

Compiled code deals only in numbers. A state is an array of them, a move is one number, and the log
is a stream of them. The `Program` has the names, and this package applies them:

- `views.py` reads a state, as one seat sees it or with nothing hidden.
- `clues.py` reads what a seat can tell of an item that it cannot see.
- `moves.py` gives each legal move a name that no other legal move has.
- `events.py` turns the stream that a move emits into a log.
- `explain.py` says why a move is not legal.
- `phrasing.py` has the `Wording` that a front end replaces in order to use another language.

Names are looked up only when someone asks for them, so random playouts and searches never pay for
text.

Secrets are kept here too. The state records which seats know each item, and each event carries the
set of seats that may be told it. Everything that is written for a seat is built up from those sets.
Nothing is written in full and then censored, since a detail that the censor overlooked would be a
leak.
"""
