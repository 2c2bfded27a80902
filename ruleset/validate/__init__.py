"""Everything that `ruleset validate` looks for. `check.py` puts the parts in order."""
