"""How a trained bot plays. Its weights are random here, so that any feature can change its move."""

import json
import pickle
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest
from helpers import BUNDLED, ROOT, crowded, game, random_states, untrained, write
from sweeps import sample, size

import ruleset
from interpreter.execute import seeds
from ruleset.bots import BotError, Bots
from ruleset.learning import files
from ruleset.learning.network import network_of


def some_states(loaded, seed, count):
    states = [state for state in random_states(loaded, seed) if len(state.moves()) > 1]
    return states[:: 1 + len(states) // count]


@pytest.mark.parametrize("name", sample(BUNDLED, 0, keep=["deduction"]))
def test_both_engines_make_the_same_moves(name, tmp_path):
    python, native = crowded(name), crowded(name, "native")
    file = untrained(python, tmp_path / "a.bot")
    for bot, count in ((f"trained{file}", 8), (f"trained:9{file}", 3), ("greedy:20", 3)):
        ours, theirs = Bots(python, bot), Bots(native, bot)
        for pair in zip(some_states(python, 3, count), some_states(native, 3, count), strict=True):
            assert ours.choose(pair[0]) == theirs.choose(pair[1])


@pytest.mark.parametrize("name", size(["deduction", "hanabi"], BUNDLED))
def test_no_move_depends_on_what_the_seat_cannot_see(name, tmp_path):
    loaded, differed, chosen = crowded(name, "native"), 0, set()
    file = untrained(loaded, tmp_path / "a.bot")
    lineups = [Bots(loaded, bot) for bot in (f"trained{file}", f"trained:20{file}", "greedy:20")]
    for state in (state for seed in range(3) for state in some_states(loaded, seed, 20)):
        other = state.resample(state.player, 1)
        other.seed = state.seed
        differed += other.snapshot() != state.snapshot()
        for bots in lineups:
            chosen.add(index := state.moves().index(bots.choose(state)))
            assert other.moves().index(bots.choose(other)) == index
    assert (differed > 0, len(chosen) > 1) == (loaded.program.has_secrets, True)


def test_exchanging_cards_changes_a_move_only_if_the_seat_sees_them(tmp_path):
    loaded = game("kuhn-poker", 2, "native")
    changed = {"P1": 0, "P2": 0}
    for seed in range(12):
        bots = Bots(loaded, f"trained{untrained(loaded, tmp_path / 'a.bot', seed)}")
        for holder in changed:
            swap = f"swap top({holder}.hand), top(deck)\n"
            states = (loaded.start(seed, given=swap * times) for times in (2, 3))
            changed[holder] += len({*map(bots.choose, states)}) - 1
    assert (changed["P1"] > 0, changed["P2"]) == (True, 0)


@pytest.mark.parametrize("name", size(["kuhn-poker"], ["kuhn-poker", "pompeii", "dice", "duel"]))
def test_a_batch_in_the_engine_has_the_games_that_run_would_play(cli, name):
    loaded = ruleset.load(name, engine="native")
    bots = Bots(loaded, bot := f"trained{untrained(loaded, 'a.bot')}")
    states = [loaded.start(seeds.batch_seed(7, number)) for number in range(40)]
    for state in states:
        bots.play_out(state)
    for bare in ([], ["--bare"]):
        out = cli("simulate", name, "--bots", bot, "--games=40", "--seed=7", "--json", *bare)[1]
        report = json.loads(out)
        assert report["mean_scores"][0] == sum(state.scores[0] for state in states) / 40
        assert report["mean_decisions"] == sum(len(state.history) for state in states) / 40


def test_a_pickled_lineup_needs_no_file(tmp_path):
    loaded = game("tic-tac-toe")
    bots = Bots(loaded, f"trained{untrained(loaded, tmp_path / 'a.bot')}")
    sent = pickle.dumps(bots)
    (tmp_path / "a.bot").unlink()
    copy = pickle.loads(sent)
    assert copy.choose(copy.game.start(1)) == bots.choose(loaded.start(1))


def test_a_file_is_also_found_beside_the_spec(cli, tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/mine.yaml").write_text("extends: pig")
    untrained(game("pig"), "games/a.bot")
    assert Bots(ruleset.load("games/mine.yaml"), "trained@a.bot").names == ["trained@a.bot"] * 2


def rewritten(**changes):
    """Changes members of the file, or keys of its `about.json`."""

    def rewrite(path):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        about = json.loads(members["about.json"]) | {
            key: value for key, value in changes.items() if key not in members
        }
        members["about.json"] = json.dumps(about)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in members.items():
                archive.writestr(name, changes.get(name, member))

    return rewrite


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 4
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (Path.unlink, "there is no file a.bot"),
        (lambda path: path.unlink() or path.mkdir(), "not a regular file"),
        (lambda path: path.write_bytes(b""), "is not a bot"),
        (lambda path: path.write_bytes(pickle.dumps({})), "is not a bot"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "is not a bot"),
        (lambda path: path.write_bytes(path.read_bytes()[:-99]), "is damaged"),
        (flip_a_bit, "is damaged"),
        (rewritten(inner=b"12"), "is damaged"),
        (rewritten(unit=0.0), "is damaged"),
        (rewritten(shaping=float("nan")), "is damaged"),
        (rewritten(fact_names=["one"]), "is damaged"),
        (rewritten(**{"about.json": "[" * 100_000}), "is damaged"),
        (rewritten(version=2), "of version 2, and this Ruleset reads version 1"),
        (rewritten(facts=bytes(3 << 20)), "too large"),
        (lambda path: path.write_bytes(b"PK" * (2 << 20)), "too large"),
        (lambda path: untrained(game("pig"), path), "a bot for Pig with 2 players, and not for"),
        (lambda path: untrained(game("pig", 3), path), "with 3 players"),
    ],
)
def test_a_bad_file(cli, monkeypatch, harm, words):
    monkeypatch.setattr(files, "MOST_BYTES", 2 << 20)
    untrained(game("kuhn-poker"), "a.bot")
    harm(Path("a.bot"))
    with pytest.raises(BotError, match=words):
        Bots(game("kuhn-poker"), "trained@a.bot")
    assert cli("run", "kuhn-poker", "--bots", "trained:5@a.bot")[:2] == (2, "")


def test_a_bot_of_version_1_makes_the_moves_that_it_made_when_it_was_written():
    stored = ROOT / "tests/learning/version-1"
    for name, moves in json.loads((stored / "moves.json").read_text()).items():
        loaded = game(name, None)
        bots = Bots(loaded, f"trained@{stored / name}.bot")
        assert [str(bots.choose(state)) for state in some_states(loaded, 1, 8)] == moves


def test_only_a_public_zone_that_no_rule_uses_is_left_out_of_the_features(tmp_path):
    def places(turn, setup="move top(box) to shelf"):
        spec = f"""
            ruleset: 1
            name: Leftovers
            players: 1
            components:
              items: {{card: {{start: box, list: [ace, king, queen]}}}}
              zones: {{box: {{of: card}}, shelf: {{of: card}}}}
            setup: {setup}
            phases: {{play: {{enter: "{turn}"}}}}
            actions: {{take: {{pick: {{card: box}}}}, rest: {{pick: {{card: shelf}}}}}}
        """
        game = ruleset.load(write(tmp_path / "game.yaml", dedent(spec)))
        return {name.split(":")[0] for name in network_of(game).features.facts.names}

    assert {"box", "shelf"} & places("choose rest by P1") == {"shelf"}
    assert "box" in places("choose take by P1")
    assert "box" in places("may rest by P1", setup="choose take by P1")
