"""Lays out what `compare` and `sweep` found."""

from collections import Counter
from collections.abc import Iterator

from ruleset.diagnostics import counted
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.lab.studies import edits
from ruleset.reports.tables import (
    SHOWN_CARDS,
    Layout,
    ReportTable,
    caveats,
    check_note,
    figure_text,
    footer,
    played,
    ranges_note,
)

STRICT_NOTE = "A verdict allows for the number of figures, so it is stricter than its interval."
LUCK_NOTE = "The best of many cells is partly lucky, so check it with another seed."
VERDICTS = {"passed": "passes", "failed": "fails", "unclear": "too few games"}


def shown_differences(report: Report) -> list[Report]:
    """Returns the differences that are worth a row.

    A figure that no game changed is left out. From a long list of cards, only those with a clear
    verdict are kept.
    """

    def card_group(row: Report) -> str:
        group = str(row["figure"]).rpartition(".")[0]
        return group if group.startswith("started_with.") else ""

    rows = [row for row in report["differences"] if row["verdict"] != "same"]
    sizes = Counter(map(card_group, report["differences"]))
    return [
        r for r in rows if not card_group(r) or sizes[card_group(r)] <= SHOWN_CARDS or is_clear(r)
    ]


def is_clear(row: Report) -> bool:
    """Whether the games showed in which direction a figure changed."""
    return row["verdict"] in ("higher", "lower")


def lay_out_comparison(report: Report) -> Layout:
    a, b = report["a"], report["b"]
    lines = [f"{side['side']}: {side['source']}" for side in (a, b)]
    lines.append(f"{played(a, report['games'])}, on the same seeds from {report['seed']}")
    lines += caveats(report, {" of A": a["failed"], " of B": b["failed"]})

    def cells(row: Report) -> list[str]:
        amounts = (titles.amount(row[side], row["share"]) for side in "ab")
        verdict = row["verdict"] if is_clear(row) else "cannot tell"
        verdict += f"; about {row['games_needed']:,} games would" if row["games_needed"] else ""
        change = titles.change(row["difference"], row["interval"], row["share"])
        return [row["title"], *amounts, change, verdict]

    rows = list(map(cells, shown_differences(report)))
    table = ReportTable(
        "differences", ["Figure", "A", "B", "B less A", "Verdict"], rows, range(1, 4)
    )
    if same := sum(row["verdict"] == "same" for row in report["differences"]):
        table = table._replace(note=f"Left out: {counted(same, 'figure')} that no game changed.")
    title = " and ".join(dict.fromkeys([a["name"], b["name"]]))
    notes = [*check_note(report), f"{ranges_note(a)} {STRICT_NOTE}", footer(report)]
    warning = int(report["bot_check"]["verdict"] == "beaten")
    findings = report["findings"]
    findings = [*findings[:warning], *report["edit_findings"], *findings[warning:]]
    return Layout(
        title, lines, findings, [*_edit_tables(report), *([table] if rows else [])], notes
    )


def _edit_tables(report: Report) -> Iterator[ReportTable]:
    """Yields the edits and the edited cards, if there are more than the sentences name."""
    values = [edit for edit in report["edits"] if edit["what"] != "rule"]
    if len(values) > edits.MOST_SENTENCES:
        rows = [
            [edit["name"], edit.get("attr", ""), edits.written(edit["a"]), edits.written(edit["b"])]
            for edit in values
        ]
        yield ReportTable("edits", ["Edited", "", "A", "B"], rows, range(0))
    measured = report["edited_cards"] or {"cards": []}
    if len(measured["cards"]) > 1:
        in_wins = measured["unit"] == "wins"
        rows = [
            [
                card["name"],
                *(titles.signed(card[s]["worth"], in_wins) if card[s] else "-" for s in "ab"),
                "-"
                if card["difference"] is None
                else titles.change(card["difference"], card["interval"], in_wins),
            ]
            for card in measured["cards"]
        ]
        note = f"From {measured['games']:,} more games of {titles.lineup(measured['bots'])} a side."
        yield ReportTable(
            "edits", ["Edited card", "Worth in A", "In B", "B less A"], rows, note=note
        )


def lay_out_sweep(report: Report) -> Layout:
    cells = sorted(report["cells"], key=lambda cell: cell["rank"])
    sizes, planned = {cell["games"] for cell in cells}, counted(report["planned"], "cell")
    count = f"{len(cells):,} of {planned}" if len(cells) < report["planned"] else planned
    same_size = len(sizes) == 1 and "players" not in report["varied"]
    each = played(cells[0]) if same_size else f"games of {titles.lineup(cells[0]['bots'])}"
    lines = [f"{count} with {each}, seed {report['seed']}"]
    if report["set"]:
        lines.append(f"With {titles.settings(report['set'])}")
    lines += caveats(report, {"": sum(cell["failed"] for cell in cells)})
    goals = list(dict.fromkeys(goal["goal"] for cell in cells for goal in cell["goals"]))

    def place(cell: Report) -> list[str]:
        rank = [str(cell["rank"]) if cell["goals"] else "-"] if report["ranked"] else []
        return [*rank, *map(titles.value, cell["values"].values())]

    def verdicts(cell: Report) -> list[str]:
        own = {goal["goal"]: goal for goal in cell["goals"]}
        return [goal_verdict(own[name]) if name in own else "-" for name in goals]

    headings = ["Rank", *report["varied"]] if report["ranked"] else report["varied"]
    ranking = ReportTable(
        "goals", headings + goals, [place(c) + verdicts(c) for c in cells], range(0)
    )
    columns = [_figures(cell, not same_size) for cell in cells]
    names = list(dict.fromkeys(name for own in columns for name in own))
    rows = [
        place(c) + [own.get(n, "-") for n in names] for c, own in zip(cells, columns, strict=True)
    ]
    figures = ReportTable("figures", headings + names, rows, range(len(headings), 999))
    ranges = ranges_note(cells[0]) + (f" {LUCK_NOTE}" if report["ranked"] else "")
    notes = [*check_note(report), ranges, footer(report)]
    return Layout(
        report["name"], lines, report["findings"], [ranking, figures] if goals else [figures], notes
    )


def goal_verdict(goal: Report) -> str:
    needed = f"; about {goal['games_needed']:,} would do" if goal["games_needed"] else ""
    figures = (titles.estimate(m["value"], m["interval"], m["share"]) for m in goal["measured"])
    return f"{VERDICTS[goal['verdict']]}: {', '.join(figures)}{needed}"


def _figures(cell: Report, with_games: bool) -> dict[str, str]:
    columns = {"Games": f"{cell['games']:,}"} if with_games else {}
    columns |= {"Failed": f"{cell['failed']:,}"} if cell["failed"] else {}
    return columns | {title: figure_text(cell, *key) for title, key in sweep_figures(cell).items()}


def sweep_figures(cell: Report) -> dict[str, tuple[str | int, ...]]:
    """Returns, by heading, the few figures that fit side by side in a sweep's table."""
    if not cell["games"]:
        return {}
    keys: dict[str, tuple[str | int, ...]] = {"1st to play wins": ("win_share_by_turn_order", 0)}
    if cell["players"] == 1:
        keys = {"Score": ("mean_scores", 0)}
    if len(cell["win_share_by_bot"]) > 1:
        bot = cell["bots"][0]
        keys[f"{bot} wins"] = "win_share_by_bot", bot
    keys |= {"Ties": ("ties",), "Nobody wins": ("no_winner",), "Moves": ("mean_decisions",)}
    keys |= {
        f"metrics.{name}" if name in keys else name: ("metrics", name)
        for name in cell.get("metrics", ())
    }
    return {title: key for title, key in keys.items() if key[0] in cell}
