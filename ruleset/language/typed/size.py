"""Says which parts of a spec make its rules too large, and what to do about it."""

from collections import Counter
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, listing
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.source import Span, Text

MOST_NAMED = 3

REMEDIES = {
    "define": (
        "A define is compiled again for each new number or name that it is given, so pass one that "
        "is read from an attr or a var"
    ),
    "action": "Move the lines that repeat into a define",
    "card": "Move what the cards have in common into a define, and their numbers into attrs",
}


class Owner(NamedTuple):
    """The define, action or card that some code is counted against.

    `name` is None for code in a phase, the setup or the end.
    """

    kind: str  # "define", "action", "card", or "" where there is no name
    name: Text | None
    attr: str = ""  # for a card or a cell: the effect or formula that the code is written under

    def describe(self) -> str:
        if self.name is None:
            return "the setup, phases and end"
        return (
            f"the `{self.attr}` of `{self.name}`" if self.attr else f"the {self.kind} `{self.name}`"
        )


def too_large(spent: Counter[Owner], span: Span) -> Diagnostic:
    """Makes the error, given how much code each owner has.

    The error points at the owner with the most. If that has no name, it points at `span`, where the
    limit happened to be passed.
    """
    total, largest = spent.total(), spent.most_common(MOST_NAMED)
    causes = [f"{owner.describe()} ({_share(count, total)})" for owner, count in largest]
    cards = {owner: count for owner, count in spent.items() if owner.kind == "card"}
    first = largest[0][0]
    kind = first.kind
    if len(cards) > MOST_NAMED and 2 * sum(cards.values()) > total:
        kind = "card"
        causes.append(f"{len(cards):,} cards in all ({_share(sum(cards.values()), total)})")
    remedy = REMEDIES.get(kind, REMEDIES["action"])
    message = f"the rules are too large; the most code is in {listing(causes)}. {remedy}"
    return (first.name.span if first.name else span).diagnostic(Code.LIMIT, message)


def _share(count: int, total: int) -> str:
    return f"{count / total:.0%}" if 100 * count >= total else "under 1%"
