"""Writes an outline as Mermaid, DOT or SVG. A spec's words are escaped, so they stay text."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from textwrap import wrap

from ruleset.diagnostics import RulesetError, printable
from ruleset.diagram.outline import Box, Outline

WIDTH = 30  # characters in a line of a label
FILL, LINE = "#fff3cd", "#b8860b"  # for decisions
MERMAID_SHAPES = {
    "terminal": "([{}])",
    "step": "({})",
    "decision": "[{}]:::decision",
    "fork": "{{{}}}",
}
DOT_PHASE = 'labeljust=l, fontsize=14, style="rounded,filled", fillcolor="#f3f6fa", color="#9db2cc"'
DOT_SHAPES = {
    "terminal": 'shape=oval, fillcolor="#dddddd"',
    "step": 'shape=box, style="rounded,filled"',
    "decision": f'shape=box, fillcolor="{FILL}", color="{LINE}", penwidth=1.5',
    "fork": "shape=diamond, width=0.25, height=0.25",
}


def mermaid(outline: Outline) -> str:
    def quoted(text: str) -> str:
        # Mermaid reads some punctuation as HTML or Markdown, so it is escaped, as in `#60;`.
        special = r"[^\w .,=?+\u200c()\[\]|-]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\(|^[-+]"
        words = re.sub(special, lambda char: f"#{ord(char[0])};", " ".join(_wrapped(text)))
        return f'"{words or " "}"'

    lines = ["flowchart TD"]
    for number, (phase, boxes) in enumerate(_by_phase(outline)):
        inside = [f"  n{b.number}{MERMAID_SHAPES[b.shape].format(quoted(b.text))}" for b in boxes]
        lines += (
            [f"  subgraph p{number}[{quoted(phase)}]", *(f"  {line}" for line in inside), "  end"]
            if phase
            else inside
        )
    for source, target, text in outline.arrows:
        label = f"-- {quoted(text)} " if text else ""
        lines.append(f"  n{source} {label}--> n{target}")
    lines.append(f"  classDef decision fill:{FILL},stroke:{LINE},color:#000")
    return "\n".join(lines) + "\n"


def dot(outline: Outline) -> str:
    def quoted(text: str) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + "\\n".join(line.translate(escapes) for line in _wrapped(text)) + '"'

    lines = [
        "digraph game {",
        f"  graph [label={quoted(outline.title)}, labelloc=t, fontname=Helvetica, fontsize=18]",
        "  graph [nodesep=0.5, ranksep=0.35, pad=0.2]",
        "  node [fontname=Helvetica, fontsize=12, style=filled, fillcolor=white, height=0.35]",
        "  edge [fontname=Helvetica, fontsize=11]",
    ]
    for number, (phase, boxes) in enumerate(_by_phase(outline)):
        inside = [f"  n{b.number} [label={quoted(b.text)}, {DOT_SHAPES[b.shape]}]" for b in boxes]
        if phase:
            head = [
                f"  subgraph cluster_{number} {{",
                f"    graph [label={quoted(phase)}, {DOT_PHASE}]",
            ]
            inside = [*head, *(f"  {line}" for line in inside), "  }"]
        lines += inside
    for source, target, text in outline.arrows:
        # An arrow back to an earlier phase must not pull that phase down the page.
        back = target < source and outline.boxes[target].phase != outline.boxes[source].phase
        attributes = f"label={quoted(f' {text} ')}" + (", constraint=false" if back else "")
        lines.append(f"  n{source} -> n{target}" + (f" [{attributes}]" if text or back else ""))
    return "\n".join([*lines, "}"]) + "\n"


def svg(outline: Outline) -> str:
    try:
        import pygraphviz  # its wheel carries Graphviz
    except ImportError:
        raise RulesetError(
            "error: drawing an SVG needs pygraphviz, which is not installed; write a `.dot` file "
            "for Graphviz to draw, or a `.mmd` file for Mermaid"
        ) from None

    # Graphviz's font library warns about system settings that are newer than it is. It writes
    # straight to file descriptor 2, so replacing `sys.stderr` would not silence it.
    errors = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        picture: bytes = pygraphviz.AGraph(string=dot(outline)).draw(format="svg", prog="dot")
    finally:
        os.dup2(errors, 2)
        os.close(errors)
    return picture.decode()


FORMATS: dict[str, Callable[[Outline], str]] = {".mmd": mermaid, ".dot": dot, ".svg": svg}


def _wrapped(text: str) -> list[str]:
    return wrap(printable(text[:300]), WIDTH, break_long_words=False, break_on_hyphens=False)


def _by_phase(outline: Outline) -> Iterator[tuple[str | None, Iterator[Box]]]:
    return groupby(outline.boxes, lambda box: box.phase)
