"""`ruleset simulate`"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import RulesetError, counted

if TYPE_CHECKING:
    from ruleset.api import Game


def simulate(
    spec: options.Spec,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="How many games.")] = 1000,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: options.Bots = "random",
    engine: options.Engine = EngineName.auto,
    jobs: Annotated[int, typer.Option(metavar="J", min=1, max=256, help="How many processes.")] = 1,
    bare: Annotated[bool, typer.Option("--bare", help="Only wins, scores and length.")] = False,
    as_json: options.Json = False,
) -> None:
    """Bots play many games, and the results are summed up."""
    from ruleset.api.state import fresh_seed
    from ruleset.lab.batch import simulate as play

    game = options.load_game(spec, players, settings, engine)
    lineup = options.load_bots(game, bots)
    seed = fresh_seed() if seed is None else seed
    with _progress(games) as progress:
        tally, timing = play(game, games, seed, jobs, progress, lineup.names)
    report = {
        "seed": seed,
        "players": game.players,
        "bots": lineup.names,
        **tally.summary(game.players),
        "timing": timing,
    }
    if not bare:
        report["ended_by"] = {
            name: tally.endings[name] / tally.games for name in sorted(tally.endings)
        }
    if as_json:
        print(json.dumps(report))
    elif tally.games:
        _print_report(game, report)
    if tally.failed:
        played = tally.games + tally.failed
        print(
            f"{tally.failed:,} of {played:,} games failed, and are left out. The first:",
            file=sys.stderr,
        )
        lineup.play_out(game.start(tally.failed_seeds[0]))
        # Drawing a move can take more steps than listing them all does.
        raise RulesetError(f"seed {tally.failed_seeds[0]} needs a higher `limits.steps` in a batch")


@contextmanager
def _progress(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Playing", total=games)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def _print_report(game: "Game", report: dict[str, Any]) -> None:
    from ruleset.cli.screen import console, print_table, seat_style, text

    screen, timing = console(), report["timing"]
    screen.print(text(game.name, "bold"))
    games, bots = f"{report['games']:,}", list(dict.fromkeys(report["bots"]))
    games += " random games" if bots == ["random"] else f" games of {' against '.join(bots)}"
    screen.print(text(f"{games}, {counted(game.players, 'player')}, seed {report['seed']}"))
    screen.print()
    rows = [
        [text(f"P{seat + 1}", seat_style(seat)), text(f"{share:.1%}"), text(f"{score:.2f}")]
        for seat, (share, score) in enumerate(
            zip(report["win_share"], report["mean_scores"], strict=True)
        )
    ]
    heads = ["Player", "Wins", "Mean score"]
    if len(bots) > 1:
        heads, rows = (
            [*heads, "Bot"],
            [[*r, text(b)] for r, b in zip(rows, report["bots"], strict=True)],
        )
    print_table(screen, heads, rows, range(1, 3))
    screen.print()
    by_order = ", ".join(f"{share:.1%}" for share in report["win_share_by_turn_order"])
    lines = [
        f"Wins in turn order, from the starter: {by_order}",
        f"Shared wins: {report['shared_wins']:.1%}",
        f"Moves in a game: {report['mean_decisions']:.1f}",
    ]
    if (lost := 1 - sum(report["win_share"])) > 1e-9:
        lines.insert(2, f"No winner: {lost:.1%}")
    lines += (f"Ended by {name}: {share:.1%}" for name, share in report.get("ended_by", {}).items())
    lines.append(f"Played in {timing['seconds']:.2f} s on the {timing['engine']} engine")
    for line in lines:
        screen.print(text(line))
