"""Presents any spec as a PettingZoo environment or an OpenSpiel game. See docs/adapters.md.

Learning tools need four things that the engine does not give directly. Each has a module, which
`pettingzoo` and `openspiel` build on:

- `numbering` gives the moves a fixed range of action ids, and `choices_cache` remembers those of
  recent decisions.
- `tensors` encodes a seat's view as a vector of a fixed size.
- `rewards` turns the result into a number for each seat.
- `recall` gives a seat's whole history as an information state.

The ids, tensors and information states are made only from what the seat can see, so an agent cannot
learn from a leak.
"""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_rl() -> Iterator[None]:
    """Wraps imports of the extra `rl`, so that a missing one says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = "install Ruleset with its extra `rl`, as in `pip install '.[rl]'`"
        message = f"this adapter needs `{error.name}`; {remedy}"
        raise ModuleNotFoundError(message, name=error.name) from None
