"""Finds the specs that paths, folders and bundled names stand for."""

import os
from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic
from ruleset.spec.load import files
from ruleset.spec.parse.error_collector import ErrorCollector


class Specs(NamedTuple):
    paths: dict[Path, Path | None]  # each with the folder that was named, if it was found in one
    passed_over: int  # how many YAML files in the folders are not specs
    errors: list[Diagnostic]


def find_specs(names: list[str]) -> Specs:
    paths: dict[str, Path] = {}
    folders: dict[str, Path] = {}
    passed_over, collector = 0, ErrorCollector()
    for name in names:
        with collector.attempt():
            in_folder = os.path.isdir(name)
            found, others = files.in_folder(Path(name)) if in_folder else ([files.locate(name)], 0)
            passed_over += others
            for path in found:
                with collector.attempt():
                    if in_folder:
                        files.refuse_link_out(path, Path(name))
                        folders.setdefault(os.path.abspath(path), Path(name))
                    paths.setdefault(os.path.abspath(path), path)
    parts = {key: files.parts_of(path, folders.get(key)) for key, path in paths.items()}
    # Files that include each other are kept, so that the cycle is reported.
    included = {
        part for key, some in parts.items() for part in some if key not in parts.get(part, ())
    }
    specs = {path: folders.get(key) for key, path in paths.items() if key not in included}
    return Specs(specs, passed_over, collector.errors)
