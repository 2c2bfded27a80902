"""What can go wrong in play."""

from collections.abc import Sequence

from interpreter.ir.program import Site, Slots


class Trapped(Exception):
    """A back end met a `Trap`."""

    def __init__(self, site: int) -> None:
        super().__init__(site)
        self.site = site


class Fault(Exception):
    """The rules cannot go on. The caller adds the seed and the moves, which only it knows."""

    def __init__(
        self, site: Site, slots: "Slots | None" = None, events: Sequence[int] = ()
    ) -> None:
        """`slots` is the state as the fault left it."""
        super().__init__(site)
        self.site = site
        self.slots = slots
        self.events = events
