"""Finds leaks in play: it resamples what a seat cannot see, and looks for a visible difference."""

from collections.abc import Iterable

from interpreter.decode.events import read_events
from interpreter.decode.views import Viewer, pile
from interpreter.errors import Fault
from interpreter.ir.program import Position, Var
from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe
from ruleset.language.typed.nodes import Action
from ruleset.language.typed.world import Field
from ruleset.validate.static.secrecy import Secrecy


class LeakCheck:
    """Confirms leaks in play.

    `actions` and `vars` hold those that the static check suspects, each with its warning.
    """

    def __init__(self, game: Probe, secrecy: Secrecy) -> None:
        self.game = game
        self.actions = {a.index: d for a, d in secrecy.suspects.items() if isinstance(a, Action)}
        self.vars = {v.name: d for v, d in secrecy.suspects.items() if isinstance(v, Field)}
        suspected = [var for var in game.program.vars if var.name in self.vars]
        arrays = (var.values for var in suspected)
        self._var_slots = [slice(array.base, (array.base or 0) + array.size) for array in arrays]
        # Most vars of an item are seen only with it, so they differ whenever hidden items do.
        self._compared = [var for var in suspected if var.scope != "item" or var.on_back]
        self._by_place = bool(game.program.memory["has_clues"])
        self.has_secrets = game.rules.world.hides

    def in_moves(self, position: Position, seed: int) -> Diagnostic | None:
        """Returns a diagnostic if the deciding player's legal moves depend on something hidden."""
        game, slots = self.game, position.slots
        seat = game.program.read(slots, "player")
        try:
            guess = game.machine.resample(slots, seat, seed, tries=1)
        except Fault as fault:
            if fault.site.code != Code.RESAMPLE:
                return None
            guess = position._replace(codes=[])
        real, other = (
            dict(zip(game.namer.names(*p[:2]), p.codes, strict=True)) for p in (position, guess)
        )
        codes = real | other
        changed = {m: game.namer.action_of(codes[m]) for m in sorted(real.keys() ^ other.keys())}
        moves = sorted(filter(changed.get, changed), key=lambda m: changed[m] not in self.actions)
        if not moves:
            return None
        if known := self.actions.get(changed[moves[0]]):
            return known
        name = game.rules.actions[changed[moves[0]] - 1].name
        message = f"whether `{moves[0]}` is legal depends on what P{seat + 1} cannot see"
        return name.warning(Code.LEAK, f"{message}, so the legal moves give that away")

    def in_views(self, before: Position, code: int, seed: int) -> Diagnostic | None:
        """Returns a diagnostic if a move sets a visible var from something hidden.

        It makes the move in the real state and in a resampled one, with the same dice. If a seat is
        told the same events in both, it must see the same vars too.
        """
        machine, program = self.game.machine, self.game.program
        seat = seed % program.players
        try:
            guess = machine.resample(before.slots, seat, seed, tries=1)
            if (same := self._same_move(before, guess, code)) is None:
                return None
            dice = slice(program.base("generator"), program.base("generator") + 4)
            slots = guess.slots[:]
            slots[dice] = before.slots[dice]
            both = machine.apply(before.slots, code), machine.apply(slots, same)
        except Fault:
            return None
        # Views are slow to build, and are needed only if one of the vars differs at all.
        if all(both[0].slots[part] == both[1].slots[part] for part in self._var_slots):
            return None
        logs = [[e for e in read_events(program, p.events, seat) if e.kind != "say"] for p in both]
        real, other = (Viewer(program, p.slots, seat) for p in both)
        culprits = (
            self.vars[var.name] for var in self._compared if _seen(real, var) != _seen(other, var)
        )
        return next(culprits, None) if logs[0] == logs[1] and both[0].codes else None

    def _same_move(self, real: Position, guess: Position, code: int) -> int | None:
        """Returns the code in a guess of the move that has this code in the real position.

        Where a view tells unseen items apart, the same move is the one that picks the same place.
        """
        if not self._by_place:
            return code if code in guess.codes else None
        name = self.game.namer.names(real.slots, real.codes)[real.codes.index(code)]
        names = self.game.namer.names(guess.slots, guess.codes)
        return guess.codes[names.index(name)] if name in names else None


def _seen(viewer: Viewer, var: Var) -> list[object]:
    """Returns all that a seat sees of a var. Those of items are in the order of their places."""
    holders: Iterable[int] = var.holders
    if var.scope == "item":
        piles = (pile(viewer.program, viewer.slots, n) for n in range(len(viewer.program.zones)))
        holders = (item for items in piles for item in items if item in var.holders)
    return [value for holder in holders for value in viewer.values(var, holder)]
