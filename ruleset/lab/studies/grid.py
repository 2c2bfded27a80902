"""Reads the grid of a sweep from `--vary`. Each combination of values is a cell."""

import math
import re
from collections.abc import Iterable, Iterator

from ruleset.spec.text.names import fold, number
from ruleset.spec.text.source import Text
from ruleset.usage import OptionError

MOST_CELLS = 1000
PLAYERS = "players"  # the one name that can be varied and is not a param


def _refusal(message: str) -> OptionError:
    return OptionError(message, "--vary")


def read_grid(varied: Iterable[tuple[str, Text]], fixed: list[str]) -> dict[str, list[Text]]:
    """Does what `read_values` does, and refuses a grid that is too large to play whole."""
    grid = read_values(varied, fixed)
    if (cells := math.prod(map(len, grid.values()))) > MOST_CELLS:
        raise _refusal(f"that is {cells:,} cells, and a sweep has {MOST_CELLS:,} at most")
    return grid


def read_values(varied: Iterable[tuple[str, Text]], fixed: list[str]) -> dict[str, list[Text]]:
    """Returns the values of each varied name. A name in `fixed` is set by another option."""
    grid: dict[str, list[Text]] = {}
    for name, values in varied:
        if fold(name) in map(fold, [*grid, *fixed]):
            raise _refusal(f"`{name}` is given twice")
        grid[name] = list(dict.fromkeys(_values(values)))
    return grid


def _values(written: Text) -> Iterator[Text]:
    """Expands a list such as `1,2,5..8`. Each value keeps its place in the option, for errors."""
    for part in re.finditer(r"(?:^|(?<=,))[^,]*", written):
        start = written.start + part.start()
        value = Text.at(part[0].strip(), written.source, start, start + len(part[0]))
        first, dots, last = value.partition("..")
        low, high = number(first.strip()), number((last if dots else first).strip())
        if low is not None and high is not None and 0 <= high - low < MOST_CELLS:
            yield from (value.renamed(str(n)) for n in range(low, high + 1))
        elif dots:
            raise _refusal(f"`{value}` must be a range from low to high, of {MOST_CELLS:,} at most")
        else:
            yield value
