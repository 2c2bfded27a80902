"""Writes a position and a move as a test of the spec."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from interpreter.decode.views import spell
from interpreter.ir.program import Program
from ruleset.api import Game, State
from ruleset.diagnostics import IllegalMove, PlayError, SpecError
from ruleset.engine.probe import Probe
from ruleset.output import write_atomically
from ruleset.play import positions
from ruleset.play.match import Match, Refused
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, child, parse
from ruleset.spec.text.decode import tidy_yaml
from ruleset.spec.text.source import Source, Text

MOST_MOVES_BACK = 12  # how far to look for the start of the turn
MOST_CHECKS = 20
PLAIN = re.compile(r"[^\W\d][\w ()=.+/@-]*(?<! )")  # what YAML reads as it is, even in a list


class Opening(NamedTuple):
    """How a test reaches its position."""

    given: list[str]
    phase: str | None
    moves: list[str]


class Capture:
    """A test of one move, which is made after `moves` in a game with this `seed`.

    It arranges the position with `given` if that gives the very same position and result.
    Otherwise it plays all the moves from the start, which always does.
    """

    def __init__(self, game: Game, seed: int, moves: Sequence[str], move: str) -> None:
        compiled = game.compiled
        self.document, self.move, self.seed = compiled.document, move, seed
        self._probe = Probe(self.document, game.players, compiled.given_params, "python")
        self._states = [Game.of(self._probe).start(seed)]
        for earlier in moves:
            self._states.append(self._states[-1].copy())
            self._states[-1].play(earlier)
        self._moves, self._wanted = list(moves), self._result(self._states[-1])
        arranged = (self._arranged(n) for n in range(len(moves), 0, -1)[: MOST_MOVES_BACK + 1])
        self.opening = next(filter(None, arranged), Opening([], None, self._moves))

    def _result(self, state: State) -> tuple[object, ...]:
        """Returns all that must be the same about a position and what the move makes of it."""
        program, after = state.game.program, state.copy()
        before = positions.look_of(program, state.slots), sorted(map(str, state.moves()))
        try:
            after.play(self.move)
        except (IllegalMove, PlayError) as error:
            return *before, type(error)
        return *before, positions.look_of(program, after.slots), after.winners, after.ended_by

    def _arranged(self, made: int) -> Opening | None:
        """Tries to arrange the position after this many moves, and to play the rest from there."""
        probe, program, wanted = self._probe, self._probe.program, self._states[made]
        phase = spell(program, "phase", program.read(wanted.slots, "phase"))
        first_phase, entry = next(iter(program.phases.items()))

        def arrange(given: list[str]) -> State:
            code = Text.alone("\n".join(given), "<given>")
            return State(wanted.game, self.seed, probe.arrange(self.seed, [code], phase, []))

        with suppress(SpecError, PlayError, IllegalMove, ValueError):
            start = probe.machine.start(self.seed, pause=entry).slots
            given = [*positions.moving_lines(program, start, wanted.slots)]
            given.append(f"next_player = P{program.read(wanted.slots, 'current') + 1}")
            given += positions.assigning_lines(program, arrange(given).slots, wanted.slots)
            state = arrange(given)
            for move in self._moves[made:]:
                state.play(move)
            if self._result(state) == self._wanted:
                return Opening(given, None if phase == first_phase else phase, self._moves[made:])
        return None

    def yaml(self, name: str = "", spec: Path | None = None) -> str:
        """Returns one entry for `tests`, with a name that the file `spec` does not have yet.

        Its checks describe what the rules do now.
        """
        game, (given, phase, moves) = self._states[0].game, self.opening
        name, taken = name or f"{self.move} as move {len(self._moves) + 1}", _titles(spec)
        titles = (f"{name} ({number})" if number > 1 else name for number in count(1))
        title = next(title for title in titles if title not in taken)
        lines = [f"players: {game.players}"] * (game.players != game.player_counts[0])
        if params := game.compiled.given_params:
            lines.append(f"params: {json.dumps(params, ensure_ascii=False)}")
        lines += [f"seed: {self.seed}", *[f"phase: {phase}"] * bool(phase)]
        lines += ["given: |", *(f"  {line}" for line in given)] if given else []
        lines += self._checks(moves)
        return f"{_scalar(title)}:\n" + indent("\n".join(lines), "  ") + "\n"

    def _checks(self, moves: list[str]) -> Iterator[str]:
        before, after = self._states[-1], self._states[-1].copy()
        if before.why_illegal(self.move):
            yield from _listed("play", moves)
            yield f"illegal: {_scalar(self.move)}"
            return
        yield from _listed("play", [*moves, str(before.find_legal(self.move))])
        try:
            after.play(self.move)
        except PlayError:
            yield "expect: true  # The move meets a fault now. Say here what it should do."
            return
        if after.over:
            yield f"ended_by: {after.ended_by}"
            yield f"winners: [{', '.join(f'P{seat + 1}' for seat in after.winners)}]"
        facts = (
            fact for fact in _changes(before.game.program, before, after) if _holds(after, fact)
        )
        yield from _listed("expect", [*dict.fromkeys(facts)][:MOST_CHECKS])


def capture_last_move(match: Match, spec: Path | None) -> tuple[str, str]:
    """Adds the last move at a sandbox table to the spec's tests. Raises `Refused`.

    It returns the test, and a sentence that says where it has gone.
    """
    say, moves = match.loaded.words.say, match.moves
    if not match.sandbox:
        raise Refused(say("Only a sandbox table can make a test."))
    if not moves:
        raise Refused(say("Make a move first."))
    capture = Capture(match.loaded.game, match.state.seed, moves[:-1], moves[-1])
    entry = capture.yaml("", spec)
    if line := spec and add_test(spec, capture.document, entry):
        return entry, say("This test is now at line {line} of the spec.", line=line)
    return entry, say("No file was changed. Copy this among the tests of your spec.")


def _changes(program: Program, before: State, after: State) -> Iterator[str]:
    was, now = (positions.values_in(program, state.slots) for state in (before, after))
    placed = positions.values_in(program, after.slots, by_place=True)
    yield from ("{} == {}".format(*placed[n]) for n in now if was[n] != now[n])
    old, new = (positions.faces_in(program, state.slots) for state in (before, after))
    for zone in (zone for zone in program.zones if old[zone.name] != new[zone.name]):
        name, faces = zone.name, new[zone.name]
        yield f"count({name}) == {len(faces)}" if faces else f"empty({name})"
        if faces and faces[:1] != old[name][:1] and zone.visible != "none":
            id, owner = faces[0]
            yield f"top({name}) == {id}" + f" and top({name}).owner == P{owner + 1}" * (owner >= 0)
    if after.player is not None:
        yield f"me == P{after.player + 1}"
        yield f"phase == {spell(program, 'phase', program.read(after.slots, 'phase'))}"


def _holds(state: State, condition: str) -> bool:
    """Some values, such as those that the engine keeps for itself, have no name in a spec."""
    with suppress(SpecError, PlayError):
        return state.eval(condition) is True
    return False


def _scalar(text: str) -> str:
    return text if PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def _listed(key: str, entries: list[str]) -> Iterator[str]:
    if len(entries) == 1:
        yield f"{key}: {_scalar(entries[0])}"
    elif entries:
        yield from (f"{key}:", *(f"  - {_scalar(entry)}" for entry in entries))


def add_test(path: Path, document: Document, entry: str) -> int | None:
    """Adds a test to the end of the spec's `tests`, and returns the line where it begins.

    It returns None, and changes nothing, unless the file is UTF-8 YAML that still has the rules of
    `document`, with its tests one under another. Raises `WriteError`.
    """
    if path in files.bundled().values():  # A game that was opened by its name is not the user's.
        return None
    with suppress(SpecError, UnicodeDecodeError):
        data, source = files.read_bytes(path, files.MAX_BYTES), files.read_source(path)
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", data.decode())
        place = _end_of_tests(source) if _rules(source) == _rules(document.sources[0]) else None
        if place:
            newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
            last, margin, head = place
            above = "".join(lines[:last])
            above += "" if above.endswith(("\r", "\n")) else newline
            added = (head + indent(entry, " " * margin)).replace("\n", newline)
            write_atomically(path.resolve(), (above + added + "".join(lines[last:])).encode())
            return last + head.count("\n") + 1
    return None


def _titles(spec: Path | None) -> set[str]:
    with suppress(SpecError):
        tests = child(files.read(spec, recover=True).tree, "tests") if spec else None
        return {*tests} if isinstance(tests, Mapping) else set()
    return set()


def _rules(source: Source) -> object:
    tree = parse(tidy_yaml(source), ErrorCollector())
    return isinstance(tree, Mapping) and {key: tree[key] for key in tree if key != "tests"}


def _end_of_tests(source: Source) -> tuple[int, int, str] | None:
    """Returns the last line of `tests`, the indentation of a test, and any heading to write."""
    tree = parse(tidy_yaml(source), ErrorCollector())
    if not isinstance(tree, Mapping) or tree.flow:
        return None
    keys, tests = [*tree], child(tree, "tests")
    if tests is not None and (not isinstance(tests, Mapping) or tests.flow or not tests):
        return None
    later = keys[keys.index(Text("tests")) + 1 :] if tests else []
    last = later[0].region.line - 1 if later else len(source.line_starts)
    while last and source.line(last)[:1] in ("", "#") or source.line(last).startswith("..."):
        last -= 1
    top = keys[0].region.column - 1
    if isinstance(tests, Mapping):
        return last, next(iter(tests)).region.column - 1, ""
    return last, top + 2, f"\n{' ' * top}tests:\n"
