"""Checks expressions: infers each type, and expands each use of a define."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from interpreter.ir import LARGEST
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import builtins, coerce, decisions, members, operators, scripts, tables
from ruleset.language.check.lookup import Names
from ruleset.language.syntax.parser import Syntax, parse_expression
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Action, Const, Constants, Expr, Use, Variable, effects_of
from ruleset.language.typed.scope import Define, Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, World
from ruleset.spec.parse.error_collector import ErrorCollector, Halt
from ruleset.spec.text.names import BOOLEANS
from ruleset.spec.text.source import Span, Text

MAX_NESTING = 120
MAX_NODES = 50_000
MAY_DECIDE = ("decision", "group", "negated", "both", "either", "comparison", "NAME", "call")
STRAY_DECISION = "a decision cannot stand here; keep it first under a new name: `let x = choose …`"
SUBSETS = "`subsets(…)` goes only by itself, as a pick or after a `for … in`"
NESTED = "a collection of collections goes only by itself after a `for … in`; to join them, use `+`"
EFFECTS = {
    nodes.DECIDES: "ask for a decision",
    nodes.CHANCE: "use chance",
    nodes.ENDS_TURN: "end the turn",
}


def refuse_effects(node: Expr | nodes.Stmt, effects: int, where: str) -> None:
    for effect, doing in EFFECTS.items():
        if node.effects & effects & effect:
            raise node.span.error(Code.EFFECT, f"{where} cannot {doing}, and this does")


class ExpressionChecker(ABC):
    def __init__(self, world: World, collector: ErrorCollector) -> None:
        self.world = world
        self.names = Names(world)
        self.defines = self.names.defines
        self.expanded: set[str] = set()
        self.scripted: set[Field] = set()  # the effects and formulas that are used
        self.collector = collector
        self.used: set[Variable] = set()
        self.room = MAX_NODES  # how many more parts may be checked
        self._depth = 0
        self.expansions: list[Define] = []
        self.nesting = 0  # how many effects are running around this code
        self.most_nesting = 0
        self.runs = 0  # how many `run` statements have been met

    @abstractmethod
    def action(self, name: Syntax, args: list[Expr], whole: bool) -> Action:
        """The action, checked far enough to list its moves, or with `whole` to carry them out."""

    @abstractmethod
    def let(self, syntax: Syntax, scope: Scope, assignable: bool = False) -> nodes.Let: ...

    def attempt(self, lost: Iterable[str] = ()) -> AbstractContextManager[None]:
        return self.collector.attempt(lost)

    def spend(self, parts: int, span: Span) -> None:
        self.room -= parts
        if self.room < 0:
            message = "with every define written out, there is too much code"
            raise Halt([span.diagnostic(Code.LIMIT, message)])

    @contextmanager
    def nested(self, span: Span) -> Iterator[None]:
        self.spend(1, span)
        if self._depth >= MAX_NESTING:
            message = f"with every define written out, this is over {MAX_NESTING} levels deep"
            raise span.error(Code.LIMIT, message)
        depth, self._depth = self._depth, self._depth + 1
        try:
            yield
        finally:
            self._depth = depth

    def formula(
        self, code: Text | Span, scope: Scope, like: Type | None = None, sets: bool = False
    ) -> Expr:
        """An expression that may change nothing, not even the generator."""
        span = code.span if isinstance(code, Text) else code
        node = self.expression(parse_expression(span), scope, like, sets)
        refuse_effects(node, nodes.DECIDES | nodes.CHANCE, scope.section)
        return node

    def constant(self, code: Text | Span, scope: Scope) -> Const:
        span = code.span if isinstance(code, Text) else code
        word = span.words
        if word.lower() in BOOLEANS and word not in self.world.values and word not in scope.locals:
            # A lone value is YAML's as much as ours, so `False` and `no` mean what they do there.
            return coerce.truth(BOOLEANS[word.lower()], span)
        node = self.formula(span, scope)
        if not isinstance(node, Const):
            message = (
                f"{scope.section} needs one value that is known before play, from params alone"
            )
            raise node.span.error(Code.CONSTANT, message)
        return node

    def count(self, code: Text | Span, section: str, least: int, scope: Scope | None = None) -> int:
        node = self.constant(code, scope or Scope.of(section))
        if node.type.kind != "int":
            raise coerce.mismatch(node, "a number")
        if node.value < least:
            raise node.span.error(
                Code.CONSTANT, f"{section} is at least {least}, but this is {node.value}"
            )
        return node.value

    def expression_without_decision(
        self, syntax: Syntax, scope: Scope, like: Type | None = None, sets: bool = False
    ) -> Expr:
        node = self.expression(syntax, scope, like, sets)
        if node.effects & nodes.DECIDES:
            raise syntax.span.error(Code.EFFECT, STRAY_DECISION)
        return node

    def expression(
        self, syntax: Syntax, scope: Scope, like: Type | None = None, sets: bool = False
    ) -> Expr:
        """`like` is the type beside it, which tells an action or a phase from its namesakes.

        `sets` allows a collection of collections.
        """
        with self.nested(syntax.span):
            node = self._dispatch(syntax, scope, like)
        if node.effects & nodes.DECIDES and syntax.kind not in MAY_DECIDE:
            raise syntax.span.error(Code.EFFECT, STRAY_DECISION)
        if nodes.is_nested(node) and not sets:
            raise syntax.span.error(Code.CALL, SUBSETS if nodes.is_subsets(node) else NESTED)
        return node

    def _dispatch(self, syntax: Syntax, scope: Scope, like: Type | None) -> Expr:
        world, span, parts = self.world, syntax.span, syntax.parts

        def part(index: int, like: Type | None = None) -> Expr:
            return self.expression(parts[index], scope, like)

        match syntax.kind:
            case "NUMBER":
                digits = syntax.word.replace("_", "").lstrip("0") or "0"
                if len(digits) > 10 or int(digits) > LARGEST:
                    raise span.error(Code.LIMIT, f"numbers go up to {LARGEST:,}")
                return coerce.number(int(digits), span)
            case "NAME":
                return self._name(syntax, scope, like)
            case "BROKEN":
                raise SpecError([])
            case "group":
                return part(0, like)
            case "attribute":
                return scripts.value(self, members.attribute(world, part(0), parts[1], span), scope)
            case "index":
                return members.index(world, part(0), part(1), span)
            case "call":
                return self._call(syntax, scope, like)
            case "listing" if parts and parts[0].kind == "comprehension":
                return self._comprehension(parts[0], scope, keyed=False)
            case "listing":
                elements = [part(n, like) for n in range(len(parts))]
                return operators.list_literal(world, elements, span)
            case "minus":
                return operators.arithmetic(world, "-", coerce.number(0, span), part(0), span)
            case "arithmetic":
                return operators.arithmetic(world, parts[1].word, part(0), part(2), span)
            case "range":
                return operators.number_range(part(0), part(1), span)
            case "comparison":
                return self._comparison(syntax, scope)
            case "negated":
                return operators.negation(part(0), span)
            case "both":
                return operators.logic("and", [part(n) for n in range(len(parts))], span)
            case "either":
                return operators.either(world, [part(n) for n in range(len(parts))], span)
            case "conditional":
                return operators.conditional(world, part(1), part(0, like), part(2, like), span)
            case "comprehension":
                return self._comprehension(syntax, scope, keyed=False)
        assert syntax.kind == "decision"
        return decisions.alone(self, syntax, scope)

    def _name(self, name: Syntax, scope: Scope, like: Type | None) -> Expr:
        if name.word in scope.locals:
            meaning = scope.locals[name.word]
            if meaning is None:
                raise SpecError([])
            if isinstance(meaning, Variable):
                self.used.add(meaning)
                return Use(meaning.type, name.span, 0, meaning)
            return replace(meaning, span=name.span)
        if like and (found := self.names.action_or_phase(name, like)):
            return found
        if name.word in self.defines:
            return self._inline(name, (), scope, name.span, like)
        return self.names.resolve(name, scope, like)

    def _comparison(self, syntax: Syntax, scope: Scope) -> Expr:
        parts, span = syntax.parts, syntax.span
        if len(parts) == 3 and self.names.only_action_or_phase(parts[0].word, scope):
            # As in `escape == phase`: the right side says what the left one names.
            right = self.expression(parts[2], scope)
            left = self.expression(parts[0], scope, right.type)
            return operators.comparison(self.world, parts[1].word, left, right, span)
        left = self.expression(parts[0], scope)
        tests, bindings = [], []
        for op, operand in zip(parts[1::2], parts[2::2], strict=True):
            right = self.expression(operand, scope, left.type)
            if operand is not parts[-1] and not isinstance(right, Const):
                bindings.append((Variable("", right.type), right))
                right = Use(right.type, right.span, 0, bindings[-1][0])
            tests.append(operators.comparison(self.world, op.word, left, right, span))
            left = right
        test = tests[0] if len(tests) == 1 else operators.logic("and", tests, span)
        return nodes.with_bindings(tuple(bindings), test, span)

    def _comprehension(self, syntax: Syntax, scope: Scope, keyed: bool) -> Expr:
        scope = scope.inner()
        clauses, key, most = [], None, 1
        if len(syntax.parts) > MAX_NESTING // 4:
            raise syntax.span.error(Code.LIMIT, "this has too many `for` and `if` parts")
        for part in syntax.parts[1:]:
            value = self.expression_without_decision(
                part.parts[-1], scope, sets=part.kind == "source"
            )
            if part.kind == "source":
                source = coerce.collection(self.world, value)
                variable = Variable(part.parts[0].word, source.type.each)
                scope.bind(part.parts[0].span, variable)
                clauses.append(nodes.Clause(variable, source))
                most *= source.type.high
            elif part.kind == "filter":
                clauses.append(nodes.Clause(None, coerce.condition(value)))
            elif keyed:
                key = coerce.ordinal(self.world, value)
            else:
                raise part.span.error(Code.CALL, "`by` goes only in `best`, `worst` and `sorted`")
        element = self.expression_without_decision(syntax.parts[0], scope)
        if not element.type.is_scalar:
            raise coerce.mismatch(element, "a single value", "; add another `for`")
        effects = effects_of([element, key], (clause.value for clause in clauses))
        type = types.list_of(element.type, most)
        return nodes.Comprehension(type, syntax.span, effects, element, tuple(clauses), key)

    def _call(self, syntax: Syntax, scope: Scope, like: Type | None) -> Expr:
        name, *args = syntax.parts
        if name.word in self.defines:
            return self._inline(name, tuple(args), scope, syntax.span, like)
        if name.word == "can":
            return decisions.can(self, syntax, scope)
        builtin = builtins.FUNCTIONS.get(name.word)
        if builtin is None:
            raise self.names.no_such_function(name)
        if len(args) not in builtin.arity:
            raise syntax.span.error(Code.CALL, f"write `{name.word}({builtin.usage})`")
        if builtin.keyed and args[0].kind == "comprehension":
            checked = [self._comprehension(args[0], scope, keyed=True)]
        else:
            checked = [self.expression_without_decision(arg, scope) for arg in args]
        return builtin.check(builtins.Call(self.world, name.word, syntax.span, checked))

    @contextmanager
    def expanding(
        self, name: Syntax, args: tuple[Syntax, ...], scope: Scope
    ) -> Iterator[tuple[Define, Scope, list[tuple[Variable, Expr]]]]:
        """Binds a define's params. Its body sees those and `me`, never the caller's locals."""
        define = self.defines[name.word]
        if define is None:
            raise SpecError([])
        if len(args) != len(define.params):
            hides = " (it hides the built-in of that name)" * (name.word in builtins.FUNCTIONS)
            raise name.span.error(Code.CALL, f"your define is used as `{define.usage}`{hides}")
        inner = Scope.of(scope.section, scope.has_me)._replace(via=scope.via or name.span)
        bindings: list[tuple[Variable, Expr]] = []
        for param, arg in zip(define.params, args, strict=True):
            value = self.expression_without_decision(arg, scope)
            if isinstance(value, Const | Constants):
                inner.bind(param, value)
            elif isinstance(value, nodes.Table):
                holder, table = tables.pinned(value)
                inner.bind(param, table)
                bindings += holder
            else:
                variable = Variable(param.words, value.type, by_position=nodes.by_position(value))
                inner.bind(param, variable)
                bindings.append((variable, value))
        self.expanded.add(name.word)
        with self.inside(define, name.span):
            yield define, inner, bindings

    @contextmanager
    def inside(self, define: Define, use: Span) -> Iterator[None]:
        if any(define is other for other in self.expansions):
            message = f"`{define.name}` is used inside itself; use `while` or `for` to repeat"
            raise use.error(Code.CYCLE, message)
        self.expansions.append(define)
        try:
            yield
        finally:
            self.expansions.pop()

    def _inline(
        self, name: Syntax, args: tuple[Syntax, ...], scope: Scope, span: Span, like: Type | None
    ) -> Expr:
        with self.expanding(name, args, scope) as (define, inner, bindings):
            if not define.has_value:
                message = (
                    f"`{define.name}` does things and has no value; put it on a line of its own"
                )
                raise name.span.error(Code.TYPE, message)
            lets, value = self.value_of(define, inner, like, sets=True)
        return nodes.with_bindings((*bindings, *lets), value, span)

    def value_of(
        self, define: Define, scope: Scope, like: Type | None = None, sets: bool = False
    ) -> tuple[nodes.Bindings, Expr]:
        """Its `let` lines, and the value of its last."""
        lets = [self.let(statement, scope) for statement in define.body[:-1]]
        value = self.expression(define.body[-1].parts[0], scope, like, sets)
        return tuple((let.variable, let.value) for let in lets), value
