"""How loading, validating and compiling grow with the cards, and with the places that run them."""

import csv
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measure import ROOT, RULESET, Result, cost

BASE = ROOT / "specs/examples/deck-builder"
ROUNDS = 3
RELAYS = 5  # the cards that play another card, in a game with `nesting`


def write_game(folder: Path, cards: int, sites: int = 1, nesting: int = 0) -> Path:
    """Writes the bundled deck-builder for two, with cards added until there are `cards` kinds.

    Each new card has an effect of its own, and about half of those ask for a decision. `sites` is
    the number of actions that say `run card.effect`.
    """
    import yaml

    with BASE.with_suffix(".csv").open(newline="", encoding="utf-8") as sheet:
        rows: list[list[object]] = [[*row] for row in csv.reader(sheet)]
    for number in range(RELAYS if nesting else 0):
        relay = "let chosen = may repeat_trade\nif chosen: run chosen.card.effect"
        rows.append([f"relay{number}", 4, 2, "trade", 0, 0, f"purse += {number + 1}\n{relay}", ""])
    rng = random.Random(1)
    for number in range(cards + 1 - len(rows)):
        effect = _effect(rng, number)
        rows.append([f"trade{number}", rng.randint(2, 6), 2, "trade", 0, 0, effect, ""])
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as sheet:
        csv.writer(sheet).writerows(rows)

    spec = yaml.load(BASE.with_suffix(".yaml").read_text("utf-8"), yaml.BaseLoader)
    del spec["look"], spec["tests"]
    spec["players"], spec["components"]["items"]["card"]["list"] = 2, "cards.csv"
    reuse = {"pick": {"card": "me.discards"}, "when": "card.effect", "do": "run card.effect"}
    uses = {f"use{price}": {**reuse, "pay": {"purse": price}} for price in range(1, sites)}
    spec["actions"] = {"play": spec["actions"]["play"], **uses, **spec["actions"]}
    trading = spec["phases"]["trading"]
    trading["turn"] = trading["turn"].replace("may play", " | ".join(["may play", *uses]))
    if nesting:
        spec["limits"] = {"nesting": nesting}
    (folder / "game.yaml").write_text(json.dumps(spec, indent=1), "utf-8")
    return folder / "game.yaml"


def _effect(rng: random.Random, number: int) -> str:
    lines = [
        f"draw(me, {rng.randint(1, 3)})",
        f"purse += {rng.randint(1, 4)}",
        f"plays += {rng.randint(1, 2)}",
        f"if count(me.hand) > {rng.randint(1, 5)}: purse += {number % 7 + 1}",
        "for p in others: draw(p, 1)",
        f"choose gain({rng.randint(2, 6)}) if able",
        "may scrap",
    ]
    first, second = lines.pop(rng.randint(0, 6)), lines.pop(rng.randint(0, 5))
    return f"{first}\n{second}\nme.score += {number + 1}"


class Stages(NamedTuple):
    """The seconds that each stage took, and the peak memory of the two together."""

    load: float
    native: float
    megabytes: float


def _time_stages(spec: str) -> Stages:
    """Runs in a process of its own. The native compile is the one that `simulate` makes."""
    import resource

    import interpreter.backends.llvm.native  # noqa: F401  (so that importing is not timed)
    import ruleset

    ruleset.load("tic-tac-toe")
    began = time.perf_counter()
    game = ruleset.load(spec, engine="native")
    loaded = time.perf_counter()
    game.compiled.playouts.prepare()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Stages(loaded - began, time.perf_counter() - loaded, megabytes)


def _stages(specs: dict[object, Path]) -> dict[object, Stages]:
    """The specs take turns, so that a busy moment on the machine slows all of them."""
    runs: dict[object, list[list[float]]] = {key: [] for key in specs}
    for key in [*specs] * ROUNDS:
        command = [sys.executable, "-m", "benchmarks.cards", str(specs[key])]
        runs[key].append(json.loads(subprocess.check_output(command, cwd=ROOT)))
    return {key: Stages(*map(median, zip(*runs[key], strict=True))) for key in specs}


def _ratio(what: str, ours: float, peer: float, most: float, unit: str = "s") -> Result:
    measured = f"{ours / peer:.2f}x ({ours:.2f} {unit}, {peer:.2f} {unit})"
    return Result(what, measured, f"at most {most}x", ours <= most * peer)


def results() -> Iterator[Result]:
    shapes = [(30,), (200,), (300,), (2000,), (300, 8), (300, 1, 2), (300, 1, 8)]
    extremes = [(2000, 8), (30, 1, 16)]
    with TemporaryDirectory() as name:
        specs: dict[object, Path] = {"pompeii": ROOT / "specs/pompeii.yaml"}
        for number, shape in enumerate([*shapes, *extremes]):
            (folder := Path(name, str(number))).mkdir()
            specs[shape] = write_game(folder, *shape)
        found = _stages({key: specs[key] for key in ("pompeii", *shapes)})
        for few, many in (((30,), (300,)), ((200,), (2000,))):
            what, more, fewer = f"{many[0]:,} cards / {few[0]}", found[many], found[few]
            yield _ratio(f"{what}, load", more.load, fewer.load, 10)
            yield _ratio(f"{what}, native compile", more.native, fewer.native, 10)
            yield _ratio(f"{what}, memory", more.megabytes, fewer.megabytes, 10, "MB")
            times = (_validate(specs[shape]) for shape in (many, few))
            yield _ratio(f"{what}, validate", next(times), next(times), 10)
        for what, first, second in (
            ("8 sites / 1", found[300, 8], found[(300,)]),
            ("nesting 8 / 2", found[300, 1, 8], found[300, 1, 2]),
        ):
            yield _ratio(f"{what}, load", first.load, second.load, 1.5)
            yield _ratio(f"{what}, native compile", first.native, second.native, 1.5)
        cards, pompeii = found[(300,)], found["pompeii"]
        yield _ratio("300 cards / pompeii, native compile", cards.native, pompeii.native, 6)
        for what, shape in zip(("2,000 cards at 8 sites", "nesting 16"), extremes, strict=True):
            yield _works(what, specs[shape])


def _validate(spec: Path) -> float:
    return cost([RULESET, "validate", spec.name], spec.parent).seconds


def _works(what: str, spec: Path) -> Result:
    """A command that fails raises an error. Both engines must also print the same game."""
    run = [RULESET, "run", spec.name, "--bots", "random", "--seed", "1", "--engine"]
    seconds = _validate(spec)
    games = {subprocess.check_output([*run, one], cwd=spec.parent) for one in ("python", "native")}
    measured = (
        f"validates in {seconds:.0f} s; the engines {'agree' if len(games) == 1 else 'differ'}"
    )
    return Result(what, measured, "validates and plays", len(games) == 1)


if __name__ == "__main__":
    print(json.dumps(_time_stages(sys.argv[1])))
