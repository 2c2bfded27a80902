"""The nodes of the phase graph while they are being written, and the statements that join them.

These statements appear only in the flow and in routines. `graph/cut.py` replaces all of them, so no
back end ever sees one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from interpreter import ir
from interpreter.ir import Array, Block
from interpreter.ir.program import Edge
from ruleset.compiler.core.frames import Frame


@dataclass(eq=False, repr=False)
class Draft:
    """A node of the graph. `interpreter.ir.program.Node` describes the finished form."""

    kind: Literal["step", "decision", "end"]
    label: str
    site: int
    frame: Frame
    offers: tuple[tuple[int, ...], ...] = ()
    lister: str = ""  # the function that lists a decision's moves
    args: dict[int, tuple[tuple[int, ...], ...]] = field(default_factory=dict)
    drawer: Callable[[ir.Expr], ir.Expr] | None = None  # writes a call that draws a random move
    private: bool = False  # whether some of its moves are hidden from the other players
    blind: bool = False  # whether all of its moves are hidden from them
    phase: str | None = None
    routine: str = ""
    body: Block = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    resumes: list[int] = field(default_factory=list)
    phases: list[str | None] = field(default_factory=list)


class Routine(NamedTuple):
    """A function that can pause. Its code begins at `entry`, and ends by going to `exit`."""

    entry: Draft
    exit: Draft


@dataclass(eq=False, repr=False)
class Goto(ir.Stmt):
    target: Draft


@dataclass(eq=False, repr=False)
class Pause(ir.Stmt):
    """Waits for a decision. The statements after it become the body of `node`."""

    node: Draft


@dataclass(eq=False, repr=False)
class Enter(ir.Stmt):
    """Calls a routine. The statements after it become the body of `resume`."""

    routine: Routine
    resume: Draft
    counter: Array | None  # It is one higher while the routine runs.
    words: str  # the call as written in the spec, which labels the edge to the routine
    caller: str  # the calling action, define or card, if any, which labels the edge back


@dataclass(eq=False, repr=False)
class Jump(ir.Stmt):
    """Goes to `targets[subject]`. If that entry is None, the next statement runs."""

    subject: ir.Expr
    targets: list[Draft | None]
