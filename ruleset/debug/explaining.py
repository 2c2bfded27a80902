"""Says what each line changed, which line last changed a value, and which modifiers apply."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from interpreter.ir.program import Program, Slots
from ruleset.debug.recording import MOST_STEPS, Step, TracedGame
from ruleset.debug.timeline import Place, Timeline
from ruleset.diagnostics import listing
from ruleset.language.typed.nodes import Variable
from ruleset.play.positions import values_in, zones_in

LONGEST_CODE = 70  # characters
RULES = {"action": "the move", "phase": "the phase", "ending": "the ending"}


def code_at(traced: TracedGame, step: Step) -> str:
    """Returns the place of a step, and its code."""
    point, (file, line) = step.point, step.line
    code = point.span.whole.strip().partition("\n")[0]
    code = code if len(code) <= LONGEST_CODE else code[: LONGEST_CODE - 1] + "…"
    if point.kind in RULES:
        code = f"{RULES[point.kind]} `{code}`"
    elif point.kind == "until":
        code = f"until {code}, which holds"
    elif point.kind in ("say", "pay"):
        code = f'say "{code}"' if point.kind == "say" else f"pay {code}"
    elif point.kind == "trigger":
        holders = (_holder(traced, *pair) for pair in step.locals.items() if pair[0].name == "it")
        code = f"{next(holders, 'the game')} triggers: {code}"
    return f"{short_name(file)}:{line}: {code}" + " (tried for `ensure`)" * step.is_tried


def _holder(traced: TracedGame, it: Variable, value: int) -> str:
    return traced.spelt(it, value) if it.type.kind in ("item", "cell", "player") else "the game"


def short_name(file: str) -> str:
    return file.replace("\\", "/").rpartition("/")[2]


def move_name(timeline: Timeline, move: int) -> str:
    if not move:
        return "the setup"
    before = timeline.outcome(move - 1).state
    who = "" if before is None or before.player is None else f"P{before.player + 1}: "
    return f"move {move} ({who}{timeline.moves[move - 1]})"


def changes(program: Program, before: Slots, after: Slots) -> Iterator[str]:
    old, new = values_in(program, before), values_in(program, after)
    for (name, was_text), (_, text) in zip(old.values(), new.values(), strict=True):
        if text != was_text:
            yield f"{name}: {was_text} → {text}"
    was, now = zones_in(program, before), zones_in(program, after)
    sources = {item: zone for zone, items in was.items() for item in items}
    for zone, items in now.items():
        routes: dict[str, list[str]] = {}
        for item in (item for item in items if sources.get(item) != zone):
            routes.setdefault(sources.get(item, "nowhere"), []).append(program.items[item].id)
        yield from (f"{listing(ids)}: {source} → {zone}" for source, ids in routes.items())
        if items != was[zone] and sorted(items) == sorted(was[zone]):
            yield f"{zone} has a new order"


def trace(timeline: Timeline, move: int) -> Iterator[str]:
    """Yields each line that a move ran, and under it what that line changed."""
    steps, traced = timeline.steps(move), timeline.traced
    ends = [*(step.slots for step in steps[1:]), timeline.outcome(move).slots]
    for step, after in zip(steps, ends, strict=False):
        if step.point.begins_a_line:
            yield code_at(traced, step)
        if step.slots != after:
            yield from (f"    {change}" for change in changes(traced.program, step.slots, after))
    if len(steps) == MOST_STEPS:
        yield f"Only the first {MOST_STEPS:,} steps of a move are kept."


def last_change(timeline: Timeline, value: Callable[[Slots], str]) -> str:
    now = value(timeline.slots)
    for place in timeline.earlier():
        if (old := value(timeline.slots_at(place))) != now:
            old = old.partition(", since")[0]
            when = f"It changed from {old} in {move_name(timeline, _move_after(place))}"
            if step := _running(timeline, place):
                return f"{when}, at\n  {code_at(timeline.traced, step)}"
            return f"{when}, as the game went on from one turn, phase or decision to the next."
    return "It has not changed since the game began."


def _move_after(place: Place) -> int:
    return place.move + (place.step is None)


def _running(timeline: Timeline, place: Place) -> Step | None:
    """Returns the line that was running just after a place, if it is one that changes things."""
    if place.step is None:
        return None
    ended = 0  # the lines that have ended, and whose beginnings have yet to be passed
    for step in reversed(timeline.steps(place.move)[: place.step + 1]):
        if step.point.is_end:
            ended += 1
        elif step.point.has_end:
            if not ended:
                return step
            ended -= 1
    return None


def modifiers(traced: TracedGame, slots: Slots, value: Callable[[Slots], str]) -> list[str]:
    """Returns a line for each modifier that applies while the value is worked out."""
    with traced.recording(lambda point: point.kind == "modifier") as steps:
        value(slots)
    lines = []
    for before, after in pairwise(steps):
        if after.point.is_end and not before.point.is_end:
            holder, old, target = before.locals.items()
            change = f"{traced.spelt(*old)} → {traced.spelt(*[*after.locals.items()][1])}"
            about = f"{change} for {traced.spelt(*target)}, by {_holder(traced, *holder)}"
            lines.append(f"{code_at(traced, before)}\n      {about}")
    return list(dict.fromkeys(lines))
