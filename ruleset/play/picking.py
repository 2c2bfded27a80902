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
from functools import cache, cached_property, reduce
from itertools import groupby
from typing import Literal, NamedTuple

from interpreter.decode.explain import offered_args
from interpreter.decode.moves import Move
from interpreter.decode.views import spell
from interpreter.ir import NONE
from interpreter.ir.program import SKIP, Action, Pick
from interpreter.ir.spots import PER_CELL, PORTS, POSES, SEPARATOR
from ruleset.api import State
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import PlayError
from ruleset.language.typed import nodes
from ruleset.language.typed.world import Board
from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Refused
from ruleset.play.seat_view import Place, SeatView
from ruleset.show.move_formulas import Offer, Picks
from ruleset.show.prompts import passes
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

DONE = "done"
CLICKED_CELL = Pick("cell", "zone", 0, 0)  # stands for each of the cells under `look.clicks`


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
    price: str = ""


class Laying(NamedTuple):
    """What the placements on offer are for. `item` is None if the player cannot see it."""

    board: Board
    item: int | None


class Question(NamedTuple):
    """What the player is asked next. If `move` is set, the move is complete.

    `about` and `price` are those of the action, once only one is left. `is_subset` says that
    several options can be chosen, in any order.
    """

    prompt: str = ""
    options: tuple[Option, ...] = ()
    move: Move | None = None
    laying: Laying | None = None
    about: str = ""
    price: str = ""
    is_subset: bool = False
    too_dear: tuple[Option, ...] = ()  # actions that lack only their price, with that as `about`


class Candidate(NamedTuple):
    """A legal move, and the keys that are still to be chosen for each of its picks."""

    move: Move
    action: Action
    left: tuple[tuple[str, ...], ...]
    number: int  # of the action
    values: Picks
    by_clicks: bool = False  # whether `left` has the cells of `look.clicks`, and not the picks
    lights: tuple[str, ...] = ()  # for a move with no picks, what can be clicked to make it
    price: str = ""

    @property
    def pick(self) -> Pick:
        return CLICKED_CELL if self.by_clicks else self.action.picks[-len(self.left)]

    @property
    def made(self) -> Picks:
        """The values of the picks that are finished."""
        return () if self.by_clicks else self.values[: len(self.values) - len(self.left)]

    def after(self, key: str) -> "Candidate | None":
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
        self.state, self.prompts = state, loaded.look.prompts.actions
        program = self.words.program
        self.decision = program.graph[program.read(state.slots, "node")]
        self._offers: dict[int, Offer] = {}
        self.options: dict[str, Option] = {}
        self.order: dict[str, tuple[int, ...]] = {}
        self.spellings = {DONE: DONE}  # by key
        self.zones: set[str] = set()  # the zones that can be picked, or picked from
        self._places: dict[str, Place] = {}  # of the items that can be picked, by key
        self.candidates: list[Candidate] = []
        keys = cache(lambda pick, values: tuple(sorted(self._key(pick, v) for v in values)))
        for move, code in zip(state.moves(), state.position.codes, strict=True):
            decoded = loaded.game.compiled.namer.decode(code)
            action = self.words.program.actions[decoded.action]
            picks = zip(action.picks, decoded.values, strict=True)
            left = tuple(keys(pick, values) for pick, values in picks)
            self.candidates.append(Candidate(move, action, left, decoded.action, decoded.values))
            self.spellings[f"a:{action.name}"] = action.name
        self._tell_apart()

    def offer(self, action: int) -> Offer:
        if action not in self._offers:
            machine, slots = self.state.compiled.machine, self.state.slots
            args = offered_args(machine, slots, action) if action in self.decision.args else []
            self._offers[action] = Offer(self.seat_view.viewer, args)
        return self._offers[action]

    @cached_property
    def at_the_table(self) -> list[Candidate]:
        """The candidates with their prices, and with the cells that the look says to click."""
        found, zones = list[Candidate](), self.words.program.zones
        for number, group in groupby(self.candidates, lambda candidate: candidate.number):
            own = list(group)
            if prompts := self.prompts.get(number):
                offer, picks = self.offer(number), [candidate.values for candidate in own]
                prices = prompts.prices.of(offer, picks)
                own = [one._replace(price=p) for one, p in zip(own, prices, strict=True)]
                for at, cells in enumerate(
                    prompts.clicks.values(offer, picks) if prompts.clicks else ()
                ):
                    if NONE not in cells and not own[at].left:
                        own[at] = own[at]._replace(
                            lights=tuple(f"z:{zones[n].name}" for n in cells)
                        )
                    elif NONE not in cells:
                        self.zones |= {zones[cell].name for cell in cells}
                        left = tuple((self._key(CLICKED_CELL, cell),) for cell in cells)
                        own[at] = own[at]._replace(left=left, by_clicks=True)
            found += own
        return found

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
            if pick.sort == "zone":
                label = words.place(value)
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
        label, named = (
            f"{name} ({option.label.rpartition(SEPARATOR)[2]})",
            f"{option.word} ({name})",
        )
        return option._replace(label=label, named=named, lights=(f"s:{spot}",), spot=spot)

    def _laying(self, candidate: Candidate) -> Laying:
        """Finds the item that a placement is for, by trying the move on a copy of the state."""
        spot, program = self.options[candidate.left[0][0]].spot or 0, self.words.program
        trial, cell, item = self.state.copy(), spot // POSES, NONE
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

        `action_first` is for a person who types: no pick is offered until the action is settled,
        and no move needs confirming.
        """
        candidates, named = self.candidates if action_first else self.at_the_table, ""
        for key in path:
            open_actions = _actions(candidates)
            named = open_actions[0] if len(open_actions) == 1 else self.candidates[0].action.name
            candidates = _after(candidates, key)
            if not candidates:
                raise Refused(self.words.say("That is not one of the choices."))
        first = candidates[0]
        if path and len(candidates) == 1 and not first.left:
            # A click on the table completes a move only if the prompt had named its action, or it
            # is the first action offered. Any other move must be confirmed.
            meant = path[-1].startswith("a:") or first.action.name == named or first.by_clicks
            if path[-1].startswith("m:") or meant and (action_first or not self._is_costly(first)):
                return Question(move=first.move)
        question = self._question(candidates, not path, action_first)
        return (
            question
            if path or action_first
            else question._replace(too_dear=tuple(self._too_dear()))
        )

    def _too_dear(self) -> Iterator[Option]:
        """Yields the actions that are on offer and have a fixed price which cannot be paid."""
        possible = {candidate.number for candidate in self.candidates}
        for number in (number for number in self.decision.args if number not in possible):
            prompts, offer = self.prompts[number], self.offer(number)
            (price,), action = prompts.prices.of(offer, [()]), prompts.action
            if price and prompts.tests:
                results = zip(action.when, *prompts.tests.values(offer, [()]), strict=True)
                broken = {condition.test for condition, holds in results if holds == 0}
                if broken and broken <= {one.test for one in action.prices}:
                    label, why = self.words.label(action.name), prompts.prices.shortfall(offer, ())
                    yield Option("", "action", label, "", about=why, price=price)

    def left_after(self, path: Sequence[str]) -> list[Candidate]:
        return reduce(_after, path, self.at_the_table)

    def _is_costly(self, candidate: Candidate) -> bool:
        return candidate.number != SKIP and self.prompts[candidate.number].needs_confirming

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

    def _question(
        self, candidates: list[Candidate], is_first: bool, action_first: bool
    ) -> Question:
        words, actions = self.words, _actions(candidates)
        unfinished = [candidate for candidate in candidates if candidate.left]
        ready = [candidate for candidate in candidates if not candidate.left]
        # Buttons for values would pass for those of other actions, so their action is first.
        has_rivals = any(candidate.number != SKIP for candidate in ready) and not action_first
        has_buttons = any(key[0] == "v" for one in unfinished[:1] for key in one.left[0])
        action_is_open = len(actions) > 1 or has_rivals and has_buttons
        options = []
        for name in actions if action_is_open else ():
            own = [candidate for candidate in unfinished if candidate.action.name == name]
            options.append(self.button(own, f"a:{name}", "action"))
        if not (action_is_open and action_first):
            options += self._picks(unfinished, action_is_open)
        options += self._finishes(
            ready, action_first or len(ready) == len(candidates) and not is_first
        )
        wording = words.glossary.decision(self.decision.label)
        prompt = self._filled(wording.prompt) if is_first else ""
        if action_is_open or not actions:
            is_check = len(candidates) == 1 and not is_first
            usual = words.say("Confirm your move") if is_check else words.say("Choose a move")
            return Question(self._counted(prompt or usual, is_first), tuple(options))
        first = unfinished[0]
        pick, prompts = first.pick, self.prompts[first.number]
        if not prompt and (ask := prompts.asks.get(fold(pick.name))) and not first.by_clicks:
            prompt = ask.filled(self.offer(first.number), first.made)
        named = {"action": words.label(actions[0]), "pick": words.spoken(pick.name)}
        is_laid = pick.sort == "placement" and not pick.most
        return Question(
            self._counted(prompt or words.say("{action}: choose {pick}", **named), is_first),
            tuple(options),
            laying=self._laying(first) if is_laid else None,
            about=prompts.doc,
            price=_shared_price(unfinished),
            is_subset=bool(pick.most),
        )

    def _filled(self, line: Text | None) -> str:
        prompt = self.loaded.look.prompts.of_decision(line)
        return prompt.filled(Offer(self.seat_view.viewer)) if prompt else ""

    def _counted(self, prompt: str, is_first: bool) -> str:
        """Adds which pass of a `repeat` this is, unless the spec has its own prompt for it."""
        count = passes(self.seat_view.viewer) if is_first else None
        if not count or count[1] == 1 or self.words.glossary.decision(self.decision.label).prompt:
            return prompt
        return f"{prompt} ({self.words.say('{value} of {limit}', value=count[0], limit=count[1])})"

    def _picks(self, unfinished: list[Candidate], action_is_open: bool) -> Iterator[Option]:
        """Yields what can be picked next. An option has a price if it decides what is paid."""
        by_key: dict[str, list[Candidate]] = {}
        for candidate in unfinished:
            for key in candidate.left[0] or (DONE,):
                by_key.setdefault(key, []).append(candidate)
        actions = groupby(unfinished, lambda candidate: candidate.number)
        flat_rate = {number for number, own in actions if _shared_price(list(own))}
        for key in sorted(by_key.keys() - {DONE}, key=self._order):
            own, option = by_key[key], self.options[key]
            if own[0].number not in flat_rate:
                option = option._replace(price=_shared_price(own))
            if key[0] == "v" and not action_is_open:
                yield self._on_dice(option, own[0])
            elif key[0] != "v":
                yield option
        if DONE in by_key and not action_is_open:
            words, done = self.words, self.prompts[unfinished[0].number].wording.done
            label = words.prose(done) or words.say("Confirm this choice")
            yield Option(
                DONE, "finish", label, words.say("done"), price=_shared_price(by_key[DONE])
            )

    def _on_dice(self, option: Option, candidate: Candidate) -> Option:
        """Lights the dice that show an option's number, if the pick is made from dice."""
        _, source = self.prompts[candidate.number].action.picks[len(candidate.made)]
        read = (node.field.name for node in nodes.walk(source) if isinstance(node, nodes.Read))
        is_die = not self.loaded.look.dice.isdisjoint(map(fold, read))
        return option._replace(lights=(f"d:{self.spellings[option.key]}",)) if is_die else option

    def _finishes(self, ready: list[Candidate], is_meant: bool) -> Iterator[Option]:
        """Yields a button for each complete move. A costly one first leads to a confirmation."""
        words = self.words
        for candidate in ready:
            option = self.button([candidate], f"m:{candidate.move}", "finish")
            if sum(other.action is candidate.action for other in ready) > 1:
                label, word = words.move(candidate.move), words.move_in_words(candidate.move)
                option = option._replace(label=label, word=word, named=label)
            elif not is_meant and self._is_costly(candidate):
                option = option._replace(key=f"a:{candidate.action.name}", kind="action")
            self.spellings[f"m:{candidate.move}"] = str(candidate.move)
            yield option

    def _order(self, key: str) -> tuple[str, tuple[int, ...]]:
        return key[0], self.order[key]

    def button(self, own: list[Candidate], key: str, kind: Literal["action", "finish"]) -> Option:
        words, name = self.words, own[0].action.name
        if own[0].number == SKIP:
            label = self._filled(words.glossary.decision(self.decision.label).skip)
            return Option(key, kind, label or self._declining(), words.move(name))
        about, price = self.prompts[own[0].number].doc, _shared_price(own)
        return Option(
            key, kind, words.label(name), words.move(name), own[0].lights, about, price=price
        )

    def _declining(self) -> str:
        """Says what `skip` declines, for a decision that has no words of its own."""
        names = [*dict.fromkeys(c.action.name for c in self.candidates if c.number != SKIP)]
        if len(names) == 1:
            return self.words.say("Do not {action}", action=self.words.action(names[0]))
        return self.words.say("None of these") if names else self.words.say("Go on")


def _shared_price(candidates: list[Candidate]) -> str:
    prices = {candidate.price for candidate in candidates}
    return prices.pop() if len(prices) == 1 else ""


def _after(candidates: list[Candidate], key: str) -> list[Candidate]:
    return [found for candidate in candidates if (found := candidate.after(key))]


def _actions(candidates: list[Candidate]) -> list[str]:
    """Returns the actions of the candidates that still have a pick to make."""
    return list(dict.fromkeys(candidate.action.name for candidate in candidates if candidate.left))
