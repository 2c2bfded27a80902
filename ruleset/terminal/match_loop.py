"""Runs a match at one keyboard."""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path

from rich.console import Console
from rich.text import Text

from interpreter.decode.moves import JOIN
from interpreter.ir.program import Slots
from ruleset.api import State
from ruleset.bots import BotError
from ruleset.diagnostics import PlayError, RulesetError
from ruleset.play.autosave import Autosave, begin_saving, check_autosave_path
from ruleset.play.match import Match, Refused
from ruleset.play.picking import DONE, Picker, Question
from ruleset.play.seat_view import SeatView
from ruleset.play.seats import bots_for
from ruleset.play.session import MatchOptions, open_session
from ruleset.shell import command_line
from ruleset.spec.text.names import fold
from ruleset.terminal.keyboard import Keyboard
from ruleset.terminal.position import (
    menu_keys,
    render_card,
    render_menu,
    render_position,
    render_rules,
)
from ruleset.terminal.screen import console, text
from ruleset.terminal.story import Story, head_count, print_lines, render_line, sentence
from ruleset.usage import OptionError

MOST_MOVES_LISTED = 300
MOST_WORDS = 8  # in one name


def play_in_terminal(options: MatchOptions, to_stderr: bool = False) -> State:
    """Begins or resumes a game, and returns its state when it ends or the players leave."""
    match, autosave, spec = open_session(options)
    terminal = Terminal(match, autosave, console(stderr=to_stderr))
    try:
        terminal.run()
    finally:
        terminal.say_where_saved(options.spec if spec else None)
    return terminal.match.state


class Leaving(Exception):
    """The person has quit, or the input has ended."""


class Terminal:
    """Shows a match to the people at the keyboard, and carries out what they type.

    If several people share a game with secrets (`hot_seat`), the screen is cleared between their
    turns, and each is shown the log as their own seat saw it.
    """

    def __init__(self, match: Match, autosave: Autosave, screen: Console) -> None:
        self.match, self.autosave, self.screen = match, autosave, screen
        self.words = words = match.loaded.words
        self.keyboard = Keyboard(screen)
        self.bots = bots_for(match.loaded.game, match.seats)
        self.hot_seat = len(match.people) > 1 and words.program.has_secrets
        self.viewer = next(iter(match.people), None) if not self.hot_seat else None
        self.steps_shown: dict[int | None, int] = {}  # by viewer
        self.path: list[str] = []  # the choices made toward a move
        say = words.say
        self.commands: dict[str, tuple[str, str, Callable[[str], None]]] = {
            "hint": (say("hint"), say("what a bot would play"), self.hint),
            "undo": (say("undo"), say("take the last move back"), self.undo),
            "save": (say("save"), say("write a copy of the game to a file"), self.save),
            "rules": (say("rules"), say("how the game is played"), self.rules),
            "moves": (say("moves"), say("every legal move"), self.list_moves),
            "look": (say("look"), say("the table again"), self.look),
            "card": (say("card"), say("the card that you name, in full"), self.card),
            "back": (say("back"), say("take the last pick back"), self.back),
            "help": (say("help"), say("this list"), self.help),
            "quit": (say("quit"), say("stop, to go on later"), self.quit),
        }

    def show(self, lines: Iterable[Text]) -> None:
        if lines := list(lines):
            print_lines(self.screen, lines)

    def tell(self, words: str, style: str = "") -> None:
        self.show(sentence(self.words, line, style) for line in words.split("\n"))

    def run(self) -> None:
        words = self.words
        self.tell(words.line(words.game.name), "bold")
        intro = words.say(
            "Type a choice or a whole move. Tab completes, and `help` lists the rest."
        )
        self.tell(f"{head_count(words)}. {intro}")
        try:
            while not self.match.state.over:
                if not self.hot_seat:
                    self.catch_up()
                if self.match.waits_for_a_bot:
                    self.change(self.match.played(self.bots.choose(self.match.state)))
                else:
                    self.take_turn()
        except Leaving:
            return
        self.catch_up()
        self.show(render_position(self.match.people, SeatView(self.match.loaded, self.slots, None)))
        Story(self.match.state, words, self.screen).result()

    @property
    def slots(self) -> Slots:
        return self.match.state.slots

    def change(self, match: Match) -> None:
        self.autosave.write(match)
        self.match, self.path = match, []
        self.steps_shown = {seat: min(n, len(match.steps)) for seat, n in self.steps_shown.items()}

    def catch_up(self) -> None:
        """Prints the lines of the log that the viewer has not seen yet."""
        whose = self.viewer if self.hot_seat else None
        lines = self.match.lines(self.viewer, self.steps_shown.get(whose, 0))
        self.show(part for line in lines for part in render_line(self.words, line))
        self.steps_shown[whose] = len(self.match.steps)

    def take_turn(self) -> None:
        match, words, seat = self.match, self.words, self.match.state.player or 0
        if self.hot_seat and seat != self.viewer:
            pass_on = words.say(
                "Pass the keyboard to {who}, and press Enter.", who=words.seat(seat)
            )
            # Anything more than Enter may be from the last person, who must not see this hand.
            while (typed := self.keyboard.hand_over(pass_on)) != "":
                if typed is None or self.command(typed) == self.quit:
                    raise Leaving
        self.viewer = seat
        self.catch_up()
        self.seat_view = SeatView(match.loaded, self.slots, seat)
        self.picker = Picker(match.loaded, self.seat_view, match.state)
        self.look("")
        typeable = {word: about for word, about, _ in self.commands.values()}
        typeable |= dict.fromkeys(map(words.move_in_words, match.state.moves()), "")
        self.asked: Question | None = None
        while self.match is match:
            question = self.picker.ask(self.path, action_first=True)
            if question != self.asked:
                self.show([Text(), text(question.prompt, "bold"), *render_menu(words, question)])
            self.asked = question
            offered = {option.word: option.about or option.named for option in question.options}
            line = self.keyboard.read(
                f"{words.seat(seat)}> ", seat, {**offered, **typeable, **offered}
            )
            if line is None:
                raise Leaving
            try:
                self.handle(self.join_names(line, [*offered, *typeable]))
            except PlayError as error:
                self.tell(str(error.diagnostic), "red")  # the whole error would show the seed
            except Refused as error:
                self.tell(str(error), "red")

    def join_names(self, line: str, known: list[str]) -> str:
        """Makes one word of each name that was typed as the log writes it.

        An item's name becomes its id, and any other gets underscores for its spaces. A line that
        already means something is left as it is.
        """
        if self.is_playable(line):
            return line
        if self.words.card_names:
            first, _, rest = line.partition(" ")
            with_ids = self.words.name_reader.with_ids
            picks, move = with_ids(line), f"{first} {with_ids(rest)}".strip()
            if playable := next(filter(self.is_playable, (move, picks)), None):
                return playable
            if self.names_an_action(first):
                line = move
            elif not (self.command(first) or line.startswith("#")):
                line = picks
        names, words = {fold(name) for one in known for name in one.split()}, line.split()
        for size in range(MOST_WORDS, 1, -1):
            for at in reversed(range(len(words))):
                if fold(name := "_".join(words[at : at + size])) in names:
                    words[at : at + size] = [name]
        return line if words == line.split() else " ".join(words)

    def is_playable(self, line: str) -> bool:
        is_move = self.match.state.find_legal(self.words.read_move(line))
        return bool(is_move) or self.extend_path(line) is not None

    def names_an_action(self, word: str) -> bool:
        actions = self.words.program.actions
        return fold(self.words.read_move(word)) in (fold(action.name) for action in actions)

    def handle(self, line: str) -> None:
        """Carries out a line: a whole move, some choices, or a command.

        The game's own words win over the commands. A command that starts with `/` always works.
        """
        words, state = self.words, self.match.state
        first, _, rest = line.partition(" ")
        if not line or line.startswith("#"):
            return
        typed, path = words.read_move(line), self.extend_path(line)
        if state.find_legal(typed) and not (self.path and path):
            self.change(self.match.played(typed))
        elif path is not None:
            if move := self.picker.ask(path, action_first=True).move:
                self.change(self.match.played(move))
            else:
                self.path = path
        elif command := self.command(first):
            command(rest.strip())
        elif self.names_an_action(first):
            self.change(self.match.played(typed))
        else:
            self.change(self.match.played(self.complete_move(line)))

    def complete_move(self, line: str) -> str:
        """Reads the line as the remaining picks of the move that is being built.

        That move is illegal, but playing it gives a refusal that names the rule. It raises
        `Refused` if the line has the wrong number of words.
        """
        words = self.words
        if begun := self.picker.so_far(self.path):
            action, picks = begun
            if len(picks) + len(line.split()) == len(action.picks):
                return words.read_move(" ".join([action.name, *picks, line]))
        unknown = words.say(
            "`{word}` is not one of the choices, a move or a command.", word=line[:200]
        )
        raise Refused(f"{unknown} {words.say('Try `help`.')}")

    def extend_path(self, line: str) -> list[str] | None:
        """Returns the path with the line's choices added, or None if a word is not a choice."""
        path = list(self.path)
        # A subset that is typed whole, as `a+b`, stands for its parts and then `done`.
        parts = ([*w.split(JOIN), DONE] if JOIN in w.strip(JOIN) else [w] for w in line.split())
        for word in map(fold, chain.from_iterable(parts)):
            offered = self.picker.ask(path, action_first=True).options
            names = zip(menu_keys(self.words, offered), offered, strict=True)
            spelt = fold(self.words.read_move(f"? {word}").partition(" ")[2])
            keys = [one.key for number, one in names if word == fold(number)] or [
                one.key
                for one in offered
                if word == fold(one.word) or fold(self.picker.written(one)) in (word, spelt)
            ]
            begun = self.picker.so_far(path)
            if (
                not keys
                and begun
                and not begun[1]
                and word in map(fold, (begun[0].name, self.words.move(begun[0].name)))
            ):
                continue  # the word only repeats an action that was already settled
            if not keys:
                return None
            path.append(keys[0])
        return path

    def command(self, typed: str) -> Callable[[str], None] | None:
        word = {"?": "help", "exit": "quit"}.get(typed, fold(typed.removeprefix("/")).lower())
        named = self.commands.items()
        return next(
            (run for name, (translated, _, run) in named if word in (name, fold(translated))), None
        )

    def look(self, _: str) -> None:
        self.show(render_position(self.match.people, self.seat_view, self.picker.zones))
        self.asked = None

    def card(self, name: str) -> None:
        if not (lines := list(render_card(self.seat_view, name))):
            if name:
                raise Refused(self.words.say("No card is called `{name}`.", name=name[:200]))
            raise Refused(self.words.say("Type a card's name after `card`."))
        self.show(lines)

    def hint(self, bot: str) -> None:
        game, state = self.words.game, self.match.state
        try:
            # The game's own seed would make the hint depend on what the player cannot see.
            move = bots_for(game, [bot or "mcts"]).choose(State(game, 0, state.position))
        except BotError as error:
            raise Refused(str(error)) from None
        self.tell(self.words.say("A bot would play `{move}`.", move=self.words.move(move)))

    def undo(self, _: str) -> None:
        self.change(self.match.undone(self.match.last_person()))
        self.tell(self.words.say("The move is taken back."))

    def save(self, name: str) -> None:
        path = self.autosave.path
        if name:
            try:
                path = check_autosave_path(Path(name.strip("\"'")).expanduser()) or path
                if not (path.exists() and path.samefile(self.autosave.path)):
                    begin_saving(path, self.match)
            except (OptionError, RulesetError, RuntimeError, ValueError, OSError) as error:
                raise Refused(str(error)) from None
        self.tell(self.words.say("The game is saved in {file}", file=str(path)))

    def rules(self, _: str) -> None:
        self.show(render_rules(self.match.loaded.look))

    def list_moves(self, _: str) -> None:
        moves = map(self.words.move, self.match.state.moves())
        if self.words.card_names:  # A name can have commas, so each move gets a line.
            more = ["…"] if len(self.match.state.moves()) > MOST_MOVES_LISTED else []
            self.show(map(text, [*islice(moves, MOST_MOVES_LISTED), *more]))
        else:
            self.tell(self.words.listing(moves, MOST_MOVES_LISTED))

    def back(self, _: str) -> None:
        self.path, self.asked = self.path[:-1], None

    def help(self, _: str) -> None:
        self.show(text(f"  {word:8}{about}") for word, about, _ in self.commands.values())

    def quit(self, _: str) -> None:
        raise Leaving

    def say_where_saved(self, spec: str | None) -> None:
        words, path = self.words, str(self.autosave.path)
        self.show([Text()])
        self.tell(words.say("The game is saved in {file}", file=path))
        if not self.match.state.over:
            command = ["ruleset", "play", *filter(None, [spec, path]), "--resume"]
            self.tell(words.say("To go on: {command}", command=command_line(*command)))
