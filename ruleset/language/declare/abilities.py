"""Declares events and stats, and sorts every ability into a group by when it is looked at."""

from collections.abc import Iterator

from ruleset.diagnostics import SpecError, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check.abilities import happenings, modifiers
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.variables import read_keys
from ruleset.language.syntax.parser import Syntax, parse_abilities, parse_expression
from ruleset.language.typed import types
from ruleset.language.typed.abilities import Ability, Event, Group, Purpose, Source, Stat
from ruleset.language.typed.scope import read_signature
from ruleset.language.typed.world import Field, Kind
from ruleset.spec import model
from ruleset.spec.model.abilities import Stats
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

MOST_IN_A_GROUP = 30  # for one holder; a trigger in the queue has a bit for each


def add_abilities(checker: ExpressionChecker, spec: model.Spec) -> None:
    world, components = checker.world, spec.components or model.Components.model_construct()
    for signature, written in spec.events.items():
        with checker.attempt([signature]):
            _add_event(checker, signature, written)
    game = Source(spec.name, "game", types.between(0, 0), range(1), {}, [0])
    seats = range(world.players)
    players = Source(spec.name, "player", types.PLAYER, seats, world.player_fields)
    players.scripts = [0] * world.players
    checker.abilities.sources += game, players
    _add_stats(checker, players, components.stats)
    for name, written_board in components.boards.items():
        if board := world.boards.get(fold(name)):
            cells = Source(name, "cell", board.type, board.cells, board.fields)
            checker.abilities.sources.append(cells)
            _add_stats(checker, cells, written_board.stats)
    for name, listed in components.items.items():
        kind = world.kinds[fold(name)]
        items = Source(name, "item", kind.type, kind.items, kind.fields)
        checker.abilities.sources.append(items)
        _add_stats(checker, items, listed.stats)
        with checker.attempt():
            _read_active(checker, items, kind, listed.active)
    for label, code in spec.abilities.items():
        with checker.attempt():
            for line in parse_abilities(code, checker.collector):
                _add(checker, game, 0, Ability(line, label, {}, None, frozenset()))
    for source in checker.abilities.sources[2:]:
        if (field := source.fields.get("abilities")) and field.scripts:
            _add_scripts(checker, source, field)


def _add_event(checker: ExpressionChecker, signature: Text, written: model.Event) -> None:
    name, params = read_signature(signature, "an event")
    events, key = checker.abilities.events, (fold(name), "")
    if key in events:
        raise name.duplicate(events[key].name, f"there is already an event called `{name}`")
    for param in (param for param in params if param.word in ("it", "me")):
        raise param.error(Code.NAME, f"`{param.word}` has a meaning already; choose another name")
    events[key] = Event(name, tuple(param.words for param in params), written)


def _add_stats(checker: ExpressionChecker, source: Source, stats: Stats) -> None:
    for name, written in stats.items():
        with checker.attempt([name]):
            # A stat may have the name of the attr that is its base, but of nothing that changes.
            other = source.fields.get(fold(name))
            is_pile = source.scope == "player" and fold(name) in checker.world.piles
            if is_pile or other and (other.changes or other.name in ("id", "seat")):
                message = f"there is already a `{name}` here; choose another name"
                raise name.error(Code.DUPLICATE, message)
            keys = read_keys(checker, written.per.span) if written.per else None
            stat = Stat(name, source, written, len(checker.abilities.stats), keys)
            source.stats[fold(name)] = stat
            checker.abilities.stats.append(stat)


def _read_active(checker: ExpressionChecker, source: Source, kind: Kind, code: Text | None) -> None:
    """Finds the zones that `active` names, since only those need be searched for abilities."""
    if code is None:
        return
    whole = _ungrouped(parse_expression(code.span))
    zones = {number for number, zone in enumerate(checker.world.zones) if zone.kind is kind}
    for part in whole.parts if whole.kind == "both" else (whole,):
        if (named := _zones_allowed(checker, part)) is None:
            source.conditions += (part,)
        else:
            source.placed += (part,)
            zones &= named
    source.zones = frozenset(zones)


def _ungrouped(syntax: Syntax) -> Syntax:
    return _ungrouped(syntax.parts[0]) if syntax.kind == "group" else syntax


def _zones_allowed(checker: ExpressionChecker, test: Syntax) -> set[int] | None:
    """The zones that a test such as `it in me.field` allows, or None for any other test."""
    test = _ungrouped(test)
    if test.kind == "either":
        sides = [_zones_allowed(checker, side) for side in test.parts]
        return None if None in sides else set().union(*filter(None, sides))
    if test.kind == "comparison" and [part.word for part in test.parts[:-1]] == ["it", "in"]:
        return happenings.zones_in(checker, test.parts[-1])
    return None


def _add_scripts(checker: ExpressionChecker, source: Source, field: Field) -> None:
    assert field.scripts
    if field.scripts.kind != "abilities":
        return
    checker.used_scripts.add(field)
    source.scripts, in_use = field.values, set(field.values)
    for number, (define, given) in enumerate(field.scripts.codes):
        for line in define.body if number in in_use else ():
            _add(checker, source, number, Ability(line, define.name, given, None, source.zones))


def _add(checker: ExpressionChecker, source: Source, script: int, ability: Ability) -> None:
    """Adds one line of abilities, with any block under it, to the groups that it belongs in."""
    syntax = ability.syntax
    with checker.attempt():
        if syntax.kind == "each_player":
            if source.scope != "game":
                message = "`each player:` goes only under the game's own `abilities`"
                raise syntax.span.error(Code.SHAPE, message)
            for line in syntax.parts[-1].parts:
                _add(checker, checker.abilities.sources[1], script, ability._replace(syntax=line))
        elif syntax.kind == "zoned":
            place, block = syntax.parts
            ability = ability._replace(place=place, zones=_zones_of(checker, source, place))
            for line in block.parts:
                _add(checker, source, script, ability._replace(syntax=line))
        else:
            for purpose, part in _purposes(checker, source, ability):
                _join(source, script, purpose, part)


def _zones_of(checker: ExpressionChecker, source: Source, place: Syntax) -> frozenset[int]:
    """The zones that an `in …:` names, which must be ones that the item can be in."""
    world = checker.world
    if source.scope != "item":
        raise place.span.error(Code.SHAPE, "only an item's abilities can depend on where it is")
    kind = world.kind_of(source.type)
    zones = happenings.zones_in(checker, place)
    if zones is None:
        message = f"`{place.span.words}` is not a zone or a board"
        raise unknown_name(place.span, message, [*world.piles, *world.boards], "write one of")
    if any(world.zones[zone].kind is not kind for zone in zones):
        raise place.span.error(Code.TYPE, f"`{place.span.words}` does not hold {kind.name} items")
    return frozenset(zones)


def _purposes(
    checker: ExpressionChecker, source: Source, ability: Ability
) -> Iterator[tuple[Purpose, Ability]]:
    syntax, can_be_own = ability.syntax, source.scope in ("item", "cell")
    if syntax.kind == "BROKEN" or syntax.kind == "bare" and syntax.parts[0].kind == "BROKEN":
        raise SpecError([])  # The line could not be parsed, and that has been reported.
    if syntax.kind == "standing":
        yield Purpose("standing"), ability._replace(body=syntax.parts[-1].parts)
    elif syntax.kind in ("trigger", "replacement"):
        happening, *conditions, block = syntax.parts
        event, names = happenings.read(checker, happening, source)
        if syntax.kind == "replacement" and not event.written:
            message = "only an event under `events` can be replaced; declare one, and `raise` it"
            raise happening.span.error(Code.TYPE, message)
        words = [name.word for name in names]
        own = words.index("it") if can_be_own and "it" in words else None
        condition = conditions[0] if conditions else None
        ability = ability._replace(names=names, condition=condition, body=block.parts)
        yield Purpose("trigger" if syntax.kind == "trigger" else "replacement", event, own), ability
    else:
        for stat, operator, is_own, line in modifiers.split(checker, syntax, can_be_own):
            purpose = Purpose("modifier", (stat, operator), 0 if is_own else None)
            yield purpose, ability._replace(body=(line,))


def _join(source: Source, script: int, purpose: Purpose, ability: Ability) -> None:
    has_active = source.placed or source.conditions
    if source.scope == "item" and purpose.own is None and not (ability.place or has_active):
        message = (
            f"say where a {source.name}'s abilities count, with a key of the kind such as "
            "`active: it in me.field`"
        )
        raise source.name.error(Code.SHAPE, message)
    group = source.groups.setdefault(purpose, Group(source, purpose))
    group.scripts.setdefault(script, []).append(ability)
    if purpose.kind == "trigger" and len(group.scripts[script]) > MOST_IN_A_GROUP:
        message = f"one {source.scope} can have {MOST_IN_A_GROUP} triggers for an event at most"
        raise ability.syntax.span.error(Code.LIMIT, message)
