"""Plays with chance that the caller gives, one draw at a time, as game-theory tools need.

A step that wants a draw which it was not given stops. The caller then runs it again with more.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.errors import Fault, Trapped
from interpreter.execute.machine import Machine
from interpreter.ir.program import Position, Slots
from interpreter.linker.link import Flags


class Wanted(NamedTuple):
    """The upper bounds of the draws that are needed next.

    A shuffle asks for all its draws at once.
    """

    bounds: range


class DrivenMachine(Machine):
    """A machine that takes each random draw from a list, and not from the generator."""

    flags = Flags(tracking=True, scripted=True)
    shared = (*Machine.shared, "script", "script_length", "wanted")

    def drive(self, slots: Slots | None, code: int, draws: Sequence[int]) -> Position | Wanted:
        """Makes a move, or with no `slots` starts a game. Returns `Wanted` if `draws` run out.

        A draw with only one outcome takes nothing from the list.
        """
        program = self.program
        script = program.array("script")
        if len(draws) > script.size:
            site = program.sites[program.graph[program.read(slots, "node") if slots else 0].site]
            message = f"more than {script.size:,} draws come between two decisions here"
            raise Fault(site._replace(code="limit", message=message))
        with self._lock:
            backend = self._backend()
            backend.write("script", draws)
            backend.write("script_length", [len(draws)])
            try:
                return self.start(0) if slots is None else self.apply(slots, code)
            except Trapped:
                bound, count = backend.read("wanted", 2)
                return Wanted(range(bound, bound - count, -1))
