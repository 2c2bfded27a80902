"""Writes the functions through which the runtime reaches the nodes of the phase graph."""

from collections.abc import Callable
from functools import partial

from interpreter import ir
from interpreter.ir import NONE, Expr
from ruleset.compiler.core.drafts import Draft
from ruleset.compiler.core.frames import Frame
from ruleset.compiler.core.lowering import Lowering

COLD_CHUNK = 64  # how many cold nodes, which seldom run, share one dispatch function

Case = Callable[[int, Draft], None]  # writes the code for one node, given its number


def write_dispatch(out: Lowering, nodes: list[Draft]) -> None:
    def run(number: int, _: Draft) -> None:
        out.add(ir.Return(out.call(f"node:{number}")))

    def list_moves(_: int, node: Draft) -> None:
        out.add(ir.Return(out.call(node.lister, out.get("player"))))

    def draw_move(_: int, node: Draft) -> None:
        assert node.drawer
        node.drawer(out.get("player"))

    def list_unless_over() -> None:
        with out.when(out.get("player").ne(NONE)):
            _switch(out, "list_moves", decisions, list_moves, out.get("node"))

    numbered = list(enumerate(nodes))
    decisions = [(number, node) for number, node in numbered if node.kind == "decision"]
    for number, node in numbered:
        out.functions[f"node:{number}"] = ir.Function([], node.body, node.frame.cold)
    out.function("run_node", 1, partial(_switch, out, "run_node", numbered, run))
    out.function("list_moves", 0, list_unless_over)
    out.function(
        "draw_move", 0, partial(_switch, out, "draw_move", decisions, draw_move, out.get("node"))
    )
    out.layout.memory["private"] = ir.table(int(node.private) for node in nodes)
    out.layout.memory["blind"] = ir.table(int(node.blind) for node in nodes)
    out.layout.memory["stops"] = ir.table(int(node.kind != "step") for node in nodes)


def _switch(
    out: Lowering, name: str, nodes: list[tuple[int, Draft]], case: Case, number: Expr
) -> None:
    """Writes a binary search for the node with this number. The cold nodes must come last.

    The search among the cold nodes is put in separate functions. That keeps them out of the
    function that every move runs, which is costly to optimise.
    """

    def search(among: list[tuple[int, Draft]], number: Expr) -> None:
        out.switch(number, [(pair[0], partial(case, *pair)) for pair in among])

    def call_chunk(chunk: list[tuple[int, Draft]]) -> None:
        frame = partial(Frame, out.layout, cold=True)
        function = out.function(f"{name}:{chunk[0][0]}", 1, partial(search, chunk), frame)
        out.add(ir.Return(out.call(function, number)))

    cold = [pair for pair in nodes if pair[1].frame.cold]
    chunks = [cold[start : start + COLD_CHUNK] for start in range(0, len(cold), COLD_CHUNK)]
    cases = [(pair[0], partial(case, *pair)) for pair in nodes if not pair[1].frame.cold]
    out.switch(number, cases + [(chunk[0][0], partial(call_chunk, chunk)) for chunk in chunks])
