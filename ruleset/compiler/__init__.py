"""Turns checked rules into a `Program`: cuts the flow at its decisions, and lowers it to IR."""

# Each of these fills in its part of the tables in `lowering`.
from ruleset.compiler.graph import decisions
from ruleset.compiler.lower import (
    aggregates,
    calls,
    collections,
    concealment,
    geometry,
    groups,
    repetitions,
    scalars,
    statements,
)

__all__ = [
    "aggregates",
    "calls",
    "collections",
    "concealment",
    "decisions",
    "geometry",
    "groups",
    "repetitions",
    "scalars",
    "statements",
]
