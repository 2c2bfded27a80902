"""`ruleset debug`, driven through a pipe."""

import json
import random

import pytest
from helpers import BUNDLED, game, write
from sweeps import sample, size

from ruleset.debug.recording import TracedGame
from ruleset.debug.timeline import Timeline
from ruleset.saves.format import state_hash

MILL = """
ruleset: 1
name: Mill
players: 2
components:
  items:
    card:
      per: player
      start: hand
      attrs: {power: int}
      stats: {power: it.power}
      active: it in me.field
      list:
        - {id: ox, power: 3}
        - id: banner
          power: 1
          abilities: |
            for unit in me.field if unit != it: unit.power += 2
            on rested: me.coins += 5
  zones:
    hand: {of: card, per: player, visible: owner}
    field: {of: card, per: player}
  vars: {coins: {per: player, start: 2}}
events: [rested]
define:
  worth(card): |
    let doubled = 2 * card.power
    doubled
phases:
  main: {turn: choose play | rest, until: turn > 6}
actions:
  play:
    pick: {card: me.hand}
    when: me.coins > 0
    do: |
      move card to me.field
      let price = 1
      me.coins -= price
      me.score += worth(card)
    ensure: me.coins >= 0
  rest:
    do: raise rested
setup: "for p in players: shuffle p.hand"
"""
OPENING = "play play ox\nplay rest\nplay play banner\n"


@pytest.fixture
def debug(cli, tmp_path):
    write(tmp_path / "mill.yaml", MILL)

    def run(typed, file="mill.yaml", *options, status=0):
        """Returns the answer to each command."""
        found, out, err = cli("debug", file, *options, typed=typed)
        assert (found, err) == (status, ""), out
        return [part.partition("\n")[2].strip() for part in out.split("(debug) ")[1:-1]]

    return run


def test_stepping_by_moves_and_by_lines(debug):
    typed = "back 2\nprint P1.score\nnext\ngoto 3\nstep back\nprint\nstep back\nprint P1.coins\n"
    *_, back, score, forth, end, _, _, _, _ = debug(OPENING + typed)
    assert (back, score) == ("After move 1 (P1: play ox), P2 decides.", "6")
    assert (forth[:13], end[:13]) == ("After move 2 ", "After move 3 ")
    *_, here, names, price, _, after = debug(
        OPENING + "goto 0\nstep\nstep\nstep\nstep\nprint\np price + card.power\ns\np me.coins\n"
    )
    assert here == "In move 1 (P1: play ox), before\n  mill.yaml:37: me.coins -= price"
    assert (names, price, after) == ("me = P1\ncard = ox\nprice = 1", "4", "1")


def test_a_line_breakpoint_does_not_stop_in_a_move_that_is_only_tried(debug):
    answers = debug(OPENING + "goto 0\nbreak 38\nc\nc\ncontinue back\n")
    assert [answer.split("\n")[1][:9] for answer in answers[-3:]] == [
        "In move 1",
        "In move 3",
        "In move 1",
    ]


def test_a_breakpoint_in_a_modifier_stops_when_a_rule_reads_the_stat(debug):
    typed = "play play banner\ngoto 0\nbreak mill.yaml:17\nc\n"
    assert "In move 1 (P1: play banner), before\n  mill.yaml:17: " in debug(typed)[-1]


def test_a_condition_stops_just_after_the_line_that_makes_it_true(debug):
    *_, stop, _, again = debug(
        OPENING + "goto 0\nbreak if P1.coins == 0\nc\ngoto 3\ncontinue back\n"
    )
    assert stop == again and stop.endswith(
        "(P1: play banner), after\n  mill.yaml:37: me.coins -= price"
    )


def test_why(debug):
    typed = (
        "play play ox\nwhy play ox\nwhy rest\nwhy P1.coins\nwhy bottom(P1.field).power\nwhy turn\n"
    )
    *_, illegal, legal, coins, power, turn = debug(OPENING + typed)
    assert "`play ox` is illegal" in illegal and legal == "`rest` is legal."
    assert coins == (
        "`P1.coins` is 0. It changed from 1 in move 3 (P1: play banner), at\n"
        "  mill.yaml:37: me.coins -= price"
    )
    assert power.startswith("`bottom(P1.field).power` is 5. It changed from 3 in move 3")
    assert power.endswith("mill.yaml:17: unit.power += 2\n      3 → 5 for ox, by banner")
    assert "in move 4 (P2: play ox), as the game went on" in turn


def test_a_trace_has_each_line_and_trigger_with_its_changes(debug):
    assert debug(OPENING + "play rest\ntrace\n")[-1].split("\n")[1:6] == [
        "  mill.yaml:40: the move `rest`",
        "  mill.yaml:41: raise rested",
        "  mill.yaml:18: banner triggers: on rested",
        "  mill.yaml:18: me.coins += 5",
        "      P1.coins: 0 → 5",
    ]


def test_a_spec_test_can_be_debugged(debug, cli, tmp_path):
    case = "tests: {a rich start: {given: P1.coins = 9, play: play ox, expect: true}}\n"
    write(tmp_path / "mill.yaml", MILL + case)
    assert debug("goto end\nprint P1.coins\n", "mill.yaml", "--test", "RICH")[1] == "8"
    status, _, err = cli("debug", "mill.yaml", "--test", "poor")
    assert (status, "the tests are: a rich start" in err) == (2, True)


def test_a_move_can_have_a_cards_name_and_a_local_has_no_history(debug):
    options = "duel", "--set", "deck1=foundry"
    assert (
        "(P1: play Tin_Sentry)"
        in debug("goto 3\nplay play Tin Sentry\n", *options, "--bots", "greedy")[1]
    )
    assert "no history" in debug("play play ox\nstep back\nwhy me\n")[-1]


def test_a_view_hides_what_the_seat_cannot_see(debug):
    whole, own = debug("view\nview P2\n")
    assert (whole.count("banner"), own.count("banner")) == (2, 1)


def test_a_saved_fault_is_reached_with_its_locals_and_the_file_is_unchanged(debug, cli, tmp_path):
    write(tmp_path / "mill.yaml", MILL.replace("+= worth(card)", "+= 6 // (card.power - turn)"))
    assert cli("validate", "mill.yaml", "--playouts", 20)[0] == 1
    (saved,) = tmp_path.rglob("*.json")
    before = saved.read_bytes()
    stop, power = debug("continue\nprint card.power - turn\n", saved)
    assert "mill.yaml:38: me.score += 6" in stop and "(tried for `ensure`)\nThe game stops" in stop
    assert (power, saved.read_bytes()) == ("0", before)
    write(tmp_path / "mill.yaml", MILL)
    assert "stops" not in debug("continue\n", saved, "--spec", "mill.yaml")[0]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("nxet", "did you mean `next`?"),
        ("next two", "a whole number is due"),
        ("break 3", "no statement begins on line 3 of mill.yaml; the nearest"),
        ("break other.yaml:3", "the spec's files are mill.yaml"),
        ("break if P1.coins", "error[type]"),
        ("print coins +", "error[syntax]"),
        ("print roll(6)", "cannot use chance"),
        ("play play cow", "cannot be played"),
        ("view P7", "the seats are P1, P2"),
        ("trace 99", "no move 99"),
        ("delete 4", "no breakpoint 4"),
        ("test", "no move has been made yet"),
        ("test plya ox", "did you mean `play`?"),
    ],
)
def test_a_mistake_is_named_and_the_session_goes_on(debug, typed, words):
    mistake, value = debug(f"{typed}\nprint P2.coins\n", status=1)
    assert words in mistake and value == "2"


@pytest.mark.parametrize("name", sample(BUNDLED, 2, "debug", keep=["duel", "draft"]))
def test_tracing_does_not_change_a_game(name):
    state, rng, moves, hashes = game(name, None).start(5), random.Random(5), [], []
    while not state.over and len(moves) < size(25, 200):
        state.play(move := rng.choice(state.moves()))
        moves.append(str(move))
        hashes.append(state_hash(state))
    traced = TracedGame(state.game.compiled.document, state.game.players, {})
    timeline = Timeline(traced, 5, moves, lambda _: None)
    assert [state_hash(timeline.outcome(n + 1).state) for n in range(len(moves))] == hashes
    assert json.dumps(timeline.outcome(len(moves)).state.log()) == json.dumps(state.log())
    assert any(timeline.steps(n + 1) for n in range(len(moves)))
