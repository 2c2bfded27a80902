"""`ruleset train`, and the bots that `trained` keeps."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from helpers import play, write

import ruleset
from ruleset.bots import Bots
from ruleset.learning import files, schedule, training
from ruleset.learning.network import network_of

# Whoever takes the last stone wins. The one winning move leaves a multiple of `most` + 1.
NIM = """
ruleset: 1
name: Nim
players: 2
params: {most: {default: 3, range: 2..5}}
components: {vars: {stones: {start: 11, range: 0..11}}}
phases: {play: {turn: choose take}}
actions:
  take:
    pick: {n: 1..most}
    when: n <= stones
    do: |
      stones -= n
      if stones == 0: me.score = 1
end: {when: {gone: stones == 0}}
"""


@pytest.fixture
def nim(tmp_path, monkeypatch):
    """The default training is cut short here, since the game needs little."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(schedule, "GAMES", 1500)
    return write(tmp_path / "nim.yaml", NIM)


def kept():
    return sorted(Path(".ruleset/bots").iterdir())


def train(cli, *args):
    status, out, err = cli("train", *args, "--seed", 1, "--json")
    assert status == 0, err
    return json.loads(out)


def mistakes(game, bot, most):
    """Returns the piles at which the bot misses the win, in any game against any rival."""
    bots, found = Bots(game, bot), set()
    waiting = [(game.start(1), seat) for seat in range(2)]
    while waiting:
        state, seat = waiting.pop()
        moves, stones = state.moves(), state.eval("stones")
        if state.player == seat:
            moves = [bots.choose(state)]
            if stones % (most + 1) and str(moves[0]) != f"take {stones % (most + 1)}":
                found.add(stones)
        waiting += ((play(state.copy(), move), seat) for move in moves)
    return sorted(found)


def test_it_learns_the_best_policy_and_unlearns_it_after_a_tweak(cli, nim):
    report = train(cli, nim, "--games", 12_000, "-o", "nim.bot")
    assert 12_000 <= report["games"] < 12_500 and report["earlier_games"] == 0
    assert report["curve"][-1]["against_random"]["win_share"] > 0.9
    for bot in ("trained", "trained@nim.bot", "trained:30@nim.bot"):
        assert mistakes(ruleset.load(nim), bot, 3) == []
    tweaked = ruleset.load(nim, params={"most": 4})
    with pytest.warns(UserWarning, match="nim.bot was trained under other rules"):
        assert len(mistakes(tweaked, "trained@nim.bot", 4)) >= 2
    assert train(cli, nim, "--games", 20_000, "--set", "most=4")["earlier_games"] >= 12_000
    assert mistakes(tweaked, "trained", 4) == []


def test_trained_trains_once_for_each_version_of_the_rules(cli, nim):
    def notes(*args):
        status, _, err = cli("run", nim, "--bots", "trained", *args)
        assert status == 0, err
        return err

    assert "training a bot for these rules of Nim; this takes" in notes()
    extras = "strategies: {rush: take 3}\nmetrics: {left: stones}\ndoc: A game.\n"
    write(nim, f"# A comment.\n{NIM}{extras}")
    assert notes() == ""
    (first,) = kept()
    assert "from its last one" in notes("--set", "most=4")
    (second,) = {*kept()} - {first}
    # The second training is a small part of the first.
    assert files.read(second).games - files.read(first).games < files.read(first).games / 3
    for damage in (first.read_bytes()[:-40], b"", second.read_bytes()):
        first.write_bytes(damage)
        assert ("training a bot" in notes(), notes()) == (True, "")


@pytest.mark.parametrize(
    "edit", [("start: 11", "start: 10"), ("score = 1", "score = 2"), ("stones", "pebbles")]
)
def test_a_change_to_the_rules_changes_their_hash(nim, edit):
    before = network_of(ruleset.load(nim)).rules
    assert network_of(ruleset.load(write(nim, NIM.replace(*edit)))).rules != before


def test_one_seed_trains_one_bot(cli, nim):
    for name in ("a.bot", "b.bot"):
        train(cli, nim, "--fresh", "-o", name)
    assert Path("a.bot").read_bytes() == Path("b.bot").read_bytes()


def interrupt_at(monkeypatch, batch):
    step = schedule.Schedule.step

    def stopping(self, *args):
        if self.batches == batch:
            monkeypatch.setattr(schedule.Schedule, "step", step)
            raise KeyboardInterrupt
        return step(self, *args)

    monkeypatch.setattr(schedule.Schedule, "step", stopping)


def test_ctrl_c_keeps_the_best_so_far(cli, nim, monkeypatch):
    interrupt_at(monkeypatch, 0)
    assert cli("train", nim, "-o", "nim.bot")[0] == 130 and not os.path.exists("nim.bot")
    interrupt_at(monkeypatch, 5)
    status, out, _ = cli("train", nim, "--games", 10**9, "-o", "nim.bot")
    assert (status, "stopped early" in out, files.read(Path("nim.bot")).games > 0) == (130, 1, 1)
    assert cli("run", nim, "--bots", "trained")[::2] == (0, "")


def test_a_first_use_that_was_stopped_goes_on_training(cli, nim, monkeypatch):
    interrupt_at(monkeypatch, 3)
    assert cli("run", nim, "--bots", "trained")[0] == 130
    assert "from its last one" in cli("run", nim, "--bots", "trained")[2]
    assert files.read(*kept()).games >= schedule.GAMES


def test_a_bot_that_gets_worse_is_not_kept(nim):
    game = ruleset.load(nim)
    good = training.Training(game, games=6000).run().model
    harmful = schedule.Settings(rate=-0.01)
    result = training.Training(game, games=1000, start=good, settings=harmful).run()
    assert (result.curve[0].is_kept, result.curve[-1].is_kept) == (True, False)
    assert (result.model.layers.inner == good.layers.inner).all()


def test_two_commands_train_at_once_and_one_is_stopped(nim):
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [sys.executable, "-m", "ruleset", "train", nim, "--games"]
    long, short = (
        subprocess.Popen([*command, games], stdout=subprocess.PIPE, preexec_fn=listen)
        for games in ("100000000", "8000")
    )
    assert b"Against random" in short.communicate()[0]
    long.send_signal(signal.SIGINT)
    assert b"stopped early" in long.communicate()[0]
    assert (short.returncode, long.returncode, files.read(*kept()).game) == (0, 130, "Nim")


def test_a_fault_is_reported_with_its_seed_and_moves(cli, nim):
    write(nim, NIM.replace("stones -= n", "stones -= n * 6 // (stones + n - roll(8))"))
    status, out, err = cli("train", nim, "--seed", 1)
    assert (status, out, "nim.yaml:12" in err, "seed" in err) == (1, "", True, True), err
    with pytest.raises(ruleset.PlayError) as caught:
        training.Training(game := ruleset.load(nim)).run()
    state = game.start(caught.value.seed)
    with pytest.raises(ruleset.PlayError) as again:
        for move in caught.value.moves:
            state.play(move)
    assert (str(again.value), os.path.exists(".ruleset/bots")) == (str(caught.value), False)


def test_it_mixes_its_moves_where_a_fixed_one_would_be_exploited(nim):
    spec = """
        ruleset: 1
        name: Pennies
        players: 2
        components: {vars: {side: {per: player, start: 0, range: 0..2, visible: owner}}}
        phases:
          play: {turn: choose show, until: turn == 2}
          pay:
            enter: |
              if P1.side == P2.side: P1.score = 2
              P2.score = -P1.score
        actions: {show: {pick: {n: 1..2}, secret: true, do: me.side = n}}
        end: {payoff: {range: -2..2, total: 0}}
    """
    game = ruleset.load(write(nim, spec))
    Path("p.bot").write_bytes(files.packed(training.Training(game, games=60_000).run().model))
    bots = Bots(game, "trained@p.bot")
    moves = Counter(str(bots.choose(game.start(seed))) for seed in range(400))
    assert min(moves["show 1"], moves["show 2"]) > 60


def test_a_game_with_no_choices_and_a_folder_that_cannot_be_written(cli, nim):
    write(nim, NIM.replace("1..most", "1..1"))
    Path(".ruleset").write_text("")
    with pytest.warns(UserWarning, match="the bot cannot be kept"):
        assert cli("run", nim, "--bots", "trained:5")[0] == 0


@pytest.mark.parametrize(("file", "words"), [("nim.yaml", "not a bot"), ("no/a.bot", "no folder")])
def test_a_bad_output_is_refused_before_training(cli, nim, file, words):
    status, _, err = cli("train", nim, "-o", file)
    assert (status, words in err, nim.read_text()) == (2, True, NIM.lstrip())


def test_it_takes_every_seat_that_a_bot_can(cli, nim):
    from serving import serving

    goal = "{expect: 'win_share_by_bot[\"trained:9\"] > 70%', bots: ['trained:9', random]}"
    write(nim, f"{NIM}goals: {{skill: {goal}}}")
    status, out, err = cli("test", nim, "--games", 200)
    assert (status, "training a bot" in err) == (0, True), out
    typed = "hint trained:99\nhint traned\ntake 3\nquit\n"
    _, out, _ = cli("play", nim, "--bots=human,trained", typed=typed)
    assert "A bot would play `take 3`" in out and "did you mean `trained`" in out
    assert "P2" in out and cli("play", nim, "--resume", typed="quit\n")[0] == 0
    status, out, _ = cli("simulate", nim, "--bots=trained", "--skill", "--games=40", "--json")
    assert [one["bot"] for one in json.loads(out)["skill"]] == ["trained", "trained:100"]
    status, out, err = cli("sweep", nim, "--vary=most=3,4", "--games=20", "--json")
    assert (status, len(json.loads(out)["cells"]), err.count("training 4 bots")) == (0, 2, 1)
    with serving(nim.parent, nim, "--bots=trained:5,human") as server:
        assert server.until(lambda view: view["question"])
