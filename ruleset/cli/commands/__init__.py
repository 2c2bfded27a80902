"""One module for each command. `ruleset.cli` says how to add one."""
