"""Looks up the names that are not local, and suggests what an unknown name was meant to be."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from interpreter.ir.topology import DIRECTIONS
from ruleset.diagnostics import SpecError, did_you_mean, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import builtins, coerce
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Const, Constants, Expr, Read, Use
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import World
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

IN_PLAY = ("me", "others", "phase", "repetitions", "turn_player")
OTHER_WORDS = ("can", "end", "prevent", "settle")  # built in, but not values
# Words that authors bring from Python and YAML, with what to write instead.
HABITS = {
    **dict.fromkeys(("yes", "on", "True"), "write `true`"),
    **dict.fromkeys(("no", "off", "False"), "write `false`"),
    **dict.fromkeys(("None", "null"), "write `none`"),
    "continue": "use `if`, or write `for x in xs if …:`",
    "len": "write `count(…)`",
    "range": "write `1..6`, which includes both ends",
    "return": "use `if`, or `end_turn`; a define's value is its last line",
    "pass": "`pass` does nothing, and stands on a line of its own",
}


class Names:
    def __init__(self, world: World) -> None:
        self.world = world
        self.defines: dict[str, Define | None] = {}  # None for a define that could not be read
        self._fixed = _fixed_names(world, Text.alone("", "").span)

    def resolve(self, name: Syntax, scope: Scope, like: Type | None) -> Expr:
        world, word, span = self.world, name.word, name.span
        if known := world.values.get(word) or self._fixed.get(word):
            return replace(known, span=span)
        if word == "me":
            return me(span, scope)
        if word == "others":
            type = types.list_of(types.PLAYER, world.players - 1)
            return nodes.apply("others", type, span, me(span, scope))
        if word == "turn_player":
            return nodes.apply("whose_turn", types.PLAYER, span)
        if word == "phase":
            type = Type("phase", optional=True, values=frozenset(world.phases.values()))
            return nodes.apply("phase", type, span)
        if word == "repetitions":
            if not world.has_position:
                message = (
                    "say what must be the same, with a key like `position: [board, next_player]`"
                )
                raise span.error(Code.SHAPE, message)
            return nodes.apply("repetitions", types.COUNTER, span)
        raise self._unknown(name, scope, like)

    def action_or_phase(self, name: Syntax, like: Type) -> Const | None:
        """Looks a name up as an action or a phase, if `like` says that one is expected.

        Actions and phases have their own namespaces, so they can share a name with anything else.
        """
        world, word = self.world, name.word
        if like.kind == "phase" and (word in world.phases or word == "end"):
            value = world.phases.get(word, len(world.phases))
        elif like.kind == "action" and word == "skip":
            raise name.span.error(Code.TYPE, "a decision that was skipped is `none`")
        elif like.kind == "action" and word in world.actions:
            value = world.actions[word]
        else:
            return None
        return Const(Type(like.kind, values=frozenset([value])), name.span, 0, value)

    def only_action_or_phase(self, word: str, scope: Scope) -> bool:
        """Whether a word names an action or a phase, and nothing else that the spec declares."""
        world = self.world
        taken = any(word in names for names in (scope.locals, self.defines, world.values))
        return not taken and (word in world.phases or word in world.actions)

    def _unknown(self, name: Syntax, scope: Scope, like: Type | None) -> SpecError:
        world, word, span = self.world, name.word, name.span
        undefined, error = f"`{span.words}` is not defined", partial(span.error, Code.UNKNOWN_NAME)
        if word in world.player_fields or word in world.piles or _is_own_board(world, word):
            return error(f"each player has a `{word}`; say whose, as in `me.{word}`")
        if (it := scope.locals.get("it")) and it.type.kind in ("item", "cell"):
            own = world.kind_of(it.type) if it.type.kind == "item" else world.board_of(it.type)
            if word in own.fields:
                found = span.diagnostic(Code.UNKNOWN_NAME, undefined)
                return SpecError([did_you_mean(found, span.words, f"it.{word}")])
            if word == fold(own.name):
                return error(f"{undefined}; here the {own.name} is `it`")
        early = f"{scope.section} is settled before play, so it cannot use vars or zones"
        otherwise = "" if world.phases else early
        if like and like.kind in ("phase", "action"):
            choices = [*world.phases, "end"] if like.kind == "phase" else list(world.actions)[1:]
            return unknown_name(span, undefined, choices, "write one of", otherwise)
        if word in world.actions:
            return error(f"`{word}` is an action; write `choose {word}` or `can({word})`")
        if word in builtins.FUNCTIONS:
            return error(f"`{word}` needs brackets: `{word}({builtins.FUNCTIONS[word].usage})`")
        if word in HABITS:
            return error(f"{undefined}; {HABITS[word]}")
        known = [*scope.locals, *self.defines, *world.values, *self._fixed, *IN_PLAY]
        return unknown_name(span, undefined, known, otherwise=otherwise)

    def no_such_function(self, name: Syntax) -> SpecError:
        known = [] if name.word in HABITS else [*self.defines, *builtins.FUNCTIONS, "can"]
        message = f"`{name.span.words}` is not a function"
        return unknown_name(name.span, message, known, otherwise=HABITS.get(name.word, ""))

    def check_unused(
        self, define: Define, collector: ErrorCollector, given: Iterable[str] = ()
    ) -> None:
        """Checks that the names in an unused define exist.

        Nothing more can be checked, since only a use would give its params types.
        """
        parts = [part for statement in define.body for part in _walk(statement)]
        scope, world = Scope.of("a define", has_me=True), self.world
        scope.locals.update({fold(param.words): None for param in define.params})
        scope.locals.update(dict.fromkeys(given))
        binders = [part for part in parts if part.kind in ("let", "for_loop", "source")]
        binders += (part for part in parts if part.kind == "create" and part.parts[2:])
        scope.locals.update({binder.parts[0].word: None for binder in binders})
        others = (scope.locals, self.defines, world.actions, world.phases, builtins.FUNCTIONS)
        scope.locals.update({part.parts[0].word: None for part in parts if part.kind == "rotate"})
        for part in parts:
            if part.kind == "NAME" and not any(part.word in n for n in (*others, OTHER_WORDS)):
                with collector.attempt():
                    self.resolve(part, scope, None)


def _is_own_board(world: World, word: str) -> bool:
    """Whether a word names a board of which each player has one, or a cell of such a board."""
    own = ((name, board) for name, board in world.boards.items() if board.per_player)
    return any(word == name or word in board.names for name, board in own)


def me(span: Span, scope: Scope, remedy: str = "use `for p in players`") -> Expr:
    """Makes a use of `me`, or raises an error if the code runs when it is nobody's turn."""
    if not scope.has_me:
        if "it" in scope.locals and scope.section != "`holds`":
            remedy = "give the attr an argument for the player, as in `formula(p)`"
        message = f"there is no `me` in {scope.section}: it is nobody's turn; {remedy}"
        if scope.via:
            line = span.diagnostic("", "").line
            message = f"`{scope.via.words}` needs `me`, on line {line}, but {message}"
        raise (scope.via or span).error(Code.NO_PLAYER, message)
    return Use(types.PLAYER, span, 0, nodes.ME)


def _walk(syntax: Syntax) -> Iterator[Syntax]:
    """Yields all the syntax under a node, except the names of events and those after a dot."""
    yield syntax
    if syntax.kind == "until":
        return
    if syntax.kind == "raise_event":
        syntax = syntax._replace(parts=syntax.parts[0].parts[1:])
    is_dotted = syntax.kind in ("attribute", "attribute_call")
    for part in (syntax.parts[0], *syntax.parts[2:]) if is_dotted else syntax.parts:
        yield from _walk(part)


def _fixed_names(world: World, span: Span) -> dict[str, Const | Constants | Read]:
    """The built-in names that mean the same everywhere in a spec."""
    nothing = coerce.nothing(span)
    names: dict[str, Const | Constants | Read] = {
        "true": coerce.truth(True, span),
        "false": coerce.truth(False, span),
        "none": nothing,
        "players": coerce.constants(types.PLAYER, range(world.players), span),
    }
    absent = replace(nothing, type=types.PLAYER.or_none)
    for seat in range(world.most_players):
        names[f"P{seat + 1}"] = (
            Const(types.PLAYER, span, 0, seat) if seat < world.players else absent
        )
    for value, name in enumerate(DIRECTIONS):
        names[name] = coerce.symbol(value, span)
    groups = {"compass": range(8), "orthogonal": range(0, 8, 2), "diagonal": range(1, 8, 2)}
    for name, values in groups.items():
        names[name] = coerce.constants(types.enum_of(values), values, span)
    for name, field in world.flow.items():
        names[name] = Read(field.type, span, 0, field, None)
    return names
