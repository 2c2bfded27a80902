"""Builds a move one choice at a time, from what its player can see.

A front end names each choice by a key. `a:place` is an action, `i:P1.hand#2` an item by its place,
`z:e5` a zone, `p:1` a player and `v:3` any other value. `done` closes a subset, and `m:…` is a
whole move. A path is the list of the keys that have been chosen so far.

The picker starts with every legal move as a candidate, and each key drops the candidates that do
not fit it. So it offers only choices that lead to a legal move. An item's key is its place, and not
its id, so that a hidden item can be picked without being named.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from typing import Literal, NamedTuple

from interpreter.decode.moves import Move
from interpreter.decode.views import spell
from interpreter.ir import NONE
from interpreter.ir.program import Action, Pick
from interpreter.ir.spots import PER_CELL, PORTS, POSES
from ruleset.api import State
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import PlayError
from ruleset.language.typed.world import Board
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Refused
from ruleset.play.seat_view import Place, SeatView
from ruleset.show.narration import capital
from ruleset.spec.text.names import fold

DONE = "done"


class Option(NamedTuple):
    """One thing that the player can choose next.

    `word` is how it is typed. `lights` has the keys of the things on the table that the browser
    highlights for it, and `about` is an action's `doc` line. `named` is what a menu shows in place
    of `word`, if the option has an item with a name, and `card_text` is the text of an item that
    is not in the player's hand.
    """

    key: str
    kind: Literal["action", "pick", "finish"]
    label: str
    word: str
    lights: tuple[str, ...] = ()
    about: str = ""
    named: str = ""
    card_text: str = ""
    spot: int | None = None  # a placement or a feature, as `interpreter.ir.spots` numbers them


class Laying(NamedTuple):
    """What the placements on offer are for. `item` is None if the player cannot see it."""

    board: Board
    item: int | None


class Question(NamedTuple):
    """What the player is asked next. If `move` is set, the move is complete."""

    prompt: str = ""
    options: tuple[Option, ...] = ()
    move: Move | None = None
    laying: Laying | None = None


class _Candidate(NamedTuple):
    """A legal move, and the keys that are still to be chosen for each of its picks."""

    move: Move
    action: Action
    left: tuple[tuple[str, ...], ...]

    @property
    def pick(self) -> Pick:
        return self.action.picks[-len(self.left)]

    def after(self, key: str) -> "_Candidate | None":
        """Returns what is left of this move once the key is chosen, or None if it does not fit."""
        if key in (f"a:{self.action.name}", f"m:{self.move}"):
            return self
        if not self.left or key not in (self.left[0] or (DONE,)):
            return None
        if key == DONE or not self.pick.most:
            return self._replace(left=self.left[1:])
        rest = list(self.left[0])
        rest.remove(key)
        return self._replace(left=(tuple(rest), *self.left[1:]))


class Picker:
    """Asks the deciding player for one choice after another, until they make a legal move."""

    def __init__(self, loaded: LoadedGame, seat_view: SeatView, state: State) -> None:
        self.loaded, self.words, self.seat_view = loaded, loaded.words, seat_view
        self._state = state
        self.options: dict[str, Option] = {}
        self.order: dict[str, tuple[int, ...]] = {}
        self.spellings = {DONE: DONE}  # by key
        self.zones: set[str] = set()  # the zones that can be picked, or picked from
        self._places: dict[str, Place] = {}  # of the items that can be picked, by key
        self.candidates = []
        keys = cache(lambda pick, values: tuple(sorted(self._key(pick, v) for v in values)))
        for move, code in zip(state.moves(), state.position.codes, strict=True):
            decoded = loaded.game.compiled.namer.decode(code)
            action = self.words.program.actions[decoded.action]
            picks = zip(action.picks, decoded.values, strict=True)
            left = tuple(keys(pick, values) for pick, values in picks)
            self.candidates.append(_Candidate(move, action, left))
            self.spellings[f"a:{action.name}"] = action.name
        self._tell_apart()

    def _tell_apart(self) -> None:
        """Adds a place to items that have the same word, as in `pawn@b1` or `pawn@b1#2`."""
        items = [(self.options[key], place) for key, place in self._places.items()]
        uses = Counter(option.word for option, _ in items)
        uses_in_zone = Counter((option.word, place.zone) for option, place in items)
        for option, place in items:
            if uses[option.word] > 1:
                where = place if uses_in_zone[option.word, place.zone] > 1 else place.zone
                word, named = f"{option.word}@{where}", option.named and f"{option.named}@{where}"
                self.options[option.key] = option._replace(word=word, named=named)
                self.spellings[option.key] += f"@{where}"

    def _key(self, pick: Pick, value: int) -> str:
        """Returns the key for one value of a pick, and records its option if it is new."""
        words, program = self.words, self.words.program
        written = spell(program, pick.sort, value)
        key = {"zone": f"z:{written}", "player": f"p:{value}"}.get(pick.sort, f"v:{written}")
        order, unseen = (value, 0), False
        if pick.sort == "item":
            place = self.seat_view.place(value)
            key, order = place.key, self.seat_view.position(value)
            self._places[key] = place
            self.zones.add(place.zone)
            if unseen := not self.seat_view.viewer.knows(value):
                written = str(place)
        elif pick.sort == "zone":
            self.zones.add(written)
        elif pick.sort == "placement":
            order = value % POSES, value  # A menu lists the placements pose by pose.
        if key not in self.options:
            named = "" if unseen else words.card_name(pick.sort, written) or ""
            name = words.name(written) if unseen or named else words.value(pick.sort, value)
            label, word = named or name.replace("_", " "), "_".join(name.split())
            if named and written not in words.name_reader.distinct:
                named = f"{named} ({word})"
            on_table = pick.sort in ("item", "zone", "player")
            lights = (key,) if on_table else tuple(self._cells_with(pick, value))
            self.spellings[key] = written
            card_text = self.seat_view.text_outside_hand(value) if pick.sort == "item" else ""
            self.options[key] = Option(key, "pick", label, word, lights, "", named, card_text)
            if pick.sort in PER_CELL:
                self.options[key] = self._as_spot(self.options[key], pick.sort, value)
            self.order[key] = order
        return key

    def _board_with(self, cell: int) -> Board:
        return self.loaded.look.world.boards[fold(self.words.program.board_with(cell).name)]

    def _as_spot(self, option: Option, sort: str, spot: int) -> Option:
        """A feature is labelled with its terrain, and lights a mark on its tile."""
        if sort == "placement":
            return option._replace(spot=spot)
        (cell, port), seat_view = divmod(spot, PORTS), self.seat_view
        pieces, world = self._board_with(cell).pieces, self.loaded.look.world
        if not pieces or seat_view.is_empty(cell):
            return option
        tile = self.words.program.read(seat_view.viewer.slots, "top", cell)
        terrain = pieces.parts[world.items[tile].id, seat_view.pose(tile)].terrain[port]
        name = self.words.spoken_value("enum", terrain)
        label, named = f"{name} {option.label}", f"{option.word} ({name})"
        return option._replace(label=label, named=named, lights=(f"s:{spot}",), spot=spot)

    def _laying(self, candidate: _Candidate) -> Laying:
        """Finds the item that a placement is for, by trying the move on a copy of the state."""
        spot, program = self.options[candidate.left[0][0]].spot or 0, self.words.program
        trial, cell, item = self._state.copy(), spot // POSES, NONE
        with suppress(PlayError):
            trial.play(candidate.move)
            item = program.read(trial.slots, "top", cell)
        is_seen = item != NONE and self.seat_view.viewer.knows(item)
        return Laying(self._board_with(cell), item if is_seen else None)

    def _cells_with(self, pick: Pick, value: int) -> Iterator[str]:
        """Yields the keys of the cells that can be clicked to choose this value.

        A pick that has the name of an attr of the cells, such as `column`, can be made by clicking
        any cell that has the value.
        """
        for board in self.loaded.look.world.boards.values():
            attr = board.fields.get(pick.name)
            if attr and not (attr.changes or attr.keys) and sort_of(attr.type) == pick.sort:
                zones = self.words.program.zones[board.cells.start : board.cells.stop]
                yield from (
                    f"z:{zone.name}"
                    for zone, other in zip(zones, attr.values, strict=True)
                    if other == value and zone.owner in (None, self.seat_view.viewer.seat)
                )

    def ask(self, path: Sequence[str], action_first: bool = False) -> Question:
        """Returns what can follow the path. Raises `Refused` if the path begins no legal move.

        With `action_first`, no pick is offered until the action is settled.
        """
        candidates, named = self.candidates, ""
        for key in path:
            open_actions = _actions(candidates)
            named = open_actions[0] if len(open_actions) == 1 else self.candidates[0].action.name
            candidates = _after(candidates, key)
            if not candidates:
                raise Refused(self.words.say("That is not one of the choices."))
        # A click on the table completes a move only if the prompt had named its action, or it is
        # the first action offered. Any other move must be confirmed.
        meant = path and (path[-1][:2] in ("a:", "m:") or candidates[0].action.name == named)
        if len(candidates) == 1 and not candidates[0].left and meant:
            return Question(move=candidates[0].move)
        return self._question(candidates, action_first)

    def written(self, option: Option) -> str:
        """Returns an option as the spec spells it, whatever the player's language."""
        return self.spellings[option.key]

    def so_far(self, path: Sequence[str]) -> tuple[Action, list[str]] | None:
        """Returns the path's action and its finished picks, or None if the action is open."""
        candidates = reduce(_after, path, self.candidates)
        if len(_actions(candidates)) != 1:
            return None
        candidate = next(candidate for candidate in candidates if candidate.left)
        return candidate.action, list(candidate.move.picks[: -len(candidate.left)])

    def _question(self, candidates: list[_Candidate], action_first: bool) -> Question:
        words, actions = self.words, _actions(candidates)
        ready = [candidate for candidate in candidates if not candidate.left]
        action_is_open = len(actions) > 1
        keys = {
            key
            for candidate in candidates
            if candidate.left
            for key in candidate.left[0] or (DONE,)
        }
        picks = [self.options[key] for key in sorted(keys - {DONE}, key=self._order)]
        if action_is_open:
            picks = [one for one in picks if one.key[0] != "v" and not action_first]
        options = picks
        if action_is_open:
            options = [*(self._action(name, f"a:{name}", "action") for name in actions), *picks]
        if DONE in keys and not action_is_open:
            options.append(Option(DONE, "finish", capital(words.say("done")), words.say("done")))
        for candidate in ready:
            option = self._action(candidate.action.name, f"m:{candidate.move}", "finish")
            self.spellings[option.key] = str(candidate.move)
            if sum(other.action is candidate.action for other in ready) > 1:
                label, word = words.move(candidate.move), words.move_in_words(candidate.move)
                option = option._replace(label=label, word=word, named=label)
            options.append(option)
        if len(actions) != 1:
            return Question(words.say("Choose a move"), tuple(options))
        first = next(candidate for candidate in candidates if candidate.left)
        pick = first.pick
        prompt = words.say(
            "{action}: choose {pick}",
            action=capital(words.action(actions[0])),
            pick=words.spoken(pick.name),
        )
        is_laid = pick.sort == "placement" and not pick.most
        return Question(prompt, tuple(options), laying=self._laying(first) if is_laid else None)

    def _order(self, key: str) -> tuple[str, tuple[int, ...]]:
        return key[0], self.order[key]

    def _action(self, name: str, key: str, kind: Literal["action", "finish"]) -> Option:
        words, written = self.words, self.loaded.game.compiled.compiler.checker.written
        doc = written[fold(name)].doc if fold(name) in written else None
        about = words.line(doc) if doc else ""
        return Option(key, kind, capital(words.action(name)), words.move(name), (), about)


def _after(candidates: list[_Candidate], key: str) -> list[_Candidate]:
    return [found for candidate in candidates if (found := candidate.after(key))]


def _actions(candidates: list[_Candidate]) -> list[str]:
    """Returns the actions of the candidates that still have a pick to make."""
    return list(dict.fromkeys(candidate.action.name for candidate in candidates if candidate.left))
