"""Finds the rules that give away hidden information, without playing the game.

A secret leaks if a `say` tells it, if it is copied to a public var, or if the legal moves depend on
it. The check walks each body of statements, while a `Tracer` works out which hidden things each
value reads. It records each disclosure, and each statement that shows items to everyone. A
disclosure gets a warning unless such a statement covers it.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.purity import mentions
from ruleset.language.analysis.secret_picks import REVEALS
from ruleset.language.analysis.tracing import Names, Part, Read, Tracer, Value
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Apply, Variable
from ruleset.language.typed.world import Field

SHOW_IT = "`reveal` it to `players` here"
# The most calls to follow from one action or card. After that, each function is followed only once.
MOST_CALLS = 1000

Branch = tuple[int, ...]  # the arms of the `if`s that a statement is in


class Disclosure(NamedTuple):
    """A read of something hidden, whose value is told or is stored in the public `var`."""

    read: Read
    message: str
    branch: Branch
    var: Field | None = None


class Showing(NamedTuple):
    """A statement that lets everyone see some items, by revealing them or, if `moves`, moving them.

    `after` is the number of disclosures that come before it. If `attr` is set, the statement shows
    only that attr of the items.
    """

    names: Names
    branch: Branch
    after: int
    moves: bool
    attr: Field | None = None

    def covers(self, told: Disclosure, number: int) -> bool:
        """Whether this shows the items that the disclosure with this number reads.

        The disclosure may come first, since telling of an item just before showing it is harmless.
        """
        if told.branch[: len(self.branch)] != self.branch or self.attr not in (
            None,
            told.read.attr,
        ):
            return False
        names = {name for name in told.read.names if isinstance(name, Variable)}
        if not names.isdisjoint(self.names):
            return True
        # Once the top of a zone has gone, `top` means another item.
        if self.moves and number >= self.after:
            return False
        return any(
            Part(name.zone, whose, part) in self.names
            for name in told.read.names
            if isinstance(name, Part)
            for whose in (name.whose, "everyone")
            for part in (name.part, "all")
        )


class Secrecy:
    """Runs the check when it is made.

    `warnings` has the leaks that are certain. `suspects` has a warning for each action or var that
    may leak, which `validate` then tries to confirm in play.
    """

    def __init__(self, rules: nodes.Rules) -> None:
        self.suspects: dict[Action | Field, Diagnostic] = {}
        self.warnings: list[Diagnostic] = []
        self._vars = set(rules.world.vars)
        self._tracer = Tracer(rules.world)
        self._peeked: set[str] = set()  # zones from which some rule reveals an item to someone
        self._shown: list[Showing] = []
        self._told: list[Disclosure] = []
        self._running: set[nodes.Function] = set()
        self._followed: set[Hashable] = set()
        self._budget = MOST_CALLS
        for node in nodes.walk(*nodes.statements_of(rules)):
            if isinstance(node, nodes.Decide):
                for action, args in zip(node.actions, node.args, strict=True):
                    self._tracer.give(action, args)
        from_setup = earlier = self._check(rules.setup, [])
        for phase in rules.phases:
            earlier = self._check(nodes.statements_in(phase), earlier)
        for action in rules.actions:
            self._tracer.conditions(action)
            self._check(action.do, from_setup, action)
        for action in rules.actions:
            self._check_conditions(action)

    def _check(
        self, body: Iterable[nodes.Stmt], revealed: list[Showing], action: Action | None = None
    ) -> list[Showing]:
        """Checks a body, given what is already revealed. Returns what stays revealed after it."""
        self._shown, self._told = list(revealed), []
        self._followed, self._budget = set(), MOST_CALLS
        if action and action.say:
            self._sentence(action.say, (), action.secret)
        self._run(body, (), action)
        for number, told in enumerate(self._told):
            warning = told.read.span.warning(Code.LEAK, f"{told.read}, {told.message}")
            if told.var:
                self.suspects.setdefault(told.var, warning)
            if not any(shown.covers(told, number) for shown in self._shown):
                self.warnings.append(warning)
        return [shown for shown in self._shown if not (shown.moves or shown.branch)]

    def _check_conditions(self, action: Action) -> None:
        """Warns if an action's legal moves depend on something that its player cannot see."""
        for read in (read for read in self._tracer.conditions(action) if not read.source.mine):
            in_zone = read.source.kind == "zone"
            remedy = "`reveal` it first, or test it in `do`" if in_zone else "test it in `do`"
            warning = read.span.warning(
                Code.LEAK, f"{read}, so the legal moves give it away; {remedy}"
            )
            self.suspects.setdefault(action, warning)
            # A player sees every outward hand but their own, so only play can show a leak there.
            may_see = (read.source.visible, read.source.whose) == ("others", "someone")
            if not (may_see or in_zone and read.source.name in self._peeked):
                self.warnings.append(warning)

    def _run(
        self, body: Iterable[nodes.Stmt], branch: Branch, action: Action | None, each: object = None
    ) -> None:
        """Records the disclosures and the showings in some statements.

        If they are the body of a `for` over a whole zone, `each` is that loop's variable.
        """
        tracer = self._tracer
        body = tuple(body)
        for number, node in enumerate(body, 1):
            match node:
                case nodes.Let():
                    value = tracer.value(node.value)
                    # Who won a hidden contest is a result, not a secret.
                    kept = () if node.value.type.kind == "player" else value.reads
                    tracer.bind(node.variable, value._replace(reads=kept))
                    if kept or node.value.effects & (nodes.CHANCE | nodes.DECIDES) == nodes.CHANCE:
                        self._check_kept(node, body[number:])
                case nodes.For():
                    tracer.bind(node.variable, tracer.value(node.source)._replace(reads=()))
                    self._run(node.body, branch, action, _is_zone(node.source) and node.variable)
                case nodes.While():
                    self._run(node.body, branch, action)
                case nodes.If():
                    self._branches(node, branch, action)
                case nodes.Run():
                    for variable, bound in node.bindings:
                        tracer.bind(variable, tracer.value(bound))
                    self._run(node.body, branch, action)
                case nodes.Invoke():
                    self._follow(node, branch, action)
                case nodes.Say():
                    self._sentence(node, branch, False)
                case nodes.Assign(target=nodes.Read() as target) if target.field in self._vars:
                    self._assign(target, node.value, branch, action)
                case nodes.Clue() if not node.implied:
                    self._clue(node, branch, each)
                case nodes.Do(op="reveal" | "move_one" | "move_many"):
                    self._show(node, branch, each)

    def _follow(self, call: nodes.Invoke, branch: Branch, action: Action | None) -> None:
        """Checks a function's statements as if they stood in place of the call."""
        function, values = call.function, [self._tracer.value(arg) for arg in call.args]
        key = function, *((value.who, value.place, bool(value.reads)) for value in values)
        # A dispatcher leads to every card, so it is followed again only for new kinds of argument.
        is_known = key in self._followed and (function.field or self._budget <= 0)
        if is_known or function in self._running:
            return
        self._followed.add(key)
        self._running.add(function)
        self._budget = MOST_CALLS if function.dispatcher else self._budget - 1
        for param, value in zip(function.params, values, strict=True):
            self._tracer.bind(param, value)
        self._run(function.body, branch, action)
        self._running.remove(function)

    def _check_kept(self, node: nodes.Let, later: nodes.Body) -> None:
        """Warns if a `let` keeps a hidden or random value while a player decides.

        Resampling deals items and hidden vars again, but leaves a `let` as it is. So bots would
        play as if they knew the value.
        """
        variable, decided = node.variable, False
        if variable.type.single.kind == "item":
            return
        for part in nodes.walk(*later):
            if isinstance(part, nodes.Use) and part.variable is variable:
                message = (
                    f"`{variable.name}` waits unseen while a player decides, but bots take it as "
                    "known; keep it in a var with `visible: none`, or `say` it first"
                )
                if decided:
                    self.warnings.append(node.span.warning(Code.LEAK, message))
                return
            decided |= isinstance(part, nodes.Decide) and not mentions(part, [variable])

    def _branches(self, node: nodes.If, branch: Branch, action: Action | None) -> None:
        """Checks each arm of an `if`. Items that every arm shows count as shown after it."""
        arms, told = [*(arm for _, arm in node.arms), node.otherwise], len(self._told)
        shown = []
        for arm in arms:
            first, inner = len(self._shown), (*branch, id(arm))
            self._run(arm, inner, action)
            own = (one for one in self._shown[first:] if one.branch == inner)
            shown.append({(name, one.attr) for one in own for name in one.names})
        for name, attr in set.intersection(*shown):
            self._shown.append(Showing(frozenset([name]), branch, told, True, attr))

    def _clue(self, node: nodes.Clue, branch: Branch, each: object) -> None:
        """Checks a `reveal` of one attr. A comparison also tells of its other side."""
        items, players, answers = node.args
        if node.tells_value:
            self._show(node, branch, each, node.attr)
        elif place := self._tracer.value(items).place:
            self._peeked.add(place.name)
        for read in self._tracer.value(answers).reads:
            # A secret question may be put to some of the players, who are then meant to hear it.
            is_whisper = (
                read.source.kind == "pick" and self._tracer.value(players).who != "everyone"
            )
            if not (is_whisper or read.source.mine and self._is_only_me(players)):
                message = "and this clue gives it away; compare with something that is known"
                self._told.append(Disclosure(read, message, branch))

    def _is_only_me(self, players: nodes.Expr) -> bool:
        parts = players.args if isinstance(players, Apply) and players.op == "list" else (players,)
        return all(self._tracer.value(part).who == "me" for part in parts)

    def _show(
        self, node: nodes.Do, branch: Branch, each: object, attr: Field | None = None
    ) -> None:
        """Records a `reveal` or a move as a showing, if it lets everyone see hidden items."""
        (what, target), moves = node.args[:2], node.op not in REVEALS
        items, to = self._tracer.value(what), self._tracer.value(target)
        if items.place is None or moves and to.place and to.place.visible != "top":
            return
        if not moves:
            self._peeked.add(items.place.name)
            to_others = any(isinstance(n, Apply) and n.op == "others" for n in nodes.walk(target))
            to_the_rest = to_others
            if items.place.visible == "others":
                to_the_rest = items.place.whose == "me" and self._is_only_me(target)
            if to.who != "everyone" and not to_the_rest:
                return
        whole = _is_zone(what) or each in items.names
        names = (n for n in items.names if whole or isinstance(n, Variable) or n.part != "all")
        self._shown.append(Showing(frozenset(names), branch, len(self._told), moves, attr))

    def _sentence(self, node: nodes.Say, branch: Branch, private: bool) -> None:
        for blank in node.blanks:
            value = self._tracer.value(blank)
            for read in (read for read in value.reads if not (private and read.source.mine)):
                remedy = SHOW_IT if read.source.kind == "zone" else "copy it to a public var"
                message = f"and this tells it; {remedy}, or leave it out"
                self._told.append(Disclosure(read, message, branch))
            each = blank.type.single
            if each.kind == "item" and value.place and not (private and value.place.mine):
                message = (
                    f'so some are told only "a hidden {each.name}"; {SHOW_IT}, or leave it out'
                )
                self._told.append(
                    Disclosure(Read(blank.span, value.place, value.names), message, branch)
                )

    def _assign(
        self, target: nodes.Read, source: nodes.Expr, branch: Branch, action: Action | None
    ) -> None:
        var, holder = target.field, self._tracer.value(target.holder) if target.holder else Value()
        if var.on_back or var.visible == "all" and not (var.scope == "item" and holder.place):
            # Copying a hidden var to a public one is how it is made known.
            parts = filter(None, (source, target.place))
            reads = (read for part in parts for read in self._tracer.value(part).reads)
            for read in (read for read in reads if read.source.kind != "var"):
                in_zone = read.source.kind == "zone"
                remedy = f"{SHOW_IT}, or hide the var" if in_zone else "hide the var"
                message = f"and every view shows `{var.name}`; {remedy}"
                self._told.append(Disclosure(read, message, branch, var))
        elif var.visible != "all" and action and not action.secret:
            picks = [pick for pick, _ in action.picks if sort_of(pick.type) != "item"]
            uses = (
                n for n in nodes.walk(source) if isinstance(n, nodes.Use) and n.variable in picks
            )
            if use := next(uses, None):
                message = (
                    f"`{var.name}` is hidden, but everyone is told the pick `{use.span.words}`"
                )
                remedy = f"add `secret: true` to `{action.name}`"
                self.warnings.append(use.span.warning(Code.LEAK, f"{message}; {remedy}"))


def _is_zone(items: nodes.Expr) -> bool:
    return isinstance(items, Apply) and items.op == "items"
