"""Says why a thing on the table cannot be chosen, in a sentence that tells the player no secret.

The thing is tried as the next pick of each action that is on offer. The action with which it gets
furthest gives the reason: the first condition that the pick breaks, or else the one that stops all
the moves that could follow from it. Only items that the player can see are ever tried.
"""

from collections.abc import Container, Iterator, Sequence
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
    BREAKS_ALL = 1  # The action is ruled out, and the pick would break a rule anyway.
    BREAKS_A_RULE = 2
    ACTION_RULED_OUT = 3
    LEADS_NOWHERE = 4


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
    trials = [_Trial(picker, picker.prompts[number], made) for number, made in begun.items()]
    reasons = [(reason, trial) for trial in trials if (reason := trial.reason(meanings))]
    best, trial = max(reasons, key=lambda pair: pair[0].progress, default=(None, None))
    if best and trial and best.progress > Progress.NOT_IN_COLLECTION:
        is_named = best.progress == Progress.ACTION_RULED_OUT and len(trials) > 1
        return f"{picker.words.label(trial.action.name)}: {best.text}" if is_named else best.text
    prompt = with_full_stop(question.prompt)
    if any(trial.comes_later(meanings) for trial in trials):
        return f"{say('That is chosen later in the move.')} {prompt}"
    if best and best.text:
        return best.text
    if not path and (other := _used_elsewhere(picker, begun, meanings)):
        return f"{say('“{move}” comes at another point of the game.', move=other)} {prompt}"
    if not any(option.lights or option.spot is not None for option in question.options):
        return say("Nothing on the table is chosen now. Use one of the buttons below.")
    about = question.about if best else ""
    return f"{say('That is not one of the choices.')} {prompt} {about}".strip()


def _used_elsewhere(picker: Picker, offered: Container[int], meanings: dict[Sort, int]) -> str:
    """Returns the label of a move that could begin with the thing, at another decision."""
    for number, prompts in picker.prompts.items():
        if number not in offered and not prompts.action.params:
            reason = _Trial(picker, prompts, ()).reason(meanings)
            if reason and reason.progress == Progress.LEADS_NOWHERE:
                return picker.words.label(prompts.action.name)
    return ""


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
        outside = _Reason(Progress.NOT_IN_COLLECTION, self._source(len(self.made)))
        if self.prompts.tests is None:
            return _Reason(Progress.NOT_IN_COLLECTION, "")
        if pick.most:
            return _Reason(Progress.NOT_IN_COLLECTION, self._sentence(len(self.made), ()))
        picks = (*self.made, (value,))
        failures = self._failures(picks)
        first = next(failures, None)
        if first and first[0] is not None and first[0] <= len(self.made):
            return outside
        (results,) = self.prompts.tests.values(self.offer, [picks])
        tested = enumerate(zip(self.action.when, results, strict=True), len(self.picks))
        broken = [
            (rule, one.depth)
            for rule, (one, holds) in tested
            if one.depth <= len(picks) and holds == 0
        ]
        if not broken:
            return self._dead_end(picks, [first, *failures] if first else [])
        own = [rule for rule, depth in broken if depth]
        progress = Progress.BREAKS_A_RULE if len(own) == len(broken) else Progress.BREAKS_ALL
        text = self._explained(own[0] if own else broken[0][0], picks)
        return _Reason(progress if own else Progress.ACTION_RULED_OUT, text)

    def comes_later(self, meanings: dict[Sort, int]) -> bool:
        """Whether the thing is not of the sort of the next pick, but of one after that."""
        values = [self._value(pick, meanings) for pick in self.picks[len(self.made) :]]
        return values[:1] == [None] and any(value is not None for value in values)

    def _source(self, pick: int) -> str:
        """Says where a pick comes from, in the spec's words or by the name of its zone."""
        words, source = self.words, self.rules[pick]
        whose, _, name = source.span.whole.rpartition(".")
        if sentence := self._sentence(pick, ()):
            return sentence
        if fold(name) not in self.picker.loaded.look.world.piles or whose not in ("", "me"):
            return ""
        if whose:
            return words.say("Choose from your own {zone}.", zone=words.spoken(name))
        return words.say("Choose from the {zone}.", zone=words.spoken(name))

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
        code, sentence = prompts.conditions()[len(before) - prices]
        if sentence and not self.words.rule(code):
            # A label may name what must hold or what is wrong, so it is only quoted.
            return self.words.say("It breaks the rule “{rule}”.", rule=sentence.removesuffix("."))
        return sentence
