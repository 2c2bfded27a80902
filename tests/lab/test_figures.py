"""Each figure of a report, against the same games played and counted through the public API."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import groupby
from statistics import mean

import pytest
from helpers import crowded, game, write
from labs import DUEL, batch, report
from sweeps import size

import ruleset
from interpreter.decode.moves import parts_of
from interpreter.execute import seeds
from ruleset.bots import Bots
from ruleset.lab.measure.report import figure


def replayed(loaded, bots, number):
    """The bots as they sit, and each state with the move that is made there."""
    names = Bots(loaded, bots).names
    seated = [names[(seat - number) % loaded.players] for seat in range(loaded.players)]
    lineup, state, steps = Bots(loaded, seated), loaded.start(seeds.batch_seed(1, number)), []
    while not state.over:
        steps.append((state.copy(), move := lineup.choose(state)))
        state.play(move)
    return seated, steps, state


def leader(scores):
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None


def counted_by_hand(loaded, bots, games):
    values, seats = defaultdict(list), range(loaded.players)
    kinds = {item.id: item.kind for item in loaded.program.items}
    cells = {zone.name: zone.board for zone in loaded.program.zones if zone.board}
    picked, filled, looks = Counter(), Counter(), 0
    for number in range(games):
        seated, steps, end = replayed(loaded, bots, number)
        wins = [Fraction(seat in end.winners, len(end.winners)) for seat in seats]
        starter = next((event.player for event in end.log() if event.kind == "turn"), 0)
        for seat in seats:
            values["win_share", seat].append(wins[seat])
            values["win_share_by_turn_order", (seat - starter) % len(seats)].append(wins[seat])
            values["sole_wins", seat].append(end.winners == [seat])
            values["mean_scores", seat].append(end.scores[seat])
            values["win_share_by_bot", seated[seat]].append(wins[seat])
            values["mean_scores_by_bot", seated[seat]].append(end.scores[seat])
        first, second = sorted(zip(*end.ranks.values(), strict=True))[:-3:-1]
        decider = next((k for k, a, b in zip(end.ranks, first, second, strict=True) if a != b), "")
        values["ties",].append(first[0] == second[0])
        for label in list(end.ranks)[1:]:
            values["tie_breaks", label].append(decider == label)
        values["shared_wins",].append(len(end.winners) > 1)
        values["mean_margin",].append(first[0] - second[0])
        values["mean_decisions",].append(len(steps))
        for name in loaded.program.endings[:-1]:
            values["ended_by", name].append(end.ended_by == name)

        scores = [state.scores for state, _ in steps] + [end.scores]
        leaders = [seat for seat in map(leader, scores) if seat is not None]
        values["lead_changes",].append(max(0, len(list(groupby(leaders))) - 1))
        if (halfway := leader(scores[len(steps) // 2])) is not None:
            values["comebacks",].append(halfway not in end.winners)
        for stage in (0, 7, 20):
            now = scores[len(steps) * stage // 20]
            values["timeline", "seats", 1, stage].append(now[1])
            for seat in seats:
                who = "winners" if seat in end.winners else "others"
                values["timeline", who, stage].append(now[seat])

        had = set()
        for name, items in steps[0][0].snapshot()["zones"].items():
            if name[0] == "P" and "." in name:
                had |= {(("started_with", kinds[id], id), int(name[1]) - 1) for id in items}
        for state, move in steps:
            moves, zones = state.moves(), state.snapshot()["zones"]
            values["mean_choices",].append(len(moves))
            values["forced",].append(len(moves) == 1)
            for action in {one.action for one in moves}:
                values["action_use", action].append(action == move.action)
            words = [word.partition("@")[0] for pick in move.picks for word in parts_of(pick)]
            had |= {(("played", move.action, w), state.player) for w in words if w in kinds}
            picked.update(words)
            filled.update(cell for cell in cells if zones[cell])
            looks += 1
        for key, seat in had:
            if len({i for i in kinds if kinds[i] == kinds[key[2]]}) > 1:
                values[key].append(wins[seat])
    figures = {key: float(mean(map(Fraction, seen))) for key, seen in values.items()}
    for place, (cell, board) in enumerate(cells.items()):
        figures["boards", board, "picked", place] = picked[cell] / games
        figures["boards", board, "filled", place] = filled[cell] / looks
    return figures


@pytest.mark.parametrize(
    ("name", "bots"),
    [
        ("pompeii", "random"),
        ("pompeii", "random,greedy,random"),
        ("sunset", "random"),
        ("sunset", "mcts:3,random,greedy"),
        ("tic-tac-toe", "random"),
        ("goofspiel", "random"),
        ("starter", "random"),
    ],
)
def test_every_figure(name, bots):
    loaded = crowded(name, "auto")
    games = size(6, 30)
    ours, theirs = report(loaded, games, bots=bots), counted_by_hand(loaded, bots, games)
    if name == "goofspiel":  # everyone starts with every card
        assert "started_with" not in ours
        theirs = {key: value for key, value in theirs.items() if key[0] != "started_with"}
    assert {key: figure(ours, key) for key in theirs} == pytest.approx(theirs)
    for topic in ("started_with", "played"):
        listed = {(topic, a, b) for a, cards in ours.get(topic, {}).items() for b in cards}
        assert listed == {key for key in theirs if key[0] == topic}


def test_cards_in_a_subset_count_as_played(make):
    action = 'actions: {wait: {pick: {n: 1..2, cards: "subsets(pile, 0..2)"}}}'
    loaded = make(f"setup: move all deck to pile\n{action}\nphases: {{play: {{turns: once_each}}}}")
    ours, theirs = report(loaded, 3)["played"], set()
    for number in range(3):
        for _, move in replayed(loaded, "random", number)[1]:
            theirs |= {(move.action, card) for pick in move.picks[1:] for card in parts_of(pick)}
    assert {(action, card) for action in ours for card in ours[action]} == theirs
    assert 3 < len(theirs) < 10


def test_a_long_game_is_followed_in_coarser_steps(make):
    loaded = make("actions: {wait: {do: me.score += 1}}\nphases: {play: {until: turn == 2000}}")
    line = report(loaded, 2)["timeline"]["seats"][0]
    assert line == pytest.approx([50 * stage for stage in range(21)], abs=4)
    assert line[-1] == 1000


def test_a_large_batch_looks_at_some_decisions_and_favours_none():
    found = report(game("tic-tac-toe", engine="native"), 20_000)
    # A game of n moves has 9, 8, … choices.
    lengths = found["distributions"]["decisions"]
    moves = sum(n * games for n, games in lengths)
    exact = sum(sum(range(10 - n, 10)) * games for n, games in lengths) / moves
    low, high = found["intervals"]["mean_choices"]
    assert low < exact < high < low + 0.2
    assert found["samples"]["mean_choices"] < 20_000 == found["samples"]["lead_changes"]


def test_the_bare_figures_are_those_of_the_full_report():
    for bots in ("random", "random,greedy,random"):
        bare, full = (
            batch(crowded(size("starter", "sunset")), 7, 1, bots, bare=b).tally
            for b in (True, False)
        )
        assert {key: sums.value for key, sums in bare.figures.items()} == {
            key: full.figures[key].value for key in bare.figures
        }


def test_metrics(tmp_path):
    text = (
        DUEL + "  high: me.score if me.score > 4 else none\n  never: 1 if P1.score > 9 else none\n"
    )
    loaded = ruleset.load(write(tmp_path / "duel.yaml", text))
    found, ends = report(loaded, 40), [replayed(loaded, "random", n)[2].scores for n in range(40)]
    points = [score for scores in ends for score in scores]
    assert found["metrics"] == {
        "points": pytest.approx(mean(points)),
        "six": sum(6 in scores for scores in ends) / 40,
        "high": pytest.approx(mean(score for score in points if score > 4)),
        "never": None,
    }
    assert found["shares"] == ["six"]
    assert found["distributions"]["metrics"]["points"] == sorted(Counter(points).items())


def test_the_largest_scores_do_not_overflow_the_sums(make):
    text = "actions: {wait: {do: me.score = 2147483647 * (2 * roll(2) - 3)}}\n"
    tally = batch(make(text + "phases: {play: {turns: once_each}}"), 200).tally
    assert tally.figures["mean_scores", 0].xx == 200 * 2147483647**2
    assert set(tally.spreads["margin",]) == {0, 2 * 2147483647}


def test_a_team_win_is_whole_for_cards_and_bots_and_split_for_seats(make):
    text = """
    setup: "for p in players: move top(deck) to p.hand"
    phases: {play: {turns: once_each}}
    end: {wins: me != P3}
    """
    found = report(make(text, players=3), 6, bots="random,greedy,greedy")
    assert found["win_share"] == [0.5, 0.5, 0]
    assert found["started_with"]["card"] == {"clubs1": 1, "clubs2": 1, "clubs3": 0}
    assert list(found["win_share_by_bot"].values()) == pytest.approx([2 / 3, 2 / 3])
    assert (found["no_winner"], "ties" in found) == (0, False)


def test_those_who_are_out_neither_lead_nor_tie(make):
    text = """
    setup: "for p in players: p.score = 9 if p == P1 else 7 - 2 * p.seat"
    phases: {play: {turn: "choose wait; eliminate P1", until: turn == 4}}
    end: {rank: [me.active, me.score, me.seat]}
    """
    found = report(make(text, players=3), 2)
    assert [found[key] for key in ("ties", "tie_breaks", "mean_margin")] == [0, {"seat": 0}, 2]
    assert (found["lead_changes"], found["comebacks"]) == (1, 0)
    assert report(make(text), 2)["mean_margin"] is None


def test_a_game_with_no_moves_has_no_halfway(make):
    assert report(make("setup: P1.score = 1\nphases: {play: {turn: null}}"), 2)["comebacks"] is None
