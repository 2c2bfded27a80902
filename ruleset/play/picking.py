"""Builds a move one choice at a time, from what its player can see.

A choice has a key: `a:place` names an action, `i:P1.hand#2` an item by its place, `z:e5` a zone,
`p:1` a player and `v:3` any other value. `done` closes a subset, and `m:…` settles on a whole move.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Literal, NamedTuple

from interpreter.decode.moves import Move
from interpreter.decode.views import spell
from interpreter.ir.program import Action, Pick
from ruleset.api import State
from ruleset.compiler.core.lowering import sort_of
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Refused
from ruleset.play.piles import Place, SeatView
from ruleset.show.narration import capital
from ruleset.spec.text.names import fold

DONE = "done"


class Option(NamedTuple):
    """`word` is how it is typed. `lights` are the keys of what stands for it on the table."""

    key: str
    kind: Literal["action", "pick", "finish"]
    label: str
    word: str
    lights: tuple[str, ...] = ()
    about: str = ""


class Question(NamedTuple):
    """With a `move`, nothing is left to choose."""

    prompt: str = ""
    options: tuple[Option, ...] = ()
    move: Move | None = None


class _Way(NamedTuple):
    """A legal move, and the keys that are still to be chosen for each of its picks."""

    move: Move
    action: Action
    left: tuple[tuple[str, ...], ...]

    @property
    def pick(self) -> Pick:
        return self.action.picks[-len(self.left)]

    def after(self, key: str) -> "_Way | None":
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
    """For the player who must decide."""

    def __init__(self, loaded: LoadedGame, seat_view: SeatView, state: State) -> None:
        self.loaded, self.words, self.seat_view = loaded, loaded.words, seat_view
        self.options: dict[str, Option] = {}
        self.order: dict[str, tuple[int, ...]] = {}
        self.spellings = {DONE: DONE}  # by key
        self.zones: set[str] = set()  # those that are picked, or picked from
        self._places: dict[str, Place] = {}  # of the items that can be picked, by key
        self.ways = []
        keys = cache(lambda pick, values: tuple(sorted(self._key(pick, v) for v in values)))
        for move, code in zip(state.moves(), state.position.codes, strict=True):
            decoded = loaded.game.compiled.namer.decode(code)
            action = self.words.program.actions[decoded.action]
            picks = zip(action.picks, decoded.values, strict=True)
            left = tuple(keys(pick, own) for pick, own in picks)
            self.ways.append(_Way(move, action, left))
            self.spellings[f"a:{action.name}"] = action.name
        self._tell_apart()

    def _tell_apart(self) -> None:
        """Like items are typed as in a move: `pawn@b1`, or if that is not enough `pawn@b1#2`."""
        items = [(self.options[key], place) for key, place in self._places.items()]
        uses = Counter(option.word for option, _ in items)
        uses_in_zone = Counter((option.word, place.zone) for option, place in items)
        for option, place in items:
            if uses[option.word] > 1:
                where = place if uses_in_zone[option.word, place.zone] > 1 else place.zone
                self.options[option.key] = option._replace(word=f"{option.word}@{where}")
                self.spellings[option.key] += f"@{where}"

    def _key(self, pick: Pick, value: int) -> str:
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
        if key not in self.options:
            name = words.name(written) if unseen else words.value(pick.sort, value)
            label, word = name.replace("_", " "), "_".join(name.split())
            on_table = pick.sort in ("item", "zone", "player")
            lights = (key,) if on_table else tuple(self._cells_with(pick, value))
            self.spellings[key] = written
            self.options[key], self.order[key] = Option(key, "pick", label, word, lights), order
        return key

    def _cells_with(self, pick: Pick, value: int) -> Iterator[str]:
        """A pick called `column`, like an attr of the cells, can be made on them."""
        for board in self.loaded.look.world.boards.values():
            attr = board.fields.get(pick.name)
            if attr and not (attr.changes or attr.keys) and sort_of(attr.type) == pick.sort:
                cells = (c for c, own in zip(board.cells, attr.values, strict=True) if own == value)
                yield from (f"z:{self.words.program.zones[cell].name}" for cell in cells)

    def ask(self, path: Sequence[str], action_first: bool = False) -> Question:
        """What can follow the choices made. Raises `Refused` if they begin no legal move."""
        ways, named = self.ways, ""
        for key in path:
            open_actions = _actions(ways)
            named = open_actions[0] if len(open_actions) == 1 else self.ways[0].action.name
            ways = _after(ways, key)
            if not ways:
                raise Refused(self.words.say("That is not one of the choices."))
        # A click on the table plays only an action that the player has been told of.
        meant = path and (path[-1][:2] in ("a:", "m:") or ways[0].action.name == named)
        if len(ways) == 1 and not ways[0].left and meant:
            return Question(move=ways[0].move)
        return self._question(ways, action_first)

    def written(self, option: Option) -> str:
        """As the spec spells it."""
        return self.spellings[option.key]

    def so_far(self, path: Sequence[str]) -> tuple[Action, list[str]] | None:
        """The action that the choices are for, if that is settled, and its picks as written."""
        ways = reduce(_after, path, self.ways)
        if len(_actions(ways)) != 1:
            return None
        way = next(way for way in ways if way.left)
        return way.action, list(way.move.picks[: -len(way.left)])

    def _question(self, ways: list[_Way], action_first: bool) -> Question:
        words, actions = self.words, _actions(ways)
        ready = [way for way in ways if not way.left]
        unsure = len(actions) > 1
        keys = {key for way in ways if way.left for key in way.left[0] or (DONE,)}
        picks = [self.options[key] for key in sorted(keys - {DONE}, key=self._order)]
        if unsure:
            picks = [one for one in picks if one.key[0] != "v" and not action_first]
        options = [
            *(self._action(name, f"a:{name}", "action") for name in actions * unsure),
            *picks,
        ]
        if DONE in keys and not unsure:
            options.append(Option(DONE, "finish", capital(words.say("done")), words.say("done")))
        for way in ready:
            option = self._action(way.action.name, f"m:{way.move}", "finish")
            self.spellings[option.key] = str(way.move)
            if sum(other.action is way.action for other in ready) > 1:
                option = option._replace(label=words.move(way.move), word=words.move(way.move))
            options.append(option)
        if len(actions) != 1:
            return Question(words.say("Choose a move"), tuple(options))
        pick = next(way.pick for way in ways if way.left)
        prompt = words.say(
            "{action}: choose {pick}",
            action=capital(words.action(actions[0])),
            pick=words.spoken(pick.name),
        )
        return Question(prompt, tuple(options))

    def _order(self, key: str) -> tuple[str, tuple[int, ...]]:
        return key[0], self.order[key]

    def _action(self, name: str, key: str, kind: Literal["action", "finish"]) -> Option:
        words, written = self.words, self.loaded.game.compiled.compiler.checker.written
        doc = written[fold(name)].doc if fold(name) in written else None
        about = words.line(doc) if doc else ""
        return Option(key, kind, capital(words.action(name)), words.move(name), (), about)


def _after(ways: list[_Way], key: str) -> list[_Way]:
    return [found for way in ways if (found := way.after(key))]


def _actions(ways: list[_Way]) -> list[str]:
    """Those that still have a pick to make."""
    return list(dict.fromkeys(way.action.name for way in ways if way.left))
