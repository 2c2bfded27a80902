"""Checks statements."""

from collections.abc import Iterator
from functools import partial

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import (
    coerce,
    decisions,
    defines,
    moving,
    operators,
    revealing,
    scripts,
    tables,
)
from ruleset.language.check.abilities import (
    creating,
    events,
    lasting,
    modifiers,
    replacements,
    settling,
)
from ruleset.language.check.abilities.triggers import IN_TRIGGER
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.check.lookup import me
from ruleset.language.syntax.parser import Syntax, parse_statements, split_blanks
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import WRITES, Body, Expr, Read, Stmt, Use, Variable, effects_of
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

OF_ABILITIES = {
    "raise_event": events.raise_event,
    "create": creating.create,
    "destroy": creating.destroy,
    "reset": lasting.reset,
}


class StatementChecker(ExpressionChecker):
    def program(self, code: Text | None, scope: Scope) -> Body:
        with self.attempt():
            return self.block(parse_statements(code, self.collector), scope) if code else ()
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
                    statement = self._statement(syntax, scope)
                    body.append(revealing.with_negative_clues(self.world, statement))
                body += settling.after(self, body[-1], scope)
        return tuple(body)

    def let(self, syntax: Syntax, scope: Scope, assignable: bool = False) -> nodes.Let:
        name = syntax.parts[0]
        try:
            value = self.expression(syntax.parts[1], scope, allow_nested=True)
            if isinstance(value, nodes.Table):
                bindings, table = tables.pinned(value)
                scope.bind(name.span, table)
                for holder, _ in bindings:
                    holder.name = name.word
                nothing = Variable("", types.NONE), coerce.nothing(name.span)
                return nodes.Let(
                    syntax.span, value.effects, *(bindings[0] if bindings else nothing)
                )
            type = self._widen(value) if assignable else value.type
        except SpecError:
            scope.bind(name.span, None)
            raise
        variable = Variable(
            name.word, type, assignable, nodes.by_position(value) and not assignable
        )
        if isinstance(value, nodes.Decide) and not assignable:
            variable.picks = _picks(value)
        fixed = isinstance(value, nodes.Const | nodes.Constants) and not assignable
        scope.bind(name.span, value if fixed else variable)
        return nodes.Let(syntax.span, value.effects, variable, value)

    def _widen(self, value: Expr) -> Type:
        """The type of a name that starts with this value and is given others later."""
        type = value.type
        if type.kind == "none" or not type.is_scalar:
            message = f"a name that starts as {type.describe()} cannot be changed later"
            raise value.span.error(Code.TYPE, f"{message}; use a var, or `best` or `first`")
        return coerce.widened(self.world, type)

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
                return nodes.If(span, effects, tuple(arms), otherwise)
            case "while_loop":
                test, scope = self._test(parts[0], scope), scope._replace(breaks=[])
                body = self.block(parts[1].parts, scope)
                return nodes.While(span, effects_of([test], body), test, body, bool(scope.breaks))
            case "for_loop":
                return self._for(syntax, scope)
            case "break_loop":
                if scope.breaks is None:
                    raise span.error(Code.EFFECT, "there is no loop here for `break` to leave")
                scope.breaks.append(span)
                return nodes.Do(span, 0, "break", ())
            case "repeat":
                times = self.expression_without_decision(parts[0], scope)
                source = operators.number_range(coerce.number(1, span), times, parts[0].span)
                body = self.block(parts[1].parts, scope.as_one_line()._replace(breaks=[]))
                counter = Variable("", types.INT)
                return nodes.For(span, effects_of([source], body), counter, source, body)
            case "assign":
                return self._assign(syntax, scope)
            case kind if kind in moving.STATEMENTS:
                return moving.STATEMENTS[kind](self, syntax, scope)
            case kind if kind in OF_ABILITIES:
                return OF_ABILITIES[kind](self, syntax, scope)
            case "run":
                return scripts.run(self, syntax, scope)
            case "eliminate":
                self.world.eliminates = True
                return nodes.do(
                    "eliminate",
                    span,
                    coerce.expect(self.expression_without_decision(parts[0], scope), "player"),
                )
            case "end_turn":
                return nodes.do("end_turn", span, effects=nodes.ENDS_TURN)
            case "say":
                quoted = parts[0].span
                return self.sentence(Span(quoted.text, quoted.start + 1, quoted.end - 1), scope)
        assert syntax.kind == "bare"
        return self._bare(parts[0], scope)

    def _test(self, syntax: Syntax, scope: Scope) -> Expr:
        """Checks the condition of an `if` or a `while`.

        A wrong one is reported and replaced by `false`, so that the block under it is still
        checked.
        """
        with self.attempt():
            return coerce.condition(self.expression(syntax, scope))
        return coerce.truth(False, syntax.span)

    def _for(self, syntax: Syntax, scope: Scope) -> Stmt:
        name, written, block = syntax.parts
        written, *tests = written.parts if written.kind == "filtered" else (written,)
        source = coerce.collection(
            self.world, self.expression_without_decision(written, scope, allow_nested=True)
        )
        variable = Variable(name.word, source.type.each, False, nodes.by_position(source))
        scope = scope.inner().as_one_line()._replace(breaks=[])
        scope.bind(name.span, variable)
        if tests:
            # Like the collection, the filter is evaluated before the loop begins.
            test = coerce.condition(self.expression_without_decision(tests[0], scope))
            entry = Use(variable.type, name.span, 0, variable)
            clauses = nodes.Clause(variable, source), nodes.Clause(None, test)
            effects, variable.by_position = effects_of([source, test]), False
            source = nodes.Comprehension(source.type, source.span, effects, entry, clauses, None)
        body = self.block(block.parts, scope)
        return nodes.For(syntax.span, effects_of([source], body), variable, source, body)

    def sentence(self, span: Span, scope: Scope) -> nodes.Say:
        texts, codes = split_blanks(span)
        scope = scope._replace(section="`say`")
        blanks = [self._blank(self.formula(code, scope)) for code in codes]
        for blank in blanks:
            if blank.type.kind == "map":
                raise coerce.mismatch(blank, "a value or a collection")
        return nodes.Say(span, 0, tuple(texts), tuple(blanks))

    def _blank(self, node: Expr) -> Expr:
        """Fits a value to a blank in a `say`.

        A zone that is written out, as in `{me.hand}`, stands for its items, since the author
        already knows its name. Any other zone, such as one that was picked, stands for its name.
        """
        named = (
            isinstance(node, nodes.Const) or isinstance(node, nodes.Apply) and node.op == "pile_of"
        )
        fit = coerce.collection if named and node.type.kind == "zone" else coerce.plain
        return fit(self.world, node)

    def _bare(self, syntax: Syntax, scope: Scope) -> Stmt:
        """Checks an expression on a line of its own, which must be a define or a decision."""
        name, *args = syntax.parts if syntax.kind == "call" else (syntax,)
        if name.kind == "NAME" and name.word in self.defines and name.word not in scope.locals:
            return defines.statement(self, name, tuple(args), scope, syntax.span)
        # These three are not words of the grammar, since a spec's own names hide them.
        if syntax.kind == "NAME" and name.word == "prevent":
            return replacements.prevent(syntax.span, scope)
        if syntax.kind == "NAME" and name.word == "pass" and "pass" not in self.world.actions:
            return nodes.Run(syntax.span, 0, (), ())
        if syntax.kind == "NAME" and name.word == "settle":
            call = settling.settle(self, syntax.span)
            return call[0] if call else nodes.Run(syntax.span, 0, (), ())
        check = partial(decisions.decision, self) if syntax.kind == "decision" else self.expression
        value = check(syntax, scope)
        if not value.effects & nodes.DECIDES:
            hint = "; to change it, write one `=`" if syntax.kind == "comparison" else ""
            if isinstance(value, nodes.Apply) and value.op == "there":
                hint += "; put `run` before it"
            message = f"`{syntax.span.words}` gives a value and does nothing with it{hint}"
            raise syntax.span.error(Code.EFFECT, message)
        return nodes.Let(syntax.span, value.effects, Variable("", value.type), value)

    def _assign(self, syntax: Syntax, scope: Scope) -> Stmt:
        place, op, source, *until = syntax.parts
        try:
            target = self.expression_without_decision(place, scope)
        except SpecError as error:
            unknown = [found.code for found in error.diagnostics] == ["unknown-name"]
            if place.kind != "NAME" or not unknown or place.word in self.world.player_fields:
                raise
            scope.locals[place.word] = None
            remedy = f" (a new name is made with `let {place.word} = …`, or under `vars`)"
            raise SpecError(
                d._replace(message=d.message + remedy) for d in error.diagnostics
            ) from None
        self.require_assignable(target)
        if until and until[0].parts[0].parts[0].kind == "MY":
            me(until[0].span, scope, "write `until turn ends`")
        value = self.expression_without_decision(source, scope, target.type)
        return self.assignment(syntax.span, target, op.word, value, *until)

    def require_assignable(self, target: Expr) -> None:
        """Raises an error unless the target can be assigned to.

        It also records in the world that the rules can change `active` or an item's `owner`.
        """
        place = target.span
        if isinstance(target, nodes.Table):
            target = coerce.entry(target, target.holder, coerce.number(0, place), place)
        if isinstance(target, nodes.StatValue):
            return
        is_var = isinstance(target, Read) and target.field.changes and not target.field.read_only
        if not is_var and not (isinstance(target, Use) and target.variable.assignable):
            raise place.error(Code.ASSIGN, self._why_not_assignable(target))
        if isinstance(target, Read) and target.field is self.world.player_fields["active"]:
            self.world.eliminates = True
        if isinstance(target, Read) and target.holder and target.field is self.world.owner:
            self.world.owned.add(target.holder.type.name)

    def assignment(
        self, span: Span, target: Expr, op: str, value: Expr, until: Syntax | None = None
    ) -> Stmt:
        """Makes an assignment. One to a whole table becomes a loop over its keys."""
        if isinstance(target, nodes.Table):
            if value.effects & nodes.CHANCE and value.type.is_scalar:
                message = f"this gives every entry of `{target.span.words}` the same result; "
                message += "use a `for` to draw for each, or a `let` to draw once"
                raise value.span.error(Code.EFFECT, message)
            bindings, (key, keys), entry, part = tables.pairs(self.world, target, value)
            assert key
            each = self.assignment(span, entry, op, part, until)
            loop = nodes.For(span, each.effects, key, keys, (each,))
            return nodes.Run(span, each.effects | effects_of([target, value]), bindings, (loop,))
        if isinstance(target, nodes.StatValue) and self.modifying:
            return modifiers.assignment(self, span, target, op, value)
        if isinstance(target, nodes.StatValue):
            return lasting.assignment(self, span, target, op, value, until)
        if until or self.modifying:
            what = "be changed for a while" if until else "have modifiers"
            message = f"only a stat can {what}, and `{target.span.words}` is not one"
            raise target.span.error(Code.ASSIGN, f"{message}; declare it under `stats`")
        old = None
        if op != "=":
            old = Variable("", target.type)
            before = Use(target.type, target.span, 0, old)
            value = operators.arithmetic(self.world, op[0], before, value, span)
        value = coerce.stored(self.world, value, target.type, target.span.words)
        return nodes.Assign(span, WRITES | effects_of([target, value]), target, value, old)

    def _why_not_assignable(self, target: Expr) -> str:
        name = target.span.words
        cause = "only vars, and names made with `let`, can"
        if target.type.is_place and not isinstance(target, Use):
            cause = "use `move` to change what it holds"
        elif isinstance(target, nodes.Apply) and target.op == "owner":
            cause = "it is the owner of the top item, so move that or change its `owner`"
        elif isinstance(target, Read):
            cause = "the engine keeps it" if target.field.changes else "it is an attr, not a var"
        elif isinstance(target, Use) and target.variable.name == IN_TRIGGER:
            cause = "the event has already happened; to change it, write `before` in place of `on`"
        elif fold(name) in self.world.declared:
            cause = f"it is {self.world.declared[fold(name)][1]}, not a var"
        return f"`{name}` cannot be changed: {cause}"


def _assigned(statements: tuple[Syntax, ...]) -> Iterator[str]:
    """The bare names that the statements assign to, at any depth."""
    for syntax in statements:
        if syntax.kind == "assign" and syntax.parts[0].kind == "NAME":
            yield syntax.parts[0].word
        elif syntax.kind in ("block", "if_chain", "for_loop", "while_loop", "repeat"):
            yield from _assigned(syntax.parts)


def _picks(decision: nodes.Decide) -> dict[str, Type]:
    """The picks that can be read from a decision: those whose types agree in all its actions."""
    found: dict[str, Type | None] = {}
    for action in decision.actions:
        for variable, _ in action.picks:
            known = found.get(fold(variable.name), variable.type)
            found[fold(variable.name)] = known and types.unify(known, variable.type)
    return {name: type.or_none if type.is_scalar else type for name, type in found.items() if type}
