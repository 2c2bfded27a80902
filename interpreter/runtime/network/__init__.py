"""Runs a trained bot: a small neural network, and a search that it guides.

- `features.py` lists the facts that the deciding seat knows about the position.
- `move_features.py` lists those about each move. `tile_regions.py`, `routes.py` and `notes.py`
  help both.
- `layers.py` turns those into a score for each move and a forecast of the game's result.
- `policy.py` chooses a move from the scores.
- `self_play.py` plays many games with it, and takes the notes that training learns from.
- `batch.py` plays many games with it for the lab.
- `puct.py` is the search.

All the arithmetic is in whole numbers, so a bot plays alike on every machine and engine.
`ruleset.learning` makes the tables that these routines read, and trains the weights.
"""
