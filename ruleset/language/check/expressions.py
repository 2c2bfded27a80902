"""Checks expressions, and infers the type of each."""

from dataclasses import replace

from interpreter.ir import LARGEST
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import builtins, coerce, decisions, defines, members, operators, scripts
from ruleset.language.check.builtin_call import Call
from ruleset.language.check.context import MAX_NESTING, STRAY_DECISION, Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Const, Expr, Use, Variable, effects_of
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.spec.text.names import BOOLEANS
from ruleset.spec.text.source import Span, Text

# The kinds of expression that may have a decision inside them.
MAY_DECIDE = ("decision", "group", "negated", "both", "either", "comparison", "NAME", "call")
SUBSETS = "`subsets(…)` gives a collection of collections; use it as a pick, or after a `for … in`"
NESTED = (
    "a collection of collections cannot stand here; take each of them with a `for … in`, "
    "or to join them, use `+`"
)


class ExpressionChecker(Context):
    def constant(self, code: Text | Span, scope: Scope) -> Const:
        """Checks an expression whose value must be known before play."""
        span = code.span if isinstance(code, Text) else code
        word = span.words
        if word.lower() in BOOLEANS and word not in self.world.values and word not in scope.locals:
            # A value on its own reads as plain YAML, so `False` and `no` keep their YAML meaning.
            return coerce.truth(BOOLEANS[word.lower()], span)
        node = self.formula(span, scope)
        if not isinstance(node, Const):
            message = (
                f"{scope.section} needs one value that is known before play, from params alone"
            )
            raise node.span.error(Code.CONSTANT, message)
        return node

    def count(self, code: Text | Span, section: str, least: int, scope: Scope | None = None) -> int:
        """Evaluates a constant that must be a number, and at least `least`."""
        node = self.constant(code, scope or Scope.of(section))
        if node.type.kind != "int":
            raise coerce.mismatch(node, "a number")
        if node.value < least:
            raise node.span.error(
                Code.CONSTANT, f"{section} is at least {least}, but this is {node.value}"
            )
        return node.value

    def expression(
        self, syntax: Syntax, scope: Scope, like: Type | None = None, allow_nested: bool = False
    ) -> Expr:
        with self.nested(syntax.span):
            node = self._dispatch(syntax, scope, like)
        if node.effects & nodes.DECIDES and syntax.kind not in MAY_DECIDE:
            raise syntax.span.error(Code.EFFECT, STRAY_DECISION)
        if nodes.is_nested(node) and not allow_nested:
            if isinstance(node, nodes.Comprehension):
                raise coerce.mismatch(node.element, "a single value", "; add another `for`")
            raise syntax.span.error(Code.CALL, SUBSETS if nodes.is_subsets(node) else NESTED)
        self.record_type(syntax.span, node.type)
        return node

    def _dispatch(self, syntax: Syntax, scope: Scope, like: Type | None) -> Expr:
        world, span, parts = self.world, syntax.span, syntax.parts

        def part(index: int, like: Type | None = None, allow_nested: bool = False) -> Expr:
            return self.expression(parts[index], scope, like, allow_nested)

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
                return part(0, like, allow_nested=True)
            case "attribute" | "attribute_call":
                return scripts.attribute(self, syntax, scope)
            case "index":
                return members.index(world, part(0, allow_nested=True), part(1), span)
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
                op, joins = parts[1].word, parts[1].word == "+"
                left, right = part(0, allow_nested=joins), part(2, allow_nested=joins)
                return operators.arithmetic(world, op, left, right, span)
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
                test, then, otherwise = part(1), part(0, like, True), part(2, like, True)
                return operators.conditional(world, test, then, otherwise, span)
            case "comprehension":
                return self._comprehension(syntax, scope, keyed=False)
        assert syntax.kind == "decision"
        return decisions.as_value(self, syntax, scope)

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
            return defines.value(self, name, (), scope, name.span, like)
        return self.names.resolve(name, scope, like)

    def _comparison(self, syntax: Syntax, scope: Scope) -> Expr:
        """Checks a comparison. In a chain such as `a < b < c`, `b` is evaluated only once."""
        parts, span = syntax.parts, syntax.span
        if len(parts) == 3 and self.names.only_action_or_phase(parts[0].word, scope):
            # In `escape == phase`, only the right side's type shows that `escape` names a phase.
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
                part.parts[-1], scope, allow_nested=part.kind == "source"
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
                raise part.span.error(
                    Code.CALL, "`by` goes only in `best`, `worst`, `sorted` and `longest_path`"
                )
        element = self.expression_without_decision(syntax.parts[0], scope)
        if element.type.kind in ("map", "table"):
            raise coerce.mismatch(element, "a single value", "; add another `for`")
        effects = effects_of([element, key], (clause.value for clause in clauses))
        type = types.list_of(element.type, most)
        return nodes.Comprehension(type, syntax.span, effects, element, tuple(clauses), key)

    def _call(self, syntax: Syntax, scope: Scope, like: Type | None) -> Expr:
        name, *args = syntax.parts
        if name.word in self.defines:
            return defines.value(self, name, tuple(args), scope, syntax.span, like)
        if name.word == "can":
            return decisions.can(self, syntax, scope)
        builtin = builtins.FUNCTIONS.get(name.word)
        if builtin is None and (name.word, "") in self.abilities.events:
            remedy = "`raise` makes it happen, and `on` or `before` waits for it"
            raise name.span.error(Code.CALL, f"`{name.span.words}` is an event; {remedy}")
        if builtin is None:
            raise self.names.no_such_function(name)
        if len(args) not in builtin.arity:
            raise syntax.span.error(Code.CALL, f"write `{name.word}({builtin.usage})`")
        checked = []
        first = args[0].parts[0] if args[0].kind == "listing" and args[0].parts else args[0]
        if builtin.keyed and first.kind == "comprehension":
            checked = [self._comprehension(first, scope, keyed=True)]
            if nodes.is_nested(checked[0]) and not builtin.nested:
                raise args[0].span.error(Code.CALL, NESTED)
        checked += (
            self.expression_without_decision(arg, scope, allow_nested=builtin.nested)
            for arg in args[len(checked) :]
        )
        return builtin.check(Call(self.world, name.word, syntax.span, checked))
