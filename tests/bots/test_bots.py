import json
import pickle
from collections import Counter

import pytest
from helpers import NATIVE_GAMES, crowded, game, play, play_out, random_states, write
from sweeps import size

import ruleset
from benchmarks.search import match
from benchmarks.strength import outcomes
from interpreter.backends import OptLevel
from ruleset.bots import BotError, Bots

ONE_TURN = "phases: {play: {turn: choose act, until: true}}\n"
SHORT = "end: {when: {done: turn == 4}}"
SEARCHERS = pytest.mark.parametrize("bot", ["greedy", "mcts:300"])


def choices(loaded, bot, seeds=range(8), **arranged):
    return Counter(str(Bots(loaded, bot).choose(loaded.start(s, **arranged))) for s in seeds)


def results(name, bot, rival, games):
    return outcomes(game(name, 2, "native"), bot, rival, games)


@pytest.mark.parametrize(("name", "games"), [("connect-four", 60), ("pompeii", size(5, 60))])
def test_mcts_beats_random(name, games):
    assert results(name, "mcts:1000", "random", games)["won"] >= 0.95 * games


def test_mcts_never_loses_tic_tac_toe_to_random():
    tally = results("tic-tac-toe", "mcts:1000", "random", 200)
    assert (tally["lost"], tally["won"] > 160) == (0, True)


def test_mcts_holds_its_own_against_openspiel():
    assert match(game("connect-four", 2, "native"), size(12, 60)) >= 0.45


def test_a_heuristic_makes_greedy_good_at_pig():
    assert results("pig", "greedy", "random", 40)["won"] >= 36


@pytest.mark.parametrize("name", NATIVE_GAMES)
def test_both_engines_choose_the_same_moves(name):
    python, native = crowded(name), crowded(name, "native")
    native.compiled.searcher.opt_level = OptLevel.QUICK if len(name) % 2 == 0 else OptLevel.FULL
    pairs = list(zip(random_states(python, 3), random_states(native, 3), strict=True))[:-1]
    for bot in ("random", "greedy", "mcts:3" if name == "chess" else "mcts:40"):
        for ours, theirs in pairs[len(pairs) // 5 :: 1 + len(pairs) // 3]:
            assert Bots(python, bot).choose(ours) == Bots(native, bot).choose(theirs)


class Peeker:
    """Chooses by everything that it is given."""

    def choose(self, decision):
        sample = decision.sample()
        given = decision.view, decision.log, sample.snapshot(), sample.seed
        decision.random.seed(f"{given}{decision.random.random()}")
        return decision.random.choice(decision.moves)


EVERY_BOT = ["random", "greedy", "mcts", "mcts:200", "test_bots:Peeker"]


@pytest.mark.parametrize("bot", EVERY_BOT)
@pytest.mark.parametrize(
    ("name", "exchange"),
    [
        ("pompeii", "swap top(P2.hand), first(c for c in deck if not is_eruption(c))"),
        ("sunset", "for p in players if p != next_player: swap top(p.hand), top(deck)"),
        ("kuhn-poker", "swap top(P2.hand), top(deck)"),
    ],
)
def test_exchanging_unseen_cards_changes_no_move(name, exchange, bot):
    loaded, differed = game(name, 2, "native"), 0
    for seed in range(6):
        # Both games have an exchange, so the seat sees the same happen in each.
        first = loaded.start(seed, given=f"{exchange}\n{exchange}\n{exchange}")
        second = first.resample(first.player, seed)
        second.seed, second.past = first.seed, first.past
        third = loaded.start(seed, given=f"{exchange}\n{exchange}")
        assert first.view(first.player) == second.view(first.player) == third.view(first.player)
        differed += first.snapshot() != third.snapshot()
        states = (first, second) if ":P" in bot else (first, second, third)
        assert len({Bots(loaded, bot).choose(state) for state in states}) == 1
    assert differed >= 4


@pytest.mark.parametrize("name", [n for n in NATIVE_GAMES if crowded(n).program.has_secrets])
def test_no_move_depends_on_what_the_seat_cannot_see(name):
    loaded, differed = crowded(name, "native"), 0
    states = list(random_states(loaded, 4))[:-1]
    for state in states[:: 1 + len(states) // 12]:
        other = state.resample(state.player, 1)
        other.seed, other.past = state.seed, state.past
        differed += other.slots != state.slots
        for bot in ("random", "greedy", "mcts:100", "test_bots:Peeker"):
            assert Bots(loaded, bot).choose(state) == Bots(loaded, bot).choose(other)
    assert differed


@SEARCHERS
@pytest.mark.parametrize(
    "rules",
    [
        "actions: {act: {pick: {guess: 1..9}, do: 'if guess == roll(9): me.score = 1'}}",
        "setup: shuffle deck\nactions: {act: {pick: {card: deck}, do: "
        "'if card == clubs1: me.score = 1'}}",
        "components: {vars: {code: {start: 1, range: 1..9, visible: none}}}\n"
        "setup: code = roll(9)\n"
        "actions: {act: {pick: {guess: 1..9}, do: 'if guess == code: me.score = 1'}}",
    ],
    ids=["dice", "a blind pick", "a hidden var"],
)
def test_a_bot_guesses_no_better_than_chance(make, rules, bot):
    loaded = make(ONE_TURN + rules, engine="native")
    assert 3 <= sum(play_out(loaded.start(seed), bot).scores[0] for seed in range(150)) <= 32


@SEARCHERS
@pytest.mark.parametrize(
    ("rules", "best"),
    [
        ("do: me.score = x}}", 3),
        ("do: me.score = x}}\nend: {rank: -me.score}", 1),
        ("do: me.coins = x}}\nend: {rank: me.coins}", 3),
        ("do: me.score = x - 9}}", 3),
        ("do: me.score = x; n = roll(2)}}\nend: {rank: [(me == P1) == (n == 1), me.score]}", 3),
        ("do: me.score = x; n = x}}\nend: {rank: [me == P1 and n == 1, me.seat]}", 1),
        ("do: me.score = x}}\nend: {wins: true}", 3),
        ("do: me.score = 9 - x; n = x}}\nend: {wins: n == 2}", 2),
        ("do: me.score = x; P2.score = 3 * x - 3}}\nend: {payoff: 0..9}", 3),
        ("do: me.score = x; P2.score = 3 * x - 3}}", 1),
    ],
)
def test_winning_comes_first_and_then_the_score(make, rules, best, bot):
    loaded = make(ONE_TURN + "actions: {act: {pick: {x: 1..3}, " + rules)
    assert list(choices(loaded, bot)) == [f"act {best}"]


def test_a_rare_win_is_worth_more_than_a_sure_score(make):
    rules = "actions: {act: {pick: {x: 1..3}, do: me.score = x; n = x * roll(8)}}\n"
    loaded = make(ONE_TURN + rules + "end: {wins: n == 1}")
    assert list(choices(loaded, "mcts:300", range(20))) == ["act 1"]


def test_alone_a_bot_wants_the_highest_mean(make):
    rules = "players: 1\nactions: {act: {pick: {x: 1..2}, do: "
    rules += "'me.score = 10 if x == 1 else (100 if roll(3) == 1 else 0)'}}"
    assert list(choices(make(ONE_TURN + rules, 1), "mcts:300")) == ["act 2"]


def test_mcts_counts_on_a_partner_and_not_on_a_rival(make):
    text = """
        phases: {play: {turn: choose act, turns: once_each}}
        actions: {act: {pick: {x: 1..4}, do: me.coins = x}}
        define:
          made: P1.coins == 1 and P{}.coins == 4 or P1.coins == 2 and P4.coins + n > 1
        setup: n = roll(8) - 7
        end: {wins: made == (me.seat % 2 == 0)}
    """
    with_partner, with_rival = (make(text.replace("{}", s), 4, "native") for s in "32")
    assert list(choices(with_partner, "mcts:3000")) == ["act 1"]
    assert all(1 in play_out(with_rival.start(s), "mcts:3000").winners for s in range(8))


def test_mcts_does_not_think_that_a_sealed_move_is_seen(make):
    # Seen, a gamble always loses. Sealed, it wins five times in six, and `act 0` only draws.
    text = """
        phases: {play: {enter: choose act together, turn: null}}
        actions: {act: {pick: {x: 0..6}, when: me == P1 or x > 0, do: me.coins = x}}
        end: {rank: "0 if P1.coins == 0 else (1 if (P1.coins == P2.coins) == (me == P2) else 0)"}
    """
    assert "act 0" not in choices(make(text, engine="native"), "mcts:3000")


def test_greedy_follows_the_heuristic_and_draws_ties_by_lot(make):
    text = "actions: {wait: {pick: {x: 1..5}, do: me.score = x; me.coins = x % 2}}\n"
    assert list(choices(make(text), "greedy")) == ["wait 5"]
    drawn = choices(make(text + "heuristic: me.coins"), "greedy", range(90))
    assert sorted(drawn) == ["wait 1", "wait 3", "wait 5"] and min(drawn.values()) > 15


def test_a_fault_in_the_heuristic_is_shown_at_its_line(cli, overlay):
    spec = overlay("actions: {wait: {pick: {x: 0..1}, do: n = x}}\nheuristic: 1 // n\n" + SHORT)
    assert "game.yaml:2:17: error[zero]" in cli("run", spec, "--bots", "greedy")[2]
    assert "game.yaml:2:17: error[zero]" in cli("validate", spec)[1]
    assert "game.yaml:1:12: error[type]" in cli("run", overlay("heuristic: me.hand"))[2]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_fault_in_an_imagined_game_stops_no_search(make, engine):
    text = "actions: {act: {pick: {x: 0..2}, do: me.score = 2 // x}}"
    assert list(choices(make(ONE_TURN + text, engine=engine), "mcts:50")) == ["act 1"]
    doomed = make(ONE_TURN + text.replace("// x", "// n"), engine=engine)
    with pytest.raises(ruleset.PlayError, match=r"error\[zero\]"):
        play_out(doomed.start(1), "mcts:50")


def test_quick_mcts_mates_even_where_games_are_long():
    loaded = game("chess", 2, "native")
    for seed in range(5):
        state = play(loaded.start(seed), "move f2 f3", "move e7 e5", "move g2 g4")
        assert str(Bots(loaded).choose(state)) == "move d8 h4"


def test_a_search_in_an_endless_game_ends(make):
    loaded = make("actions: {wait: {pick: {x: 1..3}, do: me.score += x}}", engine="native")
    assert str(Bots(loaded, "mcts:300").choose(loaded.start(1))) == "wait 3"


def test_a_search_that_outgrows_its_tree():
    loaded = game("connect-four", 2, "native")
    state = play(loaded.start(1), "drop 4", "drop 4", "drop 3")
    assert str(Bots(loaded, "mcts:300000").choose(state)) in ("drop 2", "drop 5")


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("mtcs:50", "did you mean `mcts:50`"),
        ("mcts:0", "from 1 to 1000000"),
        ("mcts:1000001", "from 1 to 1000000"),
        ("mcts:1e3", "from 1 to 1000000"),
        ("mcts:many", "from 1 to 1000000"),
        ("mcts:1,000", "from 1 to 1000000"),
        ("random:2", "takes no number"),
        ("trained:0", "as in `trained:1000`"),
        ("traned:5@my.bot", "did you mean `trained:5@my.bot`"),
        ("trained@", "as in `trained@mine.bot`"),
        ("mcts@my.bot", "as in `trained@mine.bot`"),
        ("my.bot", "as in `trained@mine.bot`"),
        ("", "the bots are random, greedy"),
        ("random,", "the bots are random, greedy"),
        ("bots/mine.py:Mine", "name a module, not a file"),
        ("mine.py:Mine", "name a module, not a file"),
        ("random,random,random", "give one bot, or 2"),
        ("nowhere:Bot", "No module named 'nowhere'"),
        ("test_bots:Peker", "did you mean `Peeker`"),
        ("collections:Counter", "needs a method `choose"),
        ("\x1b[31m", "\\u001b"),
    ],
)
def test_a_wrong_name(cli, names, words):
    with pytest.raises(BotError) as caught:
        Bots(game("pig"), names)
    assert words in str(caught.value)
    assert cli("run", "pig", "--bots", names)[:2] == (2, "")


@pytest.mark.parametrize(
    ("number", "body", "words"),
    [
        (
            0,
            "return 1 / 0",
            "own0.py:3: the bot `own0:Mine` failed as P2 at move 2 of seed 5: Zero",
        ),
        (1, "return None", "must return one of `decision.moves`, not None"),
        (2, "return 'mark z9'", "`mark z9` cannot be played: `z9` is not among"),
        (3, "raise SystemExit(0)", "own3.py:3: the bot `own3:Mine` failed"),
        (4, "decision.sample().play('x')", "own4.py:3: the bot `own4:Mine` failed"),
    ],
)
def test_an_own_bot_that_fails(cli, tmp_path, number, body, words):
    source = f"class Mine:\n    def choose(self, decision):\n        {body}\n"
    write(tmp_path / f"own{number}.py", source)
    options = "tic-tac-toe", "--bots", f"random,own{number}:Mine", "--seed", 5
    status, out, err = cli("run", *options, "--save", "game.json")
    assert (status, "P1 marks" in out) == (1, True) and words in err
    assert len(json.loads((tmp_path / "game.json").read_text())["moves"]) == 1
    status, _, err = cli("simulate", *options)
    assert (status, f"the bot `own{number}:Mine` failed" in err) == (1, True)


class Forgetful:
    def __init__(self):
        self.turns, self.unpicklable = 0, lambda: None

    def choose(self, decision):
        assert self.turns == sum(
            e.kind == "move" and e.player == decision.seat for e in decision.log
        )
        self.turns += 1
        moves = decision.moves
        return str(moves.pop(decision.random.randrange(len(moves))))


def test_a_batch_of_bots_is_the_same_however_it_is_played(cli):
    def report(*options):
        args = "kuhn-poker", "--games", 40, "--seed", 2, "--json", *options
        status, out, err = cli("simulate", *args, "--bots", "mcts:30,test_bots:Forgetful")
        assert status == 0, err
        return {**json.loads(out), "timing": None}

    first = report("--engine", "python")
    assert first == report("--engine", "native") == report("--jobs", 2)
    assert (first["games"], first["bots"]) == (40, ["mcts:30", "test_bots:Forgetful"])


def test_an_own_bot_is_made_anew_for_each_game():
    bots = Bots(game("pig"), "test_bots:Forgetful")
    for seed in (1, 1, 2):
        state = game("pig").start(seed)
        while not state.over:
            state.play(bots.choose(state))
    assert bots._own[0]._bot.turns == sum(e.kind == "move" and e.player == 0 for e in state.log())


def test_a_file_that_another_module_hides_and_a_bot_that_is_no_name(cli, tmp_path):
    write(tmp_path / "json.py", "class Mine: pass")
    assert "json.py is hidden by another" in cli("run", "pig", "--bots", "json:Mine")[2]
    for bots in (Forgetful, [Forgetful, "random"]):
        with pytest.raises(BotError, match="given by name"):
            Bots(game("pig"), bots)


def test_bots_survive_pickling_and_refuse_the_wrong_state():
    bots = Bots(game("pig"), "test_bots:Forgetful")
    bots.play_out(state := game("pig").start(1))
    twin = pickle.loads(pickle.dumps(bots))
    twin.play_out(again := twin.game.start(1))
    assert again.history == state.history
    for wrong in (state, game("hex").start(1)):
        with pytest.raises(ValueError):
            bots.choose(wrong)
