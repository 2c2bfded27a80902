"""Specs that are made to be large, or too large."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Any

from benchmarks.measure import ROOT

CELL = re.compile(r"\b[a-i][1-9]\b")


def past_limits() -> dict[str, str]:
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    merges = "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(12))
    defines = "".join(f"  d{n + 1}(k): d{n}(2 * k) + d{n}(2 * k + 1)\n" for n in range(24))
    decisions = "    may a0 by P1\n" * 4000
    variant = "extends: starter\n"
    return {
        "an alias bomb": f"a0: &a0 [x]\n{aliases}",
        "a merge bomb": f"a0: &a0 {{x: y}}\n{merges}",
        "deep YAML": "doc: " + "[" * 900_000,
        "deep code": f"{variant}setup: P1.score = {'(' * 400_000}1{')' * 400_000}",
        "100,000 values": f"doc: [{'a,' * 400_000}]",
        "a file over 1 MB": "#" * 2_000_000,
        "10,000,000 copies": variant + "components: {items: {card: {copies: 10000000}}}",
        "a huge board": variant + "components: {boards: {b: {grid: 99999x99999}}}",
        "an extends cycle": "extends: bad.yaml",
        "a path out": "extends: ../large.yaml",
        "a link out": "extends: link.yaml",
        "doubling constants": f"{variant}define:\n  d0(k): turn\n{defines}setup: P1.score = d24(1)",
        "4,000 decisions": f"{variant}actions:\n  a0: {{}}\nsetup: |\n{decisions}",
    }


def workbooks_past_limits() -> dict[str, tuple[str, Callable[[], bytes]]]:
    """Small files that would unpack to far too much. Each has a file name, and a way to make it."""
    one, text = '<row r="1"><c r="A1"><v>1</v></c></row>', "x" * 30_000
    shared = '<row><c t="s"><v>0</v></c></row>'
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
    wide = cell.format(' table:number-columns-repeated="16000"', "x")
    spaces = cell.format("", '<text:s text:c="2000000000"/>')
    makers: dict[str, Callable[[], bytes]] = {
        "a zip bomb.xlsx": lambda: _xlsx(" " * 60_000_000),
        "a far-off cell.xlsx": lambda: _xlsx(one + far),
        "5,000,000 empty cells.xlsx": lambda: _xlsx(f"{one}<row>{'<c/>' * 5_000_000}</row>"),
        "a long text in every row.xlsx": lambda: _xlsx(shared * 19_000, text),
        "repeated rows and columns.ods": lambda: _ods(wide, 1_000_000),
        "a long text repeated.ods": lambda: _ods(cell.format("", text), 19_000),
        "2,000,000,000 spaces.ods": lambda: _ods(spaces, 1),
    }
    endings = {name: name.rpartition(".")[2] for name in makers}
    return {
        f"{name.rpartition('.')[0]} in .{ending}": (f"bad.{ending}", makers[name])
        for name, ending in endings.items()
    }


def _xlsx(rows: str, text: str = "") -> bytes:
    link = '<Relationship Id="a" Target="worksheets/a.xml"/>'
    tab = '<sheet name="Cards" sheetId="1" r:id="a"/>'
    return _zipped(
        {
            "xl/workbook.xml": f"<workbook><sheets>{tab}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": f"<Relationships>{link}</Relationships>",
            "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
            "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def _ods(cells: str, repeats: int) -> bytes:
    row = f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'
    return _zipped({"content.xml": f'<table:table table:name="Cards">{row}</table:table>'})


def _zipped(parts: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def pompeii_times(copies: int) -> str:
    """That many games in a row, each with its own components, params, rules and tests."""
    import yaml

    spec = yaml.load((ROOT / "specs/pompeii.yaml").read_text("utf-8"), yaml.BaseLoader)
    del spec["look"], spec["text"]  # they would name only the first copy's parts
    parts = spec["components"]
    spec["phases"]["escape"]["until"] = spec["end"]["when"]["city_empty"]
    spec["end"]["when"]["city_empty"] += " and erupted < 0  # ruleset: ignore[never-fired]"
    sections = (*parts.values(), *(spec[key] for key in ("params", "define", "phases", "actions")))
    names = {key.partition("(")[0] for section in sections for key in section} | {"city_empty"}
    name = re.compile(rf"\b({'|'.join(names)}|city\d|eruption_[a-e])\b|\b(eruption_)(?={{)")

    def renamed(tree: Any, number: int, in_tests: bool = False) -> Any:
        if isinstance(tree, dict):
            keys = (renamed(key, number) for key in tree)
            return dict(zip(keys, renamed(list(tree.values()), number, in_tests), strict=True))
        if isinstance(tree, list):
            return [renamed(entry, number, in_tests) for entry in tree]
        text = CELL.sub(r"city.\g<0>", tree) if in_tests and number else tree
        return name.sub(rf"g{number}_\g<0>", text)

    def merged(*trees: Any) -> Any:
        return {key: value for tree in trees for key, value in tree.items()}

    games = [renamed(spec, number) for number in range(copies)]
    whole = games[0] | {
        key: merged(*(game[key] for game in games))
        for key in ("params", "define", "phases", "actions")
    }
    whole["components"] = {
        key: merged(*(game["components"][key] for game in games)) for key in parts
    }
    whole["setup"] = "".join(game["setup"] for game in games)
    whole["end"]["when"] = merged(*(game["end"]["when"] for game in games))
    whole["invariants"] = [test for game in games for test in game["invariants"].values()]
    whole["tests"] = {n: {"tests": renamed(spec["tests"], n, True)} for n in range(copies)}
    yaml.SafeDumper.add_representer(
        str, lambda d, s: d.represent_scalar("tag:yaml.org,2002:str", s, "|" if "\n" in s else None)
    )
    return yaml.safe_dump(whole, sort_keys=False, width=200)
