"""Builds a layer's rows out of named factors, so that features which are alike share weights.

The network has a row of weights for each feature, such as "this card is in my hand". Training does
not change those rows directly. Each is a fixed weighted sum of factors, such as "this card is in my
hand", "this card is anywhere of mine" and "something that costs 3 is in my hand", and training
changes the factors. So a rare card starts out like the cards that resemble it.

A factor is known by its name. That lets a bot's weights be carried over to a changed game.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from interpreter.runtime.network.features import EXACT, MOST_COPIES

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SHARE_BITS = 4
WHOLE = 1 << SHARE_BITS  # a factor's share of a row is counted in parts of this
HALF, QUARTER = WHOLE // 2, WHOLE // 4
LARGEST_LINEAR = 512

Terms = Sequence[tuple[str, int]]  # what a feature says, as parts that each have a share


class Rows:
    """The rows of one layer, each with its factors."""

    def __init__(self) -> None:
        self.count = 0
        self.names: dict[str, int] = {}  # each factor's number
        self.several: dict[int, int] = {}  # by row: the first of those for several copies
        self._entries: tuple[list[int], list[int], list[int]] = [], [], []

    def add(self, contexts: Sequence[str], block: Iterable[Terms]) -> int:
        """Adds a block of rows, and returns the first.

        A row gets a factor for each of its terms in each context. The first context names the block
        itself, and the others name what it has in common with other blocks.
        """
        first, names, (rows, columns, shares) = self.count, self.names, self._entries
        for terms in block:
            for context in contexts if terms else ():
                for term, share in terms:
                    rows.append(self.count)
                    columns.append(names.setdefault(f"{context}: {term}", len(names)))
                    shares.append(share)
            self.count += 1
        return first

    def add_multiples(self, row: int, contexts: Sequence[str], terms: Terms) -> None:
        """Adds the rows for two or more copies of a row, which has these contexts and terms."""
        copies = range(2, MOST_COPIES + 1)
        rows = (
            [*((term, n * share) for term, share in terms), *within(f"{n} of", terms[:1])]
            for n in copies
        )
        self.several[row] = self.add(contexts, rows)

    def matrix(self) -> "csr_array":
        """Returns each factor's share of each row."""
        import numpy as np
        from scipy.sparse import csr_array

        rows, columns, shares = (np.array(part, np.int32) for part in self._entries)
        return csr_array((shares, (rows, columns)), shape=(self.count, len(self.names)))


def label(name: str) -> Terms:
    return [(name, WHOLE)]


def within(name: str, terms: Terms) -> Terms:
    return [(f"{name} {term}", share) for term, share in terms]


@cache
def number_terms(bucket: int, span: int) -> Terms:
    """Describes a number, so that what is learnt of it also applies to the numbers near it.

    The terms are the bucket itself, its size, and its nearness to the marks on two coarser scales.
    `span` is how many buckets the number can fall in. The marks at 0 are left out, since an amount
    of 0 has no row.
    """
    if span <= 2:
        return label(f"={bucket}")
    terms = [(f"={bucket}", HALF), ("size", QUARTER * _middle(bucket))]
    for step in (step for step in (4, 16) if span > 2 * step):
        mark, past = divmod(bucket, step)
        for near, share in ((mark, step - past), (mark + 1, past)):
            terms.append((f"near {near * step}", WHOLE * share // step if near else 0))
    return [term for term in terms if term[1]]


def _middle(bucket: int) -> int:
    """Returns a typical number of a bucket, by undoing `features.bucket`."""
    halvings = max(0, abs(bucket) // (EXACT // 2) - 1)
    size = (abs(bucket) - halvings * (EXACT // 2) << halvings) + (1 << halvings) // 2
    return min(size, LARGEST_LINEAR) * (1 if bucket > 0 else -1)
