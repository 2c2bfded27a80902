"""Small specs in `cases/`, parted by `--- name`, each laid over `cases/_base.yaml`.

A line that must get a diagnostic ends in `#! severity code words`, where any words are part
of the message. Any other diagnostic fails the test.
"""

import re
import shutil
from pathlib import Path

import pytest

from ruleset.diagnostics.codes import CODES
from ruleset.validate.check import Options, validate

FOLDER = Path(__file__).with_name("cases")
CASE = re.compile(r"^--- (.*)\n((?:(?!--- ).*\n)*)", re.MULTILINE)
MARK = re.compile(r"#! (error|warning|note) ([a-z-]+)((?:(?!#!).)*)")
CASES = {
    f"{path.stem}: {name}": text
    for path in sorted(FOLDER.glob("*.txt"))
    for name, text in CASE.findall(path.read_text("utf-8"))
}


@pytest.mark.parametrize("name", CASES)
def test_a_case(tmp_path, name):
    text, spec = CASES[name], tmp_path / "game.yaml"
    shutil.copy(FOLDER / "_base.yaml", tmp_path)
    spec.write_text(text + "extends: _base.yaml\n" * ("ruleset:" not in text.split()[0]), "utf-8")
    lines = enumerate(text.split("\n"), 1)
    wanted = [(number, *mark) for number, line in lines for mark in MARK.findall(line)]
    found = validate(spec, Options(playouts=24, each_gap=True)).diagnostics
    if not name.startswith("words:"):  # The other cases are bare rules, with no words for players.
        found = [one for one in found if one.code != "words"]
    shown = "\n".join(map(str, found))
    assert [(Path(d.file).name, d.line, d.severity, d.code) for d in found] == [
        ("game.yaml", *mark[:3]) for mark in wanted
    ], shown
    for diagnostic, mark in zip(found, wanted, strict=True):
        assert mark[3].strip() in diagnostic.message, shown
        assert not re.search("(?i)pydantic|lark|token|traceback", diagnostic.message)


def test_every_code_has_a_case_or_a_test_of_its_own():
    here = {code for text in CASES.values() for _, code, _ in MARK.findall(text)}
    tests = "".join(path.read_text("utf-8") for path in FOLDER.parents[1].rglob("test_*.py"))
    tested = here | set(re.findall(r'[\["]([a-z-]+)(?=[\]"\\])', tests))
    assert (CODES.keys() - tested, here - CODES.keys()) == (set(), set())
