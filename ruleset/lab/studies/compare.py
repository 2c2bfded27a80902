"""Reports what differs between two versions of a game that were played on the same seeds."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ruleset.bots import Bots
from ruleset.diagnostics import SpecError, listing
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.measure import stats, titles
from ruleset.lab.measure.catalogue import cards_of
from ruleset.lab.measure.findings import dealt_cards, has_rivals, starter_varies
from ruleset.lab.measure.report import Report, about, finite, full_report
from ruleset.lab.measure.stats import SEATS
from ruleset.lab.measure.tally import Key, Pair, Tally
from ruleset.lab.run.batch import Batch, Lab, usual_games
from ruleset.lab.run.sides import Side
from ruleset.lab.studies import edits
from ruleset.lab.studies.bot_check import FEWEST_GAMES, check_bots, checked
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.spec.load.document import Document
from ruleset.spec.model.params import player_counts
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from ruleset.lab.measure.sheet import Sheet

MOST_SENTENCES = 6
MOST_OF_A_TOPIC = 4
# The edited cards get half as many games as the comparison, within these limits.
FEW_GAMES, MOST_GAMES = 200, 20_000
GREEDY_LENGTH = 0.15  # of a usual batch, if `greedy` measures them in place of slower bots


class Version(NamedTuple):
    """One of the two games, with its bots. `name` says where its spec came from."""

    name: str
    bots: Bots


def fewest_players(first: Document, second: Document) -> int | None:
    """Returns the fewest players that both specs allow. Raises `OptionError` if there is none.

    It returns None if a spec's `players` is wrong, which compiling that spec then reports.
    """
    try:
        a, b = player_counts(first.spec), player_counts(second.spec)
    except SpecError:
        return None
    if (fewest := max(a.start, b.start)) not in a or fewest not in b:
        raise OptionError("the two specs allow no number of players in common", "B")
    return fewest


def compare(
    lab: Lab,
    versions: Sequence[Version],
    seed: int | None,
    games: int | None,
    sheet: "Sheet | None" = None,
    command: Sequence[object] = (),
) -> Outcome:
    """Plays versions A and B on the same seeds, and reports which figures differ.

    If `command` has the words that ran this study, the bots are checked against rivals on side A.
    """
    (a, b), seed = versions, given_or_fresh(seed)
    sides = Side(a.bots, {"side": "A"}), Side(b.bots, {"side": "B"})
    batch = lab.play(sides, seed, games, sheet=sheet)
    check = check_bots(lab, sides[0], batch.tally, seed, command)
    report = checked(comparison(batch), check) | _edits(lab, batch, check)
    report = {"seed": seed, **report, "partial": bool(lab.stop), "timing": batch.timing}
    for letter, name in (("a", a.name), ("b", b.name)):
        changed = titles.settings(report[letter]["set"])
        report[letter]["source"] = f"{name} with {changed}" if changed else name
    batches = [
        PlayedBatch(lambda: a.bots.game, " of A", batch.results.tallies[0]),
        PlayedBatch(lambda: b.bots.game, " of B", batch.results.tallies[1]),
    ]
    return Outcome(report, batches, lab.stop)


def _edits(lab: Lab, batch: Batch, check: Report) -> Report:
    """Returns what was edited. `greedy` measures the edited cards, if it did well in the check."""
    sides, measured = batch.plan.sides, Report()
    found = edits.edits_between(*(side.game for side in sides))
    ids = edits.edited_cards(found, *(side.game for side in sides))
    played = min(tally.games for tally in batch.results.tallies)
    with lab.stoppable():
        if ids and played >= FEWEST_GAMES and not lab.stop:
            games = min(played, max(played // 2, FEW_GAMES), MOST_GAMES)
            if any(one["rival"] == "greedy" and one["gain"] > 0 for one in check["rivals"]):
                sides = tuple(side.reseated(["greedy"] * side.game.players) for side in sides)
                games = usual_games(sides[0], GREEDY_LENGTH)
            measured = edits.measure_cards(lab, sides, ids, batch.plan.seed, games)
    sentences = [*edits.describe_edits(found), *edits.describe_cards(measured)]
    return {"edits": found, "edited_cards": measured or None, "edit_findings": sentences}


def comparison(batch: Batch) -> Report:
    """Returns the report of each side, with the differences between them."""
    sides, tallies = batch.plan.sides, batch.results.tallies
    a, b = (
        {**side.label, **full_report(about(side.game, side.bots.names), tally, cards_of(side.game))}
        for side, tally in zip(sides, tallies, strict=True)
    )
    report: Report = {"games": batch.results.seeds, "a": a, "b": b}
    if not all(tally.games for tally in tallies):
        return report | {"findings": [], "differences": []}
    decks: dict[Key, Report] = {
        ("started_with", d["kind"], d["cards"][0]): d for s in (b, a) for d in s.get("decks", ())
    }
    pairs = _pairs(batch, decks)
    alphas = stats.bonferroni_alphas(pairs)
    rows = {key: _row(key, pair, alphas[key], report["games"]) for key, pair in pairs.items()}
    for key in (key for key in rows if key[0] == "started_with"):
        name = a.get("card_names", {}).get(key[-1], key[-1])
        if key in decks and len(decks[key]["cards"]) > 1:
            name = f"the deck {decks[key]['name']}"
        rows[key]["title"] = titles.title((*key[:-1], name))
    same = all(stats.Difference(p).never for p in batch.results.pairs.values() if p.a.y and p.b.y)
    findings = [*_findings(rows, same, any(map(has_rivals, tallies))), *_one_sided(*tallies)]
    return report | {"findings": findings, "differences": list(rows.values())}


def _pairs(batch: Batch, decks: Collection[Key]) -> dict[Key, Pair]:
    """Returns the figures that are worth reporting, in the order of their titles.

    `decks` has the key of one card of each deck, which stands for all of its cards.
    """
    a, b = batch.results.tallies
    side = batch.plan.sides[0]
    kinds, groups = {key[1] for key in decks}, len(a.under("win_share_by"))
    cards = {key for key in dealt_cards(b) if key[1] not in kinds or key in decks and not groups}
    # The engine keeps only totals for cards, so they cannot be paired, and have wider intervals.
    dealt = (key for key in dealt_cards(a) if key in cards)
    pairs = {**batch.results.pairs, **{key: Pair(a.figures[key], b.figures[key]) for key in dealt}}
    mixed = len(set(side.bots.names)) > 1
    wanted = dict.fromkeys(titles.TITLES, True) | {
        "win_share_by_turn_order": starter_varies(a) or starter_varies(b),
        "match_ups": groups > 2,
        "win_share_by_bot": mixed,
        "mean_scores_by_bot": mixed,
        "ties": bool(a.under("tie_breaks") or b.under("tie_breaks")),  # else they are shared wins
    }
    return {
        key: pair
        for topic in wanted
        for key, pair in pairs.items()
        if key[0] == topic and wanted[topic] and pair.a.y and pair.b.y
        if topic == "win_share" or pair.a.xx or pair.b.xx
        if topic != "match_ups" or str(key[1]) < str(key[2])
    }


def _row(key: Key, pair: Pair, alpha: float, games: int) -> Report:
    difference = stats.Difference(pair)
    side = difference.interval(alpha).side_of(0)
    same = difference.never or pair.a == pair.b and not any(pair.cross)
    verdict = "same" if same else ("unclear", "higher", "lower")[side]
    times = difference.times_needed(alpha) if verdict == "unclear" else None
    return {
        "figure": titles.path(key),
        "title": titles.title(key),
        "share": pair.a.share,
        "a": pair.a.value,
        "b": pair.b.value,
        "difference": difference.value,
        "interval": finite(difference.interval()),
        "verdict": verdict,
        "games_needed": stats.roughly(times * games) if times else None,
    }


def _findings(rows: dict[Key, Report], same: bool, rivals: bool) -> list[str]:
    if same:
        return ["No figure differed in any game that both sides finished."]
    clear = {key: row for key, row in rows.items() if row["verdict"] in ("higher", "lower")}
    topics: dict[object, list[Report]] = {}
    for key, row in clear.items():
        topics.setdefault(key if key[0] == "metrics" else key[0], []).append(row)
    sentences = [_describe_topic(of_topic) for of_topic in topics.values()][:MOST_SENTENCES]
    seats = [row for key, row in rows.items() if key[0] in SEATS and rivals]
    if seats and topics.keys().isdisjoint(SEATS):
        sentences.insert(0, _seats_unclear(seats))
    if len(topics) > MOST_SENTENCES:
        sentences.append(f"{len(clear)} figures differ in all.")
    return sentences if clear else [*sentences, "No figure is shown to differ."]


def _describe_topic(rows: list[Report]) -> str:
    """Words the differences in one topic. It names all, lest one seem to be the only one."""
    largest = sorted(rows, key=lambda row: -round(abs(row["difference"]), 9))[:MOST_OF_A_TOPIC]
    text = " ".join(_describe_row(row) for row in rows if row in largest)
    others = [row["title"] for row in rows if row not in largest]
    return f"{text} These differ too: {listing(others)}." if others else text


def _describe_row(row: Report) -> str:
    a, b = (titles.amount(row[side], row["share"]) for side in "ab")
    size = titles.change(row["difference"], row["interval"], row["share"])
    return f"{row['title']}: {'up' if row['difference'] > 0 else 'down'} from {a} to {b}, {size}."


def _seats_unclear(seats: list[Report]) -> str:
    if all(row["verdict"] == "same" for row in seats):
        return "The same seats won every game that both sides finished."
    row = max(seats, key=lambda row: round(abs(row["difference"]), 9))
    size = titles.change(row["difference"], row["interval"], True)
    words = f"These games cannot tell whether a seat gains. {row['title']}: {size}."
    low, high = row["interval"]
    if low is not None and high is not None and (low > 0 or high < 0):
        words += f" That interval leaves out 0, {titles.BY_CHANCE}."
    if row["games_needed"]:
        words += (
            f" It would take about {row['games_needed']:,} games to show a change of that size."
        )
    return words


def _one_sided(a: Tally, b: Tally) -> list[str]:
    """Returns sentences about the endings, actions and metrics that only one side has."""

    def named(tally: Tally) -> dict[Key, None]:
        topics = "tie_breaks", "ended_by", "action_use", "metrics"
        return {key: None for key, sums in tally.figures.items() if key[0] in topics and sums.games}

    found = {
        name: [titles.path(key) for key in named(own) if key not in named(other)]
        for name, own, other in (("A", a, b), ("B", b, a))
    }
    return [f"Only {name} has {listing(paths)}." for name, paths in found.items() if paths]
