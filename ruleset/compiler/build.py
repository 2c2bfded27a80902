"""Runs the compiler's steps on a spec, and later compiles snippets of code against that spec.

A snippet is code that is not part of the rules of play, such as an expression in a test.
"""

import gc
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from interpreter import ir
from interpreter.ir import program
from interpreter.ir.program import Program
from interpreter.recursion_limit import deep_recursion
from ruleset.compiler.bitboards import occupancy
from ruleset.compiler.core.clue_layout import lay_out_clues
from ruleset.compiler.core.drafts import Draft
from ruleset.compiler.core.layout import Layout
from ruleset.compiler.core.lowering import MAX_WORK, Lowering, sort_of
from ruleset.compiler.core.probes import Probes
from ruleset.compiler.core.tracing import Tracer
from ruleset.compiler.graph.cut import cut
from ruleset.compiler.graph.dispatch import write_dispatch
from ruleset.compiler.graph.flow import Flow
from ruleset.compiler.hooks.audit import write_audit
from ruleset.compiler.hooks.evaluation import merit_key, tiers_of, write_merits, write_metrics
from ruleset.compiler.hooks.resampling import write_secrets
from ruleset.compiler.hooks.strategies import write_strategies
from ruleset.compiler.lower import abilities, holders, lasting, laying, repetitions, shapes
from ruleset.compiler.moves import move_codes
from ruleset.compiler.moves.actions import catching_faults, why_function
from ruleset.compiler.moves.random_moves import write_drawer
from ruleset.diagnostics import SpecError
from ruleset.language.analysis.purity import mentions
from ruleset.language.check import coerce
from ruleset.language.check.actions import Checker
from ruleset.language.rules import LAST_PHASE, check, check_given
from ruleset.language.typed import nodes as tree
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.spec import model
from ruleset.spec.model import params
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text


@contextmanager
def _no_full_collections() -> Iterator[None]:
    """Has the garbage collector look only at new objects.

    Compiling keeps most of what it makes, so full collections would scan it again and again.
    """
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, ir.LARGEST)
    try:
        yield
    finally:
        if old != ir.LARGEST:  # Otherwise another thread is compiling, and will put it back.
            gc.set_threshold(young, middle, old)


class Compiler:
    """Checks and compiles a spec for one number of players. The result is `program`.

    With `probing`, the program also has the coverage marks and fixed dice of `core/probes.py`.
    Without `drawing`, it lacks the functions that draw a random move, and so compiles sooner.
    With `tracing` as well as `probing`, it reports each line, as `core/tracing.py` describes.
    """

    @deep_recursion()
    @_no_full_collections()
    def __init__(
        self,
        spec: model.Spec,
        players: int,
        values: Mapping[str, params.Value],
        collector: ErrorCollector,
        probing: bool = False,
        drawing: bool = True,
        tracing: bool = False,
    ) -> None:
        rules, self.checker = check(spec, players, values, collector)
        self.rules = rules
        limits = spec.limits or model.Limits.model_construct()
        layout = Layout(rules.world, limits, len(rules.ranks), spec.name)
        shown_attrs = lay_out_clues(layout)
        self.tracer = Tracer(layout, rules.actions) if tracing else None
        self.probes = Probes(layout, probing, self.tracer)
        out = self._out = Lowering(rules, layout, limits, self.probes)
        abilities.lay_out(out, spec.name.span)
        holders.lay_out(out)
        lasting.lay_out(out)
        laying.lay_out(out)
        occupancy.lay_out(out)
        flow = Flow(out, spec.name.span)
        out.finish_functions()
        routines = sorted(out.routines, key=lambda root: root.frame.cold)
        nodes = cut([*flow.roots, *routines], out.layout, out.buffers, out.secret_picks)
        write_dispatch(out, nodes)
        write_secrets(out)
        if probing:
            write_audit(out)
        out.finish_functions()
        self.probes.finish()
        for action in rules.actions:
            why_function(out, action)
        out.layout.memory["has_secrets"] = int(_has_secrets(out))
        write_merits(out)
        write_metrics(out)
        write_strategies(out)
        out.finish_functions()
        if drawing:
            _write_drawers(out)
        out.finish_functions()
        out.function("note_top", 1, partial(_note_change, out))
        out.layout.finish()
        described = _describe(out, str(spec.name), nodes, flow.entries)
        self.program = described._replace(shown_attrs=shown_attrs)
        self._lock = threading.RLock()

    @contextmanager
    def checking(self) -> Iterator[Checker]:
        """Yields the checker for a snippet, and raises all of its errors together at the end."""
        with self._lock, deep_recursion():
            self.checker.restart(ErrorCollector())
            with self.checker.attempt():
                yield self.checker
            self.checker.collector.stop_on_errors()

    def expression(
        self, code: Span, has_me: bool, section: str, bound: Mapping[tree.Variable, int] = {}
    ) -> tuple[Type, dict[str, ir.Function]]:
        """Compiles a snippet that emits an expression's value, or each entry of a collection.

        Returns the expression's type and the snippet's functions. `bound` has the values of any
        locals. Unless it has `me`, that is the deciding player.
        """
        out, scope = self._out, Scope.of(section, has_me)
        scope.locals.update({fold(local.name): local for local in bound if local is not tree.ME})
        with self.checking() as checker:
            node = coerce.plain(out.world, checker.formula(code, scope))
        with self._snippet() as functions:
            type = node.type
            if type.kind == "zone":
                node = coerce.collection(out.world, node)
            out.env[tree.ME] = out.get("player")
            out.env.update({local: ir.Const(value) for local, value in bound.items()})
            if node.type.is_scalar:
                out.emit(out.value(node))
            elif type.kind == "map":
                out.each_of(out.buffer(node), node.span, out.emit)
            else:
                out.each(node, out.emit)
        return node.type, functions

    def statements(self, code: Text) -> dict[str, ir.Function]:
        """Compiles a snippet that runs statements."""
        with self.checking() as checker:
            body = check_given(checker, code)
        with self._snippet() as functions:
            self._out.put("arranging", 1)
            self._out.run(body)
        return functions

    def formulas(
        self, variables: Sequence[tree.Variable], nodes: Sequence[tree.Expr]
    ) -> dict[str, ir.Function]:
        """Compiles a snippet that takes the variables as arguments and emits each node's value.

        A node that faults emits `none`.
        """
        out, params = self._out, [ir.Local() for _ in variables]
        with self._snippet(params) as functions:
            out.env.update(zip(variables, params, strict=True))
            for node in nodes:
                out.emit(catching_faults(out, partial(out.value, node), ir.NOTHING, ir.Local())[0])
        return functions

    @contextmanager
    def _snippet(self, params: Sequence[ir.Local] = ()) -> Iterator[dict[str, ir.Function]]:
        """Collects the code that is written inside it as a function named `main`."""
        out = self._out
        with self._lock, deep_recursion(), out.into([]) as body:
            known = len(out.functions)
            out.reset()
            out.put("steps", out.limits.steps)
            out.put("quiet", 0)
            try:
                yield {"main": ir.Function([*params], body)}
                out.finish_functions()
            except SpecError:
                # The functions that were finished may call some that never will be.
                while len(out.functions) > known:
                    out.functions.popitem()
                raise
            out.layout.finish()


def _note_change(out: Lowering, zone: ir.Local) -> None:
    """Writes the upkeep that follows a change to a zone's items."""
    for board in out.world.boards.values():
        with out.into([]) as upkeep:
            if board.covered:
                shapes.shapes_on(out, board).update(zone)
            else:
                occupancy.update(out, board, zone, zone)
            repetitions.update(out, board, zone)
        if upkeep:
            out.add(ir.If(ir.select(zone >= board.cells.start, zone < board.cells.stop, 0), upkeep))
    holders.update(out, zone)


def _write_drawers(out: Lowering) -> None:
    """Writes the functions that draw a random move.

    They only save time, so they must not be what makes the rules too large. If the fast form does
    not fit, a smaller one is written, which lists the moves and draws from the list.
    """
    out.reset()
    for name, node in out.drawers.items():
        arity = 1 + sum(len(action.params) for action in node.actions)
        try:
            out.function(name, arity, partial(write_drawer, out, node, out.work < MAX_WORK // 2))
        except SpecError:
            out.reset()
            out.function(name, arity, partial(write_drawer, out, node, False))


def _has_secrets(out: Lowering) -> bool:
    return out.world.hides or bool(out.redraws) or any(a.secret for a in out.rules.actions)


def _finished(node: Draft) -> program.Node:
    return program.Node(
        node.kind,
        node.phase,
        node.label,
        tuple(node.edges),
        node.offers,
        node.site,
        node.args,
        tuple(counter.base or 0 for counter in node.frame.counters),
        node.routine,
        tuple(node.resumes),
        tuple(node.phases),
    )


def _describe(out: Lowering, name: str, nodes: list[Draft], entries: list[Draft]) -> Program:
    """Gathers the code, the layout and the names into the finished `Program`."""
    world, layout = out.world, out.layout
    return Program(
        name=name,
        players=world.players,
        functions=out.functions,
        memory=layout.memory,
        initial=layout.initial,
        graph=tuple(map(_finished, nodes)),
        phases={str(entry.phase): nodes.index(entry) for entry in entries},
        actions=move_codes.numbered(out),
        items=tuple(
            program.Item(world.symbols[item.id], str(item.kind.name)) for item in world.items
        ),
        zones=tuple(
            program.Zone(
                z.name,
                z.owner,
                z.board,
                str(z.kind.name) if z.kind else None,
                z.visible,
                z.declared_name,
                z.short_name,
                z.kind is not None and z.kind.spares == number,
            )
            for number, z in enumerate(world.zones)
        ),
        vars=tuple(
            program.Var(
                var.name,
                var.scope,
                var.first,
                sort_of(var.type),
                layout.field(var),
                var.visible,
                world.domain(var.type),
                var.keys.names if var.keys else (),
                var.on_back,
                var.lasting,
            )
            for var in world.vars
        ),
        boards=tuple(
            program.Board(
                str(board.name),
                board.topology,
                {
                    attr.name: tuple(
                        c for c, on in zip(board.cells, attr.values, strict=True) if on
                    )
                    for attr in board.fields.values()
                    if attr.type.kind == "bool" and not (attr.changes or attr.keys)
                },
                str(board.host.name) if board.host else None,
                board.is_implied,
                layout.field(board.covered).base if board.covered else None,
            )
            for board in world.boards.values()
        ),
        symbols=tuple(world.symbols),
        endings=(*map(str, out.rules.endings), LAST_PHASE),
        ranks=tuple(out.rules.ranks),
        merit=merit_key(out.rules) or "score",
        tiers=len(tiers_of(out.rules)),
        metrics=tuple(
            program.Metric(str(name), node.type.kind == "bool", mentions(node, [tree.ME]))
            for name, node in out.rules.metrics.items()
        ),
        groups=out.rules.match_ups.names if out.rules.match_ups else {},
        sentences=out.sentences,
        sites=out.sites,
        payoff=program.Payoff(*out.rules.payoff[1:]) if out.rules.payoff else None,
        owned=frozenset(world.owned),
        has_secrets=_has_secrets(out),
        most_decisions=out.limits.decisions,
        most_outcomes=out.most_outcomes,
        ability_names=out.ability_names,
        pass_counters=tuple(slot.base or 0 for slot in layout.pass_counters.values() if slot),
        pass_limits=tuple(layout.pass_limits[n] for n, s in layout.pass_counters.items() if s),
    )
