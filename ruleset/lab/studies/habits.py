"""Tells what a bot does in a game and when, from the moves that a batch has counted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruleset.diagnostics import listing
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.report import Report
from ruleset.lab.measure.stats import quantiles
from ruleset.lab.measure.tally import Tally

STAGES = ("Early on", "In the middle", "Late in the game")
NAMED, MOST_SHUNNED = 3, 8
RARELY, FEWEST_OFFERS = 0.05, 20


def habits_of(bot: str, tally: Tally, seats: int, cards: Sequence[Card], clock: str) -> Report:
    """Returns a bot's moves, the commonest first. It has sat in that many `seats` in all."""
    names = {card.id: card.name for card in cards}
    counts = {k[2:]: n for k, n in tally.spreads.items() if k[:2] == ("habit_when", bot)}
    moves: list[Report] = [
        {
            "action": action,
            "card": id or None,
            "move": f"{str(action).replace('_', ' ')} {names.get(str(id), '')}".strip(),
            "times": when.total() / seats,
            "share": tally.spreads["habit_times", bot, action, id].total() / seats,
            "when": quantiles(when, 4),
        }
        for (action, id), when in counts.items()
    ]
    offers = (
        (card, tally.spreads.get(("habit_chosen", bot, card.id), Counter())) for card in cards
    )
    shunned = [c for c, n in offers if n.total() >= FEWEST_OFFERS and n[True] < RARELY * n.total()]
    # Where there are cards, the choice among those says more than the other moves do.
    has_cards = any(move["card"] for move in moves)
    timed = zip(moves, counts.values(), strict=True)
    telling = [(move["move"], when) for move, when in timed if move["card"] or not has_cards]
    sentences = [*_stages(bot, telling, seats, clock)]
    if shunned:
        more = [f"{len(shunned) - MOST_SHUNNED} more"] if len(shunned) > MOST_SHUNNED else []
        named = listing([*(card.name for card in shunned[:MOST_SHUNNED]), *more])
        sentences.append(f"Given the choice, {bot} almost always passes over {named}.")
    return {
        "moves": sorted(moves, key=lambda move: (-move["times"], move["move"])),
        "shunned": [card.id for card in shunned],
        "sentences": sentences,
    }


def _stages(
    bot: str, moves: list[tuple[str, Counter[int]]], seats: int, clock: str
) -> Iterator[str]:
    """Cuts the game into stages with about equally many moves, and names each one's commonest."""
    everything = sum((when for _, when in moves), Counter[int]())
    if not everything:
        return
    ends = sorted({*quantiles(everything, len(STAGES)), max(everything)})
    openings = {1: ("In a game",), 2: STAGES[::2]}.get(len(ends), STAGES)
    starts = [min(everything), *(end + 1 for end in ends)]
    for opening, first, last in zip(openings, starts, ends, strict=False):
        times = (
            (sum(n for at, n in when.items() if first <= at <= last), move) for move, when in moves
        )
        best = sorted(times, key=lambda one: (-one[0], one[1]))[:NAMED]
        named = listing(
            f"to {move} ({n / seats:.1f} a game)" for n, move in best if n / seats >= RARELY
        )
        span = f"{clock} {first}" if first == last else f"{clock}s {first} to {last}"
        span = f"from {clock} {first}" if first < last == ends[-1] and len(ends) > 1 else span
        if named:
            yield f"{opening} ({span}), {bot} most often chooses {named}."
