"""Trains a bot for most bundled games, and measures each. This takes most of an hour.

Each bot is trained once, by `ruleset train` with its defaults, in a folder of its own.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.boards import EXAMPLES
from benchmarks.measure import ROOT, RULESET, Cost, Result, cost
from ruleset import State, load
from ruleset.bots import Bots
from ruleset.lab.measure import titles
from ruleset.spec.load.files import bundled

BOT, SEARCH = "trained:100", "mcts:1000"
HEAVY_DUEL = str(ROOT / "tests/games/heavy/duel.yaml")
MONEY, HOLD = "benchmarks.scripts:Money", "benchmarks.scripts:HoldAt20"
# Each has a game, the rival or None for the bot itself, the games, a figure and its target.
MATCHES = (
    ("deck-builder", MONEY, 600, "win_share", 0.75),
    ("pig", HOLD, 4000, "win_share", 0.53),
    ("dice", None, 2000, "mean_scores", 200),
    ("co-op", None, 1000, "win_share", 0.6),
    (HEAVY_DUEL, "greedy", 400, "win_share", 0.65),
)
GAMES_AGAINST_SEARCH = {
    "chess": 6,
    "kuhn-poker": 10_000,
    "leduc-poker": 5000,
    "pig": 400,
    "hearts": 120,
    "duel": 80,
    "deck-builder": 20,
}
GAMES_AGAINST_SEARCH |= dict.fromkeys(("tic-tac-toe", "connect-four", "goofspiel", "dice"), 200)
USUAL_GAMES = 60
# `boards` measures its own examples. The others would add a quarter of an hour and no new genre.
LEFT_OUT = (*EXAMPLES, "starter", "go", "havannah", "dots-and-boxes", "gin-rummy")
TIMED = ("tic-tac-toe", "pig", "pompeii", "deck-builder")
TWEAK = ("deck-builder", "crown.cost=5")
SAMPLES = 4000  # of the bot's move, at each information state


def players_of(game: str) -> int:
    return 2 if game == "co-op" else load(game).players


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trainings: dict[str, Cost] = {}

    def file(self, game: str) -> Path:
        """Returns the file of the game's bot, which is trained the first time."""
        path = self.folder / f"{Path(game).name}.bot"
        if game not in self.trainings:
            self.trainings[game] = self.train(game, path, "--fresh")
        return path

    def train(self, game: str, path: Path, *options: str) -> Cost:
        command = [RULESET, "train", game, "--players", str(players_of(game)), "--seed", "1"]
        return cost([*command, "-o", str(path), *options], self.folder)

    def simulate(self, game: str, bots: list[str], games: int, *options: str) -> Any:
        command = [RULESET, "simulate", game, "--bots", ",".join(bots), "--games", str(games)]
        command += ["--players", str(players_of(game)), "--seed", "1", "--json", "--no-check"]
        command += options
        return json.loads(subprocess.check_output(command, cwd=ROOT))

    def figure(
        self, game: str, bot: str, rival: str | None, games: int, name: str, *options: str
    ) -> tuple[float, str]:
        """Returns a figure of the bot among its rivals, and a description with its interval."""
        report = self.simulate(
            game, [bot, *[rival or bot] * (players_of(game) - 1)], games, *options
        )
        value, span = (one[f"{name}_by_bot"][bot] for one in (report, report["intervals"]))
        return value, f"{titles.estimate(value, span, name == 'win_share')}, {games:,} games"

    def matches(self) -> Iterator[Result]:
        for game, rival, games, name, target in MATCHES:
            value, measured = self.figure(game, f"{BOT}@{self.file(game)}", rival, games, name)
            what = f"{Path(game).name}, {'against ' + rival.split(':')[-1] if rival else name}"
            yield Result(what, measured, f"at least {target}", value >= target)

    def exploitability(self) -> Result:
        from open_spiel.python.algorithms.exploitability import exploitability
        from open_spiel.python.policy import TabularPolicy

        from ruleset.adapters import openspiel

        spiel, game = openspiel.load("kuhn-poker"), load("kuhn-poker")
        bots, policy = Bots(game, f"trained@{self.file('kuhn-poker')}"), TabularPolicy(spiel)
        for row, state in zip(policy.action_probability_array, policy.states, strict=True):
            states = (State(game, seed, state.position) for seed in range(SAMPLES))
            moves = [str(bots.choose(one)) for one in states]
            for action in state.legal_actions():
                row[action] = moves.count(state.action_to_string(action)) / SAMPLES
        value = exploitability(spiel, policy)
        return Result("kuhn-poker, exploitability", f"{value:.3f}", "at most 0.03", value <= 0.03)

    def against_search(self, game: str) -> tuple[Result, float | None]:
        """Returns the result, and the bot's share of the wins over an even one, if it has rivals.

        Where the seats win together, or there is only one, each kind of bot plays on its own.
        """
        bot, games = f"{BOT}@{self.file(game)}", GAMES_AGAINST_SEARCH.get(game, USUAL_GAMES)
        loaded, what = load(game, players_of(game)), f"{game}, against {SEARCH}"
        name = "mean_scores" if loaded.program.memory["for_score"] else "win_share"
        report = self.simulate(game, ["random"], 1000)
        if loaded.players == 1 or report["shared_wins"] + report.get("no_winner", 0) > 0.999:
            (ours, measured), (theirs, _) = (
                self.figure(game, one, None, games, name) for one in (bot, SEARCH)
            )
            return Result(what, measured, f"at least {theirs:.2f}", ours >= theirs), None
        played = self.simulate(game, [bot, *[SEARCH] * (loaded.players - 1)], games)
        shares = played["win_share_by_bot"]
        even = (shares[bot] + (loaded.players - 1) * shares[SEARCH]) / loaded.players
        low, high = played["intervals"]["win_share_by_bot"][bot]
        measured = f"{shares[bot]:.1%} ({low:.1%} to {high:.1%}), {games:,} games"
        scores = played["mean_scores_by_bot"]
        measured += f", score {scores[bot]:.2f} to {scores[SEARCH]:.2f} " * (name == "mean_scores")
        return Result(what, measured, f"at least {even:.1%}", shares[bot] >= even), shares[
            bot
        ] / even

    def speed(self, game: str) -> Result:
        def rate(bot: str) -> float:
            trial = self.simulate(game, [bot], 20)["timing"]["seconds"]
            games = max(20, min(400_000, round(20 / trial)))
            return float(games / self.simulate(game, [bot], games)["timing"]["seconds"])

        ours, theirs = rate(f"trained@{self.file(game)}"), rate("mcts:100")
        measured = f"{ours / theirs:.1f}x ({ours:,.0f}/s, {theirs:,.0f}/s)"
        return Result(
            f"{game}, trained over mcts:100", measured, "at least 20x", ours >= 20 * theirs
        )

    def retraining(self) -> Iterator[Result]:
        (game, setting), warm, cold = TWEAK, self.folder / "warm.bot", self.folder / "cold.bot"
        self.file(game)
        again = self.train(game, warm, "--set", setting).seconds
        ratio = again / self.train(game, cold, "--set", setting, "--fresh").seconds
        yield Result(f"training again, {setting}", f"{ratio:.2f}x", "at most 0.25x", ratio <= 0.25)
        bots = f"{BOT}@{warm}", f"{BOT}@{cold}"
        value, measured = self.figure(game, *bots, 400, "win_share", "--set", setting)
        yield Result(
            "that bot, against one trained afresh", measured, "at least 45%", value >= 0.45
        )

    def costs(self) -> Iterator[Result]:
        peer = median(
            cost([RULESET, "simulate", "pompeii", "--no-check"]).seconds for _ in range(3)
        )
        slowest = max(self.trainings, key=lambda game: self.trainings[game].seconds)
        seconds = self.trainings[slowest].seconds
        usual = median(one.seconds for one in self.trainings.values())
        measured = f"{seconds / peer:.1f}x ({seconds:.0f} s, {peer:.1f} s; median {usual:.0f} s)"
        what = f"longest training, {Path(slowest).name}"
        yield Result(what, measured, "at most 6x", seconds <= 6 * peer)
        most = max(one.megabytes for one in self.trainings.values())
        yield Result("most memory in training", f"{most:.0f} MB", "under 1 GB", most < 1000)


def results() -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        bench, ratios = Bench(Path(folder)), []
        yield from bench.matches()
        yield bench.exploitability()
        yield from bench.retraining()
        # The variants are small changes to games that are already here.
        for game, path in bundled().items():
            if path.parent.name != "variants" and game not in LEFT_OUT:
                result, ratio = bench.against_search(game)
                ratios += [] if ratio is None else [ratio]
                yield result
        measured = f"{mean(ratios):.2f}x, {len(ratios)} games"
        yield Result("mean share over an even one", measured, "at least 1.3x", mean(ratios) >= 1.3)
        yield from map(bench.speed, TIMED)
        yield from bench.costs()
