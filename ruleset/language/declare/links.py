"""Reads the list of a map's links, with the places that each joins and its attrs."""

from collections.abc import Sequence

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.attrs import Attr
from ruleset.language.declare.variables import add_field, refuse_too_many
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import Board
from ruleset.spec import model
from ruleset.spec.model.fields import read_code, read_words
from ruleset.spec.parse import yaml_tree
from ruleset.spec.parse.yaml_tree import Mapping, SheetRow
from ruleset.spec.text.ids import id_from, loose
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

ENDS = ("from", "to")


def listed(spec: model.Board) -> list[Mapping]:
    """Returns the entries under `links.list`, each of which is sure to have both ends."""
    written = spec.links.list if spec.links else None
    if written is None or isinstance(written, Mapping) and not written:
        return []
    if spec.graph is None:
        raise written.error(Code.SHAPE, "only a `graph` has a list of links")
    entries = []
    for entry in written if isinstance(written, yaml_tree.Sequence) else [written]:
        if not isinstance(entry, Mapping):
            raise entry.error(Code.SHAPE, "write a link as in `{from: rome, to: ostia}`")
        for end in (end for end in ENDS if end not in entry):
            raise entry.error(Code.SHAPE, f"this link has no `{end}`; a link joins two places")
        entries.append(entry)
    return entries


def _ends(entry: Mapping) -> list[Text]:
    written = (read_words(entry[Text(end)]) for end in ENDS)
    return [name.renamed(id_from(name, "place")) for name in written]


def places_in(entries: Sequence[Mapping]) -> list[Text]:
    """Returns the places that the links name, each as it is first written."""
    places: dict[str, Text] = {}
    for name in (name for entry in entries for name in _ends(entry)):
        places.setdefault(loose(name), name)
    return [*places.values()]


def ends_of(board: str, entries: Sequence[Mapping], places: Sequence[str]) -> list[tuple[int, int]]:
    """Returns each link's ends, as indexes into `places`.

    Spreadsheets capitalise words unasked, so letter case counts only if it must.
    """
    numbers = {form(place): n for form in (loose, fold) for n, place in enumerate(places)}
    pairs = []
    for ends in map(_ends, entries):
        a, b = (numbers.get(fold(end), numbers.get(loose(end))) for end in ends)
        if a is None or b is None:
            wrong = ends[a is not None]
            raise unknown_name(wrong, f"`{wrong}` is not a place on {board}", places)
        if a == b:
            raise ends[1].error(Code.SHAPE, f"this link joins `{ends[0]}` to itself")
        pairs.append((a, b))
    return pairs


def add_attrs(
    checker: ExpressionChecker, board: Board, spec: model.Links, entries: Sequence[Mapping]
) -> None:
    """Adds the links' attrs. The entries are for the first links of each copy of the board."""
    known = {*ENDS, *map(fold, spec.attrs)}
    for entry in (entry for entry in entries if not isinstance(entry, SheetRow)):
        for key in (key for key in entry if fold(key) not in known):
            with checker.attempt([key]):
                message = f"`{key}` is not one of these links' `attrs`"
                raise unknown_name(key, message, known, otherwise="declare it there")
    for name, type in spec.attrs.items():
        with checker.attempt([name]):
            attr = Attr.declared(checker, name, type)
            if attr.scripts or attr.printed or attr.target:
                message = (
                    "a link's attr is a number, true or false, a named value, a set or a table"
                )
                raise type.error(Code.TYPE, message)
            refuse_too_many(name, len(board.cells), attr.keys)
            given = [_value(checker, attr, name, entry) for entry in entries]
            given += [None] * (board.topology.per_copy - len(given))
            field = attr.field(name, "cell", board.cells.start, given * board.topology.copies)
            add_field(board.fields, name, field)


def _value(
    checker: ExpressionChecker, attr: Attr, name: Text, entry: Mapping
) -> tuple[int, ...] | None:
    scope = Scope.of("a list of links")
    for written in (value for key, value in entry.items() if fold(key) == fold(name)):
        with checker.attempt():
            if attr.keys:
                return attr.read(checker, name, written, scope)
            value = attr.constant(checker, read_code(written), scope)
            return (attr.fitted(checker.world, name, value),)
    return None
