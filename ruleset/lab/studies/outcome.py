"""What a study returns, and how a fault in its games is explained."""

from collections.abc import Callable
from typing import NamedTuple

from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.diagnostics import PlayError, RulesetError, printable
from ruleset.lab.measure.report import Report
from ruleset.lab.measure.tally import Tally
from ruleset.shell import command_line


class PlayedBatch(NamedTuple):
    """One batch of a study. `which` follows the word "games" in a message, as " of A" does.

    `load` gives the batch's game again, since a sweep cannot keep all of its games in memory. A
    game of restricted play cannot be played again by `run`, which bars no card.
    """

    load: Callable[[], Game]
    which: str
    tally: Tally
    is_restricted: bool = False


class Outcome(NamedTuple):
    """A study's report and its batches. `stop` is what ended the games early, if anything did."""

    report: Report
    batches: list[PlayedBatch]
    stop: BaseException | None

    @property
    def games(self) -> int:
        """How many games were finished."""
        return sum(batch.tally.games for batch in self.batches)

    def first_failure(self) -> RulesetError | None:
        """Returns an error that describes the first game that failed, or None if none did."""
        batch = next((batch for batch in self.batches if batch.tally.failed), None)
        if batch is None:
            return None
        game, tally = batch.load(), batch.tally
        seed, bots, fault = tally.failures[0]
        total = tally.games + tally.failed
        head = f"{tally.failed:,} of {total:,} games{batch.which} failed, and are left out."
        try:
            Bots(game, bots).play_out(game.start(seed))
        except PlayError as error:
            names = ",".join(bots if len(set(bots)) > 1 else bots[:1])
            head += f" The first, with {command_line('--seed', seed, '--bots', names)}:"
            return RulesetError(f"{printable(head)}\n{error}")
        if batch.is_restricted:
            head += f" The first, seed {seed}, has this fault while some cards are barred:"
            return RulesetError(f"{printable(head)}\n{fault}")
        # The fault is in a metric, or in picking a random move, which can take more steps than
        # listing the moves does.
        head += f" The first, seed {seed}, has a fault that only a batch meets:"
        return RulesetError(f"{printable(head)}\n{fault}")
