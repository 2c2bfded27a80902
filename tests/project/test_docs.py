"""Runs the examples in the README and the docs.

A `yaml`, `csv` or `python` block is a file, named by its first line. A `diff` edits the file that
its `---` line names, or else Pompeii. A `console` block is a command and its output, where `...`
stands for anything. The `pycon` blocks are doctests.

`make test` shortens the commands that play long batches, so only `make test-all` checks the figures
that those print.
"""

import doctest
import json
import re
import shlex
import shutil

import pytest
from helpers import ROOT, apply_diff, commit_all
from serving import serving
from sweeps import WHOLE, size

import ruleset
from ruleset.diagnostics.codes import CODES
from ruleset.language.check.builtins import FUNCTIONS
from ruleset.language.check.lookup import IN_PLAY, Names
from ruleset.language.declare.attrs import CODE
from ruleset.language.typed.world import World
from ruleset.spec import model
from ruleset.spec.load.files import bundled
from ruleset.spec.model import cases, goals, look, translations
from ruleset.spec.model.words import DecisionWords, MoveWords, PlayerWords

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ("language.md", "boards.md", "cards.md", "hidden-information.md", "abilities.md")
SHELVES = ("classics", "examples")
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def reference():
    return "\n".join(page.read_text("utf-8") for page in PAGES if page.name in REFERENCE)


def pages_with(pattern):
    found = [page for page in PAGES if re.search(pattern, page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


RECIPES = [
    body
    for language, body in BLOCK.findall((ROOT / "docs/cookbook.md").read_text("utf-8"))
    if language in ("yaml", "csv")
]


@pytest.mark.parametrize("name", [body.split()[1] for body in RECIPES if "\nextends: " in body])
def test_a_recipe(cli, tmp_path, name):
    for body in RECIPES:
        (tmp_path / body.split()[1]).write_text(body, "utf-8")
    status, out, _ = cli("validate", "--strict", name, "--playouts", 30)
    assert status == 0, out
    status, out, _ = cli("test", name, "--no-goals")
    assert (status, bool(re.search(r"(?m)^\d+ tests? passed", out))) == (0, True), out


def copy_specs(folder):
    left_out = shutil.ignore_patterns(*size([*SHELVES, "variants"], []))
    shutil.copytree(ROOT / "specs", folder / "specs", ignore=left_out, dirs_exist_ok=True)


def shortened(words):
    """Returns a command with fewer games, since some would take many minutes."""
    if words[0] == "validate":
        return [*words, *size(["--playouts", 10], [])]
    if words[0] == "test":
        return [*words, *size(["--no-goals"], ["--games", 2])]
    if words[0] not in ("simulate", "compare", "sweep", "cards", "tournament", "tune"):
        return words
    if words[0] == "tune":
        words = [*words, "--trials=1"]
    if not WHOLE:
        # A sweep compiles the game for each value, so this keeps only the first value.
        words = [re.sub(r"(=\d+)[,.][\d,.]+$", r"\1", word) for word in words]
        # The searching bots, which `--skill` also uses, each need a native compile.
        bots = "random,greedy" if words[0] == "tournament" else "random"
        words = words[:4] + words[-5:] if words.count("--vary") > 2 else words  # keep the first
        words = [word for word in words if word != "--skill"] + ["--bots", bots]
    return [*words, "--games", 2]


@pages_with("```console|```sh")
def test_files_and_commands(page, cli, tmp_path):
    if page.name in ("README.md", "balance.md"):
        copy_specs(tmp_path)
    text = page.read_text("utf-8")
    for language, body in BLOCK.findall(text):
        first, _, rest = body.partition("\n")
        if language in ("yaml", "csv", "python"):
            name = first.removeprefix("# ")
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(body, "utf-8")
            is_spec = re.search("(?m)^(ruleset|extends):", body)
            if page.name in REFERENCE and language == "yaml" and is_spec:
                assert cli("validate", name, "--playouts", size(0, 20))[0] == 0
                assert cli("simulate", name, "--games", 50, "--bots", "random")[0] == 0
            for line in re.findall(r"run: ruleset (.*)", body):
                assert cli(*shlex.split(line))[0] == 0
        elif language == "diff":
            named = first.startswith("--- ")
            spec = tmp_path / (first[4:] if named else "specs/pompeii.yaml")
            spec.write_text(apply_diff(spec.read_text("utf-8"), rest if named else body), "utf-8")
        elif language == "console":
            words = shlex.split(first)
            typed = words[2].replace("\\n", "\n") if words[1] == "printf" else ""
            words = words[words.index("ruleset") + 1 :]
            if words[0] in ("compare", "sweep") and not WHOLE:
                assert cli(*shortened(words))[0] == 0
                continue
            if words[0] == "simulate" and "Do not trust" not in rest and not WHOLE:
                words.append("--no-check")  # it would train a rival
            status, *streams = cli(*words, typed=typed)
            output = "".join(streams)
            assert doctest.OutputChecker().check_output(rest, output, doctest.ELLIPSIS), output
            assert status == ("error[" in output)
        elif language == "sh":
            # The README's tweak breaks a test of the rule, as it should.
            copy_specs(tmp_path)
            for line in re.findall(r"(?m)^ruleset (.*)", body):
                words = shlex.split(line.partition(" > ")[0], comments=True)
                if words[0] == "serve":
                    with serving(tmp_path, *words[1:]) as server:
                        assert server.view()["players"]
                    continue
                if "--against" in words:
                    commit_all(tmp_path)
                assert cli(*shortened(words))[0] == 0


@pages_with("```pycon")
def test_python_examples(page):
    result = doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)


@pages_with(r"\]\(")
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8", "replace")
        headings = [
            re.sub("[?,]", "", line).lower().replace(" ", "-")
            for line in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings


def test_the_language_page_has_every_key_and_function():
    text = reference()
    sections = [value for value in vars(model).values() if hasattr(value, "model_fields")]
    keys = {key for section in sections for key in section.written_keys()}
    assert [word for word in sorted(keys) if not re.search(f"`{word}[`:]", text)] == []
    assert [word for word in FUNCTIONS if f"`{word}(" not in text] == []


def test_the_language_page_has_every_word_of_the_grammar_and_every_built_in_name():
    text = reference()
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", BLOCK.sub("", text)))))
    grammar = re.sub(
        r"(?m)(^| )// .*", "", (ROOT / "ruleset/language/syntax/grammar.lark").read_text()
    )
    patterns = " ".join(re.findall(r'"([a-z_]+)"', grammar) + re.findall(r"\.2: /(\w+)", grammar))
    world = World(2, 2)
    names = [*Names(world)._fixed, *IN_PLAY, *world.player_fields, *CODE, "can", "cell", "it"]
    assert {"swap", "together", "break", "move"} <= set(patterns.split())
    assert [word for word in (*patterns.split(), *names) if word not in quoted] == []


@pytest.mark.parametrize(
    "name", [name for name, path in bundled().items() if path.parent.name in SHELVES]
)
def test_the_library_page_has_every_param_and_move(name):
    text, game = (ROOT / "docs/games/library.md").read_text("utf-8"), ruleset.load(name)
    (row,) = re.findall(rf"(?m)^\| \[`{name}`\].*", text)
    words = [*game.params, *(action.name for action in game.program.actions[1:])]
    assert [word for word in words if f"`{word}" not in row] == []


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_a_games_page_has_every_param_and_move(name):
    text, game = (ROOT / f"docs/games/{name}.md").read_text("utf-8"), ruleset.load(name)
    words = [*game.params, *(action.name for action in game.program.actions[1:])]
    assert [word for word in words if f"`{word}" not in text] == []


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_a_games_page_has_its_graph(cli, name):
    text = (ROOT / f"docs/games/{name}.md").read_text("utf-8")
    assert dict(BLOCK.findall(text))["mermaid"] == cli("graph", name)[1]


def test_the_checking_page_has_every_key_of_a_test():
    text = (ROOT / "docs/checking.md").read_text("utf-8")
    assert [key for key in cases.Test.model_fields if f"`{key}`" not in text] == ["at"]


def test_the_balance_page_has_every_key_of_a_report_and_of_a_goal(cli):
    text = (ROOT / "docs/balance.md").read_text("utf-8")
    keys = {*goals.Goal.model_fields}
    for name in ("pompeii", "co-op"):
        keys |= {*json.loads(cli("simulate", name, "--bots", "random", "--games", 9, "--json")[1])}
    assert [key for key in keys if not re.search(f"`{key}[`.[]", text)] == ["at"]


def test_the_looks_page_has_every_key():
    text = (ROOT / "docs/looks.md").read_text("utf-8")
    sections = look.Look, look.ItemStyle, look.BoardStyle, look.Variation, translations.Translation
    assert {key for one in sections for key in one.model_fields if f"`{key}`" not in text} == {"at"}


def test_the_words_page_has_every_key():
    text = (ROOT / "docs/words.md").read_text("utf-8")
    sections = PlayerWords, MoveWords, DecisionWords
    assert {key for one in sections for key in one.model_fields if f"`{key}`" not in text} == {"at"}


def test_every_code_has_an_entry():
    text = (ROOT / "docs/diagnostics.md").read_text("utf-8")
    text = text[text.index("## Reading files") :]  # the table above that is of JSON keys
    assert sorted(re.findall(r"(?m)^\| `([a-z-]+)` \|", text)) == sorted(CODES)
