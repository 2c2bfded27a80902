"""Turns checked rules into a `Program`: cuts the flow at its decisions, and lowers it to IR."""

# Each of these fills in its part of the tables in `lowering`.
from ruleset.compiler.graph import decisions
from ruleset.compiler.lower import (
    aggregates,
    collections,
    concealment,
    geometry,
    repetitions,
    scalars,
    statements,
)

__all__ = [
    "aggregates",
    "collections",
    "concealment",
    "decisions",
    "geometry",
    "repetitions",
    "scalars",
    "statements",
]
