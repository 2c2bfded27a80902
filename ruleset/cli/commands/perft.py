"""`ruleset perft`"""

import json
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName


def perft(
    spec: options.Spec,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", min=1, max=1000, help="How many moves.")],
    players: options.Players = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    engine: options.Engine = EngineName.auto,
    as_json: options.Json = False,
) -> None:
    """Count the sequences of 1, 2, … DEPTH moves from the start."""
    from ruleset.lab.studies.perft import perft as count

    counts = count(options.load_game(spec, players, settings, engine), depth, seed or 0)
    if as_json:
        print(json.dumps({"seed": seed, "counts": counts}))
        return
    for moves, sequences in enumerate(counts, 1):
        print(f"depth {moves}: {sequences}")
