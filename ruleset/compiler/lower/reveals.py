"""Lowers `reveal`, of whole items or of one thing about them."""

from interpreter import ir
from interpreter.ir import Expr
from interpreter.runtime.rules import clues, knowledge
from ruleset.compiler.core.lowering import STATEMENTS, Lowering, lowers
from ruleset.compiler.lower.statements import item_steps
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes


def _seats(out: Lowering, players: nodes.Expr) -> Expr:
    """Writes the bit mask of a collection of players."""
    seats = out.local(0)
    out.each_present(
        players, lambda p: out.set(seats, ir.binary("|", seats, ir.binary("<<", 1, p)))
    )
    return seats


@lowers(STATEMENTS, "reveal")
def _reveal(out: Lowering, node: nodes.Do) -> None:
    items, players = node.args
    seats = _seats(out, players)

    def show(item: Expr) -> None:
        out.charge(item_steps(out, items.type.each), node.span)
        out.call(knowledge.reveal, item, seats)

    out.each_present(items, show)


@lowers(STATEMENTS, "reveal_attr")
def _reveal_attr(out: Lowering, node: nodes.Do) -> None:
    assert isinstance(node, nodes.Clue)
    items, players, answers = node.args
    attrs = [attr for _, attr in out.layout.revealed]
    if node.attr not in attrs:
        message = f"no rule reveals `{node.attr.name}`, so the game keeps no clues to it"
        raise node.span.error(Code.EFFECT, message)
    seats, by_value = _seats(out, players), out.buffer(answers)

    def give(item: Expr) -> None:
        out.charge(item_steps(out, items.type.each) + answers.type.high, node.span)
        out.call(clues.give, item, attrs.index(node.attr), by_value.array, seats)

    out.each_present(items, give)
