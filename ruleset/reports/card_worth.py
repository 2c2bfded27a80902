"""Lays out what `cards` found, as tables, charts and a CSV."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ruleset.diagnostics import listing
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.lab.measure.sheet import csv_line
from ruleset.reports.tables import Layout, ReportTable, footer, opening, ranges_note

if TYPE_CHECKING:
    from ruleset.reports.charts import Charts
    from ruleset.reports.plots import Chart

METHODS = {
    "played": "Worth is the gain from being allowed to play the card, for each copy in the deck.",
    "taken": "Worth is the gain from being allowed to take the card, for each copy that is taken.",
    "dealt": "Worth is the gain from being dealt the card, over being dealt another.",
}
COLUMNS = ("id", "name", "kind", "cost", "worth", "low", "high", "usual", "verdict", "method")
USAGE_COLUMNS = ("uses", "offered", "chosen", "early", "median", "late")
NAMED, CHARTED = 12, 40


def _groups(report: Report) -> dict[tuple[str, str], list[Report]]:
    """Returns the cards that can be compared with each other, by their kind and method."""
    groups: dict[tuple[str, str], list[Report]] = {}
    for card in report["cards"]:
        groups.setdefault((card["kind"], card["method"]), []).append(card)
    return groups


def between(when: Sequence[object] | None) -> str:
    """Writes the span from the first of some sorted values to the last."""
    if not when:
        return "-"
    return str(when[0]) if when[0] == when[-1] else f"{when[0]} to {when[-1]}"


def lay_out_cards(report: Report) -> Layout:
    tables = [_table(report, *group, cards) for group, cards in _groups(report).items()]
    notes = []
    if report["actions"]:
        notes.append(
            f"Actions that use a card: {listing(report['actions'])}. Chosen is how often a player "
            "who could use the card did so in that game. Half of its uses fall in the "
            f"{report['clock']}s shown."
        )
    if any(card["measured_as"] != card["id"] for card in report["cards"]):
        notes.append("Cards that no rule tells apart are taken, and so measured, as one card.")
    for reason in dict.fromkeys(card["reason"] for card in report["not_measured"]):
        names = [card["name"] for card in report["not_measured"] if card["reason"] == reason]
        more = [f"{len(names) - NAMED:,} more"] if len(names) > NAMED else []
        notes.append(f"Not measured, being {reason}: {listing([*names[:NAMED], *more])}.")
    notes.append(
        f"{ranges_note(report)} A verdict allows for the number of cards. {footer(report)}"
    )
    return Layout(report["name"], opening(report), report["findings"], tables, notes)


def _table(report: Report, kind: str, method: str, cards: list[Report]) -> ReportTable:
    in_wins = report["unit"] == "wins"

    def cells(card: Report) -> dict[str, str]:
        worth = titles.change(card["worth"], card["interval"], in_wins).replace(" points", "")
        return {
            f"{titles.in_words(kind).capitalize()} ": card["name"],
            "Verdict": "" if card["verdict"] == "in line" else card["verdict"],
            "Cost": "-" if card["cost"] is None else str(card["cost"]),
            "Worth, in points" if in_wins else "Worth, in score": worth,
            "Chosen": "-" if card["chosen"] is None else f"{card['chosen']:.0%}",
            f"{report['clock'].title()}s": between(card["when"]),
        }

    rows = [*map(cells, cards)]
    heads = [head for head in rows[0] if any(row[head] not in ("", "-") for row in rows)]
    shown = [[row[head] for head in heads] for row in rows]
    note = METHODS[method]
    return ReportTable(
        "worth", [*map(str.strip, heads)], shown, range(1 + ("Verdict" in heads), len(heads)), note
    )


def card_sheet(report: Report) -> str:
    """Returns the CSV, which has a row for each card, whether or not it was measured."""

    def row(card: Report) -> list[object]:
        cells = {"verdict": f"not measured: {card.get('reason')}", **card}
        cells |= zip(("low", "high"), card.get("interval", ()), strict=False)
        cells |= zip(("early", "median", "late"), card.get("when") or (), strict=False)
        values = map(cells.get, (*COLUMNS, *USAGE_COLUMNS))
        return [round(value, 5) if isinstance(value, float) else value for value in values]

    rows = map(row, [*report["cards"], *report["not_measured"]])
    return "".join(map(csv_line, [(*COLUMNS, *USAGE_COLUMNS), *rows]))


def card_charts(report: Report) -> "Charts":
    """Yields the charts of each group of cards. All those of worth share one scale."""
    from ruleset.reports import plots

    unit = "points" if report["unit"] == "wins" else "number"
    under = "points of win share for each copy" if unit == "points" else "score for each copy"
    ends = [n for card in report["cards"] for n in (card["worth"], *card["interval"]) if n]
    scale, groups = plots.scale_of([0, *ends]), _groups(report)
    for (kind, method), cards in groups.items():
        of = f" of each {kind.replace('_', ' ')} that is {method}" if len(groups) > 1 else ""
        points = {card["name"]: plots.Point(card["worth"], *card["interval"]) for card in cards}
        marks = {c["name"]: c["verdict"] for c in cards if c["verdict"] != "in line"}
        priced = [card for card in cards if card["cost"] is not None]
        if len({card["cost"] for card in priced}) > 1:
            costs = {card["name"]: card["cost"] for card in priced}
            line = {card["cost"]: card["usual"] for card in priced if card["usual"] is not None}
            axes = report["cost_attrs"][kind].replace("_", " "), under
            chart = plots.scatter(
                f"Worth{of} against cost", points, costs, marks, line, axes, unit, scale, "in line"
            )
            yield "worth", chart
        shown = _ends(cards)
        title = f"Worth{of}" + (f", best and worst of {len(cards):,}" if shown != cards else "")
        series = {"": {card["name"]: points[card["name"]] for card in shown}}
        yield "worth", plots.ranges(title, series, unit, 0, under, scale, marks)
    yield from _usage_charts(report)


def _usage_charts(report: Report) -> Iterator[tuple[str, "Chart"]]:
    from ruleset.reports import plots

    used = sorted(
        (card for card in report["cards"] if card["when"]), key=lambda c: c["when"][1::-1]
    )
    times = {c["name"]: plots.Point(c["when"][1], *c["when"][::2]) for c in _ends(used)}
    if times:
        under = f"{report['clock']}; half of the uses lie within the whisker"
        yield "usage", plots.ranges("When each card is used", {"": times}, "whole", None, under)
    offered = [card for card in report["cards"] if card["chosen"] is not None]
    offered.sort(key=lambda card: -card["chosen"])
    if shares := {c["name"]: plots.Point(c["chosen"], None, None) for c in _ends(offered)}:
        title, under = "How often each card is chosen", "of the games in which it could be"
        yield (
            "usage",
            plots.ranges(title, {"": shares}, "share", None, under, plots.scale_of([0, 1])),
        )


def _ends(cards: list[Report]) -> list[Report]:
    return cards if len(cards) <= CHARTED else [*cards[: CHARTED // 2], *cards[-CHARTED // 2 :]]
