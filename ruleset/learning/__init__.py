"""Trains a bot for any game by self-play. docs/bots.md describes the result for users.

- `features` works out from the spec's types what the network is told. `codecs`, `patterns`,
  `surroundings` and `factors` help it.
- `network` holds what all of one game's bots share, and turns a `model` into weights that run.
- `training` is the loop. The engine plays, `experience` sorts its notes, and `ppo` and `optimisers`
  learn from them. `schedule` says how long and how boldly, and `checkpoints` keeps the best bot.
- `files` reads and writes a bot, and `cache` keeps the bots that `trained` has made. `varieties`
  trains the further bots that the lab needs.

The network runs in `interpreter.runtime.network`, in whole numbers. Only training uses floats, so
two machines may train different bots, but one bot's file plays alike on both.
"""
