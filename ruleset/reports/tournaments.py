"""Lays out what `tournament` found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ruleset.diagnostics import counted
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.reports.card_worth import between
from ruleset.reports.tables import Layout, ReportTable, footer, opening, ranges_note

if TYPE_CHECKING:
    from ruleset.reports.charts import Charts

SHOWN_MOVES = 15


def _topic(report: Report) -> str:
    return "win_share" if report["unit"] == "wins" else "mean_scores"


def lay_out_tournament(report: Report) -> Layout:
    bots, topic, players = report["bots"], _topic(report), report["players"]

    def result(a: str, b: str) -> str:
        if b not in report["samples"].get(a, ()):
            return "-"
        span = report["intervals"][topic][a][b]
        return titles.estimate(report[topic][a][b], span, topic == "win_share")

    rows = [[a, *(result(a, b) for b in bots)] for a in bots]
    heads = ["Wins of" if topic == "win_share" else "Score of", *(f"Against {b}" for b in bots)]
    sizes = sorted({n for row in report["samples"].values() for n in row.values()})
    note = f"Each pairing has {between([f'{n:,}' for n in sizes])} games."
    if players > 2:
        note += " The row's bot has one seat, and the column's has all the others."
    tables = [ReportTable("matrix", heads, rows, note=note)]
    if report["mix"]:
        rows = [[bot, f"{share:.0%}"] for bot, share in report["mix"].items()]
        note = "No one bot gains on a field that picks its bots in these shares."
        tables.append(ReportTable("mix", ["Bot", "Stable mix"], rows, note=note))
    what = (
        f"{counted(report['games'], 'game')} among {len(bots)} bots, {counted(players, 'player')}"
    )
    notes = [f"{ranges_note(report)} {footer(report)}"]
    tables += _habit_tables(report)
    return Layout(report["name"], opening(report, what), report["findings"], tables, notes)


def _habit_tables(report: Report) -> Iterator[ReportTable]:
    clock = report["clock"]
    for bot, habits in report["habits"].items():
        rows = [
            [move["move"], f"{move['times']:.2f}", f"{move['share']:.0%}", between(move["when"])]
            for move in habits["moves"][:SHOWN_MOVES]
        ]
        note = f"Forced moves are left out. Half of the times fall in the {clock}s shown."
        if len(habits["moves"]) > SHOWN_MOVES:
            note = f"The commonest of {len(habits['moves']):,}. {note}"
        heads = [f"Moves of {bot}", "Times a game", "In games", f"{clock.title()}s"]
        if rows:
            yield ReportTable("habits", heads, rows, note=note)


def tournament_charts(report: Report) -> "Charts":
    from ruleset.reports import plots

    bots, topic = report["bots"], _topic(report)
    is_share = topic == "win_share"
    values = {a: {b: report[topic][a][b] for b in row} for a, row in report["samples"].items()}
    title = f"{'Wins' if is_share else 'Mean score'} of each row against each column"
    yield "matrix", plots.matrix(title, values, bots, 1 / report["players"] if is_share else None)
    if report["mix"]:
        points = {bot: plots.Point(share, None, None) for bot, share in report["mix"].items()}
        yield (
            "mix",
            plots.ranges("The stable mix", {"": points}, "share", scale=plots.scale_of([0, 1])),
        )
    shown = {bot: habits["moves"][:SHOWN_MOVES] for bot, habits in report["habits"].items()}
    scale = plots.scale_of(at for moves in shown.values() for move in moves for at in move["when"])
    under = f"{report['clock']}; half of the times lie within the whisker"
    for bot, moves in shown.items():
        in_order = sorted(moves, key=lambda move: move["when"][1::-1])
        times = {m["move"]: plots.Point(m["when"][1], *m["when"][::2]) for m in in_order}
        if times:
            yield (
                "habits",
                plots.ranges(
                    f"When {bot} makes each move", {"": times}, "whole", None, under, scale
                ),
            )
