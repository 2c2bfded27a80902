"""What can go wrong in play."""

from interpreter.program import Site


class Trapped(Exception):
    """A back end met a `Trap`."""

    def __init__(self, site: int) -> None:
        super().__init__(site)
        self.site = site


class Fault(Exception):
    """The rules cannot go on. The caller adds the seed and the moves, which only it knows."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.site = site
