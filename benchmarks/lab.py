"""Measures how often the lab finds what is there, and how often it finds what is not.

The games are in `benchmarks/planted`. A training takes longer than a trial, so each game is trained
once, with twice the usual number of siblings. A trial draws its siblings from those, and plays on
seeds of its own. This takes about 45 minutes.
"""

import random
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ROOT, RULESET, Result, cost
from ruleset import load
from ruleset.bots import Bots
from ruleset.engine.policy import all_cores
from ruleset.lab.measure.report import Report
from ruleset.lab.run.batch import TRAININGS, Lab
from ruleset.lab.run.sides import Side
from ruleset.lab.run.workers import Processes
from ruleset.lab.studies import cards
from ruleset.lab.studies.compare import comparison

PLANTED = ROOT / "benchmarks/planted"
# Each game's strong card and useless card, and the games of a trial. None is the default number.
PLANTS = {
    "duel": ("Slag_Hound", "Fat_Leech", None),
    "deck-builder": ("scribe", "inn", 10_000),
    "draft": ("feast", "gruel", 10_000),
}
ALIKE, ALIKE_GAMES = ("duel-alike", "draft-alike"), 2000
TRIALS, NULL_TRIALS = 10, 20
COMPARED, COMPARED_GAMES, COMPARED_BOTS = "draft", 10_000, 16
GIANT = [str(ROOT / "tests/games/heavy/duel.yaml"), "--set", "Forge_Giant.cost=2", "--seed", "1"]


def pool(spec: str, count: int) -> Side:
    side = Side(Bots(load(spec), "trained"))
    side.train(count, lambda *_: None, effort=cards.EFFORT)
    return side


def trials(name: str, count: int, games: int | None) -> Iterator[Report]:
    everyone = pool(str(PLANTED / f"{name}.yaml"), 2 * TRAININGS)
    question = cards.question_for(everyone.game, None, ())
    for seed in range(count):
        drawn = random.Random(seed).sample(everyone.trainings, TRAININGS)
        side = Side(drawn[0].bots, trainings=drawn)
        yield cards.cards(Lab(Processes(all_cores())), side, question, seed, games).report


def giant(folder: Path) -> Iterator[Result]:
    """Times `cards` with its defaults, training and all."""
    for name in ("peer", "giant"):
        (folder / name).mkdir()
    peer = cost([RULESET, "simulate", "pompeii", "--seed", "1"], folder / "peer").seconds
    ours = cost([RULESET, "cards", *GIANT, "--csv", "cards.csv"], folder / "giant").seconds
    measured = f"{ours / peer:.1f}x ({ours:.0f} s, {peer:.0f} s)"
    yield Result("cards over simulate pompeii", measured, "at most 10x", ours <= 10 * peer)
    first = (folder / "giant/cards.csv").read_text("utf-8").splitlines()[1].split(",")
    measured = f"{first[1]}, {float(first[4]):.3f}, {first[8]}"
    yield Result("cards, the strongest", measured, "Forge Giant", first[0] == "Forge_Giant")


def planted(folder: Path) -> Iterator[Result]:
    for name, (strong, useless, games) in PLANTS.items():
        reports = [*trials(name, TRIALS, games)]
        verdicts = [{card["id"]: card["verdict"] for card in one["cards"]} for one in reports]
        for card, wanted in ((strong, ["too strong"]), (useless, ["useless", "unused"])):
            found = sum(own[card] in wanted for own in verdicts)
            others = sum(v in wanted for own in verdicts for id, v in own.items() if id != card)
            measured = (
                f"{found} of {TRIALS}, with {others / TRIALS:.1f} of {len(verdicts[0]) - 1} others"
            )
            yield Result(f"{name}, {wanted[0]}", measured, "9 of 10", found >= 0.9 * TRIALS)


def alike(folder: Path) -> Iterator[Result]:
    for name in ALIKE:
        reports = trials(name, NULL_TRIALS, ALIKE_GAMES)
        named = sum(any(c["verdict"] != "in line" for c in one["cards"]) for one in reports)
        yield _seldom(f"{name}, a card is named", named)


def trainings(folder: Path) -> Iterator[Result]:
    """Compares a game with itself, with other trainings on each side."""
    everyone = pool(COMPARED, COMPARED_BOTS)
    for count in (TRAININGS, 1):
        different = 0
        for seed in range(NULL_TRIALS):
            drawn = random.Random(seed).sample(everyone.trainings, 2 * count)
            sides = [Side(own[0].bots, trainings=own) for own in (drawn[:count], drawn[count:])]
            batch = Lab(Processes(all_cores())).play(sides, seed, COMPARED_GAMES)
            verdicts = {row["verdict"] for row in comparison(batch)["differences"]}
            different += bool(verdicts & {"higher", "lower"})
        result = _seldom(f"{COMPARED} differs from itself, {count} a side", different)
        # With one training a side the luck is not counted, so that row shows that this can fail.
        yield result if count > 1 else result._replace(target="none", met=True)


def _seldom(what: str, count: int) -> Result:
    return Result(what, f"{count} of {NULL_TRIALS}", "at most 1 of 20", count <= NULL_TRIALS / 20)


def results() -> Iterator[Result]:
    with TemporaryDirectory() as name, chdir(name):
        for part in (giant, planted, alike, trainings):
            yield from part(Path(name))
