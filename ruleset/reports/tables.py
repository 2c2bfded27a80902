"""Lays a report out as plain words and tables, which each format then writes in its own way."""

from collections.abc import Iterator, Mapping, Sequence
from operator import countOf
from typing import Any, NamedTuple

from ruleset.diagnostics import counted
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report, figure
from ruleset.lab.measure.tally import Key

RANGES = "In brackets are 95% intervals."
SHOWN_CARDS = 8  # a longer list shows only its best and worst
DECKS = "Starts with deck"
ASK_CARDS = "`ruleset cards` measures what each card is worth."
RESULTS = ("ties", "tie_breaks", "shared_wins", "no_winner", "mean_margin", "ended_by")
COURSE = ("mean_decisions", "mean_turns", "lead_changes", "comebacks", "mean_choices", "forced")
MEAN_PREFIXES = ("mean_", "lead_changes", "choices_at", "action_count")


class ReportTable(NamedTuple):
    """A table of plain texts.

    `topic` names the section of the page, and so the charts that go with it. The columns in
    `numbers` are aligned to the right.
    """

    topic: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: range = range(1, 99)
    note: str = ""


class Layout(NamedTuple):
    """Everything that a report shows except its charts, as plain text with no markup."""

    title: str
    lines: list[str]  # what was played
    findings: list[str]
    tables: list[ReportTable]
    notes: list[str]


def is_share(report: Report, key: Key) -> bool:
    """Whether a figure is a fraction of a whole, and so is written as a percentage."""
    return (
        key[1] in report["shares"]
        if key[0] == "metrics"
        else not str(key[0]).startswith(MEAN_PREFIXES)
    )


def figure_text(report: Report, *key: str | int) -> str:
    """Writes a figure, with its interval if the report has intervals."""
    value, share = figure(report, key), is_share(report, key)
    if "intervals" not in report:
        return titles.amount(value, share)
    return titles.estimate(value, figure(report["intervals"], key), share)


def played(report: Report, games: int | None = None) -> str:
    """Says what was played, as in "1,000 random games, 2 players"."""
    total = report["games"] if games is None else games
    bots = titles.lineup(report["bots"])
    words = (
        counted(total, "random game") if bots == "random" else f"{counted(total, 'game')} of {bots}"
    )
    return f"{words}, {counted(report['players'], 'player')}"


def caveats(report: Report, failed: Mapping[str, int]) -> list[str]:
    """Returns warnings that a run was cut short, or that some of its games hit a fault.

    `failed` maps a suffix for the sentence, such as " of A", to the number of games that failed.
    """
    lines = (
        ["Partial: it was stopped before all the games were played."] if report["partial"] else []
    )
    return lines + [
        f"Left out for a fault: {counted(n, 'game')}{of}." for of, n in failed.items() if n
    ]


def footer(report: Report) -> str:
    timing = report["timing"]
    engine = f" on the {timing['engine']} engine" if "engine" in timing else ""
    return f"Played in {timing['seconds']:.1f} s{engine}."


def ranges_note(report: Report) -> str:
    if (count := report.get("trainings", 0)) > 1:
        return f"{RANGES[:-1]}, which count the differences between {count} trainings."
    return RANGES


def check_note(report: Report) -> list[str]:
    """Says how the bots were checked. If they were beaten, the findings say that instead."""
    check = report.get("bot_check")
    return (
        [check["sentence"]] if check and check["verdict"] != "beaten" and check["sentence"] else []
    )


def opening(report: Report, what: str = "") -> list[str]:
    """Returns the lines that say what was played. `what` takes the place of `played`."""
    changed = [f"With {titles.settings(report['set'])}"] if report["set"] else []
    return [
        f"{what or played(report)}, seed {report['seed']}",
        *changed,
        *caveats(report, {"": report["failed"]}),
    ]


def lay_out(report: Report) -> Layout:
    lines = opening(report)
    tables = [*_wins(report), _results(report)]
    if "intervals" not in report:
        return Layout(report["name"], lines, [], tables, [footer(report)])
    tables += [
        *_match_ups(report),
        *_skill(report),
        _course(report),
        *_decisions(report),
        *_cards(report),
    ]
    if metrics := report.get("metrics"):
        tables.append(
            ReportTable(
                "metrics",
                ["Metric", "Mean"],
                [[m, figure_text(report, "metrics", m)] for m in metrics],
            )
        )
    return Layout(
        report["name"],
        lines,
        report["findings"],
        tables,
        [*check_note(report), f"{ranges_note(report)} {footer(report)}"],
    )


def has_scores(report: Report) -> bool:
    counts = report.get("distributions", {}).get("scores")
    return (
        any(score for seat in counts for score, _ in seat) if counts else any(report["mean_scores"])
    )


def order_matters(report: Report) -> bool:
    """Whether the wins by turn order differ from those by seat, so both are worth showing."""
    return bool(report["win_share"] != report["win_share_by_turn_order"])


def _wins(report: Report) -> Iterator[ReportTable]:
    seats = range(report["players"])
    columns = {"Wins": "win_share"}
    if report["shared_wins"] and "sole_wins" in report:
        columns["Wins alone"] = "sole_wins"
    if has_scores(report):
        columns["Mean score"] = "mean_scores"
    rows = [
        [f"P{seat + 1}", *(figure_text(report, name, seat) for name in columns.values())]
        for seat in seats
    ]
    yield ReportTable("wins", ["Seat", *columns], rows)
    if order_matters(report):
        rows = [
            [titles.ordinal(n + 1), figure_text(report, "win_share_by_turn_order", n)]
            for n in seats
        ]
        yield ReportTable("wins", ["Turn order", "Wins"], rows)
    if len(bots := report.get("win_share_by_bot", ())) > 1:
        rows = [
            [
                b,
                figure_text(report, "win_share_by_bot", b),
                figure_text(report, "mean_scores_by_bot", b),
            ]
            for b in bots
        ]
        yield ReportTable(
            "wins", ["Bot", "Wins", "Mean score"], rows, note="The bots take each seat in turn."
        )


def keys_under(report: Mapping[str, Any], topics: Sequence[str]) -> Iterator[Key]:
    """Yields the key of each figure that the report has under these topics."""
    for topic in (topic for topic in topics if topic in report):
        part = report[topic]
        yield from [(topic, name) for name in part] if isinstance(part, dict) else [(topic,)]


def _titled(report: Report, keys: Sequence[Key]) -> list[list[str]]:
    return [[titles.title(key), figure_text(report, *key)] for key in keys]


def _results(report: Report) -> ReportTable:
    keys = list(keys_under(report, RESULTS if "intervals" in report else (*RESULTS, *COURSE)))
    if "ties" in report and "tie_breaks" not in report:
        keys.remove(("ties",))  # it is the same as shared wins
    if report["players"] == 1:
        keys.remove(("shared_wins",))
    return ReportTable("results", ["Result", ""], _titled(report, keys))


def _match_ups(report: Report) -> Iterator[ReportTable]:
    names, pairs = list(report.get("win_share_by", ())), report.get("match_ups", {})
    rivals = names if len(names) > 2 or report["players"] > 2 else []

    def against(a: str, b: str) -> str:
        return figure_text(report, "match_ups", a, b) if b in pairs.get(a, ()) else "-"

    rows = [
        [name, figure_text(report, "win_share_by", name), *(against(name, b) for b in rivals)]
        for name in names
    ]
    note = "Against another, a share is of the wins that either of the two had."
    if rows:
        heads = ["Player with", "Wins", *(f"Against {name}" for name in rivals)]
        yield ReportTable("match_ups", heads, rows, note=note if report["players"] > 2 else "")


def _skill(report: Report) -> Iterator[ReportTable]:
    rows = [
        [
            f"{rung['bot']} among {rung['rival']}",
            f"{rung['games']:,}",
            titles.amount(rung["win_share"]["value"], True),
            *(
                titles.change(rung[name]["gain"], rung[name]["interval"], name == "win_share")
                for name in ("win_share", "mean_score")
            ),
        ]
        for rung in report.get("skill", ())
    ]
    if rows:
        yield ReportTable(
            "skill", ["Stronger bot", "Games", "Wins", "Gain in wins", "Gain in score"], rows
        )


def _course(report: Report) -> ReportTable:
    keys = [key for key in keys_under(report, COURSE) if figure(report, key) is not None]
    if report.get("comebacks") is None and not report.get("lead_changes"):
        keys = [key for key in keys if key != ("lead_changes",)]
    if report["mean_turns"] == report["mean_decisions"]:
        keys.remove(("mean_turns",))
    lengths = report["distributions"]["decisions"]
    fewest, most = lengths[0][0], lengths[-1][0]
    note = f"The games had from {fewest:,} to {most:,} moves." if fewest < most else ""
    return ReportTable("course", ["Course of a game", ""], _titled(report, keys), note=note)


def _times(report: Report, action: str) -> str:
    return (
        figure_text(report, "action_count", action) if report["action_count"][action] else "never"
    )


def _decisions(report: Report) -> Iterator[ReportTable]:
    asked = [label for label, value in report.get("choices_at", {}).items() if value is not None]
    if len(asked) > 1:
        rows = [[label, figure_text(report, "choices_at", label)] for label in asked]
        yield ReportTable("course", ["Decision", "Choices"], rows)
    rows = [
        [name, figure_text(report, "action_use", name), _times(report, name)]
        for name in report.get("action_use", ())
    ]
    if len(rows) > 1:
        yield ReportTable("actions", ["Action", "Taken when offered", "Times in a game"], rows)


def card_groups(report: Report) -> dict[str, list[Key]]:
    """Returns the cards' figures by heading, each list with the highest win rate first."""
    if report.get("even_share") in (0, 1):
        return {}  # everyone won, or nobody did
    # Cards that come in decks would only show their decks' results.
    decks, dealt = report.get("decks", ()), report.get("started_with", {})
    in_decks = {card for deck in decks for card in dealt[deck["kind"]]}
    groups: dict[str, list[Key]] = {
        f"Starts with {kind}": [("started_with", kind, c) for c in cards if c not in in_decks]
        for kind, cards in dealt.items()
    }
    if "win_share_by" not in report:
        groups[DECKS] = [("started_with", deck["kind"], deck["cards"][0]) for deck in decks]
    moves = {} if decks else report.get("played", {})
    groups["Plays"] = [("played", action, card) for action in moves for card in moves[action]]
    return {
        heading: sorted(keys, key=lambda key: -figure(report, key))
        for heading, keys in groups.items()
        if keys
    }


def card_name(report: Report, key: Key) -> str:
    """Returns a card's name if the report has one that no other card shares, or else its id."""
    for deck in report.get("decks", ()):
        if key == ("started_with", deck["kind"], deck["cards"][0]):
            return str(deck["name"])
    names = report.get("card_names", {})
    name = names[key[2]] if countOf(names.values(), names.get(key[2])) == 1 else str(key[2])
    return f"{key[1]} {name}" if key[0] == "played" else name


def extremes(report: Report, keys: list[Key], most: int) -> list[Key]:
    """Returns the best and worst cards, `most` in all, in their original order.

    The best are chosen by the lower ends of their intervals and the worst by the upper ends, so
    that a card that was seen in only three games does not come first.
    """
    if len(keys) <= most:
        return keys
    best = sorted(keys, key=lambda key: -figure(report["intervals"], key)[0])[: most // 2]
    others = (key for key in keys if key not in best)
    worst = sorted(others, key=lambda key: figure(report["intervals"], key)[1])[: most // 2]
    return [key for key in keys if key in best or key in worst]


def card_rows(report: Report, keys: list[Key]) -> list[list[str]]:
    return [
        [card_name(report, k), figure_text(report, *k), f"{figure(report['samples'], k):,}"]
        for k in keys
    ]


def _cards(report: Report) -> Iterator[ReportTable]:
    for heading, keys in card_groups(report).items():
        shown = extremes(report, keys, SHOWN_CARDS if len(keys) <= SHOWN_CARDS else SHOWN_CARDS - 2)
        notes = []
        if shown != keys:
            notes.append(f"The best and worst of {len(keys):,}, some of them by chance.")
        if keys[0][0] == "played":
            notes.append(f"A card may be played because its player is winning. {ASK_CARDS}")
        if heading == DECKS:
            notes.append(
                f"A deck's cards come together, so these games cannot tell them apart. {ASK_CARDS}"
            )
        yield ReportTable(
            "cards", [heading, "Wins", "Games"], card_rows(report, shown), note=" ".join(notes)
        )
