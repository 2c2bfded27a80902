"""Evaluates expressions about a move that a player is still putting together."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from interpreter.backends import Backend
from interpreter.decode.views import Viewer
from interpreter.errors import Fault
from interpreter.ir import NONE
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Expr
from ruleset.show.words import Words

Picks = tuple[tuple[int, ...], ...]  # the values of each pick that has been made


class Offer(NamedTuple):
    """An action as one seat is offered it, with the arguments that the decision gives."""

    viewer: Viewer
    args: Sequence[int] = ()


class MoveFormulas:
    """Some expressions that may use `me`, and an action's arguments and picks.

    A value is NONE if it uses a pick that is not made yet, a subset or an item that the seat cannot
    see. The caller must pass only expressions that read no other secret.
    """

    def __init__(self, words: Words, action: Action | None, formulas: Sequence[Expr]) -> None:
        self._compiled, self._count = words.game.compiled, len(formulas)
        self._picks = words.program.actions[action.index].picks if action else ()
        given = [*action.params, *(pick for pick, _ in action.picks)] if action else []
        self._given, self._scalars = given, [one for one in given if one.type.is_scalar]
        uses = [{n.variable for n in nodes.walk(f) if isinstance(n, nodes.Use)} for f in formulas]
        # Each formula that can be run has its number, and the places in `given` that it needs.
        self._needs = {
            number: [place for place, one in enumerate(given) if one in used]
            for number, used in enumerate(uses)
            if all(one.type.is_scalar for one in given if one in used)
        }
        self._formulas = [formulas[number] for number in self._needs]

    @cached_property
    def _snippet(self) -> Backend:
        functions = self._compiled.compiler.formulas([nodes.ME, *self._scalars], self._formulas)
        return self._compiled.machine.load_snippet(functions)

    def values(self, offer: Offer, moves: Sequence[Picks]) -> list[list[int]]:
        """Returns the value of each expression, for each move."""
        found = [[NONE] * self._count for _ in moves]
        if not self._formulas:
            return found
        viewer, calls, known = offer.viewer, [], []
        for picks in moves:
            # A pick that is not made yet gets any value, since no result that uses it is kept.
            made = [*offer.args, *(values[0] if values else NONE for values in picks)]
            given = [*made, *(pick.low for pick in self._picks[len(picks) :])]
            pairs = list(zip(self._given, given, strict=True))
            calls.append([viewer.seat or 0, *(n for one, n in pairs if one.type.is_scalar)])
            known.append(
                [
                    place < len(made) and (one.type.kind != "item" or n == NONE or viewer.knows(n))
                    for place, (one, n) in enumerate(pairs)
                ]
            )
        try:
            results = self._compiled.machine.run_for_each(self._snippet, viewer.slots, calls)
        except Fault:
            return found
        for own, result, is_known in zip(found, results, known, strict=True):
            for (number, needs), value in zip(self._needs.items(), result, strict=True):
                own[number] = value if all(is_known[place] for place in needs) else NONE
        return found
