"""The intervals and the claims, on games whose odds are known. Every batch is seeded."""

import math

import pytest
from helpers import game, write
from labs import DUEL, batch, report
from scipy import stats as scipy_stats
from sweeps import size

import ruleset
from ruleset.bots import Bots
from ruleset.lab.measure import stats
from ruleset.lab.measure.findings import Findings
from ruleset.lab.measure.tally import Pair, Sums
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.lab.studies.compare import comparison

SEEDS = range(size(100, 600))
# If each interval holds 95 times in 100, this is three standard deviations either way.
ABOUT_95 = pytest.approx(0.95, abs=size(0.065, 0.027))
# The most false claims that are allowed. A smaller sample needs more room above 5%.
RARELY = size(0.08, 0.06) * len(SEEDS)


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    spec, games = write(tmp_path_factory.mktemp("duel") / "duel.yaml", DUEL), {}

    def load(players=2, **params):
        key = players, *params.items()
        return games.get(key) or games.setdefault(
            key, ruleset.load(spec, players, params, "native")
        )

    return load


def coverage(loaded, games, truths):
    tallies = [batch(loaded, games, seed).tally for seed in SEEDS]
    return {
        key: sum(not stats.interval(t.figures[key]).side_of(truth) for t in tallies) / len(SEEDS)
        for key, truth in truths.items()
    }


def compared(a, b, games, seed):
    return comparison(Lab().play([Side(Bots(one, "random")) for one in (a, b)], seed, games))


def called_different(found):
    return {row["figure"] for row in found["differences"] if row["verdict"] in ("higher", "lower")}


@pytest.mark.parametrize("games", [60, 1000])
def test_intervals_hold_the_odds_of_tic_tac_toe(games):
    truths = {
        ("sole_wins", 0): 737 / 1260,
        ("sole_wins", 1): 121 / 420,
        ("shared_wins",): 8 / 63,
        ("win_share", 0): 737 / 1260 + 4 / 63,
        ("mean_decisions",): 3203 / 420,
    }
    held = coverage(game("tic-tac-toe", engine="native"), games, truths)
    assert held == dict.fromkeys(truths, ABOUT_95)


def test_intervals_hold_where_a_game_gives_several_tries(duel):
    truths = {
        ("action_use", "throw"): 1 / 4,
        ("started_with", "charm", "key"): 1 / 3,
        ("metrics", "points"): 3.5,
        ("metrics", "six"): 1 - (5 / 6) ** 3,
        ("ties",): 1 - 3 * 55 / 216,
    }
    assert coverage(duel(3), 200, truths) == dict.fromkeys(truths, ABOUT_95)


def test_plain_cases_agree_with_scipy():
    wins = Sums(True, 50, 9, 50, 9, 9, 50)
    assert stats.interval(wins) == pytest.approx(scipy_stats.beta(9.5, 41.5).interval(0.95))
    a, b = [300, 100, 400, 100, 500, 900], [400, 300, 400, 600, 500, 1300]
    ours = [Sums(False, 6, sum(x), 6, sum(n * n for n in x), sum(x), 6) for x in (a, b)]
    assert stats.interval(ours[0]) == pytest.approx(
        scipy_stats.ttest_1samp(a, 0).confidence_interval()
    )
    cross = sum(x * y for x, y in zip(a, b, strict=True)), sum(a), sum(b), 6
    paired = scipy_stats.ttest_rel(b, a).confidence_interval()
    assert stats.Difference(Pair(*ours, cross)).interval() == pytest.approx(paired, abs=0.01)


def test_a_few_games_alike_prove_nothing():
    assert stats.interval(Sums(True, 3, 0, 3, 0, 0, 3)) == pytest.approx((0, 0.536), abs=0.001)
    low, high = stats.interval(Sums(True, 3, 3, 6, 3, 6, 12))  # three draws
    assert low < 0.2 and high > 0.8
    nines = Sums(False, 1, 9, 1, 81, 9, 1)
    assert stats.interval(nines.times(99)) == (-math.inf, math.inf)
    assert stats.interval(nines.times(300)) == pytest.approx((8.99, 9.01), abs=0.001)


def test_the_risk_of_a_report_adds_up_to_5_percent():
    cards = [("started_with", "card", str(n)) for n in range(50)] + [("started_with", "role", "a")]
    risks = stats.bonferroni_alphas(
        [("win_share", 0), ("win_share_by_turn_order", 0), ("ties",), *cards]
    )
    assert sum(risks.values()) == pytest.approx(0.05)
    assert [risks["win_share", 0], risks["ties",], risks[cards[-1]]] == [0.0125, 0.0125, 0.00625]


def test_a_fair_game_is_rarely_said_to_favour_anything(duel):
    def claims(seed):
        sentences = Findings(batch(duel(3), 300, seed).tally, 3).sentences()
        return any(word in one for one in sentences for word in ("would be even", "starts with"))

    assert 0 < sum(map(claims, SEEDS)) <= RARELY


def test_a_planted_bias_is_found(duel):
    seat, *_ = report(duel(edge=1), 1000)["findings"]
    assert seat.startswith("P1 is favoured")
    found = report(duel(luck=1), 2000)["findings"]
    assert found[0].startswith("No seat is shown to be favoured")
    assert found[1].startswith("A player who starts with clover wins more")


def test_two_samples_of_one_game_are_rarely_called_different(duel):
    found = [compared(duel(), duel(waste=1), 200, seed) for seed in SEEDS]
    assert 0 < sum(bool(called_different(one)) for one in found) <= RARELY
    spans = [one["differences"][0]["interval"] for one in found]
    assert sum(low <= 0 <= high for low, high in spans) / len(SEEDS) == ABOUT_95


def test_a_paired_interval_holds_the_true_difference_and_is_narrower(duel):
    # With 1 added, P1 wins the six ties outright, and shares the five that were lost by 1.
    truth, rows = (
        5.5 / 36,
        [compared(duel(), duel(edge=1), 200, n)["differences"][0] for n in SEEDS],
    )
    assert sum(r["interval"][0] <= truth <= r["interval"][1] for r in rows) / len(rows) == ABOUT_95
    assert all(row["verdict"] == "higher" for row in rows)
    apart = compared(duel(), duel(edge=1, waste=1), 200, 0)["differences"][0]["interval"]
    assert rows[0]["interval"][1] - rows[0]["interval"][0] < (apart[1] - apart[0]) / 2


def test_the_games_that_it_asks_for_are_about_enough(duel):
    a, b, seeds = duel(), duel(edge=1, waste=1), range(size(60, 200))
    rows = [compared(a, b, 60, seed)["differences"][0] for seed in seeds]
    near = [r for r in rows if r["verdict"] == "unclear" and abs(r["difference"] - 5.5 / 36) < 0.02]
    games = sorted(row["games_needed"] for row in near)[len(near) // 2]
    shown = sum("win_share[0]" in called_different(compared(a, b, games, n)) for n in seeds)
    assert 0.7 < shown / len(seeds) < 0.95
