import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from helpers import ROOT, game, play_out, said

import ruleset
from interpreter import ir
from interpreter.backends.llvm.native import NativeBackend
from interpreter.execute import runner, seeds
from interpreter.execute.explicit_chance import DrivenMachine
from interpreter.execute.machine import APPLY
from interpreter.linker.link import Flags, link
from interpreter.runtime.rules import bot_rng, game_rng


def test_the_generators_are_the_published_ones():
    words = [word - game_rng.BIAS for word in (1, 2, 3, 4)]
    assert [game_rng.next_word(words, 0) for _ in range(5)] == [
        11520,
        0,
        5927040,
        70819200,
        2031721883,
    ]
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [bot_rng.output(1234567, index) % 2**64 for index in range(3)] == published
    state = game("pig").start(1234567)
    words = (state.game.program.read(state.slots, "generator", n) for n in range(4))
    whole = sum(word + game_rng.BIAS << 32 * n for n, word in enumerate(words))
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
    assert (loaded.compiled.machine.engine, state.log()) == ("native", expected.log())


def test_without_llvmlite(monkeypatch):
    monkeypatch.setitem(sys.modules, "interpreter.backends.llvm.native", None)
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


@pytest.mark.parametrize("index", [-1, 3, 2**40])
def test_native_code_cannot_reach_outside_an_array(index):
    place, cells = ir.Local(), ir.Array(3)
    poke = ir.Function([place], [ir.Store(cells, place, ir.TRUE), ir.Return(cells[place])])
    backend = NativeBackend(link(game("pig").program, ["poke"], Flags(), extra={"poke": poke}))
    assert backend.run("poke", 2) == 1
    with pytest.raises(IndexError):
        backend.run("poke", index)


def test_the_shortcut_keeps_count_of_references_and_refuses_what_does_not_fit():
    loaded = game("connect-four", 2, "native")
    state = loaded.start(1)
    shortcut, slots, names = (
        loaded.compiled.machine._shortcuts[APPLY],
        state.slots,
        loaded.compiled.namer.plain,
    )
    move = state.moves()[0]
    held = sys.getrefcount(move), sys.getrefcount(slots)
    gc.collect()
    blocks = sys.getallocatedblocks()
    for _ in range(2000):
        assert shortcut(slots, 1, names)[3][0] is move
        assert shortcut(slots, 1, names[:3])[3] is None
        assert shortcut(slots[1:], 1, names) is shortcut(slots) is None
    gc.collect()
    assert (sys.getrefcount(move), sys.getrefcount(slots)) == held
    assert sys.getallocatedblocks() - blocks < 500
    for args in ((None, 1, names), (slots, "1", names)):
        with pytest.raises(TypeError):
            shortcut(*args)


def test_threads_can_share_a_game():
    def history(engine, seed):
        return play_out(game("kalah", 2, engine).start(seed), "random,mcts:5").history

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(partial(history, "native"), range(12)))
    assert together == [history("python", seed) for seed in range(12)]


def test_driven_chance_is_the_same_on_both_engines(make):
    program = make("setup: n = roll(2) + 10 * roll(3) + 100 * roll(5)").program
    for engine in ("python", "native"):
        machine = DrivenMachine(program, engine)
        asked = [machine.drive(None, 0, [1] * given).bounds[0] for given in range(3)]
        assert asked == [2, 3, 5]
