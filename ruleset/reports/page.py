"""Writes a report as one HTML page, which has no script and loads nothing."""

import logging
from pathlib import Path

from jinja2 import Environment

from ruleset.diagnostics import printable
from ruleset.lab.measure.report import Report
from ruleset.reports import tables
from ruleset.reports.tables import Layout, ReportTable

HEADINGS = {
    "edits": "What was edited",
    "differences": "What differs",
    "worth": "What each card is worth",
    "usage": "How the cards are used",
    "matrix": "Each against each",
    "mix": "The stable mix",
    "habits": "Habits",
    "changes": "The change",
    "verdicts": "The goals",
    "trials": "The search",
    "goals": "Ranked by the goals",
    "figures": "Figures",
    "wins": "Who wins",
    "match_ups": "Match-ups",
    "skill": "Skill",
    "results": "How games end",
    "metrics": "Metrics",
    "course": "How games go",
    "actions": "Actions",
    "cards": "Cards",
    "boards": "Boards",
}


def page(kind: str, report: Report, layout: Layout) -> str:
    """Returns the page's HTML. `kind` is the name of the command that made the report."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # or it logs building its font cache
    from ruleset.reports import card_worth, charts, tournaments, tuning

    draw = {
        "simulate": charts.of_simulation,
        "compare": charts.of_comparison,
        "sweep": charts.of_sweep,
        "cards": card_worth.card_charts,
        "tournament": tournaments.tournament_charts,
        "tune": tuning.tuning_charts,
    }
    drawn = list(draw[kind](report))
    full_card_lists = [
        ReportTable("cards", [heading, "Wins", "Games"], tables.card_rows(report, keys))
        for heading, keys in tables.card_groups(report).items()
        if len(keys) > tables.SHOWN_CARDS
    ]
    sections = [
        {
            "topic": topic,
            "heading": heading,
            "charts": [chart for own, chart in drawn if own == topic],
            "tables": [table for table in layout.tables if table.topic == topic],
            "folded": [table for table in full_card_lists if table.topic == topic],
        }
        for topic, heading in HEADINGS.items()
    ]
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["text"] = printable
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(
        layout=layout, sections=[s for s in sections if s["charts"] or s["tables"]]
    )
