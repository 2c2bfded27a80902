"""Builds the view that one browser is sent, from only the seat's `SeatView` and its log."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from interpreter.decode import views
from interpreter.decode.moves import Move, order_of
from interpreter.ir import NONE
from interpreter.ir.spots import PORTS, POSES
from ruleset.play.match import Match, Refused
from ruleset.play.picking import Picker, Question
from ruleset.play.recap import Recap, recaps, trick_in
from ruleset.play.seat_view import ItemGroup, SeatView
from ruleset.serve import boards
from ruleset.serve.layout import Json, Packed, layout_of, pack
from ruleset.show.faces import Face
from ruleset.show.narration import Line
from ruleset.show.result import Column, is_draw, standings, verdict
from ruleset.show.stats import ShownStat
from ruleset.show.surfaces import Surface, surfaces
from ruleset.show.templates import capital
from ruleset.spec.text.names import fold

NUMBERED = re.compile(r"(?<=[a-z]{2})(?=\d+$)")  # `clubs10` may break before its number
UNSENT = ("word", "named", "spot")
MOST_LINES = 400  # of the log; stepping through the finished game shows the earlier ones
MOST_MOVED = 60  # items whose moves are drawn


class Notice(NamedTuple):
    kind: Literal["note", "error"]
    title: str
    detail: str = ""


@lru_cache(20_000)
def _face(face: Face) -> Json:
    found = {key: value for key, value in face._asdict().items() if value and key != "brief_facts"}
    found |= {key: _stats(found[key]) for key in ("costs", "stats") if key in found}
    return found if face.image is None else {**found, "image": face.image}


def _stats(stats: Iterable[ShownStat]) -> list[Json]:
    return [{"name": stat.name, "value": stat.marked, "change": stat.change} for stat in stats]


def _end_of_move(lines: list[Line]) -> int:
    """Finds where a move's lines give way to those that open the next turn or phase."""
    kinds = [line.kind for line in lines]
    last = "phase" if "phase" in kinds else "remark"
    end = max((n + 1 for n, kind in enumerate(kinds) if kind == last), default=len(kinds))
    while end and kinds[end - 1] == last:
        end -= 1
    return end


class Scene:
    """One step of a match, as one seat's browser shows it.

    If it is `revealed`, nothing is hidden. `live` is false for a saved game that is only being
    looked at.
    """

    def __init__(
        self, match: Match, seat: int, step: int, revealed: bool, live: bool, notices: list[Notice]
    ) -> None:
        self.match, self.seat, self.step = match, seat, step
        self.revealed, self.live, self.notices = revealed, live, notices
        self.state, self.words = match.steps[step].state, match.loaded.words
        self.seat_view = SeatView(match.loaded, self.state.slots, None if revealed else seat)

    @cached_property
    def picker(self) -> Picker | None:
        decides = self.state.player == self.seat and self.seat in self.match.people
        return (
            Picker(self.match.loaded, self.seat_view, self.state)
            if decides and not self.revealed
            else None
        )

    @cached_property
    def packed(self) -> Packed:
        match, state, words, seat_view = self.match, self.state, self.words, self.seat_view
        program, slots = words.program, seat_view.viewer.slots
        phase = views.plain(program, "phase", program.read(slots, "phase"))
        return pack(
            {
                "changes": match.revision,
                "layout": layout_of(match.loaded, match.sandbox).stamp,
                "seat": self.seat,
                "seated": self.live and self.seat in match.people,
                "player": state.player,
                "phase": capital(words.spoken(str(phase))) if phase in program.phases else "",
                "round": seat_view.round(),
                "isOwnTurn": program.read(slots, "current") == state.player,
                "step": self.step,
                "steps": len(match.steps) - 1,
                "openBook": self.revealed,
                "undo": self._undo(),
                "test": self.live and match.sandbox and bool(match.steps[1:]),
                "again": self.live and (match.sandbox or self.revealed),
                "table": _face(seat_view.look.table.faces(seat_view.viewer, [0])[0]),
                "boards": [*map(self._cells, surfaces(seat_view.look.world))],
                "shared": self._holdings(None),
                "players": [self._player(seat) for seat in range(program.players)],
                "question": self.picker and self.question_json(self.picker.ask([])),
                "log": [[line.kind, line.text, line.player] for line in self._log()[-MOST_LINES:]],
                "moved": self._moved(),
                "result": [*verdict(words, state)] if state.over else [],
                "standings": self._standings(),
                "isDraw": is_draw(state),
                "notices": [notice._asdict() for notice in self.notices],
            }
        )

    @cached_property
    def _recaps(self) -> list[Recap]:
        return recaps(self.match, self.seat_view.viewer.seat, self.step + 1)

    def _log(self) -> list[Line]:
        """A note could tell a secret, so only its writer sees it until the game is revealed."""
        match, lines = self.match, []
        told = match.lines_by_step(self.seat_view.viewer.seat, self.step + 1)
        notes: dict[int, list[Line]] = {}
        for note in (note for note in match.notes if self.revealed or note.seat == self.seat):
            step = min(note.step, len(match.steps) - 1)  # An edit can cut the game short.
            notes.setdefault(step, []).append(Line("note", note.text, note.seat))
        for step, (own, recap) in enumerate(zip(told, self._recaps, strict=True)):
            cut = len(own) if match.steps[step].state.over or not step else _end_of_move(own)
            lines += [*own[:cut], *recap.lines, *notes.get(step, ()), *own[cut:]]
        return lines

    def _standings(self) -> list[Column]:
        columns = standings(self.words, self.state) if self.state.over else []
        score = capital(self.words.name("score"))
        return [one for one in columns if one.heading != score or self.seat_view.look.shows_scores]

    def _moved(self) -> list[Json]:
        """Lists the items that the last move has moved. One that the seat saw has its name."""
        zones, movements = self.words.program.zones, self._recaps[-1].movements if self.step else []
        return [
            {
                "name": id and self.words.spoken_item(id),
                "from": zones[source].name,
                "to": zones[target].name,
            }
            for id, source, target in movements[:MOST_MOVED]
        ]

    def _undo(self) -> Literal["allowed", "refused"] | None:
        match = self.match
        in_play = self.live and (match.sandbox or not self.revealed)
        if not (in_play and match.may_ask_to_undo(self.seat)):
            return None
        try:
            match.undone(self.seat)
        except Refused:
            return "refused"
        return "allowed"

    def question_json(self, question: Question) -> Json:
        look, laying, options = self.seat_view.look, question.laying, []
        for one in question.options:
            options.append({k: v for k, v in one._asdict().items() if v and k not in UNSENT})
            if one.spot is not None and laying:
                options[-1] |= boards.placement(look, *laying, one.spot)
            elif one.spot is not None and one.lights:
                options[-1]["mark"] = boards.feature(look, one.spot)
        found: Json = {
            "prompt": question.prompt,
            "about": question.about,
            "price": question.price,
            "tooDear": [[one.label, one.price, one.about] for one in question.too_dear],
            "isSubset": question.is_subset,
            "options": options,
            "move": question.move and str(question.move),
        }
        if laying and laying.item is not None:
            (face,) = look.items[laying.board.type.each.name].faces(
                self.seat_view.viewer, [laying.item]
            )
            thing = self._thing(ItemGroup(1, 1, laying.item, face=face))
            found["laid"] = {**thing, "kind": laying.board.type.each.name}
        return found

    def hint_json(self, move: Move) -> Json:
        """Words a move that a bot suggests, with the keys that a person would click to make it."""
        assert self.picker
        words, options = self.words, self.picker.options
        candidate = next(one for one in self.picker.at_the_table if one.move == move)
        picks = [options[key] for keys in candidate.left for key in keys]
        label = self.picker.button([candidate], "", "finish").label
        told = f"{label} ({words.listing(one.label for one in picks)})" if picks else label
        keys = [f"a:{move.action}", f"m:{move}", *(one.key for one in picks)]
        return {"text": words.say("A bot would choose: {move}.", move=told), "keys": keys}

    def _cells(self, surface: Surface) -> list[Json]:
        seat_view, stylist = self.seat_view, self.seat_view.look.boards.get(surface.board.name)
        faces = stylist.faces(seat_view.viewer, surface.cells) if stylist else None
        found = [*map(_face, faces or [Face()] * len(surface.cells))]
        for place, cell in enumerate(surface.cells):
            if not seat_view.is_empty(cell):
                found[place] = {**found[place], "things": self._things(cell)}
            elif faces and (values := faces[place].brief_facts):
                found[place] = {**found[place], "values": values}
        return found

    def _player(self, seat: int) -> Json:
        program, slots = self.words.program, self.seat_view.viewer.slots
        return {
            "bot": "" if seat in self.match.people else self.match.seats[seat],
            "name": self.match.name_of(seat),
            "badges": self.seat_view.badges(seat),
            "score": program.read(slots, "score", seat),
            "active": bool(program.read(slots, "active", seat)),
            "winner": seat in self.state.winners,
            **self._holdings(seat),
        }

    def _holdings(self, owner: int | None) -> Json:
        """Describes a player's zones and vars, or with no owner the shared ones."""
        seat_view, piles = self.seat_view, []
        for number in seat_view.zones(owner, self.picker.zones if self.picker else ()):
            zone = seat_view.program.zones[number]
            piles.append(
                {
                    "zone": zone.name,
                    "name": self.words.spoken(zone.short_name),
                    "term": fold(zone.declared_name),
                    "kind": zone.kind,
                    "stacked": zone.visible in ("none", "top")
                    or seat_view.look.stacks(zone.declared_name),
                    "isHand": zone.visible == "owner",
                    "things": self._things(number),
                }
            )
            if fold(zone.declared_name) in seat_view.look.tricks:
                piles[-1] |= self._trick(number)
        shown = seat_view.shown_vars(owner)
        dice = [var for var in shown if fold(var.name) in seat_view.look.dice]
        names = {self.words.spoken(var.name): fold(var.name) for var in shown if var not in dice}
        return {
            "piles": piles,
            "facts": [fact for fact in seat_view.facts(owner) if fact[0] in names],
            "terms": names,
            "dice": [[n for _, n in seat_view.viewer.values(var, owner or 0)] for var in dice],
            "stats": _stats(() if owner is None else seat_view.stats(owner)),
        }

    def _trick(self, zone: int) -> Json:
        """Says who played each of a zone's items, and shows those that it last held."""
        seat_view, (now, last) = self.seat_view, trick_in(self.match, zone, self._recaps)
        items, shown = seat_view.program.items, []
        for id, seat in last:
            # An item that is hidden by now is left out, since its face may have changed.
            known = (
                n for n, item in enumerate(items) if item.id == id and seat_view.viewer.knows(n)
            )
            if (item := min(known, key=seat_view.position, default=None)) is not None:
                (face,) = seat_view.look.items[items[item].kind].faces(seat_view.viewer, [item])
                shown.append({**self._thing(ItemGroup(0, 1, item, face=face)), "by": seat})
        return {"playedBy": [[self.words.spoken_item(id), seat] for id, seat in now], "last": shown}

    def _things(self, zone: int) -> list[Json]:
        groups = self.seat_view.groups(zone, self.picker.options if self.picker else ())
        return list(map(self._thing, groups))

    def _thing(self, group: ItemGroup) -> Json:
        thing: Json = {"depth": group.depth, "size": group.size}
        if group.clues:
            thing["clues"] = group.clues
        if group.item is None:
            return thing
        program = self.words.program
        item = program.items[group.item]
        thing["name"] = self.words.spoken_item(item.id)
        thing["order"] = order_of(program, "item", group.item)
        if group.face.label is None and item.id in self.words.card_names:
            thing["label"] = thing["name"]
        elif group.face.label is None and item.id != item.kind:
            thing["label"] = NUMBERED.sub(" ", thing["name"])
        return {**thing, **_face(group.face), "owner": group.owner, **self._lying(group.item)}

    def _lying(self, item: int) -> Json:
        """Says how a shape or a tile lies, or where on its tile another item stands."""
        look, program, pose = self.seat_view.look, self.words.program, self.seat_view.pose(item)
        cell = program.read(self.seat_view.viewer.slots, "zone", item)
        if pose == NONE:
            return {}
        if pieces := look.pieces.get(program.items[item].kind):
            found = {"outline": boards.outline_number(look, pieces, item)}
            board = look.world.boards.get(fold(program.zones[cell].board or ""))
            if board and board.pieces:
                return found | boards.placement(look, board, item, cell * POSES + pose)
            return found
        return {"at": boards.feature(look, cell * PORTS + pose)["at"]}
