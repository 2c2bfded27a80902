"""Checks whether a report's bots can be believed, by pitting cheap rivals against them.

A rival that beats the bots shows that they play badly. If none does, that proves nothing, so the
verdict is only that they `held`. Each rival plays in rounds that double in size. It stops once it
is shown to be better, or is unlikely to be, or has had its share of the games.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from interpreter.execute import seeds
from interpreter.execute.runner import native_missing
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import strategies_of
from ruleset.diagnostics import RulesetError, counted, listing
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report, finite
from ruleset.lab.measure.tally import Pair, Sums, Tally
from ruleset.lab.run.batch import USUAL_SEARCH, Lab, usual_games
from ruleset.lab.run.sides import Side
from ruleset.shell import command_line
from ruleset.spec.text.names import fold

if TYPE_CHECKING:
    from ruleset.lab.measure.stats import Interval

TRAINED = f"trained:{USUAL_SEARCH}"
FEWEST_GAMES = 10  # a report on fewer games claims too little to need a check
SHARE = 8  # a rival plays one game for every this many of the report's
# In a short report, it may still play `ENOUGH` games, or `PROMISING` ones while it is ahead.
FIRST_ROUND, ENOUGH, PROMISING = 8, 32, 128
LOOKS = 3  # about how many rounds could end in a false verdict, which the test allows for
HOPE, LEAST_LEAD = 0.2, 0.05  # a rival stops if its 80% interval rules out a lead of 5 points


class Challenge(NamedTuple):
    """How a rival did. `share` is its win share, and `gain` its lead over the report's bot."""

    rival: str
    games: int
    share: Sums
    gain: float
    interval: tuple[float, float]
    is_better: bool


def not_checked(reason: str = "") -> Report:
    sentence = f"The bots were not checked against rivals, because {reason}." if reason else ""
    empty = dict.fromkeys(("bot", "rival", "win_share", "command"))
    return {"verdict": "not checked", **empty, "rivals": [], "sentence": sentence}


def checked(report: Report, check: Report) -> Report:
    """Adds a check to a report, whose findings then open with any warning."""
    if check["verdict"] == "beaten":
        report = report | {"findings": [check["sentence"], *report["findings"]]}
    return report | {"bot_check": check}


def check_bots(lab: Lab, side: Side, tally: Tally, seed: int, command: Sequence[object]) -> Report:
    """Returns the verdict on the bots that played a batch. `command` is the one that was run."""
    if side.at_random or not command or lab.stop or tally.failed:
        return not_checked()
    if tally.games < FEWEST_GAMES:
        return not_checked("there are so few games")
    met, check = list[Challenge](), None
    with lab.stoppable():
        check = _Check(lab, side, tally, seed)
        met += check.challenges()
    if lab.stop or not check:
        return not_checked()
    if not met:
        return not_checked("no other bot could play")
    best = max(met, key=lambda one: (one.is_better, one.gain))
    advice = command_line(
        "ruleset", *command, "--bots", best.rival if check.is_trained else TRAINED
    )
    return {
        "verdict": "beaten" if best.is_better else "held",
        "bot": check.bot,
        "rival": best.rival,
        "win_share": best.share.value,
        "command": advice if best.is_better else None,
        "rivals": [
            {"rival": one.rival, "games": one.games, "win_share": one.share.value}
            | {"unit": check.unit, "gain": one.gain, "interval": finite(one.interval)}
            for one in met
        ],
        "sentence": check.warning(best, advice) if best.is_better else check.assurance(met),
    }


class _Check:
    """Challenges the best bot of a batch. With no rivals at the table, it challenges as a team."""

    def __init__(self, lab: Lab, side: Side, tally: Tally, seed: int) -> None:
        from ruleset.lab.measure.findings import has_rivals

        game = side.game
        if game.engine == "python":
            # A trained rival would take minutes there, and both engines give the same games.
            game = Game(game.compiled.document, game.players, game.compiled.given_params, "auto")
            lab.train([side := Side(Bots(game, side.bots.names))])
        self.lab, self.side, self.game, self.seed, self.games = lab, side, game, seed, tally.games
        self.unit = "score" if game.program.memory["for_score"] else "wins"
        self.topic = "mean_scores_by_bot" if self.unit == "score" else "win_share_by_bot"
        best = max(side.bots.by_seat, key=lambda n: tally.figures[self.topic, n.text].value or 0)
        self.bot, self.is_trained = best.text, best.kind == "trained"
        self.is_contest, self.usual = has_rivals(tally), tally.figures[self.topic, self.bot]
        # Among equals, each player of a ranked game has exactly an even share of the wins.
        self.even = 1 / game.players if game.program.ranks and self.unit == "wins" else None
        self.is_brief = False
        if self.is_contest and not self.even and len({*side.bots.names}) > 1:
            equals = self._play(side.reseated([self.bot] * game.players), Tally(), ENOUGH)
            self.usual = equals.figures.get((self.topic, self.bot), self.usual)

    def challenges(self) -> Iterator[Challenge]:
        """Yields how each rival did, the cheapest first, until one is shown to be better."""
        rivals = [*strategies_of(self.game), "greedy", *([] if self.is_trained else [TRAINED])]
        rivals = [rival for rival in rivals if fold(rival) not in map(fold, self.side.bots.names)]
        for rival in rivals:
            side = self._seated(rival)
            if side and (challenge := self._challenge(side, rival, len(rivals))):
                yield challenge
                if challenge.is_better:
                    return

    def _seated(self, rival: str) -> Side | None:
        others = [self.bot if self.is_contest else rival] * (self.game.players - 1)
        try:
            side = self.side.reseated([rival, *others])
            if not side.bots.needs_training:
                return side
            if native_missing():
                return None
            from ruleset.learning import varieties

            model = varieties.at_hand(self.game, self.lab.progress)
        except RulesetError:
            return None  # the game is too large to train for, or the training met a fault
        self.is_brief = model.effort <= 2 * varieties.BRIEF_SHARE
        return Side(side.bots.with_model(model))

    def _challenge(self, side: Side, rival: str, rivals: int) -> Challenge | None:
        from ruleset.lab.measure import stats

        tally, size = Tally(), FIRST_ROUND
        share = cache(lambda: min(self.games, usual_games(side)) // SHARE)
        while (tally := tally.plus(self._play(side, tally, size))).games and not self.lab.stop:
            own, played = tally.figures[self.topic, rival], tally.games + tally.failed
            plain, strict, likely = (
                self._gain(own, alpha)
                for alpha in (stats.ALPHA, stats.ALPHA / rivals / LOOKS, HOPE)
            )
            if strict.low > 0:
                most = min(self.games, ENOUGH // 2)  # so that its share is not too rough
            elif likely.high < LEAST_LEAD * (self.unit == "wins"):
                most = 0
            else:
                most = min(self.games, PROMISING if likely.low > 0 else ENOUGH)
                if most <= played < self.games // SHARE:
                    most = share()
            if played >= most:
                lead = (own.value or 0) - (self.even or self.usual.value or 0)
                wins = tally.figures["win_share_by_bot", rival]
                return Challenge(rival, tally.games, wins, lead, plain, strict.low > 0)
            size = min(played, most - played)
        return None

    def _gain(self, own: Sums, alpha: float) -> "Interval":
        """Returns the interval of a rival's lead over the report's bot."""
        from ruleset.lab.measure import stats

        if self.even:
            return stats.Interval(*(end - self.even for end in stats.interval(own, alpha)))
        return stats.Difference(Pair(self.usual, own)).interval(alpha)

    def _play(self, side: Side, so_far: Tally, games: int) -> Tally:
        from ruleset.lab.run.tracking import TrackedPlan

        games += -games % self.game.players  # so that the rival has each seat equally often
        plan = TrackedPlan(side, seeds.batch_seed(self.seed, so_far.games + so_far.failed), games)
        doing = f"Checking the bots: {titles.lineup(side.bots.names)}"
        return self.lab.run(plan, doing)[0].tallies[0]

    def warning(self, best: Challenge, command: str) -> str:
        from ruleset.lab.measure import stats

        games = counted(best.games, "game")
        if self.unit == "score":
            gain = titles.change(best.gain, finite(best.interval), False)
            result = f"scores {gain} more in its place, over {games}"
        else:
            share = titles.estimate(best.share.value, stats.interval(best.share), True)
            usual = titles.amount(self.even or self.usual.value, True)
            how = f"where {usual} is even" if self.is_contest else f"against its {usual}"
            result = f"wins {share} of {games} {how}"
        return (
            f"Do not trust these figures: {self.bot} is beaten by {self._called(best.rival)}, "
            f"which {result}. For figures from better play, run: {command}"
        )

    def assurance(self, met: Sequence[Challenge]) -> str:
        rivals = listing(f"{self._called(one.rival)} ({counted(one.games, 'game')})" for one in met)
        return f"The bot {self.bot} held against {rivals}. A better player may still beat it."

    def _called(self, rival: str) -> str:
        return f"{rival} after a brief training" if rival == TRAINED and self.is_brief else rival
