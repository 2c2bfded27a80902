"""Reports a training: what was played, and how the bot got better."""

from pathlib import Path

from ruleset.diagnostics import counted
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.learning.checkpoints import Result
from ruleset.learning.training import Trained, Training
from ruleset.reports.tables import Layout, ReportTable

BAR = 24  # the length of the longest, in characters


def report(training: Training, result: Trained, kept: Path | None, file: Path | None) -> Report:
    """Returns what `train --json` prints."""

    def means(match: Result | None) -> Report | None:
        return {"win_share": match.wins, "mean_score": match.score} if match else None

    curve = [
        {
            "games": point.games,
            "with_itself": means(point.with_itself),
            "against_random": means(point.against_random),
            "against_best": means(point.against_best),
            "strength": point.strength,
            "kept": point.is_kept,
        }
        for point in result.curve
    ]
    return {
        "name": training.game.name,
        "players": training.game.players,
        "seed": training.seed,
        "games": result.games,
        "decisions": result.decisions,
        "earlier_games": training.start.games if training.start else 0,
        "aim": "mean_score" if training.for_score else "win_share",
        "curve": curve,
        "cached": str(kept) if kept else None,
        "file": str(file) if file else None,
        "partial": result.is_stopped,
    }


def lay_out(report: Report) -> Layout:
    games, earlier = counted(report["games"], "game"), report["earlier_games"]
    lines = [f"{games} of self-play, {counted(report['players'], 'player')}, seed {report['seed']}"]
    if earlier:
        lines.append(f"It began as the last bot, which had played {counted(earlier, 'game')}.")
    best = [point for point in report["curve"] if point["kept"]][-1]
    notes = ["The training was stopped early."] if report["partial"] else []
    if best is not report["curve"][-1]:
        notes.append(f"The bot after {counted(best['games'], 'game')} is kept, as it was the best.")
    names = ["trained"] if report["cached"] else []
    names += [f"trained@{report['file']}"] if report["file"] else []
    if names:
        notes.append(f"Seat it with {' or '.join(f'`--bots {name}`' for name in names)}.")
    return Layout(report["name"], lines, [], [_table(report)], notes)


def _table(report: Report) -> ReportTable:
    curve, aim = report["curve"], report["aim"]
    if any(point["against_random"] for point in curve):
        columns = {
            "Against random": ("against_random", aim),
            "Against its best": ("against_best", aim),
        }
        what = "share of the wins" if aim == "win_share" else "mean score"
        note = f"The figures are its {what}. A bar adds up its gains on its best so far."
    else:
        columns = {"Won": ("with_itself", aim)} if aim == "win_share" else {}
        columns, note = columns | {"Mean score": ("with_itself", "mean_score")}, ""
    low, high = (end(point["strength"] for point in curve) for end in (min, max))
    rows = [
        [
            f"{point['games']:,}",
            *(
                titles.amount(point[match][figure], figure == "win_share") if point[match] else "-"
                for match, figure in columns.values()
            ),
            "█" * (1 + round((BAR - 1) * (point["strength"] - low) / (high - low or 1))),
        ]
        for point in curve
    ]
    return ReportTable("", ["Games", *columns, "Strength"], rows, range(1 + len(columns)), note)
