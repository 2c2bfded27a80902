"""Writes routines, which are the functions that can pause for a decision, and the calls to them.

A routine cannot be a function of the IR, because play leaves the compiled code at each decision. It
is a part of the phase graph instead. The caller puts the arguments in work space, puts the node at
which it will resume in `return_node`, and goes to the routine's entry. The routine at once reads
all of these into locals. Like any locals, they are kept in its frame for as long as it needs them.

`end_turn` in any function sets `unwinding` and returns. Each caller that finds it set returns too,
until the flow is reached, where the turn ends.
"""

from collections.abc import Callable, Sequence

from interpreter import ir
from interpreter.ir import Array, Expr
from ruleset.compiler.core.drafts import Draft, Enter, Goto, Routine
from ruleset.compiler.core.frames import Frame
from ruleset.compiler.core.lowering import Lowering
from ruleset.spec.text.source import Text


def define(
    out: Lowering,
    name: Text,
    arity: int,
    write: Callable[..., None],
    frame: Frame,
    exit: Draft | None = None,
) -> Routine:
    """Makes a routine. `write` is called later to write its code. Routines can share an `exit`."""
    entry = Draft("step", "call", out.site(name.span, "flow", "call"), frame, routine=str(name))
    out.routines.append(entry)
    if exit is None:
        exit = Draft("step", "return", entry.site, frame, routine=str(name))
        exit.body.append(ir.Return(out.get("return_node")))
        out.routines.append(exit)

    def write_entry() -> None:
        with out.fresh_function(entry.body, frame):
            address = out.local(out.get("return_node"))
            leave = [ir.Store(out.layout["return_node"], ir.FALSE, address), Goto(exit)]
            out.end_turn = [out.start_unwinding(), *leave]
            write(*(out.local(_argument(out, number)[0]) for number in range(arity)))
            out.block += leave

    out.later(entry, write_entry)
    return Routine(entry, exit)


def enter(
    out: Lowering, routine: Routine, args: Sequence[Expr], words: str, counter: Array | None = None
) -> None:
    """Writes a call to a routine. `words` label its edge in the phase graph."""
    for number, arg in enumerate(args):
        out.store(_argument(out, number), 0, arg)
    resume = Draft("step", "", routine.entry.site, out.frame)
    out.add(Enter(routine, resume, counter, words, str(out.owner.name or "")))


def keep_unwinding(out: Lowering) -> None:
    """Writes the test that follows a call which may have run `end_turn`, and passes that on."""
    if out.end_turn:
        with out.when(out.get("unwinding"), "the turn was ended"):
            out.put("unwinding", 0)
            out.block += out.end_turn


def _argument(out: Lowering, number: int) -> Array:
    """Returns the work space in which every routine is passed its argument with this number."""
    return out.cached(("argument", number), lambda: Array(1))
