"""Declares events and stats, and queues the code of the game's and the cells' abilities."""

from collections import ChainMap
from functools import partial

from ruleset.language.resolve.boards import cell_of
from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.resolver import Resolver, params_of
from ruleset.language.resolve.sections import Parts, codes, listed_codes, names_in, pairs, section
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.language.resolve.variables import table_keys
from ruleset.spec import model
from ruleset.spec.model.abilities import by_signature
from ruleset.spec.parse.yaml_tree import Tree
from ruleset.spec.text.source import Text


def read(resolver: Resolver, spec: Parts) -> None:
    """Call it after the components have been read, since a stat may share an attr's name."""
    names, parts = resolver.names, section(spec.get("components"), model.Components)
    events = by_signature(spec["events"]) if "events" in spec else None
    for key, written in events.items() if isinstance(events, dict) else ():
        _event(resolver, key, section(written, model.Event))
    resolver.abilities(listed_codes(spec.get("abilities")), None, ChainMap())
    _stats(resolver, names.player, parts.get("stats"), ChainMap())
    for name, tree in pairs(parts.get("boards")):
        board, written_board = names.boards[name.word], section(tree, model.Board)
        scope = resolver.scope_with_it(board)
        _stats(resolver, board, written_board.get("stats"), scope)
        for cell, code in pairs(written_board.get("abilities")):
            resolver.refer(cell, partial(cell_of, resolver, board), Role.MENTION, board)
            resolver.abilities(codes(code), board, scope)
    for name, tree in pairs(parts.get("items")):
        kind, written_kind = names.kinds[name.word], section(tree, model.Items)
        scope = resolver.scope_with_it(kind)
        _stats(resolver, kind, written_kind.get("stats"), scope)
        resolver.expressions(codes(written_kind.get("active")), kind, scope)


def _event(resolver: Resolver, key: Text, parts: Parts) -> None:
    if signature := names_in(key.span):
        event = resolver.names.declare(resolver.names.events, signature[0], Kind.EVENT)
        resolver.declare_params(event, signature[1:])
        scope: Scope = ChainMap(params_of(event))
        resolver.expressions(codes(parts.get("when")), event, scope)
        resolver.sentences(parts.get("say"), event, scope)
        resolver.statements(parts.get("do"), event, scope)


def _stats(resolver: Resolver, holder: Symbol, stats: Tree | None, scope: Scope) -> None:
    """A stat that has the name of an attr is one symbol with it, so both are renamed together."""
    for name, written in pairs(stats):
        stat = resolver.names.declare_member(holder, name.span, Kind.STAT)
        parts = section(written, model.Stat)
        resolver.for_each(codes(parts.get("base")), partial(_base, stat, scope), stat)
        resolver.expressions(codes(parts.get("range")), stat)
        resolver.for_each(codes(parts.get("per")), lambda w, code: table_keys(w, code.span), stat)


def _base(stat: Symbol, scope: Scope, walker: CodeWalker, code: Text) -> None:
    walker.flow.add(stat, walker.expression(code.span, scope))
