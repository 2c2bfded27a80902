"""Decides whether a move may be taken back, which it may if it taught the player nothing.

The refusal itself must not reveal anything. So the checks that rest on public facts come first. The
random generator is compared last, when no secret can have decided whether it was used.
"""

from interpreter.decode.events import records
from interpreter.runtime.memory import Signal
from ruleset.api import State
from ruleset.play.secret_dependence import SecretDependence
from ruleset.show.words import Words


class UndoRule:
    def __init__(self, words: Words) -> None:
        self.words, self.program = words, words.program
        rules = words.game.compiled.rules
        self._hidden = {n for n, zone in enumerate(rules.world.zones) if zone.visible != "all"}
        searches = (search for search in rules.upkeep.searches if search.with_hidden)
        self._lurking = {zone for search in searches for zone in search.zones} & self._hidden
        self._dependence = SecretDependence(rules)

    def refusal(self, states: list[State], seat: int) -> str | None:
        """Returns why the seat may not undo, or None if it may.

        `states` runs from just before the seat's move to now.
        """
        say, program = self.words.say, self.program
        if states[-1].over:
            return say("The game is over, and has been shown in full.")
        if any(map(self._may_reveal, states, states[1:], [seat] * len(states))):
            return say("Something hidden has been drawn or revealed since.")
        start = program.base("generator")
        before, now = (state.slots[start : start + 4] for state in (states[0], states[-1]))
        return None if before == now else say("There has been a roll or a shuffle since.")

    def _may_reveal(self, before: State, after: State, seat: int) -> bool:
        """Whether the move from `before` to `after` may have shown the seat something hidden."""
        program, dependence = self.program, self._dependence
        if program.read(before.slots, "phase") in dependence.phases:
            return True
        # That a hidden card did not spring says something about it.
        for zone in self._lurking:
            is_seen = (program.array("viewers").data or ())[zone] >> seat & 1
            if not is_seen and program.read(before.slots, "count", zone):
                return True
        sealed = False
        for signal, words, _ in records(program, iter(after.last_events)):
            match signal:
                case Signal.PHASE if words[0] in dependence.phases:
                    return True
                case Signal.MOVED if words[2] in self._hidden:
                    return True
                case Signal.REVEALED | Signal.CLUE:
                    return True
                case Signal.SEALED if words[1] != seat:
                    return True
                case Signal.SEALED:
                    sealed = True
                case Signal.CHOSE:
                    secret = program.actions[words[0]].secret and words[1] != seat
                    if sealed or secret or words[0] in dependence.actions:
                        return True
        return False
