"""Whether a define or an action is inlined or called makes no difference to the game."""

import pytest
from generated import spec_text
from helpers import BUNDLED, crowded, write
from sweeps import sample, size
from test_generated import story

import ruleset
from benchmarks.cards import write_game
from ruleset.compiler.core.folding import LOOKED_UP
from ruleset.compiler.core.lowering import BUFFERS, SCALARS, STATEMENTS, STREAMS
from ruleset.compiler.lower import calls
from ruleset.compiler.moves import actions
from ruleset.language.check import defines, inlining
from ruleset.language.typed.ops import OPS


@pytest.fixture
def without_inlining(monkeypatch):
    def load(*args, **options):
        with monkeypatch.context() as patch:
            patch.setattr(actions, "_should_inline", lambda *_: False)
            patch.setattr(calls, "MOST_HOT_SCRIPTS", 0)
            patch.setattr(
                defines, "should_inline", lambda _, f: not f.recursive and inlining._must_inline(f)
            )
            return ruleset.load(*args, **options)

    return load


def shared_part(ours, theirs):
    """Calls take a few more steps, so a game that runs out of them can stop at another point."""
    if "endless" in (ours[-1]["end"], theirs[-1]["end"]):
        length = min(len(ours), len(theirs)) - 1
        return ours[:length], theirs[:length]
    return ours, theirs


@pytest.mark.parametrize("seed", range(100, size(112, 200)))
def test_random_specs(without_inlining, tmp_path, seed):
    path = write(tmp_path / "game.yaml", spec_text(seed))
    inlined = ruleset.load(path, engine="python")
    called = without_inlining(path, engine="python" if seed % 10 else "native")
    for number in range(2):
        ours, theirs = shared_part(story(called, number), story(inlined, number))
        assert ours == theirs


@pytest.mark.parametrize("name", sample(BUNDLED, 3, keep=["deck-builder"]))
def test_bundled_games(without_inlining, name):
    inlined = crowded(name)
    called = without_inlining(name, inlined.players, engine="python")
    ours, theirs = called.start(1), inlined.start(1)
    for number in range(150):
        assert ours.moves() == theirs.moves()
        if ours.over:
            break
        move = ours.moves()[number * 7 % len(ours.moves())]
        ours.play(move)
        theirs.play(move)
    for seat in range(inlined.players):
        assert (ours.view(seat), ours.log(seat)) == (theirs.view(seat), theirs.log(seat))


def test_a_fault_in_a_call_is_put_off_as_it_is_inline(without_inlining, overlay):
    text = """
    define:
      top_rank(place): top(place).rank
    phases: {play: {turn: choose take else wait}}
    actions:
      take: {pick: {card: pile}, when: [card.rank > 0, top_rank(pile) > 1]}
    """
    assert list(map(str, without_inlining(overlay(text)).start(1).moves())) == ["wait"]


def test_a_secret_pick_stays_secret_through_a_call(without_inlining, overlay):
    text = """
    setup: shuffle deck; move top(deck, 2) to P1.hand
    define:
      draw_some(how_many): |
        if how_many > 0: move top(deck, 1) to me.hand; move bottom(me.hand) to bottom of deck
        choose wait
    phases: {play: {turn: choose plan}}
    actions: {plan: {pick: {k: 0..1}, secret: true, do: draw_some(k)}}
    """
    game, seen = without_inlining(overlay(text)), []
    for move in ("plan 0", "plan 1"):
        state = game.start(1)
        state.play(move)
        seen.append((state.view(1), state.log(1)))
    assert seen[0] == seen[1]


def test_a_define_is_checked_and_compiled_once_for_each_signature(make):
    chain = "".join(f"  f{n}(k): f{n + 1}(k) + f{n + 1}(k)\n" for n in range(18))
    game = make(f"define:\n{chain}  f18(k): k\nsetup: n = f0(P1.coins + 1)")
    assert game.start(1).eval("n") == 2**18
    assert len(game.program.functions) < 100


def test_more_sites_and_deeper_nesting_add_no_copies_of_the_cards(tmp_path):
    def decisions(*shape):
        graph = ruleset.load(write_game(tmp_path, *shape)).program.graph
        return sum(node.kind == "decision" for node in graph)

    assert decisions(40, 1, 2) == decisions(40, 8, 16) > 20


def test_the_state_does_not_grow_with_the_number_of_scripts(make):
    def slots(scripts):
        cards = ", ".join(
            f'{{id: card{n}, act: "let k = n + {n % scripts}; may wait; n = k"}}' for n in range(40)
        )
        text = f"components: {{items: {{pawn: {{attrs: {{act: effect}}, list: [{cards}]}}}}}}\n"
        return len(make(text + "phases: {play: {turn: run top(me.supply).act}}").program.initial)

    assert slots(40) == slots(1)


def test_every_op_has_a_lowering():
    lowered = {key for table in (SCALARS, STREAMS, BUFFERS, STATEMENTS) for key in table}
    # `groups.py` lowers these three, which give collections of collections.
    others = {"groups", "subsets", "components", *LOOKED_UP}
    assert {key for key in lowered if isinstance(key, str)} | others == set(OPS)
