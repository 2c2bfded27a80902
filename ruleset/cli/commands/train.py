"""`ruleset train`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable

Games = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=10**12,
        help="How many games to learn from. The default takes a minute or two on two cores.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Also write the bot, for `trained@FILE`."),
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Do not start from the game's last bot.")]


def train(
    spec: options.Spec,
    games: Games = None,
    output: Output = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    fresh: Fresh = False,
    as_json: options.Json = False,
) -> None:
    """A bot learns the game by playing itself, for `--bots trained`."""
    from ruleset.engine.seeds import given_or_fresh
    from ruleset.learning import cache, files
    from ruleset.learning.network import network_of
    from ruleset.learning.training import Training
    from ruleset.output import check_output, write_atomically
    from ruleset.progress import progress_bar
    from ruleset.reports import learning_curve

    game = options.load_game(spec, players, settings, EngineName.auto)
    if (output := check_output(output, "--output")) and not files.may_replace(output):
        message = f"{output} is not a bot, and would be lost; give a name such as `mine.bot`"
        raise typer.BadParameter(printable(message), param_hint="--output")
    network = network_of(game)
    training = Training(game, given_or_fresh(seed), games, None if fresh else cache.latest(network))
    with progress_bar() as progress:
        result = training.run(progress)
    if not result.model:
        print("Stopped before the bot had learnt anything.", file=sys.stderr)
        raise KeyboardInterrupt
    kept = cache.keep(network, result.model)
    if output:
        write_atomically(output, files.packed(result.model), or_beside=True)
    report = learning_curve.report(training, result, kept, output)
    if as_json:
        print(json.dumps(report))
    else:
        from ruleset.cli.lab_report import print_report

        print_report(learning_curve.lay_out(report))
    if result.is_stopped:
        raise KeyboardInterrupt
