"""The exceptions that are raised when a game's rules fail during play."""

from collections.abc import Sequence

from interpreter.ir.program import Site, Slots


class Trapped(Exception):
    """Raised by a back end when the code reaches a `Trap`.

    `site` is an index into `Program.sites`. The caller looks it up and raises a `Fault`.
    """

    def __init__(self, site: int) -> None:
        super().__init__(site)
        self.site = site


class Fault(Exception):
    """The rules cannot go on, as when they divide by zero.

    `site` has the place in the spec and the message, `slots` is the state as the fault left it, and
    `events` is what had been emitted until then. The caller adds the seed and the moves to the
    report, because only the caller knows them.
    """

    def __init__(
        self, site: Site, slots: "Slots | None" = None, events: Sequence[int] = ()
    ) -> None:
        super().__init__(site)
        self.site = site
        self.slots = slots
        self.events = events
