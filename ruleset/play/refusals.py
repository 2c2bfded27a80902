"""Says why a thing on the table cannot be chosen, in a sentence that tells the player no secret.

The thing is tried as the next pick of each action that is on offer. The action with which it gets
furthest gives the reason: the first condition that the pick breaks, or else the one that stops all
the moves that could follow from it. Only items that the player can see are ever tried.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import chain, islice, product
from typing import NamedTuple

from interpreter.decode.views import pile
from interpreter.errors import Fault
from interpreter.ir import NONE
from interpreter.ir.program import SKIP, Pick, Sort
from ruleset.language.typed import nodes
from ruleset.play.picking import DONE, Picker
from ruleset.show.move_formulas import Picks
from ruleset.show.prompts import ActionPrompts
from ruleset.show.templates import with_full_stop
from ruleset.spec.text.names import fold

MOST_TRIES = 300  # ways to complete a move, for each action


class Progress(IntEnum):
    """How far a thing gets as an action's pick."""

    NOT_IN_COLLECTION = 0
    ACTION_RULED_OUT = 1
    BREAKS_A_RULE = 2
    LEADS_NOWHERE = 3


class _Reason(NamedTuple):
    progress: Progress
    text: str


def why_not(picker: Picker, path: Sequence[str], key: str) -> str:
    """Explains why `key` cannot follow the path. Raises `Refused` if the path is not valid."""
    say, question = picker.words.say, picker.ask(path)
    candidates = [one for one in picker.left_after(path) if one.left and not one.by_clicks]
    begun = {one.number: one.made for one in candidates}
    if not path:
        begun = {
            number: () for group in picker.decision.offers for number in group if number != SKIP
        }
    meanings = _meanings(picker, key)
    if question.is_subset and [option.key for option in question.options] == [DONE]:
        return say("You cannot choose any more. Take one back, or confirm your choice.")
    reasons = [
        reason
        for number, made in begun.items()
        if (reason := _Trial(picker, picker.prompts[number], made).reason(meanings))
    ]
    best = max(reasons, key=lambda reason: reason.progress, default=None)
    if best and best.text:
        return best.text
    not_now = say("That cannot be chosen now.")
    return f"{not_now} {with_full_stop(question.prompt)} {question.about}".strip()


def _meanings(picker: Picker, key: str) -> dict[Sort, int]:
    """Returns what a key stands for. A click on an item on a board also means its cell."""
    program, viewer = picker.words.program, picker.seat_view.viewer
    if key in (seats := {f"p:{seat}": seat for seat in range(program.players)}):
        return {"player": seats[key]}
    name, _, depth = key[2:].partition("#")
    zone = next((n for n, zone in enumerate(program.zones) if zone.name == name), None)
    if zone is None:
        return {}
    found: dict[Sort, int] = {"zone": zone}
    for place, item in enumerate(pile(program, viewer.slots, zone), 1):
        if (depth or program.zones[zone].board and "1") == str(place) and viewer.knows(item):
            found["item"] = item
    return found


class _Trial:
    """Tries values as the next pick of one action, after the picks that are `made`."""

    def __init__(self, picker: Picker, prompts: ActionPrompts, made: Picks) -> None:
        self.picker, self.prompts, self.made = picker, prompts, made
        self.words, self.action = picker.words, prompts.action
        self.offer = picker.offer(self.action.index)
        self.picks = self.words.program.actions[self.action.index].picks
        self.rules = nodes.conditions_of(self.action)  # the collections, then `when` and `ensure`

    def reason(self, meanings: dict[Sort, int]) -> _Reason | None:
        """Returns None if the thing is not even of the sort that the pick takes."""
        pick = next(iter(self.picks[len(self.made) :]), None)
        value = self._value(pick, meanings) if pick else None
        if pick is None or value is None:
            return None
        outside = _Reason(Progress.NOT_IN_COLLECTION, self._sentence(len(self.made), ()))
        if pick.most or self.prompts.tests is None:
            return outside
        picks = (*self.made, (value,))
        failures = self._failures(picks)
        first = next(failures, None)
        if first and first[0] is not None and first[0] <= len(self.made):
            return outside
        (results,) = self.prompts.tests.values(self.offer, [picks])
        for number, (condition, holds) in enumerate(zip(self.action.when, results, strict=True)):
            if condition.depth <= len(picks) and holds == 0:
                progress = Progress.BREAKS_A_RULE if condition.depth else Progress.ACTION_RULED_OUT
                return _Reason(progress, self._explained(len(self.picks) + number, picks))
        return self._dead_end(picks, [first, *failures] if first else [])

    def _value(self, pick: Pick, meanings: dict[Sort, int]) -> int | None:
        value = meanings.get(pick.sort)
        if value is None and "zone" in meanings:  # A cell can stand for the attr that is picked.
            for board in self.picker.loaded.look.world.boards.values():
                attr = board.fields.get(pick.name)
                if attr and not (attr.changes or attr.keys) and meanings["zone"] in board.cells:
                    value = attr.values[meanings["zone"] - attr.first]
        return value if value is not None and 0 <= value - pick.low < pick.size else None

    def _dead_end(self, picks: Picks, failures: list[tuple[int | None, Picks]]) -> _Reason:
        words = self.words
        if any(rule is None for rule, _ in failures):
            # The move is sound, so its action comes after an `else`.
            first = words.label(self.picker.candidates[0].action.name)
            text = words.say("Another move comes first: {move}.", move=first)
            return _Reason(Progress.LEADS_NOWHERE, text)
        furthest, move = max(failures, key=lambda failure: failure[0] or 0, default=(0, picks))
        text = self._explained(furthest or 0, move)
        if len(picks) < len(self.picks):
            text = f"{words.say('No move can be made with that.')} {text}"
        return _Reason(Progress.LEADS_NOWHERE, text)

    def _failures(self, picks: Picks) -> Iterator[tuple[int | None, Picks]]:
        """Yields each way to complete the move, after the number of the rule that refuses it."""
        state, program = self.picker.state, self.words.program
        places = [rule.span.diagnostic("", "") for rule in self.rules]
        numbers = {(p.file, p.line, p.column): n for n, p in reversed([*enumerate(places)])}
        rest = product(*map(self._values_of, self.picks[len(picks) :]))
        for move in ((*picks, *more) for more in islice(rest, MOST_TRIES)):
            pairs = zip(self.picks, move, strict=True)
            digits = chain(*((*own, *[NONE] * (p.digits - len(own))) for p, own in pairs))
            given = state.player or 0, *self.offer.args, *digits
            with suppress(Fault):
                site = state.compiled.machine.query(state.slots, f"why:{self.action.index}", *given)
                yield None if site == NONE else numbers.get(program.sites[site][:3], 0), move

    def _values_of(self, pick: Pick) -> list[tuple[int, ...]]:
        values: Sequence[int] = range(pick.low, pick.low + pick.size)
        if pick.sort == "item":
            seat_view, count = self.picker.seat_view, len(self.words.program.items)
            known = (item for item in values if item < count and seat_view.viewer.knows(item))
            values = sorted(known, key=seat_view.position)
        return [(value,) for value in values[:MOST_TRIES]]

    def _explained(self, rule: int, picks: Picks) -> str:
        """A rule that has no words falls back on the action's `doc`."""
        usual = self.words.say("The rules do not allow that.")
        return self._sentence(rule, picks) or f"{usual} {self.prompts.doc}".strip()

    def _sentence(self, rule: int, picks: Picks) -> str:
        """Returns the words for a rule, by its place in `rules`, or nothing if it has none."""
        node, prompts = self.rules[rule], self.prompts
        if rule < len(self.picks):
            codes = {fold(name): code for name, code in prompts.written.pick.items()}
            return self.words.rule(codes[fold(self.picks[rule].name)])
        if any(price.test is node for price in self.action.prices):
            return prompts.prices.shortfall(self.offer, picks)
        before = self.rules[len(self.picks) : rule]
        prices = sum(any(price.test is one for price in self.action.prices) for one in before)
        return prompts.conditions()[len(before) - prices][1]
