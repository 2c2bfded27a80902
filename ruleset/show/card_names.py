"""The names that a designer typed for the items, and the reading of them back into ids."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from ruleset.diagnostics import printable
from ruleset.language.typed.cards import printed_cards
from ruleset.language.typed.world import World
from ruleset.spec.text.names import fold

# A keyboard has only the plain forms of these.
PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


def typed_names(world: World) -> dict[str, str]:
    """Returns the name of each id that has one, on one line and with no control characters."""
    names = ((id, " ".join((card.name or "").split())) for id, card in printed_cards(world).items())
    return {id: printable(name) for id, name in names if name}


def loosely(name: str) -> str:
    """Returns the form in which a name is compared with what a player types."""
    return fold(" ".join(name.split())).translate(PLAIN_MARKS).casefold()


class NameReader:
    """Finds the items' names in a line that a player has typed.

    A name cannot stand for its id if another item shares it, or if it is one of the game's other
    `words`. Moves then show the id.
    """

    def __init__(self, names: Mapping[str, str], words: Iterable[str]) -> None:
        meanings = {(loosely(name), id) for id, name in names.items()}
        meanings |= {(loosely(word), word) for word in words}
        uses = Counter(key for key, _ in meanings)
        self.distinct = {id: name for id, name in names.items() if uses[loosely(name)] == 1}
        self._ids = {loosely(name): id for id, name in self.distinct.items()}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._ids), default=0)

    def with_ids(self, line: str) -> str:
        """Replaces each name by its id. Where several names begin at a word, the longest wins.

        A comma between two picks is dropped.
        """
        # Words and the gaps between them alternate.
        parts, read = re.split(r"(,? |[+@])", " ".join(line.split())), []
        while parts:
            sizes = range(min(len(parts), 2 * self._longest + 1), 0, -2)
            ids = ((size, self._ids.get(loosely("".join(parts[:size])))) for size in sizes)
            size, word = next(((size, id) for size, id in ids if id), (1, parts[0]))
            read += [word, *(gap.lstrip(",") for gap in parts[size : size + 1])]
            parts = parts[size + 1 :]
        return "".join(read)
