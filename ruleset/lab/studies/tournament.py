"""Plays each bot against each other one, and finds the stable mix and any dominant bot.

In a pairing, one bot has one seat and the other has all the rest. With two players that is a single
batch for each pair of bots, and with more it is two.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, permutations

import numpy as np

from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import bots_from_option, strategies_of
from ruleset.diagnostics import RulesetError, listing, printable
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.measure import stats, titles
from ruleset.lab.measure.catalogue import cards_of
from ruleset.lab.measure.report import Report, finite, heading
from ruleset.lab.measure.tally import Key, Tally, nested
from ruleset.lab.run.batch import MOST_GAMES, USUAL_BOTS, Lab, usual_games
from ruleset.lab.run.sides import Side
from ruleset.lab.run.tracking import TrackedPlan, Tracking, clock_of
from ruleset.lab.run.uses import find_uses
from ruleset.lab.studies.habits import habits_of
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.spec.text.names import fold
from ruleset.usage import OptionError

USUAL_ENTRANTS = ("greedy", USUAL_BOTS, "trained")
MOST_ENTRANTS = 32
LENGTH = 2  # of the default tournament, in batches of `simulate`
LEAST_IN_MIX = 0.005

Pairing = tuple[str, str]  # the bot that has one seat, and the bot that has the others


def entrants_of(game: Game, bots: str | None) -> list[str]:
    """Returns the bots that `--bots` names, or the usual ones. Raises `RulesetError`."""
    if game.players == 1:
        message = f"{game.name} has one player, so no bot can play against another"
        hint = "give `--players`" if len(game.player_counts) > 1 else "`simulate` each of them"
        raise RulesetError(printable(f"error: {message}; {hint}"))
    usual = [*strategies_of(game), *USUAL_ENTRANTS]
    names = usual if bots is None else [name.strip() for name in bots.split(",")]
    for number, name in enumerate(names):
        bots_from_option(game, name)
        if fold(name) in map(fold, names[:number]):
            raise OptionError(printable(f"`{name}` is given twice"), "--bots")
    if not 2 <= len(names) <= MOST_ENTRANTS:
        message = f"give from 2 to {MOST_ENTRANTS} bots, with commas between, not {len(names)}"
        raise OptionError(message, "--bots")
    return names


def tournament(
    lab: Lab, game: Game, entrants: Sequence[str], seed: int | None, games: int | None
) -> Outcome:
    """Plays every pairing on the same seeds. `games` is the number for each."""
    seed, began = given_or_fresh(seed), time.perf_counter()
    pairings = [*(combinations if game.players == 2 else permutations)(entrants, 2)]
    sides = {(a, b): Side(Bots(game, [a, *[b] * (game.players - 1)])) for a, b in pairings}
    watched = [*{n.text: 0 for s in sides.values() for n in s.bots.by_seat if n.kind == "trained"}]
    cards, tracking, played = cards_of(game), Tracking(), dict[Pairing, Tally]()
    trainings = 0
    with lab.stoppable():
        for number, pairing in enumerate(pairings, 1):
            lab.train([side := sides.pop(pairing)])
            if lab.stop:
                break
            lab.progress("Compiling", 0, 0)
            side.prepare_bots(games or MOST_GAMES)
            if watched and not tracking.habits:
                tracking = Tracking(cards, find_uses(game, cards), habits=watched)
            size = games or usual_games(side, LENGTH / len(pairings))
            size += 0 if games else -size % game.players  # so that each seat is had equally often
            plan = TrackedPlan(side, seed, size, tracking if {*pairing} & {*watched} else None)
            doing = f"{number} of {len(pairings)}: {' against '.join(pairing)}"
            played[pairing] = lab.run(plan, doing)[0].tallies[0]
            trainings = max(trainings, len(side.trainings))
    total = reduce(Tally.plus, played.values(), Tally())
    standings = Standings(game, entrants, {p: tally for p, tally in played.items() if tally.games})
    report = {"seed": seed, **heading(game, entrants, total), "trainings": trainings}
    report |= standings.report() | {"clock": clock_of(game), "habits": {}}
    for bot in watched:
        seats = sum(
            t.figures["mean_scores_by_bot", bot].y
            for p, t in played.items()
            if bot in p and t.games
        )
        if seats:
            report["habits"][bot] = habits_of(bot, total, seats, cards, report["clock"])
            report["findings"] += report["habits"][bot]["sentences"]
    report |= {"partial": bool(lab.stop), "timing": {"seconds": time.perf_counter() - began}}
    batches = [
        PlayedBatch(lambda: game, f" of {' against '.join(pairing)}", tally)
        for pairing, tally in played.items()
    ]
    return Outcome(report, batches, lab.stop)


class Standings:
    """What the pairings show. One bot beats another if it is ahead whichever of them is alone."""

    def __init__(self, game: Game, bots: Sequence[str], played: Mapping[Pairing, Tally]) -> None:
        self.game, self.bots = game, bots
        mirrored = {(b, a): tally for (a, b), tally in played.items() if game.players == 2}
        both = {**played, **mirrored}
        self.played = {pair: both[pair] for pair in permutations(bots, 2) if pair in both}
        self.is_complete = len(self.played) == len(bots) * (len(bots) - 1)
        self.is_contest = any(tally.figures["contested",].x for tally in played.values())
        self.unit = "score" if game.program.memory["for_score"] else "wins"
        self.level = 0.5 if self.unit == "wins" else 0
        self.leads = {(a, b): t.figures["lead", self.unit, a] for (a, b), t in self.played.items()}
        alpha = stats.ALPHA / max(1, len(played))
        sides = {p: stats.interval(s, alpha).side_of(self.level) for p, s in self.leads.items()}
        self.beats = [(a, b) for a, b in sides if sides[a, b] > 0 > sides.get((b, a), 0)]

    def report(self) -> Report:
        topics = {"win_share": "win_share_by_bot", "mean_scores": "mean_scores_by_bot"}
        figures = {
            (name, a, b): tally.figures[topic, a]
            for name, topic in topics.items()
            for (a, b), tally in self.played.items()
        }
        values: dict[Key, object] = {key: sums.value for key, sums in figures.items()}
        if self.game.program.ranks:  # among its own copies, a bot has exactly an even share
            values |= {("win_share", bot, bot): 1 / self.game.players for bot in self.bots}
        wins = [a for a, _ in self.beats]
        dominant = next((bot for bot in self.bots if wins.count(bot) == len(self.bots) - 1), None)
        mix, cycle = self.mix() if self.is_complete else {}, self.cycle()
        return {
            "findings": [*self._findings(dominant, mix, cycle)],
            "unit": self.unit,
            **{name: {} for name in topics},
            **nested(values),
            "intervals": nested({key: finite(stats.interval(s)) for key, s in figures.items()}),
            "samples": nested({pair: tally.games for pair, tally in self.played.items()}),
            "beats": [*map(list, self.beats)],
            "mix": mix,
            "dominant": dominant,
            "cycle": cycle,
        }

    def mix(self) -> dict[str, float]:
        """Returns a Nash equilibrium: a mix of the bots that no single one is ahead of on average.

        If there are several, it takes one whose rarest bot is as common as can be.
        """
        from scipy.optimize import linprog

        count = len(self.bots)
        leads = np.zeros((count, count))
        for (a, b), sums in self.leads.items():
            leads[self.bots.index(a), self.bots.index(b)] = (sums.value or 0) - self.level
        payoffs = leads - leads.T
        # The variables are each bot's weight, and then the least of those.
        limits = np.block([[payoffs, np.zeros((count, 1))], [-np.eye(count), np.ones((count, 1))]])
        found = linprog([0] * count + [-1], limits, np.zeros(2 * count), [[1] * count + [0]], [1])
        assert found.x is not None  # every symmetric zero-sum game has an equilibrium
        return {
            bot: max(0.0, round(float(x), 9)) for bot, x in zip(self.bots, found.x, strict=False)
        }

    def cycle(self) -> list[str]:
        """Returns bots that each beat the next, where the last beats the first. It may be empty."""
        import networkx

        try:
            return [edge[0] for edge in networkx.find_cycle(networkx.DiGraph(self.beats))]
        except networkx.NetworkXNoCycle:
            return []

    def _findings(
        self, dominant: str | None, mix: Mapping[str, float], cycle: list[str]
    ) -> Iterator[str]:
        if not self.played:
            return
        if dominant:
            pairs = [pair for pair in self.leads if pair[0] == dominant]
            _, rival = pair = min(pairs, key=lambda pair: self.leads[pair].value or 0)
            topic, verb = (
                ("win_share_by_bot", "wins")
                if self.unit == "wins"
                else ("mean_scores_by_bot", "scores")
            )
            sums = self.played[pair].figures[topic, dominant]
            result = titles.estimate(sums.value, finite(stats.interval(sums)), sums.share)
            yield (
                f"{dominant} dominates: it beats every other bot. Its closest rival is {rival}, "
                f"against which it {verb} {result}."
            )
        elif not (self.is_contest or self.beats):
            yield "In every game the players won or lost together, so no bot beats another."
        elif not self.beats:
            yield "No bot is shown to beat another, so the mix may be only luck."
        elif self.is_complete:
            yield "No bot dominates: none is shown to beat all the others."
        if cycle:
            steps = (f"{a} beats {b}" for a, b in zip(cycle, [*cycle[1:], cycle[0]], strict=True))
            yield f"There is a cycle: {listing(steps)}."
        parts = [f"{bot} {share:.0%}" for bot, share in mix.items() if share >= LEAST_IN_MIX]
        if len(parts) > 1 and self.beats:
            yield f"The stable mix, which no one bot can beat, is {listing(parts)}."
