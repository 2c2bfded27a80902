"""Measures what one stronger player gains among weaker ones. In a game of luck it is nothing."""

from interpreter.execute.choosers import MOST_SIMULATIONS
from ruleset.bots import Bots
from ruleset.lab.measure import stats, titles
from ruleset.lab.measure.report import Report, finite
from ruleset.lab.measure.tally import Pair, Tally
from ruleset.lab.run.batch import USUAL_SEARCH, Batch, Lab, usual_games
from ruleset.lab.run.sides import Side

STEP = 4  # how many times as long the strongest bot thinks
FIGURES = {"win_share": "win_share_by_bot", "mean_score": "mean_scores_by_bot"}


def measure_skill(lab: Lab, main: Batch) -> tuple[list[Report], list[str], list[Tally]]:
    """Plays each bot of a ladder against the one below it.

    It returns a report and a sentence for each pair of bots, and the tallies of the extra batches.
    """
    (side,), seed = main.plan.sides, main.plan.seed
    game = side.game
    search = max(name.simulations for name in side.bots.by_seat) or USUAL_SEARCH
    ladder = ["random", *(f"mcts:{min(n, MOST_SIMULATIONS)}" for n in (search, STEP * search))]
    if trained := next((name for name in side.bots.by_seat if name.kind == "trained"), None):
        file = f"@{trained.file}" if trained.file else ""
        ladder = ["random", f"trained{file}", f"trained:{search}{file}"]
    rungs = [
        (weak, strong) for weak, strong in zip(ladder, ladder[1:], strict=False) if weak != strong
    ]
    played: dict[tuple[str, ...], Tally] = {}

    def tally(first: str, others: str) -> Tally:
        names = (first, *[others] * (game.players - 1))
        if list(names) == side.bots.names:
            return main.tally
        if names not in played:
            matchup = Side(Bots(game, names))
            games = min(main.plan.games, usual_games(matchup))
            played[names] = lab.play([matchup], seed, games, doing=titles.lineup(names)).tally
        return played[names]

    entries, sentences = [], []
    with lab.stoppable():
        for weak, strong in rungs:
            among_equals, mixed = tally(weak, weak), tally(strong, weak)
            if lab.stop or not (among_equals.games and mixed.games):
                break
            entry: Report = {"bot": strong, "rival": weak, "games": mixed.games}
            gains = {}
            for name, figure in FIGURES.items():
                pair = Pair(among_equals.figures[figure, weak], mixed.figures[figure, strong])
                gain = gains[name] = stats.Difference(pair)
                entry[name] = {
                    "value": pair.b.value,
                    "among_equals": pair.a.value,
                    "gain": gain.value,
                    "interval": finite(gain.interval()),
                }
            entries.append(entry)
            sentences.append(_sentence(entry, gains, stats.ALPHA / len(rungs) / len(FIGURES)))
    return entries, sentences, list(played.values())


def _sentence(entry: Report, gains: dict[str, stats.Difference], alpha: float) -> str:
    who = f"{entry['bot']} in place of {entry['rival']}"
    for name, gain in gains.items():
        if side := gain.interval(alpha).side_of(0):
            share = name == "win_share"
            size = titles.change(gain.value, finite(gain.interval()), share)
            verdict = "Skill pays" if side > 0 and share else "Skill changes the result"
            return f"{verdict}: {who} moves a player's {'wins' if share else 'score'} by {size}."
    wins = gains["win_share"]
    size = titles.change(wins.value, finite(wins.interval()), True)
    return f"No gain is shown for {who}: its wins move by {size}."
