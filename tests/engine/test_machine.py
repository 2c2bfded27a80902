import sys

import pytest
from helpers import ROOT, game, play_out, said

import ruleset
from interpreter import runner, seeds
from interpreter.runtime import chance, luck


def test_the_generators_are_the_published_ones():
    words = [word - chance.BIAS for word in (1, 2, 3, 4)]
    assert [chance.next_word(words, 0) for _ in range(5)] == [
        11520,
        0,
        5927040,
        70819200,
        2031721883,
    ]
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [luck.output(1234567, index) % 2**64 for index in range(3)] == published
    state = game("pig").start(1234567)
    words = (state.game.program.read(state._position.slots, "generator", n) for n in range(4))
    whole = sum(word + chance.BIAS << 32 * n for n, word in enumerate(words))
    assert whole == published[1] << 64 | published[0]


def test_each_game_of_a_batch_is_dealt_differently():
    deals = {str(game("sunset").start(seeds.batch_seed(1, n)).snapshot()) for n in range(100)}
    assert len(deals) == 100


def test_auto_changes_engine_in_mid_game(monkeypatch):
    loaded = ruleset.load("sunset")
    state, expected = loaded.start(1), game("sunset").start(1)
    monkeypatch.setattr(runner, "PATIENCE_SECONDS", 0)
    play_out(state)
    play_out(expected)
    assert (loaded._machine.engine, state.log()) == ("native", expected.log())


def test_without_llvmlite(monkeypatch):
    monkeypatch.setitem(sys.modules, "interpreter.backends.native", None)
    monkeypatch.setattr(runner, "PATIENCE_SECONDS", -1)
    with pytest.raises(ruleset.RulesetError, match="needs llvmlite"):
        ruleset.load("sunset", engine="native")
    with pytest.warns(UserWarning, match="using the python engine"):
        assert ruleset.load("sunset").start(1).moves() == game("sunset").start(1).moves()


def test_a_long_log_is_whole_on_the_native_engine(make):
    state = make("setup: |\n  for x in 1..3000: say '{x}'", engine="native").start(1)
    assert said(state) == [str(x) for x in range(1, 3001)]


def test_the_engine_names_no_game():
    words = ("pompeii", "sunset", "lava", "eruption", "gallery", "landscape", "painter")
    sources = [path for name in ("ruleset", "interpreter") for path in (ROOT / name).rglob("*.py")]
    assert len(sources) > 50
    assert [(p.name, w) for p in sources for w in words if w in p.read_text("utf-8").lower()] == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: game("sunset").start(-1),
        lambda: game("sunset").start(1, phase="nope"),
        lambda: game("sunset").start(1).view(2),
        lambda: game("sunset").start(1).resample(-1),
        lambda: ruleset.load("sunset", engine="fast"),
    ],
)
def test_wrong_arguments(call):
    with pytest.raises(ValueError):
        call()
