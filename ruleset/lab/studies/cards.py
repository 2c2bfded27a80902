"""Measures what each card does to the chance of winning, by restricted play."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ruleset.api import Game
from ruleset.diagnostics import RulesetError, listing, printable, suggestion
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.measure import catalogue, titles
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.report import Report, finite, heading
from ruleset.lab.measure.stats import quantiles
from ruleset.lab.measure.tally import Results, Tally
from ruleset.lab.measure.worth import Appraisal, Method, Worth
from ruleset.lab.run.batch import Lab, usual_games
from ruleset.lab.run.sides import Side
from ruleset.lab.run.tracking import TrackedPlan, Tracking, clock_of
from ruleset.lab.run.uses import Use, find_uses, named_actions
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.spec.text.names import fold
from ruleset.usage import OptionError

USUAL_BOTS = "trained"
BAR = 0.15  # the chance that a seat may not use a card, in a game
EFFORT = 0.5  # the share of the default training that is enough, if the game has no bot yet
LENGTH, MOST_GAMES = 1.5, 50_000  # of the default batch; its length is in batches of `simulate`
NAMED = 8  # cards in a sentence


class Question(NamedTuple):
    """The cards to measure, each one's cost, and the actions that `--action` gave."""

    cards: list[Card]
    costs: Mapping[str, str]  # the attr that is the cost, by kind
    actions: list[int]


def question_for(game: Game, cost: str | None, actions: Collection[str]) -> Question:
    """Checks the options against the game. Raises `RulesetError`."""
    if not (cards := catalogue.cards_of(game)):
        message = f"error: {game.name} has no cards: no kind of item has more than one id"
        raise RulesetError(printable(message))
    attrs = catalogue.cost_attrs(game, cards)
    if cost is not None:
        known = catalogue.numeric_attrs(cards)
        if not (attrs := [attr for attr in known if fold(attr) == fold(cost)]):
            hint = suggestion(cost, known, "those that are numbers are")
            raise OptionError(f"no card has a number called `{cost}`{hint}", "--cost")
    costs = {card.kind: attr for attr in attrs[::-1] for card in cards if attr in card.attrs}
    return Question(cards, costs, named_actions(game, cards, actions))


def cards(lab: Lab, side: Side, question: Question, seed: int | None, games: int | None) -> Outcome:
    """Plays one batch in which every seat is barred from a few cards, and reports on them all."""
    game, seed = side.game, given_or_fresh(seed)
    uses: list[Use] = []
    with lab.stoppable():
        side.train(lab.trainings, lab.progress, effort=EFFORT)
        lab.progress("Compiling", 0, games or 0)
        side.prepare_bots(games or MOST_GAMES)
        uses = find_uses(game, question.cards, question.actions)
        games = games or usual_games(side, LENGTH, MOST_GAMES)
    tracking = Tracking(tracked(game, question.cards, uses), uses, BAR)
    results, timing = lab.run(TrackedPlan(side, seed, games or 0, tracking))
    report = {"seed": seed, **heading(game, side.bots.names, tally := results.tallies[0])}
    report |= {"trainings": len(side.trainings), "findings": [], "cards": [], "not_measured": []}
    if tally.games:
        report |= appraised(game, question, uses, results)
        report["findings"] = [*_findings(report)]
    report |= {"partial": bool(lab.stop), "timing": timing}
    return Outcome(report, [PlayedBatch(lambda: game, "", tally, is_restricted=True)], lab.stop)


def unit_of(game: Game, tally: Tally) -> str:
    """Returns `score` if the game is played for that, or if its wins show nothing, else `wins`."""
    wins = tally.under("win_share_by_bot").values()
    is_constant = not tally.figures["contested",].x and all(s.value in (0, 1) for s in wins)
    has_scores = any(sums.xx for sums in tally.under("mean_scores_by_bot").values())
    return "score" if game.program.memory["for_score"] or is_constant and has_scores else "wins"


def _stand_ins(game: Game, cards: list[Card], uses: Sequence[Use]) -> dict[str, Card]:
    """Returns the card as which each id is measured.

    A player who may not take one card takes its twin, so each would seem to be worth nothing. Twins
    that are taken are therefore barred together, as copies of the first of them.
    """
    kinds = {use.kind for use in uses if use.takes}
    found = {card.id: card for card in cards}
    for twins in catalogue.twins_among(game, [card for card in cards if card.kind in kinds]):
        merged = twins[0]._replace(items=[item for twin in twins for item in twin.items])
        found |= {twin.id: merged for twin in twins}
    return found


def tracked(game: Game, cards: list[Card], uses: Sequence[Use]) -> list[Card]:
    """Returns the cards that a batch is to take notes on."""
    return [card for id, card in _stand_ins(game, cards, uses).items() if card.id == id]


def appraised(game: Game, question: Question, uses: Sequence[Use], results: Results) -> Report:
    """Returns the part of a report that is about the cards."""
    tally, world = results.tallies[0], game.compiled.rules.world
    methods: dict[str, Method] = {}
    on_sale = set[str]()
    for card in question.cards:
        own = [use for use in uses if use.kind == card.kind and card.id not in use.exempt]
        if own:
            methods[card.id] = "taken" if own[0].takes else "played"
        if any(use.takes and world.items[card.items[0]].zone in use.sources for use in own):
            on_sale.add(card.id)
    appraisal = Appraisal(results, unit_of(game, tally), methods, on_sale)
    measured, others = dict[str, Worth](), list[Report]()
    stand_ins = _stand_ins(game, question.cards, uses)
    for card in question.cards:
        cost = catalogue.amount_of(card.attrs.get(question.costs.get(card.kind, "")))
        if isinstance(found := appraisal.measure(stand_ins[card.id], cost), Worth):
            measured[card.id] = found
        else:
            others.append(_about(card, cost) | {"reason": found})
    appraisal.judge([worth for id, worth in measured.items() if id == worth.card.id])
    rows = [
        _about(card, worth.cost) | _figures(measured[worth.card.id], tally)
        for card in question.cards
        if (worth := measured.get(card.id))
    ]
    return {
        "unit": appraisal.unit,
        "clock": clock_of(game),
        "cost_attrs": dict(question.costs),
        "actions": [*dict.fromkeys(game.program.actions[use.action].name for use in uses)],
        "cards": sorted(rows, key=lambda row: -row["worth"]),
        "not_measured": others,
    }


def _about(card: Card, cost: int | None) -> Report:
    return {"id": card.id, "name": card.name, "kind": card.kind, "cost": cost}


def _figures(worth: Worth, tally: Tally) -> Report:
    id, is_dealt = worth.card.id, worth.method == "dealt"
    offered = tally.figures["offered", id]
    return {
        "worth": worth.value,
        "interval": finite(worth.effect.interval()) if worth.effect else [0, 0],
        "verdict": worth.verdict,
        "usual": worth.expected,
        "method": worth.method,
        "measured_as": id,
        "uses": None
        if is_dealt
        else offered.x / tally.games * (tally.figures["uses", id].value or 0),
        "offered": None if is_dealt else offered.value,
        "chosen": None if is_dealt else tally.figures["chosen", id].value,
        "when": quantiles(when, 4) if (when := tally.spreads.get(("when", id))) else None,
    }


def _findings(report: Report) -> Iterator[str]:
    rows, in_wins = report["cards"], report["unit"] == "wins"

    def with_verdict(verdict: str) -> list[Report]:
        return [row for row in rows if row["verdict"] == verdict]

    def names(some: list[Report]) -> str:
        more = [f"{len(some) - NAMED} more"] if len(some) > NAMED else []
        return listing([*(row["name"] for row in some[:NAMED]), *more])

    for verdict, some in (
        ("too strong", with_verdict("too strong")),
        ("too weak", with_verdict("too weak")[::-1]),
    ):
        for row in some[: NAMED // 2]:
            peer = f"the usual {row['kind']}" + (
                f" that costs {row['cost']}" if row["cost"] is not None else ""
            )
            yield (
                f"{row['name']} is {verdict}: each copy is worth "
                f"{titles.change(row['worth'], row['interval'], in_wins)}, where {peer} is worth "
                f"{titles.signed(row['usual'], in_wins)}."
            )
        if rest := some[NAMED // 2 :]:
            yield f"Also {verdict}: {names(rest)}."
    if useless := with_verdict("useless"):
        yield f"Useless, in that a player does about as well without: {names(useless)}."
    if unused := with_verdict("unused"):
        yield f"Almost never used by these bots: {names(unused)}."
    if not rows:
        yield "No card could be measured: none is used by a move, or dealt at random, often enough."
    elif len(with_verdict("in line")) == len(rows):
        best = rows[0]
        yield (
            f"No card is shown to be out of line. The highest worth is that of {best['name']}: "
            f"{titles.change(best['worth'], best['interval'], in_wins)}."
        )
