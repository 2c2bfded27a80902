"""Lays out what `tune` found."""

from typing import TYPE_CHECKING

from ruleset.diagnostics import counted, listing
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.reports.comparisons import goal_verdict
from ruleset.reports.tables import Layout, ReportTable, caveats, footer, ranges_note

if TYPE_CHECKING:
    from ruleset.reports.charts import Charts


def _columns(report: Report) -> dict[str, str]:
    """Returns the heading of each setting that is shown, by its key."""
    best = report["best"]
    after = {"best": "After" if best["goals_met"] else "Closest"} if best["changes"] else {}
    return {"before": "Before" if after else "As it is", **after}


def _named(title: str, bots: list[str], report: Report) -> str:
    """Adds the lineup to a title, if the goals have several."""
    lineups = {tuple(goal["bots"]) for goal in report["before"]["goals"]}
    return f"{title} ({len(bots)} × {titles.lineup(bots)})" if len(lineups) > 1 else title


def lay_out_tuning(report: Report) -> Layout:
    best, columns = report["best"], _columns(report)
    batches = {f"{g['games']:,} games of {titles.lineup(g['bots'])}": 0 for g in best["goals"]}
    trials = f"{counted(len(report['trials']), 'quick trial')}, then " if report["trials"] else ""
    lines = [f"{trials}{listing(batches)}, seed {report['seed']}"]
    lines += [f"With {titles.settings(report['set'])}"] if report["set"] else []
    rows = [[c["title"], titles.value(c["from"]), titles.value(c["to"])] for c in best["changes"]]
    tables = [ReportTable("changes", ["Change", "From", "To"], rows)] if rows else []
    rows = [
        [_named(goals[0]["goal"], goals[0]["bots"], report), *map(goal_verdict, goals)]
        for goals in zip(*(report[side]["goals"] for side in columns), strict=False)
    ]
    tables.append(ReportTable("verdicts", ["Goal", *columns.values()], rows, range(0)))
    rows = [
        [
            _named(row["title"], row["bots"], report),
            *(titles.estimate(row[s]["value"], row[s]["interval"], row["share"]) for s in columns),
        ]
        for row in report["figures"]
    ]
    if len(rows) > 1:
        tables.append(ReportTable("verdicts", ["Figure", *columns.values()], rows))
    written = [f"The variant is in {report['output']}."] if report["output"] else []
    strict = "Those of a goal allow for all the figures that it reads."
    notes = [f"{ranges_note(report)} {strict} {footer(report)}"]
    return Layout(
        report["name"], lines + caveats(report, {}), report["findings"] + written, tables, notes
    )


def tuning_charts(report: Report) -> "Charts":
    from ruleset.reports import plots

    columns = _columns(report)
    for share in (True, False):
        rows = [row for row in report["figures"] if row["share"] == share]
        # Numbers may be of any size, so each has a chart of its own.
        for group in filter(None, [rows] if share else [[row] for row in rows]):
            series = {
                heading: {
                    _named(row["title"], row["bots"], report): plots.Point(
                        row[side]["value"], *row[side]["interval"]
                    )
                    for row in group
                }
                for side, heading in columns.items()
            }
            title = (
                "The shares that the goals read" if share else titles.in_words(group[0]["title"])
            )
            yield "verdicts", plots.ranges(title, series, "share" if share else "number")
    rooms = [min(goal["room"] for goal in trial["goals"]) for trial in report["trials"]]
    names = [f"Trial {number}" for number in range(1, len(rooms) + 1)]
    points = {name: plots.Point(room, None, None) for name, room in zip(names, rooms, strict=True)}
    counts = {name: len(one["changes"]) for name, one in zip(names, report["trials"], strict=True)}
    chosen = (
        n
        for n, one in zip(names, report["trials"], strict=True)
        if one["values"] == report["best"]["values"]
    )
    if points:
        marks, line = dict.fromkeys(chosen, "the finalist"), dict.fromkeys(counts.values(), 0.0)
        sides = "values changed", "room left by the worst goal; 0 just meets it"
        scale = plots.scale_of([0, *rooms])
        yield (
            "trials",
            plots.scatter(
                "The quick trials", points, counts, marks, line, sides, "number", scale, "others"
            ),
        )
