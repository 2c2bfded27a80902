"""Works out and words what a move costs, from its action's `pay`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.language.check import coerce
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Const, Expr, Read, Table
from ruleset.show.move_formulas import MoveFormulas, Offer, Picks
from ruleset.show.styles import StyleChecker
from ruleset.show.words import Words
from ruleset.spec.text.names import fold


class _Amount(NamedTuple):
    """One number that is due, and the var or the entry of a table that pays it."""

    due: Expr
    purse: Read


class Prices:
    """The prices of one action. One that could tell the player a secret is left out."""

    def __init__(self, words: Words, action: Action, checked: StyleChecker) -> None:
        self.words, self.action = words, action
        amounts = (amount for price in action.prices for amount in _amounts(price))
        self._amounts = [one for one in amounts if all(map(checked.is_known_to_me, one))]
        formulas = [
            node
            for due, purse in self._amounts
            for node in (due, purse, purse.place or coerce.number(0, purse.span))
        ]
        self._formulas = MoveFormulas(words, action, formulas)

    def of(self, offer: Offer, moves: Sequence[Picks]) -> list[str]:
        """Returns each move's price in words, or nothing if it is free or cannot be told."""
        if not self._amounts:
            return [""] * len(moves)
        found = self._formulas.values(offer, moves)
        return [self._listed(values, values[::3]) for values in found]

    def shortfall(self, offer: Offer, picks: Picks) -> str:
        """Says that the player cannot pay for a move, and if possible by how much."""
        (values,), say = self._formulas.values(offer, [picks]), self.words.say
        if price := self._listed(values, values[::3]):
            have = self._listed(values, values[1::3])
            return say("That costs {price}, and you have {have}.", price=price, have=have)
        return say("You cannot pay for that.")

    def _listed(self, values: list[int], numbers: list[int]) -> str:
        if NONE in values:
            return ""
        entries = zip(self._amounts, values[::3], values[2::3], numbers, strict=True)
        return self.words.listing(
            self._amount(one.purse, place, number) for one, due, place, number in entries if due
        )

    def _amount(self, purse: Read, place: int, number: int) -> str:
        field = purse.field
        unit = field.keys.names[place] if field.keys and not field.keys.axes else field.name
        # A name such as `lives 1` words that one amount, which may need a singular.
        named = self.words.names.get(fold(f"{unit} {number}"))
        return named or self.words.say(
            "{amount} {unit}", amount=number, unit=self.words.spoken(unit)
        )

    def in_general(self) -> Iterator[str]:
        """Yields sentences on what the action costs, for the rulebook."""
        words, fixed = self.words, []
        for price in self.action.prices:
            purse, amount = price.purse, price.amount
            if rule := words.rule(amount.span.words):
                yield rule
            elif isinstance(purse, Read) and isinstance(amount, Const) and _has_fixed_key(purse):
                place = purse.place.value if isinstance(purse.place, Const) else 0
                fixed.append(self._amount(purse, place, amount.value))
            else:
                name = purse.span.words.partition("[")[0].rpartition(".")[2]
                yield words.say("It has a price, paid from {purse}.", purse=words.spoken(name))
        if fixed:
            yield words.say("It costs {price}.", price=words.listing(fixed))

    def can_be_paid_once(self, rules: nodes.Rules) -> bool:
        """Whether the action empties a purse that no rule fills again."""
        paid = {price.purse.span for action in rules.actions for price in action.prices}
        purses = {
            purse.field
            for due, purse in self._amounts
            if isinstance(due, Const) and 0 < max(purse.field.values) == due.value
        }
        for node in nodes.walk(*nodes.statements_of(rules)) if purses else ():
            match node:
                case nodes.Assign(target=Read() as target) if target.span not in paid:
                    purses.discard(target.field)
        return bool(purses)


def _has_fixed_key(purse: Read) -> bool:
    return purse.place is None or isinstance(purse.place, Const)


def _amounts(price: nodes.Price) -> Iterator[_Amount]:
    """Splits a price into single numbers. A bundle has none, since the player picks it."""
    purse, due = price.purse, price.amount
    if isinstance(purse, Read):
        yield _Amount(due, purse)
    elif isinstance(purse, Table) and isinstance(due, Table):
        for key in (key for key in due.keys.values if key in purse.keys.values):
            own, owed = (_entry(table, key) for table in (purse, due))
            if isinstance(own, Read):
                yield _Amount(owed, own)


def _entry(table: Table, key: int) -> Expr:
    place = coerce.number(table.keys.values.index(key), table.span)
    return coerce.entry(table, table.holder, place, table.span)
