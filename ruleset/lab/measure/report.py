"""A batch's report, as data that is ready for JSON. docs/balance.md has the keys."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from interpreter.ir.incidence import Between
from interpreter.ir.program import Board, Program
from interpreter.ir.topology import Tiling
from ruleset.api import Game
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.tally import CHECKSUMS, Key, Tally, nested
from ruleset.language.rules import LAST_PHASE
from ruleset.show.card_names import typed_names

Report = dict[str, Any]

BY_SEAT = ("win_share", "win_share_by_turn_order", "mean_scores")
PICTURES = ("boards", "timeline")  # figures that are only charted, and have no intervals


def finite(span: Iterable[float]) -> list[float | None]:
    """Returns the numbers with None for each that JSON cannot hold."""
    return [end if math.isfinite(end) else None for end in span]


def figure(report: Report, key: Key) -> Any:
    return reduce(getitem, key, report)  # type: ignore[arg-type]


def about(game: Game, bots: Sequence[str]) -> Report:
    """Returns all that a report needs to know of a game, so that the game can be freed."""
    program = game.program
    return {
        "name": game.name,
        "players": game.players,
        "params": game.params,
        "set": game.compiled.given_params,
        "bots": list(bots),
        "lead_in": program.merit,
        "card_names": typed_names(game.compiled.rules.world),
        "shares": [metric.name for metric in program.metrics if metric.is_share],
        "boards": {
            board.name: {
                "shape": board.shape,
                "columns": board.columns,
                "cells": list(board.topology.names),
                **_geometry(program, board),
            }
            for board in program.boards
        },
    }


def _geometry(program: Program, board: Board) -> Report:
    """Says where each site lies, if that is more than plain rows. Copies lie side by side.

    A site has one point, or two if it is an edge. `under` has the middles of the board's cells.
    """
    sites = board.topology
    tiling = sites.host if isinstance(sites, Between) else sites
    found: Report = {"host": board.host} if board.host else {}
    if sites.copies > 1:
        found["cells"] = [program.zones[cell].name for cell in board.cells]
    is_plain = tiling is sites and sites.is_regular and sites.copies == 1 and not sites.grows
    if is_plain or not isinstance(tiling, Tiling):
        return found
    middles = tiling.middles()
    own = (
        sites.points[: sites.per_copy] if isinstance(sites, Between) else [(at,) for at in middles]
    )
    gap = max(at.real for at in middles) + 1.5

    def placed(points: Sequence[complex], copy: int) -> list[list[float]]:
        return [[round(at.real + copy * gap, 3), round(at.imag, 3)] for at in points]

    copies = range(sites.copies)
    found |= {"tiling": tiling.shape, "grows": tiling.grows}
    found["points"] = [placed(points, copy) for copy in copies for points in own]
    if tiling is not sites:
        found["under"] = [point for copy in copies for point in placed(middles, copy)]
    return found


def heading(game: Game, bots: Sequence[str], tally: Tally) -> Report:
    """Returns the keys that say what was played, for a study that has figures of its own."""
    return {
        "name": game.name,
        "players": game.players,
        "params": game.params,
        "set": game.compiled.given_params,
        "bots": list(bots),
        "games": tally.games,
        "failed": tally.failed,
        "failed_seeds": [failure.seed for failure in tally.failures],
    }


def bare_report(game: Report, tally: Tally) -> Report:
    """Returns the report of wins, scores and length. `game` is the result of `about`."""

    def value(*key: str | int) -> float | None:
        return tally.figures[key].value if tally.games else None

    return {
        **{name: game[name] for name in ("name", "players", "params", "set", "bots")},
        "games": tally.games,
        **{name: [value(name, seat) for seat in range(game["players"])] for name in BY_SEAT},
        **{name: value(name) for name in ("shared_wins", "mean_decisions")},
        "failed": tally.failed,
        "failed_seeds": [failure.seed for failure in tally.failures],
    }


def full_report(game: Report, tally: Tally, cards: Sequence[Card] = ()) -> Report:
    """Returns the report with every figure, its interval, and the findings.

    The attrs of the `cards` give names to any decks.
    """
    from ruleset.lab.measure import stats
    from ruleset.lab.measure.decks import decks_in
    from ruleset.lab.measure.findings import Findings, dealt_cards

    report = bare_report(game, tally)
    if not tally.games:
        return report
    dealt = set(dealt_cards(tally))

    def is_kept(key: Key) -> bool:
        if key[0] == "started_with":
            return key in dealt
        if key[0] in ("played", "win_share_by", "match_ups", CHECKSUMS):
            return tally.figures[key].games > 0 and key[0] != CHECKSUMS
        return key != ("ended_by", LAST_PHASE) or tally.figures[key].x > 0

    figures = {key: sums for key, sums in tally.figures.items() if is_kept(key)}
    judged = {key: sums for key, sums in figures.items() if key[0] not in PICTURES}
    decks = decks_in(tally, dealt_cards(tally), cards)
    report |= {"findings": Findings(tally, game["players"], game["card_names"], decks).sentences()}
    if decks:
        report["decks"] = [{"name": name, "kind": kind, "cards": ids} for name, kind, ids in decks]
    if trainings := len(tally.figures["even_share",].parts):
        report["trainings"] = trainings
    report |= {"card_names": game["card_names"]} if game["card_names"] else {}
    report |= nested({key: sums.value for key, sums in figures.items()})
    report["intervals"] = nested({k: finite(stats.interval(sums)) for k, sums in judged.items()})
    report["samples"] = nested({key: sums.games for key, sums in judged.items()})
    report["distributions"] = nested({k: sorted(n.items()) for k, n in tally.spreads.items()})
    for name, board in game["boards"].items():
        report["boards"][name] |= board
    return report | {"lead_in": game["lead_in"], "shares": game["shares"]}
