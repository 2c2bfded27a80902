"""Writes diagnostics for people, scripts, GitHub Actions and code scanning."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ruleset.diagnostics import Diagnostic, Region, printable
from ruleset.diagnostics.codes import CODES
from ruleset.shell import command_line
from ruleset.spec.load.files import work_tree

SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(
    format: str, found: Sequence[Diagnostic], summary: str, counts: Mapping[str, object]
) -> str:
    """The JSON format has the `counts`, and the text and GitHub formats end with the `summary`."""
    if format == "json":
        return json.dumps({"diagnostics": list(map(_entry, found)), **counts})
    if format == "sarif":
        return json.dumps(_sarif(found), indent=1)
    lines = map(_annotation if format == "github" else _text, found)
    return "\n".join([*lines, *map(printable, summary.split("\n"))])


def _command(found: Diagnostic) -> str:
    return command_line("ruleset", "replay", found.replay)


def _message(found: Diagnostic) -> str:
    replay = f"; see it with `{_command(found)}`" if found.replay else ""
    return printable(found.message + replay)


def _text(found: Diagnostic) -> str:
    replay = f"\n    see it with: {printable(_command(found))}" if found.replay else ""
    return f"{found}{replay}"


def _entry(found: Diagnostic) -> dict[str, object]:
    keys = ("file", "line", "column", "severity", "code", "message")
    entry = {key: getattr(found, key) for key in keys} | {"end_column": found.column + found.width}
    entry["region"] = found.region._asdict()
    if edit := found.edit:
        entry["edit"] = {"region": edit.region._asdict(), "replacement": edit.replacement}
    if found.related:
        entry["related"] = [
            {"region": region._asdict(), "message": message} for region, message in found.related
        ]
    return entry | ({"replay": found.replay} if found.replay else {})


def _relative(file: str) -> Path:
    """Hosts match a file by its path from the root of the repository, wherever the command ran."""
    if not os.path.exists(file):
        return Path(file)  # such as the name of an option
    path = Path(file).absolute().parent.resolve() / Path(file).name
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    roots = filter(None, (work_tree(path.parent), workspace, Path.cwd()))
    return next((path.relative_to(root) for root in roots if path.is_relative_to(root)), path)


def _annotation(found: Diagnostic) -> str:
    """Writes a diagnostic as a workflow command of GitHub Actions."""

    def escaped(text: object, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(str(text)))

    file = _relative(found.file).as_posix()
    fields = {
        "file": file,
        "line": found.line,
        "col": found.column,
        "endColumn": found.column + found.width,
        "title": f"ruleset {found.code}",
    }
    written = ",".join(f"{key}={escaped(value, '%:,')}" for key, value in fields.items())
    level = "notice" if found.severity == "note" else found.severity
    # GitHub shows only ten of a step's annotations. The rest are in its log, by message alone.
    message = f"{file}:{found.line}:{found.column}: {_message(found)}"
    return f"::{level} {written}::{escaped(message, '%')}"


def _sarif(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    from importlib.metadata import version

    rules = list(map(_rule, sorted({found.code for found in diagnostics})))
    driver = {"name": "ruleset", "version": version("ruleset-engine"), "rules": rules}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, diagnostics)),
    }
    return {"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> dict[str, Any]:
    """GitHub's code scanning requires all three descriptions."""
    advice = f"The message says what to change. Ruleset's docs/diagnostics.md explains `{code}`."
    return {
        "id": code,
        "shortDescription": {"text": CODES[code]},
        "fullDescription": {"text": CODES[code]},
        "help": {"text": f"{CODES[code]} {advice}"},
    }


def _result(found: Diagnostic) -> dict[str, Any]:
    # SARIF reads `[text](target)` as a link.
    text = _message(found).replace("](", "] (")
    result = {
        "ruleId": found.code,
        "level": found.severity,
        "message": {"text": text},
        "locations": [_location(found.region)],
    }
    if found.related:
        result["relatedLocations"] = [
            {"id": number, **_location(region), "message": {"text": message}}
            for number, (region, message) in enumerate(found.related, 1)
        ]
    if found.edit:
        region, new = found.edit
        replacement = {"deletedRegion": _region(region), "insertedContent": {"text": new}}
        change = {"artifactLocation": _artifact(region.file), "replacements": [replacement]}
        description = {"text": printable(f"Write `{new}`").replace("](", "] (")}
        result["fixes"] = [{"description": description, "artifactChanges": [change]}]
    return result


def _location(region: Region) -> dict[str, Any]:
    place = {"artifactLocation": _artifact(region.file), "region": _region(region)}
    return {"physicalLocation": place}


def _artifact(file: str) -> dict[str, str]:
    path = _relative(file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(region: Region) -> dict[str, int]:
    return {
        "startLine": region.line,
        "startColumn": region.column,
        "endLine": region.end_line,
        "endColumn": region.end_column,
    }
