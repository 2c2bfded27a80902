"""Checks statements."""

from collections.abc import Iterator

from ruleset.diagnostics import SpecError
from ruleset.language import coerce, operators, tree, types
from ruleset.language.expressions import ExpressionChecker
from ruleset.language.parser import Syntax, parse_statements, split_blanks
from ruleset.language.scope import Scope
from ruleset.language.tree import WRITES, Body, Expr, Read, Stmt, Use, Variable, effects_of
from ruleset.language.types import Type
from ruleset.spec.names import fold
from ruleset.spec.text import Span, Text


class StatementChecker(ExpressionChecker):
    def program(self, code: Text | None, scope: Scope) -> Body:
        with self.attempt():
            return self.block(parse_statements(code, self.damage), scope) if code else ()
        return ()

    def block(self, statements: tuple[Syntax, ...], scope: Scope) -> Body:
        scope = scope.inner()
        assigned = set(_assigned(statements))
        body: list[Stmt] = []
        for syntax in statements:
            with self.attempt(), self.nested(syntax.span):
                if syntax.kind == "let":
                    body.append(self.let(syntax, scope, syntax.parts[0].word in assigned))
                else:
                    body.append(self._statement(syntax, scope))
        return tuple(body)

    def let(self, syntax: Syntax, scope: Scope, assignable: bool = False) -> tree.Let:
        name = syntax.parts[0]
        try:
            value = self.expression(syntax.parts[1], scope)
            type = self._widen(value) if assignable else value.type
        except SpecError:
            scope.bind(name.span, None)
            raise
        variable = Variable(name.word, type, assignable, tree.by_position(value) and not assignable)
        if isinstance(value, tree.Decide) and not assignable:
            variable.picks = _picks(value)
        fixed = isinstance(value, tree.Const | tree.Constants) and not assignable
        scope.bind(name.span, value if fixed else variable)
        return tree.Let(syntax.span, value.effects, variable, value)

    def _widen(self, value: Expr) -> Type:
        """The type of a name that starts with this value and is given others later."""
        type = value.type
        if type.kind == "none" or not type.is_scalar:
            message = f"a name that starts as {type.describe()} cannot be changed later"
            raise value.span.error("type", f"{message}; use a var, or `best` or `first`")
        if type.kind == "bool":
            return type
        if type.kind == "int":
            return types.INT.or_none
        orders = self.world.enum_with(type.values) if type.kind == "enum" else []
        return type._replace(values=type.values.union(*orders)).or_none

    def _statement(self, syntax: Syntax, scope: Scope) -> Stmt:
        span, parts = syntax.span, syntax.parts
        match syntax.kind:
            case "if_chain":
                arms = [
                    (self._test(test, scope), self.block(block.parts, scope))
                    for test, block in zip(parts[::2], parts[1::2], strict=False)
                ]
                otherwise = self.block(parts[-1].parts, scope) if len(parts) % 2 else ()
                effects = effects_of(otherwise, (a[0] for a in arms), *(a[1] for a in arms))
                return tree.If(span, effects, tuple(arms), otherwise)
            case "while_loop":
                test, body = self._test(parts[0], scope), self.block(parts[1].parts, scope)
                return tree.While(span, effects_of([test], body), test, body)
            case "for_loop":
                source = coerce.collection(self.world, self.settled(parts[1], scope))
                variable = Variable(
                    parts[0].word, source.type.each, False, tree.by_position(source)
                )
                scope = scope.inner()
                scope.bind(parts[0].span, variable)
                body = self.block(parts[2].parts, scope)
                return tree.For(span, effects_of([source], body), variable, source, body)
            case "repeat":
                times = self.settled(parts[0], scope)
                source = operators.number_range(coerce.number(1, span), times, parts[0].span)
                body = self.block(parts[1].parts, scope)
                counter = Variable("", types.INT)
                return tree.For(span, effects_of([source], body), counter, source, body)
            case "assign":
                return self._assign(syntax, scope)
            case "move":
                return self._move(syntax, scope)
            case "shuffle":
                zone = coerce.place(self.settled(parts[0], scope))
                return _do("shuffle", span, zone, effects=tree.CHANCE)
            case "reveal":
                items = self._several(parts[0], scope, "item")
                return _do("reveal", span, items, self._several(parts[1], scope, "player"))
            case "eliminate":
                self.world.eliminates = True
                return _do(
                    "eliminate", span, coerce.expect(self.settled(parts[0], scope), "player")
                )
            case "end_turn":
                return _do("end_turn", span, effects=tree.ENDS_TURN)
            case "say":
                quoted = parts[0].span
                return self.sentence(Span(quoted.text, quoted.start + 1, quoted.end - 1), scope)
        assert syntax.kind == "bare"
        return self._bare(parts[0], scope)

    def _test(self, syntax: Syntax, scope: Scope) -> Expr:
        with self.attempt():
            return coerce.condition(self.expression(syntax, scope))
        return coerce.truth(False, syntax.span)

    def _several(self, syntax: Syntax, scope: Scope, kind: types.Kind) -> Expr:
        node = coerce.as_item(self.world, self.settled(syntax, scope))
        if node.type.kind == kind:
            return operators.list_literal([coerce.present(node)], node.span)
        if node.type.element is None:
            raise coerce.mismatch(node, f"{types.WORDS[kind]}, or a collection of them,")
        return coerce.collection_of(self.world, node, kind)

    def sentence(self, span: Span, scope: Scope) -> tree.Say:
        texts, codes = split_blanks(span)
        blanks = [self.formula(code, scope._replace(section="`say`")) for code in codes]
        for blank in blanks:
            if blank.type.kind == "map":
                raise coerce.mismatch(blank, "a value or a collection")
        return tree.Say(span, 0, tuple(texts), tuple(blanks))

    def _bare(self, syntax: Syntax, scope: Scope) -> Stmt:
        name, *args = syntax.parts if syntax.kind == "call" else (syntax,)
        if name.kind == "NAME" and name.word in self.defines and name.word not in scope.locals:
            with self.expanding(name, tuple(args), scope) as (define, inner, bindings):
                body = self.block(define.body, inner)
            effects = effects_of(body, (value for _, value in bindings))
            return tree.Run(syntax.span, effects, tuple(bindings), body)
        value = self.expression(syntax, scope)
        if not value.effects & tree.DECIDES:
            hint = "; to change it, write one `=`" if syntax.kind == "comparison" else ""
            message = f"`{syntax.span.words}` gives a value and does nothing with it{hint}"
            raise syntax.span.error("effect", message)
        return tree.Let(syntax.span, value.effects, Variable("", value.type), value)

    def _assign(self, syntax: Syntax, scope: Scope) -> Stmt:
        place, op, source = syntax.parts
        try:
            target = self.settled(place, scope)
        except SpecError as error:
            unknown = [found.code for found in error.diagnostics] == ["unknown-name"]
            if place.kind != "NAME" or not unknown or place.word in self.world.player_fields:
                raise
            scope.locals[place.word] = None
            remedy = f" (a new name is made with `let {place.word} = …`, or under `vars`)"
            raise SpecError(
                d._replace(message=d.message + remedy) for d in error.diagnostics
            ) from None
        is_var = isinstance(target, Read) and target.field.changes and not target.field.read_only
        if not is_var and not (isinstance(target, Use) and target.variable.assignable):
            raise place.span.error("assign", self._why_fixed(place, target))
        if isinstance(target, Read) and target.field is self.world.player_fields["active"]:
            self.world.eliminates = True
        value, old = self.settled(source, scope, target.type), None
        if op.word != "=":
            old = Variable("", target.type)
            before = Use(target.type, place.span, 0, old)
            value = operators.arithmetic(self.world, op.word[0], before, value, syntax.span)
        value = coerce.stored(self.world, value, target.type, place.span.words)
        return tree.Assign(syntax.span, WRITES | effects_of([target, value]), target, value, old)

    def _why_fixed(self, place: Syntax, target: Expr) -> str:
        cause = "only vars, and names made with `let`, can"
        if target.type.is_place and not isinstance(target, Use):
            cause = "use `move` to change what it holds"
        elif isinstance(target, tree.Apply) and target.op == "owner":
            cause = "it is the owner of the top item, so move that or change its `owner`"
        elif isinstance(target, Read):
            cause = "the engine keeps it" if target.field.changes else "it is an attr, not a var"
        elif place.word in self.world.declared:
            cause = f"it is {self.world.declared[place.word][1]}, not a var"
        return f"`{place.span.words}` cannot be changed: {cause}"

    def _move(self, syntax: Syntax, scope: Scope) -> Stmt:
        flags = {part.kind for part in syntax.parts}
        what, where = (part for part in syntax.parts if part.kind not in ("ALL", "BOTTOM_OF"))
        items, target = self.settled(what, scope), coerce.place(self.settled(where, scope))
        op, world = "move_many", self.world
        if copies := coerce.copies_named(world, items):
            kind = world.items[copies[0]].kind.type
            items = coerce.constants(kind, copies, items.span)
            op = "move_many" if "ALL" in flags else "move_copy"
        elif items.type.kind == "item":
            op, kind, items = "move_one", items.type.present, coerce.present(items)
        elif items.type.is_place and "ALL" not in flags:
            words = what.span.words
            raise what.span.error("type", f"write `move all {words}` or `move top({words})`")
        elif items.type.element is None:
            raise coerce.mismatch(items, "an item, or a collection of items,")
        else:
            items = coerce.collection_of(world, items, "item")
            kind = items.type.each.present if items.type.high else target.type.each
        if kind != target.type.each:
            holds = f"`{where.span.words}` holds {target.type.each.name} items"
            raise where.span.error("type", f"{holds}, so {kind.describe()} cannot go there")
        return _do(op, syntax.span, items, target, coerce.truth("BOTTOM_OF" in flags, syntax.span))


def _do(op: str, span: Span, *args: Expr, effects: int = 0) -> tree.Do:
    return tree.Do(span, WRITES | effects | effects_of(args), op, args)


def _assigned(statements: tuple[Syntax, ...]) -> Iterator[str]:
    for syntax in statements:
        if syntax.kind == "assign" and syntax.parts[0].kind == "NAME":
            yield syntax.parts[0].word
        elif syntax.kind in ("block", "if_chain", "for_loop", "while_loop", "repeat"):
            yield from _assigned(syntax.parts)


def _picks(decision: tree.Decide) -> dict[str, Type]:
    """The picks that can be read from a decision: those whose type is the same in every action."""
    found: dict[str, Type | None] = {}
    for action in decision.actions:
        for variable, _ in action.picks:
            known = found.get(fold(variable.name), variable.type)
            found[fold(variable.name)] = known and types.unify(known, variable.type)
    return {name: type.or_none for name, type in found.items() if type}
