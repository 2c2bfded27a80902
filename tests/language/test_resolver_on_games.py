"""The resolver on the bundled games, with the checker and the engine as the judges."""

import random
import re
from collections import defaultdict
from pathlib import Path

import pytest
from helpers import BUNDLED, player_counts
from sweeps import sample

import ruleset
from ruleset.language import rules
from ruleset.language.resolve import Kind, Role, resolve
from ruleset.spec.load.document import Document
from ruleset.spec.load.files import bundled, read
from ruleset.spec.model import params
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.ids import id_from
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Source
from ruleset.validate.check import Options, validate

FIXED = (Kind.BUILT_IN, Kind.FILE, Kind.TEMPLATE)


def text_at(document, region):
    source = next(source for source in document.sources if source.name == region.file)
    return source.line(region.line)[region.column - 1 : region.end_column - 1]


@pytest.mark.parametrize("name", BUNDLED)
def test_every_name_is_resolved_at_its_exact_place(name):
    document = read(bundled()[name])
    index = resolve(document)
    # A base may translate what its variant removes.
    assert [one for one in index.unresolved if one.region.file in document.own_files] == []
    for one in index.occurrences:
        assert not one.guessed or one.region.file not in document.own_files
        for symbol in (symbol for symbol in one.symbols if symbol.kind is not Kind.FILE):
            written = id_from(text_at(document, one.region), "card")
            assert fold(written).lower() == fold(id_from(symbol.name, "card")).lower()
            assert one.role is Role.EMBEDDED or index.at(*one.region[:3]) is one
            assert index.definitions(symbol) or symbol.kind is Kind.BUILT_IN


@pytest.mark.parametrize("name", BUNDLED)
def test_every_name_that_the_checker_has_is_known(name, tmp_path):
    spec, players, collector = read(bundled()[name]).spec, player_counts(name)[-1], ErrorCollector()
    values = params.settle(spec, players, {}, collector)
    world = rules.check(spec, players, values, collector)[0].world
    words = [word for word in world.values if not word.isdecimal()]
    words += (f"me.{word}" for word in (*world.player_fields, *world.own_items))
    for key, board in world.boards.items():
        key = f"me.{key}" if board.per_player else key
        words += (f"{key}[0].{field}" for field in board.fields)
        words += (f"{key}.{cell}" for cell in board.names)
    path = tmp_path / "all.yaml"
    path.write_text(f"extends: {name}\nposition: [{', '.join(map(repr, words))}]", "utf-8")
    own = [one for one in resolve(read(path)).occurrences if one.region.file == str(path)]
    assert len(own) > len(words)
    assert [one for one in own if one.guessed or not one.symbols] == []


def renamed(name, folder, by_name):
    """Writes a copy of a game in which every symbol has a new name.

    Symbols get different names unless one occurrence stands for them all. So if a use is given to
    the wrong symbol, or is missed, the copy has an unknown name. With `by_name`, namesakes get the
    same name, which a translation needs.
    """
    document = read(bundled()[name])
    index, suffixes, edits = resolve(document), {}, defaultdict(list)
    for number, symbol in enumerate(index.symbols):
        if symbol.kind not in FIXED and not symbol.origin:
            suffixes[symbol] = "_z" if by_name else f"_{number}z"
    for one in (one for one in index.occurrences if len(one.symbols) > 1):
        linked = {suffixes.get(symbol) for symbol in one.symbols}
        if one.role is not Role.MENTION or "hide:" in one.span.text.source.line(one.region.line):
            suffixes |= {symbol: min(linked) for symbol, old in suffixes.items() if old in linked}
    for one in (one for one in index.occurrences if one.symbol in suffixes):
        edits[one.region.file, one.region.line].append((one.region.end_column, one.symbol))
    for source in document.sources:
        lines = source.text.split("\n")
        for number, line in enumerate(lines):
            for end, symbol in sorted(edits[source.name, number + 1], key=lambda edit: -edit[0]):
                cut = len(line[: end - 1].rstrip("!"))  # a card's name may end so
                line = line[:cut] + suffixes[symbol] + line[cut:]
            lines[number] = line
        (folder / Path(source.name).name).write_text("\n".join(lines), "utf-8")
    return folder / Path(document.name).name


def transcript(path):
    state, rng, lines = ruleset.load(path, engine="python").start(1), random.Random(1), []
    while not state.over and len(lines) < 40:
        moves = state.moves()
        lines.append(re.sub(r"_\d*z", "", " ".join(map(str, moves))))
        state.play(rng.choice(moves))
    return lines, state.scores


# Renaming across a variant needs the base's index too.
WHOLE_GAMES = [name for name in BUNDLED if bundled()[name].parent.name != "variants"]


@pytest.mark.parametrize("name", sample(WHOLE_GAMES, 2, keep=["pompeii"]))
def test_a_game_plays_the_same_with_every_symbol_renamed(name, tmp_path):
    path = renamed(name, tmp_path, by_name=False)
    found = validate(path, Options(playouts=0)).diagnostics
    assert [str(one) for one in found if one.code not in ("translation", "words")] == []
    assert transcript(path) == transcript(bundled()[name])


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_renaming_keeps_the_translations_whole(name, tmp_path):
    found = validate(renamed(name, tmp_path, by_name=True), Options(playouts=0)).diagnostics
    assert list(map(str, found)) == []


@pytest.mark.parametrize("name", ["starter", "kuhn-poker", "deck-builder", "dice"])
def test_a_damaged_game_keeps_most_of_its_names(name):
    """Each round cuts one line short, or puts a stray character into it."""
    sources, rng = read(bundled()[name]).sources, random.Random(name)
    whole = len(resolve(Document.from_sources(sources)).occurrences)
    kept = []
    for _ in range(25):
        lines = sources[0].text.split("\n")
        number = rng.randrange(len(lines))
        line, cut = lines[number], rng.randint(0, len(lines[number]))
        lines[number] = line[:cut] + rng.choice(["", rng.choice("([{\"':.,|") + line[cut:]])
        damaged = Source(sources[0].name, "\n".join(lines))
        document = Document(damaged, lambda *_: sources[-1], recover=True)
        index = resolve(document)
        kept.append(len(index.occurrences) / whole)
        for one in index.occurrences:
            if one.symbol and one.symbol.kind not in FIXED and one.region.file == damaged.name:
                assert text_at(document, one.region) == one.span.whole
    assert sorted(kept)[len(kept) // 10] > 0.8


def slots(tree):
    """Gives each mapping or list with each of its keys or indexes."""
    if not isinstance(tree, str):
        for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from slots(tree[key])


@pytest.mark.parametrize("name", ["co-op", "deck-builder", "workers", "deduction"])
def test_any_value_can_stand_in_any_place(name):
    document, rng = read(bundled()[name]), random.Random(name)
    places = [(parent, key, parent[key]) for parent, key in slots(document.tree)]
    values = [parent[key] for parent, key in slots(read(bundled()[name]).tree)]
    for _ in range(15):
        chosen = rng.sample(places, 25)
        for parent, key, _ in chosen:
            parent[key] = rng.choice(values)
        index = resolve(document)
        assert all(index.at(*one.region[:3]) for one in index.unresolved if one.span.whole)
        for parent, key, value in chosen:
            parent[key] = value
