"""Lists the declarations in one YAML file, as a tree."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import Region, SpecError
from ruleset.lsp.project import Project
from ruleset.spec.load import files
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.recovery import parse_leniently
from ruleset.spec.parse.yaml_tree import Mapping, Tree, child
from ruleset.spec.text.decode import decode

DEPTHS = {"components": 2}  # how many levels of keys are listed under a section, if not one


class Heading(NamedTuple):
    """`section` is the key that the heading is under, or "" at the top."""

    name: str
    section: str
    region: Region
    whole: Region
    children: list["Heading"]


def outline(project: Project, file: Path) -> list[Heading]:
    with suppress(SpecError):
        if file.suffix.lower() in files.YAML:
            source = decode(str(file), project.bytes_of(file))
            return list(_headings(parse_leniently(source, ErrorCollector()), "", 1))
    return []


def _headings(tree: Tree | None, section: str, depth: int) -> Iterator[Heading]:
    for key, value in tree.items() if isinstance(tree, Mapping) and depth else ():
        if section == "tests":
            children = _headings(child(value, "tests"), section, 1)
        else:
            children = _headings(value, key, depth - 1 if section else DEPTHS.get(key, 1))
        inside = list(children)
        ends = [key.region[3:], *(one.whole[3:] for one in inside)]
        end = max(*ends, value.region[3:])
        if key.strip():
            is_inside = [
                one for one in inside if one.whole[1:3] > key.region[1:3]
            ]  # not an alias's
            yield Heading(key.words, section, key.region, Region(*key.region[:3], *end), is_inside)
