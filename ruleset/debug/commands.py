"""Reads the debugger's commands, from a person or from a pipe, and prints the answers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from interpreter.decode.phrasing import Wording
from interpreter.errors import Fault
from ruleset.api import State
from ruleset.debug import explaining
from ruleset.debug.breakpoints import Breakpoints, CommandError
from ruleset.debug.explaining import code_at, move_name, short_name
from ruleset.debug.timeline import Timeline
from ruleset.diagnostics import IllegalMove, PlayError, RulesetError, counted, listing, suggestion
from ruleset.language.typed.nodes import ME
from ruleset.play.capturing import Capture, add_test
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.seat_view import SeatView
from ruleset.show.words import Words
from ruleset.spec.text.ids import loose
from ruleset.spec.text.names import fold
from ruleset.terminal.keyboard import Keyboard
from ruleset.terminal.position import render_position
from ruleset.terminal.screen import console, text
from ruleset.terminal.story import print_lines

SHORT = {"n": "next", "s": "step", "c": "continue", "b": "break", "p": "print", "q": "quit"}
MOST_MOVES_LISTED = 200
LOCAL_NAME = "It is a name of this move or line, so it has no history; `trace` shows the lines."
HELP = {
    "next [N], back [N]": "Go on, or back, by one move or by N.",
    "goto N, goto end": "Go to the position after move N. The setup is move 0.",
    "step, step back": "Go on, or back, by one line.",
    "break [FILE:]LINE": "Stop before a line. With nothing after it, `break` lists the stops.",
    "break if CONDITION": "Stop when a condition becomes true.",
    "delete [N]": "Remove one breakpoint, or all of them.",
    "continue, continue back": "Go to the next breakpoint, or to the end.",
    "print [EXPRESSION]": "Show a value, or the local names.",
    "why MOVE": "Say which rule refuses a move.",
    "why EXPRESSION": "Say which line last changed a value, and which modifiers apply.",
    "trace [N]": "List each line and trigger of this move, or of move N.",
    "view [P1]": "Show the position, whole or as one seat sees it.",
    "moves, history, where": "List the legal moves or the game's moves, or say where you are.",
    "play MOVE": "Make a move, in place of those that came next.",
    "test [MOVE] [as NAME]": "Add this position and a move, or else the last move, to the tests.",
    "quit": "Leave the debugger.",
}


class Debugger:
    """`spec` is the file to which `test` adds, if there is one.

    Each command is a method whose name begins with `do_`.
    """

    def __init__(self, timeline: Timeline, words: Words, spec: Path | None) -> None:
        self.timeline, self.traced, self.words, self.spec = timeline, timeline.traced, words, spec
        self.breakpoints, self.screen = Breakpoints(timeline), console()
        own = (name for name in vars(Debugger) if name.startswith("do_"))
        self.commands: dict[str, Callable[[str], Iterable[str]]] = {
            name.removeprefix("do_"): getattr(self, name) for name in own
        }

    def run(self) -> bool:
        """Carries out commands until the input ends. Returns whether all of them were sound."""
        keyboard, is_sound = Keyboard(self.screen), True
        game = self.timeline.game
        title = f"{game.name}, {counted(game.players, 'player')}, seed {self.timeline.seed}"
        self.show([f"{title}. `help` lists the commands.", *self.where()])
        while (typed := keyboard.read("(debug) ", 0, self._completions())) is not None:
            word, _, rest = typed.partition(" ")
            if (word := SHORT.get(word, word)) in ("quit", "exit"):
                break
            try:
                if word and not word.startswith("#"):
                    self.show(self._command(word)(rest.strip()))
            except RulesetError as error:
                is_sound = False
                self.show(
                    [
                        f"error: {error}"
                        if isinstance(error, CommandError | IllegalMove)
                        else str(error)
                    ]
                )
        return is_sound or keyboard.is_person

    def show(self, lines: Iterable[str]) -> None:
        if shown := [text(part) for line in lines for part in line.split("\n")]:
            print_lines(self.screen, shown)

    def _command(self, word: str) -> Callable[[str], Iterable[str]]:
        if word not in self.commands:
            advice = (
                suggestion(word, self.commands) or "; `print` shows a value, and `help` the rest"
            )
            raise CommandError(f"`{word}` is not a command{advice}")
        return self.commands[word]

    def _completions(self) -> dict[str, str]:
        state = self.timeline.state
        moves = state.moves()[:MOST_MOVES_LISTED] if state else []
        lines = [*self.commands, *(f"{word} {m}" for word in ("play", "test") for m in moves)]
        return dict.fromkeys(lines, "")

    def where(self) -> Iterator[str]:
        timeline = self.timeline
        (move, _), step = timeline.place, timeline.step_at(timeline.place)
        outcome, name = timeline.outcome(move), move_name(timeline, move)
        if step:
            yield f"In {name}, {'after' if step.point.is_end else 'before'}"
            yield f"  {code_at(self.traced, step)}"
        elif outcome.state and outcome.state.player is not None:
            yield f"After {name}, P{outcome.state.player + 1} decides."
        elif outcome.state:
            won = listing(f"P{seat + 1}" for seat in outcome.state.winners) or "nobody"
            yield f"After {name}, the game has ended by {outcome.state.ended_by}. Won by {won}."
        if outcome.error and timeline.place == timeline.end_of(move):
            cause = (
                outcome.error.diagnostic if isinstance(outcome.error, PlayError) else outcome.error
            )
            yield f"The game stops in {name}: {cause}"
        elif not step and outcome.state:
            with suppress(Fault):
                yield from map(str, self.traced.failed_assertions(outcome.slots))

    def _go(self, move: int) -> Iterator[str]:
        timeline, reached = self.timeline, 0
        while reached < move and timeline.has_move(reached + 1):
            reached += 1
        timeline.place = timeline.end_of(reached)
        yield from self.where()

    def _move(self, typed: str) -> str:
        """A move may be typed as the table shows it, with a card's name in place of its id."""
        state = self._decision()
        shown = {loose(self.words.move(move)): str(move) for move in state.moves()}
        return typed if state.find_legal(typed) else shown.get(loose(typed), typed)

    def _decision(self) -> State:
        if (state := self.timeline.state) is None:
            raise CommandError("the setup has not finished, so nobody can move yet")
        return state

    def do_next(self, count: str) -> Iterator[str]:
        return self._go(self.timeline.moves_made + _number(count, 1))

    def do_back(self, count: str) -> Iterator[str]:
        return self._go(self.timeline.place.move - _number(count, 1))

    def do_goto(self, move: str) -> Iterator[str]:
        return self._go(self.traced.program.most_decisions + 1 if move == "end" else _number(move))

    def do_step(self, way: str) -> Iterator[str]:
        if way not in ("", "back"):
            raise CommandError("write `step` or `step back`")
        timeline = self.timeline
        places = timeline.earlier() if way else timeline.later()
        steps = ((place, timeline.step_at(place)) for place in places)
        starts = (place for place, step in steps if not step or step.point.begins_a_line)
        timeline.place = next(starts, timeline.place)
        return self.where()

    def do_break(self, target: str) -> Iterator[str]:
        if target:
            self.breakpoints.add(target)
        listed = [f"{number}: {one.words}" for number, one in self.breakpoints.by_number.items()]
        yield from (f"Breakpoint {one}" for one in (listed[-1:] if target else listed))
        yield from [] if listed else ["There are no breakpoints."]

    def do_delete(self, number: str) -> Iterator[str]:
        self.breakpoints.delete(_number(number) if number else None)
        return self.do_break("")

    def do_continue(self, way: str) -> Iterator[str]:
        if way not in ("", "back"):
            raise CommandError("write `continue` or `continue back`")
        if number := self.breakpoints.run(backwards=bool(way)):
            yield f"Breakpoint {number}: {self.breakpoints.by_number[number].words}"
        yield from self.where()

    def do_print(self, code: str) -> Iterator[str]:
        timeline = self.timeline
        if code:
            yield self.traced.formula(code, timeline.slots, timeline.locals)(timeline.slots)
            return
        me = {ME: self.traced.program.read(timeline.slots, "player")}
        for variable, value in (timeline.locals or me).items():
            yield f"{variable.name} = {self.traced.spelt(variable, value)}"

    def do_why(self, asked: str) -> Iterator[str]:
        if not asked:
            raise CommandError("write a move or an expression after `why`")
        timeline, word = self.timeline, fold(asked.split()[0])
        is_action = any(word == fold(action.name) for action in self.traced.program.actions)
        if is_action and not set(asked) & set("=<>("):
            state = self._decision()
            if state.find_legal(self._move(asked)):
                yield f"`{asked}` is legal."
                return
            cause, rule = state.refusal(asked, Wording(self.traced.program))
            yield f"`{asked}` is illegal: {cause}"
            yield from (
                [f"  {short_name(rule.file)}:{rule.line}: {rule.source.strip()}"] if rule else []
            )
            return
        value = self.traced.formula(asked, timeline.slots, timeline.locals)
        is_local = fold(asked) in ("me", *(fold(variable.name) for variable in timeline.locals))
        history = LOCAL_NAME if is_local else explaining.last_change(timeline, value)
        yield f"`{asked}` is {value(timeline.slots)}. {history}"
        if modifiers := explaining.modifiers(self.traced, timeline.slots, value):
            yield from ("These modifiers apply:", *(f"  {line}" for line in modifiers))

    def do_trace(self, move: str) -> Iterator[str]:
        timeline = self.timeline
        number = _number(move, timeline.place.move)
        if not all(timeline.has_move(n) for n in range(1, number + 1)):
            raise CommandError(f"the game has no move {number}")
        yield f"The lines of {move_name(timeline, number)}:"
        yield from (f"  {line}" for line in explaining.trace(timeline, number))
        if not timeline.steps(number):
            yield "  None. A move that is chosen `together` runs once everyone has chosen."

    def do_view(self, seat: str) -> Iterator[str]:
        seats = [f"P{number + 1}" for number in range(self.traced.players)]
        if seat and seat.upper() not in seats:
            raise CommandError(f"the seats are {listing(seats)}")
        viewer = seats.index(seat.upper()) if seat else None
        view = SeatView(self._loaded, self.timeline.slots, viewer)
        print_lines(self.screen, [*render_position(range(len(seats)), view)])
        return iter(())

    @cached_property
    def _loaded(self) -> LoadedGame:
        return LoadedGame(self.words)

    def do_moves(self, _: str) -> Iterator[str]:
        moves = [*map(str, self._decision().moves())]
        more = len(moves) - MOST_MOVES_LISTED
        yield (
            ", ".join(moves[:MOST_MOVES_LISTED]) + f" and {more:,} more" * (more > 0)
            or "There are none."
        )

    def do_history(self, _: str) -> Iterator[str]:
        here = self.timeline.place.move
        for number, move in enumerate(["the setup", *self.timeline.moves]):
            yield f"{'>' if number == here else ' '} {number}. {move}"

    def do_play(self, move: str) -> Iterator[str]:
        state = self._decision()
        if not (legal := state.find_legal(self._move(move))):
            raise CommandError(f"`{move}` cannot be played: {state.why_illegal(move)}")
        self.timeline.branch(str(legal))
        return self.where()

    def do_test(self, typed: str) -> Iterator[str]:
        move, _, name = (part.strip() for part in f" {typed}".partition(" as "))
        timeline = self.timeline
        if timeline.test:
            raise CommandError("this position comes from a test already; edit that one")
        made = timeline.moves_made if move else timeline.place.move - 1
        if made < 0:
            raise CommandError("no move has been made yet, so name one, as in `test MOVE`")
        actions = [action.name for action in self.traced.program.actions]
        if move and fold(move.split()[0]) not in map(fold, actions):
            raise CommandError(f"`{move}` is not a move{suggestion(move.split()[0], actions)}")
        capture = Capture(
            timeline.game, timeline.seed, timeline.moves[:made], move or timeline.moves[made]
        )
        yield (entry := capture.yaml(name, self.spec)).rstrip()
        if self.spec and (line := add_test(self.spec, capture.document, entry)):
            yield f"Added to {self.spec} at line {line}. It checks what the rules do now."
        else:
            yield "No file was changed. Copy this under `tests` in your spec."

    def do_where(self, _: str) -> Iterator[str]:
        return self.where()

    def do_help(self, _: str) -> Iterator[str]:
        return (f"{usage:25}{about}" for usage, about in HELP.items())


def _number(typed: str, default: int | None = None) -> int:
    if not typed and default is not None:
        return default
    if not (typed.isdecimal() and len(typed) < 10):
        raise CommandError(
            f"a whole number is due here, not `{typed}`" if typed else "a number is due"
        )
    return int(typed)
