"""Plays a compiled `Program`. Knows nothing of YAML, of the language, or of any game."""
