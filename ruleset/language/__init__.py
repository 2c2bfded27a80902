"""Gives a spec its meaning: parses its code, resolves names, and infers types and effects."""
