"""`ruleset cards`, on games in which each card's worth is known."""

import pytest
from helpers import untrained, write
from labs import DUEL, STALLS, as_json, rows_in, timeless, variant
from sweeps import size

import ruleset
from ruleset.bots import Bots
from ruleset.lab.measure.catalogue import cards_of
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.lab.run.uses import find_uses
from ruleset.lab.studies import cards as study

FOR_SCORE = "end: {payoff: 0..99}\nparams: {dice: 2}\n"
# Each player buys two cards from a market.
MARKET = """
    setup: P1.side = red
    phases: {play: {turn: "repeat 2: may buy\\nme.score += roll(dice)"}}
    actions:
      play: null
      poke: null
      buy:
        pick: {card: box}
        pay: {me.coin: card.cost}
        do: move card to me.table; me.score += card.points
    strategies: {keen: [buy by card.points], idle: null}
    params: {dice: 2}
    end: {payoff: 0..99}
    components:
      items:
        card:
          list:
            - {id: "twin{n}", each: {n: 1..2}, copies: 4, cost: 3, points: 5}
            - {id: plain, copies: 4, cost: 1, points: 2}
            - {id: dud, copies: 4, cost: 1, points: 0}
            - {id: crown, cost: 99, points: 9}
"""


def by_id(report):
    return {card["id"]: card for card in report["cards"]}


def holds(card, worth):
    return card["interval"][0] <= worth <= card["interval"][1]


def test_a_card_in_a_deck_is_worth_its_points_for_each_copy(cli, tmp_path):
    spec = variant(tmp_path, STALLS, FOR_SCORE)
    report = as_json(cli, "cards", spec, "--bots=keen", "--games=3000", "--csv=cards.csv")
    cards = by_id(report)
    assert (report["unit"], report["actions"]) == ("score", ["play"])
    assert [card["id"] for card in report["cards"]][0] == "gem"
    truth = {"gem": 8, "pair": 2, "red1": 2, "blue4": 2, "dud": 0}
    assert {id: holds(cards[id], worth) for id, worth in truth.items()} == dict.fromkeys(
        truth, True
    )
    named = {id: card["verdict"] for id, card in cards.items() if card["verdict"] != "in line"}
    assert named == {"gem": "too strong", "dud": "useless", "crown": "unused"}
    assert (cards["pair"]["uses"], cards["gem"]["when"]) == (2, [1, 1, 1])
    rows = {row["id"]: row for row in rows_in(tmp_path / "cards.csv")}
    assert (len(rows), rows["pair"]["name"], rows["gem"]["cost"]) == (15, "A Pair", "3")
    assert (rows["token"]["worth"], rows["token"]["verdict"]) == ("", "not measured: never offered")


def test_a_card_is_not_credited_with_its_decks_wins(cli, tmp_path):
    spec = write(tmp_path / "stalls.yaml", STALLS)
    cards = by_id(as_json(cli, "cards", spec, "--bots=keen", "--games=3000"))
    assert holds(cards["dud"], 0) and cards["gem"]["worth"] > 3 * cards["blue1"]["worth"]
    report = as_json(cli, "simulate", spec, "--bots=keen", "--games=400", "--no-check")
    assert [(deck["name"], len(deck["cards"])) for deck in report["decks"]] == [
        ("red", 7),
        ("blue", 7),
    ]
    _, out, _ = cli("simulate", spec, "--bots=keen", "--games=400", "--no-check", "--seed=1")
    assert "A player who starts with the deck blue wins more than the usual 50.0%" in out
    assert not any(word in out for word in ("gem", "dud", "red1", "blue1", "A Pair"))


def test_a_market_and_its_twins(cli, tmp_path):
    spec = variant(tmp_path, STALLS, MARKET)
    cards = by_id(as_json(cli, "cards", spec, "--bots=keen", "--games=3000"))
    # A player who may not take a twin takes a plain card, unless that is barred too.
    assert holds(cards["twin1"], 5 - 2 * (1 - study.BAR)) and cards["twin1"]["method"] == "taken"
    assert (cards["twin2"]["worth"], cards["twin2"]["measured_as"]) == (
        cards["twin1"]["worth"],
        "twin1",
    )
    assert cards["crown"]["verdict"] == cards["dud"]["verdict"] == "unused"


def test_a_dealt_power(cli, duel_file):
    report = as_json(cli, "cards", duel_file, "--set=luck=2", "--games=3000")
    clover = report["cards"][0]
    # With it a player wins 7/9. Without it, a third of the rivals have it.
    assert holds(clover, 7 / 9 - (2 / 9 + 2 * 0.5) / 3)
    assert (clover["id"], clover["method"], clover["verdict"]) == ("clover", "dealt", "too strong")
    assert {card["verdict"] for card in report["cards"][1:]} == {"in line"}


def test_a_power_that_one_seat_always_has_is_not_measured(cli, tmp_path):
    spec = variant(tmp_path, DUEL, "setup: move clover to P2.pocket; move key to P1.pocket")
    report = as_json(cli, "cards", spec, "--games=100")
    assert report["cards"] == [] and "No card could be measured" in report["findings"][0]
    assert {card["id"]: card["reason"] for card in report["not_measured"]}["clover"] == (
        "not dealt at random"
    )


def test_identical_cards_are_seldom_named(tmp_path):
    changes = "{gem: {points: 2}, dud: {points: 2}, crown: {cost: 1, points: 2}}"
    spec = variant(tmp_path, STALLS, f"components: {{items: {{card: {{changes: {changes}}}}}}}")
    side = Side(Bots(loaded := ruleset.load(spec, engine="native"), "keen"))
    question, trials = study.question_for(loaded, None, ()), size(10, 200)
    reports = (study.cards(Lab(), side, question, seed, 300).report for seed in range(trials))
    named = sum(any(c["verdict"] != "in line" for c in report["cards"]) for report in reports)
    assert named <= max(1, trials / 20)


@pytest.mark.parametrize(
    ("name", "actions", "takes"),
    [("deck-builder", {"buy", "gain"}, True), ("draft", {"keep"}, True)]
    + [("pompeii", {"place", "relocate"}, False)]
    + size([], [("duel", {"play", "hide"}, False)]),
)
def test_which_moves_use_a_card(name, actions, takes):
    loaded = ruleset.load(name)
    uses = find_uses(loaded, cards_of(loaded))
    assert {(loaded.program.actions[use.action].name, use.takes) for use in uses} == {
        (action, takes) for action in actions
    }


@pytest.mark.parametrize("engine", size(["python"], ["python", "native"]))
def test_every_bot_keeps_to_the_allowed_moves(tmp_path, engine):
    spec = variant(tmp_path, STALLS, "components: {zones: {hand: {visible: owner}}}")
    loaded = ruleset.load(spec, params={"dice": 1}, engine=engine)
    file = untrained(loaded, tmp_path / "a.bot")
    state = next(one for one in map(loaded.start, range(20)) if one.eval("me.side") == "blue")
    texts = [*map(str, state.moves())]
    allowed = sorted(texts.index(move) for move in ("play dud", "play gem"))
    for bot in ("random", "mcts:9", "keen", f"trained{file}", f"trained:9{file}"):
        assert Bots(loaded, bot).index_of_move(state, allowed) in allowed
    for bot in ("greedy", "greedy:30"):
        bots, others = Bots(loaded, bot), sorted(texts.index(m) for m in ("play dud", "play blue2"))
        assert texts[bots.index_of_move(state, allowed)] == "play gem"
        assert texts[bots.index_of_move(state, others)] == "play blue2"
    assert str(Bots(loaded, "greedy").choose(state)) == "play gem"  # the limit does not linger


def test_the_report_does_not_depend_on_the_jobs(cli, tmp_path):
    spec = write(tmp_path / "stalls.yaml", STALLS)
    one, two = (as_json(cli, "cards", spec, "--games=1500", "--jobs", jobs) for jobs in (1, 2))
    assert timeless(one) == timeless(two)


def test_a_name_stays_text(cli, tmp_path):
    name = "=<script>x</script> [b] $\\alpha$"
    changes = f"{{gem: {{name: '{name}'}}}}"
    spec = variant(tmp_path, STALLS, f"components: {{items: {{card: {{changes: {changes}}}}}}}")
    args = "cards", spec, "--bots=keen", "--games=1500", "--seed=1"
    status, out, _ = cli(*args, "--html=page.html", "--csv=cards.csv")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert (status, f"{name} is too strong" in out) == (0, True)
    assert "<script" not in page and page.count("&lt;script&gt;") >= 4
    assert rows_in(tmp_path / "cards.csv")[0]["name"] == f"'{name}"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--cost=cots"], "no card has a number called `cots`; did you mean `cost`?"),
        (["--action=paly"], "no action `paly` picks a card; did you mean `play`?"),
        (["--set=gme.cost=1"], "there is no item `gme`; did you mean `gem`?"),
        (["--bots=kean"], "did you mean `keen`?"),
    ],
)
def test_a_mistake_is_refused_before_any_game(cli, tmp_path, monkeypatch, args, words):
    monkeypatch.setattr(Side, "train", None)
    status, out, err = cli("cards", write(tmp_path / "stalls.yaml", STALLS), *args)
    assert (status > 0, out, words in " ".join(err.split())) == (True, "", True), err


def test_a_game_with_no_cards(cli):
    status, _, err = cli("cards", "pig")
    assert (status, "Pig has no cards" in err) == (1, True)


def test_preparing_a_card_counts_as_using_it():
    loaded = ruleset.load("sunset")
    uses = [use for use in find_uses(loaded, cards_of(loaded)) if use.kind == "landscape"]
    assert {"paint", "sell"} <= {loaded.program.actions[use.action].name for use in uses}
