"""Chooses the charts for each kind of report.

Each chart comes with a topic, which puts it in the same section of the page as that topic's tables.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

from interpreter.ir.topology import SHAPES, Graph, Tiling
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report, figure
from ruleset.lab.measure.tally import Key
from ruleset.reports import plots, tables
from ruleset.reports.comparisons import shown_differences, sweep_figures
from ruleset.reports.plots import Chart, Point

Charts = Iterator[tuple[str, Chart]]

MOST_ROWS, MOST_SERIES = 24, 6


def _point(report: Report, key: Key) -> Point:
    return Point(figure(report, key), *figure(report["intervals"], key))


def _wins(report: Report, by_order: bool) -> dict[str, Point]:
    bots = report["win_share_by_bot"]
    topics = ["win_share", "win_share_by_turn_order"] if by_order else ["win_share"]
    keys: list[Key] = [(topic, seat) for topic in topics for seat in range(report["players"])]
    keys += [("win_share_by_bot", bot) for bot in bots if len(bots) > 1]
    return {titles.title(key).removesuffix(" wins"): _point(report, key) for key in keys}


def _distributions(sides: Mapping[str, Report]) -> Charts:
    """Yields a histogram of each figure that every side has and that takes several values."""
    first = next(iter(sides.values()))
    wanted: list[tuple[str, str, Key]] = [
        ("results", "Winning margins", ("margin",)),
        ("course", "Moves in a game", ("decisions",)),
        *(
            ("metrics", titles.in_words(name), ("metrics", name))
            for name in first["distributions"].get("metrics", ())
        ),
    ]
    for topic, title, key in wanted:
        try:
            series = {name: figure(side["distributions"], key) for name, side in sides.items()}
        except KeyError:
            continue
        if all(series.values()) and len({value for one in series.values() for value, _ in one}) > 1:
            yield topic, plots.histogram(title, series)


def _timeline(sides: Mapping[str, Report], by_seat: bool) -> Iterator[Chart]:
    """Yields a chart of the mean standing during a game, unless its lines would all be flat."""
    series: dict[str, list[float]] = {}
    for name, side in sides.items():
        lines = side["timeline"]
        named = {f"P{seat + 1}": line for seat, line in enumerate(lines["seats"])}
        named = named if by_seat else {"winners": lines["winners"], "others": lines["others"]}
        series |= {f"{name} {who}".strip(): line for who, line in named.items() if None not in line}
    if (by_seat or len(series) > 1) and any(len(set(line[:-1])) > 1 for line in series.values()):
        lead = next(iter(sides.values()))["lead_in"].replace("_", " ")
        lead = lead if lead.replace(" ", "").isalnum() else "standing"  # a rank may have no label
        title = f"Mean {lead} over time, {'by seat' if by_seat else 'of winners and the others'}"
        yield plots.lines(title, series, "of the game's moves")


def _boards(report: Report, side: str = "", others: Sequence[Report] = ()) -> Iterator[Chart]:
    """Yields heat maps of each board, on the same scales as those of the `others`.

    A board that is not tiled is wrapped into rows. Of a board with parts, the unused are left out.
    """
    captions = {"picked": "times picked in a game", "filled": "share of the time occupied"}
    for name, board in report.get("boards", {}).items():
        shown = [what for what in captions if any(board[what])]
        has_parts = any(other.get("host") == name for other in report["boards"].values())
        for what in shown or ([] if "host" in board or has_parts else ["picked"]):
            boards = (other["boards"][name] for other in others if name in other.get("boards", ()))
            beside = [value for other in boards for value in other[what]]
            title = f"{side}{titles.in_words(name.replace('.', ', '))}: {captions[what]}"
            draw = _sites if "points" in board else _rows
            yield draw(title, board, board[what], what == "filled", beside)


def _rows(
    title: str, board: Report, values: list[float], share: bool, beside: list[float]
) -> Chart:
    cells, shape, width = board["cells"], SHAPES.get(board["shape"], Graph), board["columns"]
    if not shape.tiled:
        most = 5 if board["shape"] == "links" else 8  # A link has a long name.
        width = math.ceil(len(cells) / math.ceil(len(cells) / max(most, math.isqrt(len(cells)))))
    columns = [cell.rstrip("0123456789") for cell in cells[:width]]
    rows = [str(row + 1) for row in range(math.ceil(len(cells) / width))]
    options = share, shape.row_shift > 0, [] if shape.tiled else cells
    return plots.heat_map(title, values, columns, rows, *options, beside=beside)


def _sites(
    title: str, board: Report, values: list[float], share: bool, beside: list[float]
) -> Chart:
    """Draws each site in its true place. A table that grows is cropped to the cells that count."""
    tiling = SHAPES[board["tiling"]]
    assert issubclass(tiling, Tiling)
    cell = [*tiling.corners.values()]

    def outline(points: list[list[float]]) -> list[complex]:
        start, end = complex(*points[0]), complex(*points[-1])
        if start != end:
            aside, inset = 0.09j * (end - start) / abs(end - start), (end - start) / 10
            return [
                start + inset + aside,
                end - inset + aside,
                end - inset - aside,
                start + inset - aside,
            ]
        disc = [0.2 * 1j ** (step / 4) for step in range(16)]
        return [start + corner for corner in (disc if "under" in board else cell)]

    pairs = zip(board["points"], values, strict=True)
    kept = [(outline(points), value) for points, value in pairs if value or not board["grows"]]
    under = [[complex(*at) + corner for corner in cell] for at in board.get("under", ())]
    kept = kept or [(outline(board["points"][0]), 0)]
    return plots.site_map(title, kept, [] if board["grows"] else under, share, beside)


def _match_ups(report: Report, title: str) -> Charts:
    if len(groups := list(report.get("win_share_by", ()))) > 2 and "match_ups" in report:
        yield "match_ups", plots.matrix(title, report["match_ups"], groups, 0.5)


def _edited_cards(measured: Report) -> Charts:
    series = {
        side.upper(): {
            card["name"]: Point(card[side]["worth"], *card[side]["interval"])
            for card in measured["cards"]
            if card[side]
        }
        for side in "ab"
    }
    unit, under = (
        ("points", "points of win share") if measured["unit"] == "wins" else ("number", "score")
    )
    if all(series.values()):
        yield (
            "edits",
            plots.ranges("Worth of each edited card", series, unit, 0, f"{under} for each copy"),
        )


def of_simulation(report: Report) -> Charts:
    wins, even = _wins(report, tables.order_matters(report)), sum(report["win_share"])
    yield "wins", plots.ranges("Wins", {"": wins}, "share", even / report["players"])
    if tables.has_scores(report):
        scores = {f"P{n + 1}": one for n, one in enumerate(report["distributions"]["scores"])}
        yield "wins", plots.histogram("Final scores", scores)
    if groups := list(report.get("win_share_by", ())):
        points = {name: _point(report, ("win_share_by", name)) for name in groups}
        yield (
            "match_ups",
            plots.ranges("Wins of a player with", {"": points}, "share", report["even_share"]),
        )
    yield from _match_ups(report, "Wins of each row against each column")
    yield from _distributions({"": report})
    gains = {
        f"{rung['bot']} among {rung['rival']}": Point(wins["gain"], *wins["interval"])
        for rung in report.get("skill", ())
        for wins in [rung["win_share"]]
    }
    if gains:
        yield "skill", plots.ranges("Gain in wins, in points", {"": gains}, "points", 0)
    for by_seat in (True, False)[: report["players"]]:
        yield from (("course", chart) for chart in _timeline({"": report}, by_seat))
    used = [name for name, value in report.get("action_use", {}).items() if value is not None]
    if len(used) > 1:
        points = {name: _point(report, ("action_use", name)) for name in used}
        yield "actions", plots.ranges("Taken when offered", {"": points}, "share")
    for heading, keys in tables.card_groups(report).items():
        shown = tables.extremes(report, keys, MOST_ROWS // 2)
        points = {tables.card_name(report, key): _point(report, key) for key in shown}
        title = f"{titles.in_words(heading)}: wins"
        if shown != keys:
            title += f", best and worst of {len(keys):,}"
        yield "cards", plots.ranges(title, {"": points}, "share", report["even_share"])
    yield from (("boards", chart) for chart in _boards(report))


def of_comparison(report: Report) -> Charts:
    sides = {"A": report["a"], "B": report["b"]}
    yield from _edited_cards(report["edited_cards"]) if report["edited_cards"] else ()
    for name, side in sides.items():
        yield from _match_ups(side, f"{name}: wins of each row against each column")
    by_order = any(map(tables.order_matters, sides.values()))
    wins = {name: _wins(side, by_order) for name, side in sides.items()}
    even = sum(report["a"]["win_share"]) / report["a"]["players"]
    yield "differences", plots.ranges("Wins", wins, "share", even)
    shares = (row for row in shown_differences(report) if row["share"])
    points = {row["title"]: Point(row["difference"], *row["interval"]) for row in shares}
    if points:
        yield "differences", plots.ranges("B less A, in points", {"": points}, "points", 0)
    if any(map(tables.has_scores, sides.values())):
        scores = {
            name: [pair for seat in side["distributions"]["scores"] for pair in seat]
            for name, side in sides.items()
        }
        yield "results", plots.histogram("Final scores", scores)
    yield from _distributions(sides)
    yield from (("course", chart) for chart in _timeline(sides, by_seat=False))
    for name, side in sides.items():
        yield from (("boards", chart) for chart in _boards(side, f"{name}, ", [*sides.values()]))


def of_sweep(report: Report) -> Charts:
    found: dict[tuple[str, str, bool], list[tuple[Report, Point]]] = {}
    limits: dict[str, set[float]] = {}
    for cell in report["cells"]:
        for goal in cell["goals"]:
            for number, one in enumerate(goal["measured"], 1):
                if one["value"] is None:
                    continue
                part = f", {titles.ordinal(number)} figure" if len(goal["measured"]) > 1 else ""
                chart = "goals", f"Goal: {goal['goal']}{part}", one["share"]
                limits.setdefault(chart[1], set()).update(one["limits"])
                found.setdefault(chart, []).append((cell, Point(one["value"], *one["interval"])))
        for title, key in sweep_figures(cell).items():
            if figure(cell, key) is not None:
                chart = "figures", titles.in_words(title), tables.is_share(cell, key)
                found.setdefault(chart, []).append((cell, _point(cell, key)))
    for (topic, title, share), points in found.items():
        yield (
            topic,
            _over_the_grid(title, report["varied"], points, share, sorted(limits.get(title, ()))),
        )


def _over_the_grid(
    title: str,
    varied: Sequence[str],
    points: list[tuple[Report, Point]],
    share: bool,
    limits: list[float],
) -> Chart:
    """Charts one figure over a sweep, with the param that has most values on the x axis.

    It draws curves if there are few of them, else a heat map if two params vary, and else a list of
    the top-ranked cells.
    """
    values = {
        name: list(dict.fromkeys(titles.value(cell["values"][name]) for cell, _ in points))
        for name in varied
    }
    across, *others = sorted(varied, key=lambda name: -len(values[name]))
    series: dict[str, dict[str, Point]] = {}
    for cell, point in points:
        name = titles.settings({other: cell["values"][other] for other in others})
        series.setdefault(name, {})[titles.value(cell["values"][across])] = point
    if len(series) <= MOST_SERIES:
        return plots.curves(title, series, across, values[across], share, limits)
    if len(others) == 1:
        grid = [
            row[x].value if x in row else None for row in series.values() for x in values[across]
        ]
        sides = across, others[0]
        return plots.heat_map(title, grid, values[across], values[others[0]], share, sides=sides)
    best = sorted(points, key=lambda one: one[0]["rank"])[:MOST_ROWS]
    rows = {", ".join(map(titles.value, cell["values"].values())): point for cell, point in best}
    which = "best" if any(cell["goals"] for cell, _ in best) else "first"
    title += f", in the {len(rows)} {which} cells of {', '.join(varied).replace('_', ' ')}"
    return plots.ranges(title, {"": rows}, "share" if share else "number")
