"""Seeded slips of the hand, all through the two founding games."""

import random
import re
import string

import pytest
from helpers import ROOT, game
from sweeps import size

from ruleset.spec.load.document import Document
from ruleset.spec.parse.yaml_tree import Mapping, Text
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Source
from ruleset.validate.check import Options, validate

GAMES = pytest.mark.parametrize("name", ["pompeii", "sunset"])
PROSE = ("name", "doc", "look", "text", "words")  # a slip in the last three has cases of its own
# Sections whose own keys are new names or labels, which no spelling makes wrong.
NEW_NAMES = ("params", "enums", "items", "zones", "boards", "vars", "attrs", "define", "phases")
NEW_NAMES += ("actions", "pick", "each", "rank", "invariants", "tests", "when", "metrics", "goals")
NEW_VALUES = ("enums", "options", "list", "grid")
NOT_A_USE = re.compile(r'#.*|"[^"{}]*[{"]|\}[^"{}]*[{"]|\b(?:let|for) \w+')


def one_setting(name, playouts):
    return Options(Text.alone("2", "--players"), game(name).params, playouts)


def uses(tree, path=()):
    """Where each name is used, and each fixed key written."""
    if isinstance(tree, Mapping):
        for key, value in tree.items():
            labels = path and path[-1] in NEW_NAMES and path[-2:] != ("tests", "params")
            if not labels and not key[0].isdigit():
                yield key.start, key.end
            if key not in PROSE:
                yield from uses(
                    value, (*path, key if not labels else "*" + key * (path[-1] == "enums"))
                )
    elif not isinstance(tree, Text):
        yield from (use for entry in tree for use in uses(entry, path))
    elif not (path[-1] in NEW_VALUES or path[-2:-1] == ("enums",)):
        code = f'"{tree}"' if path[-1] in ("say", "id") else f" {tree} "
        code = NOT_A_USE.sub(lambda found: " " * len(found[0]), code)
        yield from (tree.locate(f.start() - 1, f.end() - 1) for f in NAME.finditer(code))


def misspell(word, rng):
    at, letter = rng.randrange(len(word) - 1), rng.choice(string.ascii_lowercase)
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    slips = [swapped, word[:at] + word[at + 1 :], word[:at] + letter + word[at + 1 :]]
    return rng.choice([*slips, word[: at + 1] + word[at:]])


def misspellings(text, seed):
    """Each slip makes a word that the spec does not have. Two letters are too few to guess from."""
    rng, taken = random.Random(seed), set(NAME.findall(text))
    for start, end in uses(Document.from_sources([Source("", text)]).tree):
        word = text[start:end]
        wrong = misspell(word, rng) if len(word) > 2 else word
        if wrong not in taken and NAME.fullmatch(wrong):
            yield text.count("\n", 0, start) + 1, word, text[:start] + wrong + text[end:]


@GAMES
@pytest.mark.parametrize("half", size([0], [0, 1]))
def test_a_misspelt_name_is_reported_on_its_line(tmp_path, name, half):
    spec, suggested = tmp_path / "game.yaml", []
    slips = list(misspellings((ROOT / f"specs/{name}.yaml").read_text("utf-8"), 1))
    for line, word, text in slips[half :: size(60, 12)]:
        spec.write_text(text, "utf-8")
        found = validate(spec, one_setting(name, 0)).diagnostics
        assert [(d.line, d.severity) for d in found] == [(line, "error")], (word, found)
        suggested.append(f"`{word}`" in found[0].message)
    assert len(suggested) > size(10, 50) and sum(suggested) >= size(0.9, 0.95) * len(suggested)


def edit(text, rng):
    lines, at = text.split("\n"), rng.randrange(len(text))
    number = rng.randrange(len(lines))
    match rng.randrange(7):
        case 0:
            return text[:at] + text[at + rng.choice([1, 1, 2, 9]) :]
        case 1:
            return (
                text[:at] + rng.choice(":-#&*!|>'\"%@`{}[](),.=? \t\n\\\xa0\u200f۵ي0x") + text[at:]
            )
        case 2:
            del lines[number]
        case 3:
            lines.insert(number, rng.choice(lines))
        case 4:
            lines[number] = " " * rng.randint(1, 4) + lines[number]
        case 5:
            lines[number] = lines[number][rng.randint(1, 4) :]
        case 6:
            other = rng.randrange(len(lines))
            lines[number], lines[other] = lines[other], lines[number]
    return "\n".join(lines)


# The small game is quick to read, so it takes most of them.
@pytest.mark.parametrize(
    ("name", "edits"),
    [("starter", size(80, 450)), ("pompeii", size(20, 60)), ("sunset", size(20, 60))],
)
@pytest.mark.parametrize("seed", range(size(1, 4)))
def test_a_random_edit_gives_placed_diagnostics(tmp_path, name, edits, seed):
    rng, spec, refused = random.Random(seed), tmp_path / "game.yaml", 0
    clean = (ROOT / f"specs/{name}.yaml").read_text("utf-8")
    clean += "limits: {steps: 200000, decisions: 300}\n"
    for _ in range(edits):
        text = edit(clean if rng.random() < 0.7 else edit(clean, rng), rng)
        spec.write_text(text, "utf-8")
        found = validate(spec, one_setting(name, 1)).diagnostics
        lines = text.split("\n")
        placed = [d for d in found if d.file == str(spec)]
        assert all(1 <= d.column <= len(lines[d.line - 1]) + 1 for d in placed), found
        refused += any(d.severity == "error" for d in found)
    assert edits / 2 < refused < edits
