"""What each seat gets at the end of a game."""

from interpreter.decode import views
from interpreter.ir import LARGEST
from interpreter.ir.program import Payoff, Program, Slots


class Rewards:
    """Gives final rewards from `low` to `high`. `total` is their constant sum, or None."""

    def __init__(self, program: Program) -> None:
        self.program = program
        # One player alone always ranks first, so only the score can tell good play from bad.
        alone = Payoff(-LARGEST, LARGEST, None) if program.players == 1 and program.ranks else None
        self._payoff = program.payoff or alone
        self.low, self.high, self.total = self._payoff or (-1, 1, 0 if program.ranks else None)

    def of(self, slots: Slots) -> list[float]:
        program, seats = self.program, range(self.program.players)
        if self._payoff:
            return list(map(float, views.by_seat(program, slots, "score")))
        winners = views.winners(program, slots)
        if not program.ranks:
            return [1.0 if seat in winners else -1.0 if winners else 0.0 for seat in seats]
        shares = (len(seats) / len(winners) if seat in winners else 0 for seat in seats)
        return [(share - 1) / (len(seats) - 1) for share in shares]
