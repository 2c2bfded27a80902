"""Writes diagnostics for people, scripts, GitHub Actions and code scanning."""

import json
import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ruleset.diagnostics import Diagnostic, printable
from ruleset.validate.codes import CODES

SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(
    format: str, found: Sequence[Diagnostic], summary: str, counts: Mapping[str, object]
) -> str:
    if format == "json":
        return json.dumps({"diagnostics": list(map(_entry, found)), **counts})
    if format == "sarif":
        return json.dumps(_sarif(found), indent=1)
    return "\n".join(
        [*map(_annotation if format == "github" else _text, found), printable(summary)]
    )


def _command(found: Diagnostic) -> str:
    return f"ruleset replay {shlex.quote(found.replay)}"


def _message(found: Diagnostic) -> str:
    return printable(found.message + f"; see it with `{_command(found)}`" * bool(found.replay))


def _text(found: Diagnostic) -> str:
    return str(found) + f"\n    see it with: {printable(_command(found))}" * bool(found.replay)


def _entry(found: Diagnostic) -> dict[str, object]:
    keys = ("file", "line", "column", "severity", "code", "message")
    entry = {key: getattr(found, key) for key in keys} | {"end_column": found.column + found.width}
    return entry | ({"replay": found.replay} if found.replay else {})


def _relative(file: str) -> Path:
    """Hosts match a file by its path from the root of the checkout."""
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _annotation(found: Diagnostic) -> str:
    def escaped(text: object, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(str(text)))

    fields = {
        "file": _relative(found.file).as_posix(),
        "line": found.line,
        "col": found.column,
        "endColumn": found.column + found.width,
        "title": f"ruleset {found.code}",
    }
    written = ",".join(f"{key}={escaped(value, '%:,')}" for key, value in fields.items())
    level = "notice" if found.severity == "note" else found.severity
    return f"::{level} {written}::{escaped(_message(found), '%')}"


def _sarif(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    from importlib.metadata import version

    rules = [
        {"id": code, "shortDescription": {"text": CODES[code]}}
        for code in sorted({found.code for found in diagnostics})
    ]
    driver = {"name": "ruleset", "version": version("ruleset-engine"), "rules": rules}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, diagnostics)),
    }
    return {"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(found: Diagnostic) -> dict[str, Any]:
    path = _relative(found.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {
        "startLine": found.line,
        "startColumn": found.column,
        "endColumn": found.column + found.width,
    }
    # SARIF reads `[text](target)` as a link.
    text = _message(found).replace("](", "] (")
    return {
        "ruleId": found.code,
        "level": found.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
