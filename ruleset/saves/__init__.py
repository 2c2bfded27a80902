"""Writes games to files, and plays them again.

A saved game holds no position. It holds the text of the spec's files, the params, the seed and the
moves, from which every position follows. So a file stays valid when the engine's state changes its
layout, and can be played again under an edited spec. It also holds a hash of each position, which
shows the first move at which a replay differs.

- `format` reads and writes the JSON, and computes the hashes.
- `replay` plays a saved game again, and says what differs.
- `paths` names the files that go with a saved game, and `backups` keeps one that is about to be
  replaced.
"""
