"""Checks and fills in what a player reads while they choose a move: prompts, prices and buttons."""

from collections.abc import Sequence
from functools import cached_property

from interpreter.decode.views import Viewer
from interpreter.ir import NONE
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import unknown_name
from ruleset.language.analysis.tracing import Tracer
from ruleset.language.check import coerce
from ruleset.language.check.actions import Checker
from ruleset.language.syntax.parser import split_blanks
from ruleset.language.typed.nodes import Action, Expr
from ruleset.show.move_formulas import MoveFormulas, Offer, Picks
from ruleset.show.prices import Prices
from ruleset.show.styles import StyleChecker
from ruleset.show.templates import plainly
from ruleset.show.words import Words
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

LEFT = "left"  # the blank for the passes that remain of a `repeat`, this one included


class Prompt:
    """A line whose blanks are worked out when a player is asked."""

    def __init__(
        self, words: Words, line: Text, checked: StyleChecker, action: Action | None
    ) -> None:
        self._words, self._line = words, line
        is_free = LEFT not in checked.world.declared and LEFT not in checked.scope.locals
        blanks = {plainly(blank.whole): blank for blank in split_blanks(line.span)[1]}
        self.counts_passes = is_free and blanks.pop(LEFT, None) is not None
        self._blanks = {key: checked.value(line, blank) for key, blank in blanks.items()}
        self._formulas = MoveFormulas(words, action, [*self._blanks.values()])

    def filled(self, offer: Offer, picks: Picks = ()) -> str:
        words, (values,) = self._words, self._formulas.values(offer, [picks])
        own = {}
        for (key, node), value in zip(self._blanks.items(), values, strict=True):
            own[key] = "?" if value == NONE else words.spoken_value(sort_of(node.type), value)
        if self.counts_passes:
            count = passes(offer.viewer)
            own[LEFT] = words.number(count[1] - count[0] + 1) if count else "?"
        return words.prose(self._line, own)


def passes(viewer: Viewer) -> tuple[int, int] | None:
    """Returns which pass of a `repeat` the decision is in, and how many passes that has."""
    program = viewer.program
    counters = zip(program.pass_counters, program.pass_limits, strict=True)
    running = [
        (viewer.slots[slot], limit) for slot, limit in counters if 0 < viewer.slots[slot] <= limit
    ]
    return running[-1] if running else None


def _a_place(node: Expr) -> Expr:
    if not node.type.is_place:
        raise coerce.mismatch(node, "a cell or a zone")
    return node


class ActionPrompts:
    """The prompts and prices of one action, and the cells that the look says to click for it."""

    def __init__(
        self, words: Words, checker: Checker, action: Action, clicks: Sequence[Text]
    ) -> None:
        self.words, self.action = words, action
        self.written = checker.written[fold(action.name)]
        self.wording = words.glossary.move(action.name)
        checked, self.asks = StyleChecker.for_action(checker, action), dict[str, Prompt]()
        picks = [fold(pick.name) for pick, _ in action.picks]
        for name, line in self.wording.ask.items():
            with checker.attempt():
                if fold(name) not in picks:
                    raise unknown_name(name, f"`{name}` is not a pick of `{action.name}`", picks)
                self.asks[fold(name)] = Prompt(words, line, checked, action)
        cells = []
        with checker.attempt():
            cells = [_a_place(checked.value(code)) for code in clicks]
        self.clicks = MoveFormulas(words, action, cells) if cells else None
        self.prices = Prices(words, action, checked)

    @cached_property
    def doc(self) -> str:
        return self.words.prose(self.written.doc)

    @cached_property
    def needs_confirming(self) -> bool:
        return self.wording.confirm or self.prices.can_be_paid_once(self.words.game.compiled.rules)

    @cached_property
    def tests(self) -> MoveFormulas | None:
        """The conditions of `when` and `pay`, or None if which of them fails could be a secret."""
        reads = Tracer(self.words.game.compiled.rules.world).conditions(self.action)
        if not all(read.source.mine for read in reads):
            return None
        return MoveFormulas(self.words, self.action, [one.test for one in self.action.when])

    def conditions(self) -> list[tuple[Text, str]]:
        """Returns the code of each condition of `when` and `ensure`, and its sentence if any."""
        written = [*self.written.when.items(), *self.written.ensure.items()]
        return [(code, self.words.rule(code, label)) for label, code in written]


class Prompts:
    """The prompts of every action and every decision. Mistakes go to the checker's collector."""

    def __init__(self, words: Words, checker: Checker, clicks: dict[Text, list[Text]]) -> None:
        by_name = {fold(name): codes for name, codes in clicks.items()}
        self.actions = {
            action.index: ActionPrompts(words, checker, action, by_name.get(fold(action.name), ()))
            for action in words.game.compiled.rules.actions
        }
        self._decisions: dict[Text, Prompt] = {}
        checked = StyleChecker(checker, None)
        for decision in words.glossary.written.decisions.values():
            for line in filter(None, (decision.prompt, decision.skip)):
                with checker.attempt():
                    self._decisions[line] = Prompt(words, line, checked, None)

    def of_decision(self, line: Text | None) -> Prompt | None:
        return self._decisions.get(line) if line else None
