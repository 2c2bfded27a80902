"""Checks `reveal`, which shows whole items or gives a clue to one of their attrs.

A clue is the answer to a question. For `reveal card.colour` the question is which value the attr
has, and for `reveal card.colour == red` it is whether the comparison is true. The typed tree lists
the answer for each value of the attr, so the runtime can rule out the values that answer otherwise.
"""

from dataclasses import replace

from ruleset.diagnostics import SpecError, nearest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.purity import mentions
from ruleset.language.check import coerce, operators
from ruleset.language.check.context import Context, refuse_effects
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Clause, Clue, Expr, Read, Stmt, Use, Variable
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import Field, Kind, World
from ruleset.spec.text.source import Span

PLAIN_TYPES = ("int", "bool", "enum", "player")
PLAIN_ATTR = "an attr that holds one number, named value, player, or true or false"


def is_plain_attr(field: Field) -> bool:
    """Whether the field can be revealed by itself, or shown on an item's back."""
    return field.type.kind in PLAIN_TYPES and not (field.changes or field.keys or field.scripts)


def no_plain_attr(kind: Kind, name: Span) -> SpecError:
    plain = (key for key, field in kind.fields.items() if is_plain_attr(field))
    message = f"`{name.words}` is not an attr that {kind.name} items can show by itself"
    return unknown_name(name, message, plain, "they can show")


def reveal(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    world, (what, whom) = checker.world, syntax.parts
    while what.kind == "group":
        what = what.parts[0]
    subject, *comparison = what.parts if what.kind == "comparison" else (what,)
    found = _attr_of_items(checker, subject, scope) if len(comparison) <= 2 else None
    if found is None:
        shown = checker.expression_without_decision(what, scope)
        if shown.type.kind == "bool":
            message = "only one comparison of an attr can be revealed, with the attr on the left"
            raise what.span.error(Code.TYPE, f"{message}, as in `card.colour == red`")
        items = _several(world, shown, "item")
        players = _several(world, checker.expression_without_decision(whom, scope), "player")
        return nodes.do("reveal", syntax.span, items, players)
    items, attr = found
    players = _several(world, checker.expression_without_decision(whom, scope), "player")
    world.revealed.add(attr)
    if not comparison:
        values = coerce.constants(attr.type, world.values_of(attr), subject.span)
        return _clue(syntax.span, items, players, attr, values)
    other = checker.expression_without_decision(comparison[1], scope, attr.type)
    refuse_effects(other, nodes.CHANCE, "a comparison that is revealed")
    value = Variable("", attr.type)
    known, op = Use(attr.type, subject.span, 0, value), comparison[0].word
    test = operators.comparison(world, op, known, other, what.span)
    if attr.type.optional and op[0] in "<>":
        there = nodes.apply("there", types.BOOL, subject.span, known)
        test = operators.logic("and", [there, test], what.span)
    return _clue(syntax.span, items, players, attr, _answers(world, attr, value, test))


def _attr_of_items(checker: Context, syntax: Syntax, scope: Scope) -> tuple[Expr, Field] | None:
    """Reads `items.attr`. It gives None for anything else, such as the zone `me.hand`."""
    world = checker.world
    if syntax.kind != "attribute":
        return None
    holder, name = syntax.parts
    fields = (pair for kind in world.kinds.values() for pair in kind.fields.items())
    words = [word for word, field in fields if not _may_hold_items(field)]
    if name.word not in words and not nearest(name.word, words):
        return None
    items = coerce.as_item(world, checker.expression_without_decision(holder, scope))
    each = items.type.element or items.type
    is_cells = items.type.kind == "cell" and name.word in world.board_of(items.type).fields
    attr = world.kind_of(each).fields.get(name.word) if each.kind == "item" else None
    if attr is None and each.kind == "item" and items.type.kind in ("zone", "list"):
        raise no_plain_attr(world.kind_of(each), name.span)
    if attr is None or is_cells or _may_hold_items(attr):
        return None
    if not is_plain_attr(attr):
        hint = "; for everyone to see a var, give it `visible: all`" if attr.changes else ""
        hint = "" if attr is world.owner else hint
        message = f"only {PLAIN_ATTR} can be revealed by itself, and `{attr.name}` is not one"
        raise name.span.error(Code.TYPE, message + hint)
    return _several(world, items, "item"), attr


def _may_hold_items(field: Field) -> bool:
    """Whether `reveal x.field` may mean the items that the field refers to."""
    return bool(field.scripts) or field.type.single.kind in ("item", "zone", "cell")


def _several(world: World, node: Expr, kind: types.Kind) -> Expr:
    """Requires one item or player, or a collection of them, and gives a collection."""
    node = coerce.as_item(world, node)
    if node.type.kind == kind:
        return operators.list_literal(world, [coerce.present(node)], node.span)
    if node.type.element is None:
        raise coerce.mismatch(node, f"{types.WORDS[kind]}, or a collection of them,")
    return coerce.collection_of(world, node, kind)


def _answers(world: World, attr: Field, value: Variable, test: Expr) -> Expr:
    """The result of a test of `value`, for each value that the attr has."""
    values = coerce.constants(attr.type, world.values_of(attr), test.span)
    type = types.list_of(types.BOOL, len(values.values))
    return nodes.Comprehension(type, test.span, test.effects, test, (Clause(value, values),), None)


def _clue(span: Span, items: Expr, players: Expr, attr: Field, answers: Expr) -> Clue:
    args = items, players, answers
    return Clue(span, nodes.WRITES | nodes.effects_of(args), "reveal_attr", args, attr)


def with_negative_clues(world: World, node: Stmt) -> Stmt:
    """Adds what follows from showing an attr of just those items in a zone that have some value.

    A player who is shown which cards of a hand are red also learns that the others are not. The
    added statement runs only if some item has the value, so that the value itself is no secret.
    """
    clue: Clue | None
    match node:
        case Clue(args=(nodes.Comprehension() as chosen, _, _)):
            found, clue = _selection(chosen), node
        case nodes.For(source=nodes.Comprehension() as chosen):
            found, clue = _selection(chosen), _clue_to(node.variable, node.body)
        case nodes.For(body=(nodes.If(arms=((test, body),), otherwise=()),)):
            found, clue = (node.variable, node.source, test), _clue_to(node.variable, body)
        case _:
            return node
    if not (found and clue and clue.tells_value):
        return node
    (item, zone, test), players = found, clue.args[1]
    is_whole = isinstance(zone, Apply) and zone.record.part
    if not is_whole or nodes.effects_of([zone, test, players]) or mentions(players, [item]):
        return node
    value = Variable("", clue.attr.type)

    def by_value(part: Expr) -> Expr:
        is_attr = isinstance(part, Read) and part.field is clue.attr and _is(part.holder, item)
        return Use(part.type, part.span, 0, value) if is_attr else part

    question = nodes.rewritten(test, by_value)
    while isinstance(question, nodes.Inline) and not question.bindings:
        question = question.value
    match question:
        case Apply(op="==", args=(one, other)) if not mentions(question, [item]):
            sides = [side for side in (one, other) if mentions(side, [value])]
            if len(sides) != 1 or not _is(sides[0], value):
                return node
        case _:
            return node
    span, each = node.span, Use(item.type, zone.span, 0, item)
    loop = Clause(item, zone)
    tests = nodes.Comprehension(
        types.list_of(types.BOOL, zone.type.high), span, 0, test, (loop,), None
    )
    fails = Clause(None, operators.negation(test, span))
    rest = nodes.Comprehension(zone.type, span, 0, each, (loop, fails), None)
    negative = _clue(span, rest, players, clue.attr, _answers(world, clue.attr, value, question))
    arm = nodes.apply("any", types.BOOL, span, tests), (replace(negative, implied=True),)
    return nodes.Run(span, node.effects, (), (nodes.If(span, nodes.WRITES, (arm,), ()), node))


def _selection(chosen: nodes.Comprehension) -> tuple[Variable, Expr, Expr] | None:
    """Splits `[item for item in source if test]` into its three parts."""
    match chosen.clauses:
        case (Variable() as item, source), (None, test) if _is(chosen.element, item):
            return item, source, test
    return None


def _clue_to(item: Variable, body: nodes.Body) -> Clue | None:
    """The first statement of a loop's body that reveals an attr of the loop's own item."""
    for node in body:
        match node:
            case Clue(args=(Apply(op="list", args=(shown,)), _, _)) if _is(shown, item):
                # The audience is worked out before the loop, so it cannot use the body's names.
                names = [one.variable for one in body if isinstance(one, nodes.Let)]
                return None if mentions(node.args[1], names) else node
            case nodes.Let() | nodes.Say() if not node.effects:
                continue
        return None
    return None


def _is(node: Expr | None, variable: Variable) -> bool:
    if isinstance(node, Apply) and node.op == "need":
        node = node.args[0]
    return isinstance(node, Use) and node.variable is variable
