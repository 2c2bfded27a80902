"""The routines that every game needs in order to be played.

- `play` runs the phase graph from one decision to the next, and `move_list` collects the legal
  moves there.
- `turns` passes the turn, counts rounds and finds the winners.
- `zones` and `exchange` move items. They keep `knowledge`, the record of what each seat knows, up
  to date, and `concealment` keeps secret picks out of that record.
- `clues` records what a seat has been shown of an item that it cannot see.
- `game_rng` is the game's random number generator, and is part of the state. `bot_rng` is the bots'
  generator, and is not, so a bot's thinking never changes the dice.
- `history` detects repeated positions, and `lists` has algorithms over arrays.
"""
