"""A few kinds of chart, drawn by Matplotlib as SVG. They know nothing of reports."""

import io
import math
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ruleset.diagnostics import printable

P = ParamSpec("P")

# Okabe and Ito's colours, which the colour-blind can tell apart. Shapes and dashes differ too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
MARKED = "#fdeedd"  # behind a row that stands out
MARKERS, DASHES = "osD^vPX*", ("-", "--", "-.", ":")
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}
WIDTH, HEIGHT = 5.2, 2.8
LONGEST_LABEL, MOST_BARS, MOST_TICKS, MOST_LABELLED, MOST_NAMED = 34, 60, 12, 170, 12
MOST_WHISKERS = 20  # in a scatter plot of more points, only those that stand out have intervals


class Chart(NamedTuple):
    title: str
    svg: str


class Point(NamedTuple):
    value: float
    low: float | None
    high: float | None


Series = Mapping[str, Mapping[str, Point]]  # by the name of the series, and then of the point
Scale = tuple[float, float]


def label(words: object, longest: int = LONGEST_LABEL) -> str:
    """Makes a text printable, and shortens it to fit on an axis."""
    text = printable(str(words))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _chart(draw: Callable[Concatenate[Axes, P], None]) -> Callable[Concatenate[str, P], Chart]:
    """Turns a function that draws on axes into one that takes a title and returns a `Chart`."""

    @wraps(draw)
    def chart(title: str, /, *args: P.args, **options: P.kwargs) -> Chart:
        with matplotlib.rc_context(), warnings.catch_warnings():
            matplotlib.rcdefaults()  # a user's own settings may call for LaTeX
            # The salt gives each chart on a page its own SVG ids.
            matplotlib.rcParams.update(STYLE | {"svg.hashsalt": ascii(title)})
            warnings.simplefilter("ignore")  # Matplotlib warns of glyphs that its fonts lack
            figure, svg = Figure((WIDTH, HEIGHT), layout="constrained"), io.StringIO()
            draw(figure.add_subplot(), *args, **options)
            no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
            figure.savefig(
                svg, format="svg", metadata=no_metadata, bbox_inches="tight", pad_inches=0.06
            )
        return Chart(title, svg.getvalue()[svg.getvalue().index("<svg") :])

    return chart


def _series_style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def _legend(axes: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        words = list(map(label, names))
        columns = max(1, min(len(words), 60 // (8 + max(map(len, words)))))
        axes.figure.legend(handles, words, loc="outside upper center", ncols=columns)


def _write_as(axis: Axis, unit: str) -> None:
    if unit == "whole":
        axis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    elif unit != "number":
        axis.set_major_formatter(PercentFormatter(1, symbol="%" if unit == "share" else ""))


def scale_of(values: Iterable[float | None]) -> Scale:
    """Returns the ends of an axis that shows all the values, for charts that are to share it."""
    known = [value for value in values if value is not None] or [0]
    margin = (max(known) - min(known)) / 20 or 0.5
    return min(known) - margin, max(known) + margin


def _resize(axes: Axes, height: float) -> None:
    assert isinstance(axes.figure, Figure)
    axes.figure.set_size_inches(WIDTH, height)


def _error_bars(
    axes: Axes,
    places: Mapping[str, float],
    series: Series,
    offset: float,
    sideways: bool,
    joined: bool,
) -> None:
    """Draws points with their intervals. The series are `offset` apart, so as not to overlap."""
    handles = []
    for number, points in enumerate(series.values()):
        points = dict(sorted(points.items(), key=lambda one: places[one[0]]))
        at = [places[name] + offset * (number - (len(series) - 1) / 2) for name in points]
        values = [point.value for point in points.values()]
        errors = [
            [0 if end is None else abs(end - p.value) for p in points.values() for end in [p[side]]]
            for side in (1, 2)
        ]
        style = _series_style(number)
        style.update(markersize=5, capsize=2.5, linewidth=1.3)
        style["linestyle"] = DASHES[number % len(DASHES)] if joined else "none"
        if sideways:
            handles.append(axes.errorbar(values, at, xerr=errors, **style))
        else:
            handles.append(axes.errorbar(at, values, yerr=errors, **style))
    _legend(axes, handles, list(series))


@_chart
def ranges(
    axes: Axes,
    series: Series,
    unit: str,
    even: float | None = None,
    under: str = "",
    scale: Scale | None = None,
    marks: Collection[str] = (),
) -> None:
    """Draws a row for each point, with its interval, and a dashed line at `even`.

    `unit` is `share`, `points` (percentage points), `whole` or `number`. `under` is the label of
    the x axis, and `scale` has its ends. The rows that `marks` names stand out.
    """
    names = list(dict.fromkeys(name for points in series.values() for name in points))
    _resize(axes, 0.75 + len(names) * (0.12 + 0.13 * len(series)) + 0.3 * (len(series) > 1))
    _error_bars(axes, {name: n for n, name in enumerate(names)}, series, 0.25, True, False)
    axes.set_yticks(range(len(names)), list(map(label, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel(under)
    if scale:
        axes.set_xlim(scale)
    for row in (row for row, name in enumerate(names) if name in marks):
        axes.axhspan(row - 0.45, row + 0.45, color=MARKED, zorder=0, linewidth=0)
    axes.grid(axis="x")
    axes.locator_params(axis="x", nbins=6)
    if even is not None:
        axes.axvline(even, color="#555555", linewidth=1, linestyle="--")
    _write_as(axes.xaxis, unit)


@_chart
def scatter(
    axes: Axes,
    points: Mapping[str, Point],
    places: Mapping[str, int],
    marks: Mapping[str, str],
    line: Mapping[int, float],
    sides: tuple[str, str],
    unit: str,
    scale: Scale,
    rest: str,
) -> None:
    """Draws each named point at its place along the x axis, and a dashed `line` through them.

    `marks` puts some points into series of their own, and the first few of those are labelled. The
    others are in the series `rest`. Points at one place are fanned out, so as not to overlap.
    """
    at: dict[str, float] = {}
    gap = min(np.diff(sorted({*places.values()})), default=1)
    for place in {*places.values()}:
        names = sorted(name for name in places if places[name] == place)
        step = gap * min(0.09, 0.6 / len(names))
        at |= {name: place + step * (n - (len(names) - 1) / 2) for n, name in enumerate(names)}
    series: dict[str, dict[str, Point]] = {rest: {}}
    for name in places:
        is_plain = name not in marks and len(places) > MOST_WHISKERS
        point = points[name]._replace(low=None, high=None) if is_plain else points[name]
        series.setdefault(marks.get(name, rest), {})[name] = point
    _resize(axes, HEIGHT + 1)
    _error_bars(axes, at, {name: own for name, own in series.items() if own}, 0, False, False)
    axes.plot(sorted(line), [line[x] for x in sorted(line)], "--", color="#555555", linewidth=1)
    axes.set(ylim=scale, xlabel=label(sides[0]), ylabel=sides[1])
    (left, right), labelled = axes.get_xlim(), list[tuple[float, float]]()
    for name in [name for name in places if name in marks][:MOST_NAMED]:
        x, y = (at[name] - left) / (right - left), points[name].value / (scale[1] - scale[0])
        if all(abs(x - u) > 0.4 or abs(y - v) > 0.05 for u, v in labelled):
            labelled.append((x, y))
            offset, align = ((-7, 3), "right") if x > 0.7 else ((7, 3), "left")
            spot = at[name], points[name].value
            axes.annotate(label(name), spot, offset, textcoords="offset points", ha=align)
    axes.grid(axis="y")
    _write_as(axes.xaxis, "whole")
    _write_as(axes.yaxis, unit)


@_chart
def curves(
    axes: Axes, series: Series, across: str, values: list[str], share: bool, limits: Iterable[float]
) -> None:
    """Draws points with intervals over the `values` of a param, and a dashed line at each limit."""
    numeric = all(value.lstrip("-").isdecimal() for value in values)
    places = {value: int(value) if numeric else n for n, value in enumerate(values)}
    low, high = min(places.values()), max(places.values())
    span = high - low or 1
    _error_bars(axes, places, series, span / 60, False, numeric)
    if len(values) <= MOST_TICKS or not numeric:
        axes.set_xticks(list(places.values()), list(map(label, places)))
    axes.set_xlim(low - span / 8, high + span / 8)
    for limit in limits:
        axes.axhline(limit, color="#555555", linewidth=1, linestyle="--")
    axes.set_xlabel(label(across))
    axes.grid(axis="y")
    if share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))


@_chart
def histogram(axes: Axes, series: Mapping[str, Sequence[Sequence[int]]]) -> None:
    """Draws overlaid histograms. Each series holds pairs of an integer and its count."""
    seen = sorted({value for counts in series.values() for value, _ in counts})
    # If the values are all even, say, each bar must cover equally many even numbers.
    gap = math.gcd(*(value - seen[0] for value in seen)) if seen[-1] - seen[0] >= MOST_BARS else 1
    width = gap * math.ceil((seen[-1] - seen[0] + gap) / gap / MOST_BARS)
    edges = np.arange(seen[0], seen[-1] + width + 1, width) - gap / 2
    handles = []
    for number, counts in enumerate(series.values()):
        values, weights = np.array(counts, float).T
        heights = np.histogram(values, edges, weights=weights / weights.sum())[0]
        colour, dashes = _series_style(number)["color"], DASHES[number % len(DASHES)]
        axes.stairs(heights, edges, fill=True, color=colour, alpha=0.35 / len(series))
        handles.append(axes.stairs(heights, edges, color=colour, linestyle=dashes, linewidth=1.4))
    _resize(axes, HEIGHT - 0.5)
    _legend(axes, handles, list(series))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


@_chart
def lines(axes: Axes, series: Mapping[str, Sequence[float]], across: str) -> None:
    """Draws a line for each series, whose points are spread evenly from 0% to 100%."""
    handles = [
        axes.plot(
            np.linspace(0, 1, len(line)),
            line,
            linestyle=DASHES[n % len(DASHES)],
            **_series_style(n),
            markersize=3,
        )[0]
        for n, line in enumerate(series.values())
    ]
    _legend(axes, handles, list(series))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(across)
    axes.grid()


def _place_name(name: str) -> str:
    """Fits a name into a cell. A long one, such as a link's, is broken at its first underscore."""
    parts = label(name).split("_", 1) if len(name) > 11 else [label(name)]
    return "\n".join(part[:14] for part in parts)


def _coloured(
    axes: Axes, outlines: Sequence[Any], values: Sequence[float | None], beside: Sequence[float]
) -> PolyCollection:
    """Adds a polygon for each value. The scale of their colours also covers the values `beside`."""
    numbers = np.ma.masked_invalid(np.array(values, float))
    cells = PolyCollection(outlines, cmap="YlOrRd", edgecolors="white")
    cells.set_array(numbers)
    # Keep the scale wide. Stretched over nearly equal values, it would make noise look real.
    most = max([numbers.max(), *beside])
    least = min(numbers.min(), *beside, most - abs(most) / 2)
    cells.set_clim(least, most if most > least else least + 1)
    axes.add_collection(cells)
    axes.margins(0)
    axes.autoscale_view()
    return cells


def _value_label(cells: PolyCollection, value: float, share: bool) -> tuple[str, str]:
    """Returns a value in words, and a colour that can be read on its cell."""
    words = f"{value:.0%}" if share else f"{value:.{2 if abs(value) < 10 else 0}f}"
    least, most = cells.get_clim()
    return words, "white" if value - least > 0.65 * (most - least) else "black"


@_chart
def site_map(
    axes: Axes,
    sites: Sequence[tuple[Sequence[complex], float]],
    under: Sequence[Sequence[complex]],
    share: bool,
    beside: Sequence[float] = (),
) -> None:
    """Colours each polygon by its value, over the grey ones in `under`. `y` runs downward."""

    def flat(polygon: Sequence[complex]) -> Any:
        return np.array([(at.real, -at.imag) for at in polygon])

    outlines = [flat(polygon) for polygon, _ in sites]
    axes.add_collection(
        PolyCollection([*map(flat, under)], facecolors="#e4e4e4", edgecolors="white")
    )
    cells = _coloured(axes, outlines, [value for _, value in sites], beside)
    across, up = np.ptp(np.concatenate(outlines), axis=0)
    _resize(axes, min(4.4, 0.8 + 4 * up / across))
    axes.set_aspect("equal")
    axes.set_axis_off()
    axes.figure.colorbar(cells, shrink=0.85, format=PercentFormatter(1) if share else None)
    for outline, (_, value) in zip(outlines, sites, strict=True):
        if len(sites) <= MOST_LABELLED and not under:
            (words, colour), (x, y) = _value_label(cells, value, share), outline.mean(axis=0)
            axes.text(x, y, words, ha="center", va="center", color=colour, size=min(8, 75 / across))


@_chart
def heat_map(
    axes: Axes,
    values: Sequence[float | None],
    columns: Sequence[str],
    rows: Sequence[str],
    share: bool,
    hexagons: bool = False,
    names: Sequence[str] = (),
    sides: tuple[str, str] = ("", ""),
    beside: Sequence[float] = (),
) -> None:
    """Draws a coloured cell for each value, row by row from the bottom left.

    If `names` are given, they are written in the cells, the rows run downwards, and the axes have
    no ticks. `sides` are the labels of the two axes. The scale also covers the values `beside`.
    """
    rise = math.sqrt(3) / 2 if hexagons else 1
    places = [divmod(n, len(columns)) for n in range(len(values))]
    centres = np.array([(column + row / 2 * hexagons, row * rise) for row, column in places])
    if names:
        centres[:, 1] *= -1  # so that a track reads like text
    turns = (np.arange(6) + 0.5) / 6 if hexagons else (np.arange(4) + 0.5) / 4
    radius = 1 / math.sqrt(3 if hexagons else 2)
    corners = radius * np.stack([np.cos(math.tau * turns), np.sin(math.tau * turns)], 1)
    cells = _coloured(axes, list(centres[:, None] + corners), values, beside)
    across, up = np.ptp(centres, axis=0) + 1
    _resize(axes, min(4.4, 0.8 + 4 * up / across * (0.7 if names else 1)))
    axes.set_aspect("auto" if names or any(sides) else "equal")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    for axis, words, step in ((axes.xaxis, columns, 1), (axes.yaxis, rows, rise)):
        every = math.ceil(len(words) / (2 * MOST_TICKS))
        ticks = range(0, 0 if names else len(words), every)
        axis.set_ticks([n * step for n in ticks], [label(words[n]) for n in ticks])
    axes.set(xlabel=label(sides[0]), ylabel=label(sides[1]))
    axes.figure.colorbar(cells, shrink=0.85, format=PercentFormatter(1) if share else None)
    for place, value in enumerate(values if len(values) <= MOST_LABELLED else ()):
        if value is not None:
            words, colour = _value_label(cells, value, share)
            words = f"{_place_name(names[place])}\n{words}" if names else words
            size = min(8, 75 / across)
            x, y = centres[place]
            axes.text(x, y, words, ha="center", va="center", color=colour, size=size)


@_chart
def matrix(
    axes: Axes, values: Mapping[str, Mapping[str, float]], names: Sequence[str], even: float | None
) -> None:
    """Draws a cell for each pair of names, in blue if its row does well and in red if badly.

    Shares, which have an `even` value, are always on the scale from 0 to 1. For other numbers the
    middle of the scale is their mean.
    """
    grid = np.array([[values.get(a, {}).get(b, np.nan) for b in names] for a in names], float)
    middle = float(np.nanmean(grid)) if even is None else even
    reach = float(np.nanmax(abs(grid - middle))) or 1
    norm = TwoSlopeNorm(middle, *((middle - reach, middle + reach) if even is None else (0, 1)))
    axes.pcolormesh(np.ma.masked_invalid(grid), cmap="RdBu", norm=norm, edgecolors="white")
    words, middles = [label(name, 20) for name in names], np.arange(len(names)) + 0.5
    is_crowded = max(map(len, words)) * len(names) > 48
    _resize(axes, min(5.2, 0.7 + 0.45 * len(names) + 0.6 * is_crowded))
    axes.set_xticks(middles, words, rotation=40 * is_crowded, ha="left" if is_crowded else "center")
    axes.set_yticks(middles, words)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    for (row, column), value in np.ndenumerate(grid if grid.size <= MOST_LABELLED else []):
        if not np.isnan(value):
            colour = "white" if abs(float(norm(value)) - 0.5) > 0.3 else "black"
            text = f"{value:.2f}" if even is None else f"{value:.0%}"
            size = min(10, 90 / len(names))
            axes.text(
                column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=size
            )
