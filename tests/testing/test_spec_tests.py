"""`ruleset test`"""

import json
from pathlib import Path

import pytest
from helpers import write

DICE = """
ruleset: 1
name: Dice
players: 2..3
params: {goal: {default: 9, range: 1..20}}
components:
  enums: {face: [sword, shield]}
  items: {gem: {list: [ruby, jade], start: bag}}
  zones: {bag: {of: gem}, held: {of: gem, per: player, holds: it != jade or me == P1}}
  vars: {die: 0, sign: {type: face}}
setup: next_player = random([P1])
phases:
  play:
    turn: |
      die = roll(6)
      choose add | flip | grab
actions:
  add: {when: die > 1, do: me.score += die}
  flip: {do: sign = random(face)}
  grab:
    pick: {gem: bag}
    do: |
      move gem to me.held
      me.score = 6 // (die - 3)
end:
  when: {reached: any(p.score >= goal for p in players)}
"""


@pytest.fixture
def run(cli):
    def run(tests, *options):
        spec = write(Path("dice.yaml"), f"{DICE}tests:\n  {tests}")
        status, out, _ = cli("test", spec, "--json", *options)
        found = json.loads(out)["diagnostics"]
        lines = spec.read_text("utf-8").split("\n")
        marked = [lines[d["line"] - 1][d["column"] - 1 : d["end_column"] - 1] for d in found]
        errors = [
            (m, d["message"])
            for m, d in zip(marked, found, strict=True)
            if d["severity"] == "error"
        ]
        assert status == bool(errors)
        return errors or marked

    return run


@pytest.mark.parametrize(
    "keys",
    [
        "dice: 4, expect: die == 4",
        "dice: [4, 5, 6], play: [add, add], expect: [P1.score == 4, P2.score == 5, die == 6]",
        "expect: P1.score == 6, play: add, dice: 6",
        "dice: [1, shield, 2], play: flip, expect: [sign == shield, die == 2]",
        "dice: 1, legal: [grab jade, flip, grab  ruby], illegal: {add: die > 1}",
        "dice: 2, expect: can(add), then: [{dice: 1, play: add, illegal: add}]",
        "players: 3, params: {goal: 2}, given: next_player = P3, dice: 2, play: add, winners: P3",
        "params: {goal: 2}, dice: 2, play: add, ended_by: reached, legal: []",
        "seed: 7, ended_by: none",
    ],
)
def test_a_test_that_passes(run, keys):
    assert all(isinstance(note, str) for note in run(f"one: {{{keys}}}"))


@pytest.mark.parametrize(
    ("keys", "marked", "words"),
    [
        ("dice: 4, expect: die + 1 == goal", "die + 1 == goal", "`die + 1` is 5; `goal` is 9"),
        (
            "expect: me == P1 and empty(bag)",
            "me == P1 and empty(bag)",
            "hold: `bag` is [ruby, jade]",
        ),
        (
            "expect: all(g == ruby for g in bag)",
            "all(g == ruby for g in bag)",
            "false for g in [jade]",
        ),
        (
            "expect: not any(p.active for p in players)",
            "not any(p.active for p in players)",
            "[P1, P2]",
        ),
        ("expect: sign", "sign", "`sign` is none"),
        ("expect: top(P1.held).owner == P1", "top(P1.held).owner == P1", "is none here"),
        ("dice: 1, play: add, ended_by: none", "add", "`die > 1` does not hold (dice.yaml:17"),
        ("dice: 1, legal: [flip, grab ruby]", "legal", "legal too: grab jade"),
        ("dice: 1, legal: [add, flip, grab ruby, grab jade]", "add", "not legal: `die > 1`"),
        ("dice: 2, illegal: add", "add", "`add` is legal"),
        ("dice: 1, illegal: {add: die > 2}", "die > 2", "for another reason"),
        ("ended_by: reached", "reached", "not over"),
        ("winners: []", "winners", "not over"),
        ("params: {goal: 2}, dice: 2, play: add, winners: P2", "winners", "the winners are [P1]"),
        (
            "params: {goal: 2}, dice: 2, play: add, expect: me == P1",
            "me == P1",
            "no `me` in a game that is over",
        ),
        (
            "params: {goal: 2}, dice: 2, play: add, expect: can(add)",
            "can(add)",
            "needs `me`, but there is no `me` in a game that is over",
        ),
        ("dice: [2, 7], play: add, ended_by: none", "7", "`roll(6)` can give"),
        ("dice: [2, 1], play: flip, ended_by: none", "1", "`random(face)` can give"),
        ("dice: [2, 5], ended_by: none", "5", "never rolled"),
        ("dice: 3, play: grab ruby, ended_by: none", "grab ruby", "by 0 (dice.yaml:23"),
        ("given: move jade to P2.held, ended_by: none", "one", "`jade` is in P2.held"),
        ("illegal: gra ruby", "gra", "did you mean `grab`?"),
        ("play: flip", "one", "checks nothing"),
    ],
)
def test_a_failure_shows_its_place_and_the_values(run, keys, marked, words):
    ((place, message),) = run(f"one: {{{keys}}}")
    assert (place, words in message) == (marked, True), message


def test_a_group_shares_its_position_and_steps(run):
    group = """both:
    given: P2.score = 1
    dice: [4, 2]
    play: add
    tests:
      first: {given: P2.score += 2, play: add, expect: P2.score == 5}
      second: {expect: P2.score == 5}"""
    assert run(group) == [("P2.score == 5", "both: second: this does not hold: `P2.score` is 1")]
    assert run(group, "--only", "FIRST") == []


def test_rules_that_no_test_reaches(run):
    assert run("one: {dice: 2, play: add, ended_by: none}") == ["flip", "grab", "reached"]


def test_a_variant_has_only_its_own_tests(cli):
    write(Path("variant.yaml"), "extends: pompeii\nparams: {pieces: 3}")
    assert cli("test", "variant.yaml", "--no-goals")[:2] == (
        0,
        "no tests passed, 1 spec with no tests\n",
    )
    assert cli("test", "pompeii", "--only", "nothing like it")[0] == 2


def test_a_broken_spec_or_a_wrong_path_fails(cli):
    write(Path("broken.yaml"), "extends: starter\nsetup: shuffle dekc")
    status, out, _ = cli("test", "starter", "broken.yaml")
    assert (status, out.splitlines()[-1]) == (1, "1 test passed, 1 spec with errors")
    assert cli("test", "nowhere")[0] == 2


def test_a_note_on_a_rule_that_no_test_reaches_can_be_silenced(cli):
    silenced = DICE.replace("  grab:\n", "  grab:  # ruleset: ignore[untested]\n")
    test = "tests: {one: {dice: [6, 2, 6], play: [add, add, add], legal: []}}"
    spec = write(Path("dice.yaml"), silenced + test)
    assert cli("test", spec)[1].splitlines()[::3] == [
        "dice.yaml:18:3: note[untested] `flip` was never played in any test",
        "1 test passed, 1 rule not reached",
    ]


def test_an_effect_that_no_test_reaches_is_listed_at_its_cell(cli, tmp_path):
    write(tmp_path / "cards.csv", "id,effect\ngiant,me.score += 1\nghost,me.score += 100\n")
    spec = """
        ruleset: 1
        name: Cover
        players: 2
        components:
          items: {card: {attrs: {effect: effect}, start: stall, list: cards.csv}}
          zones: {stall: {of: card}}
        phases: {play: {turn: choose buy, until: true}}
        actions: {buy: {pick: {card: stall}, do: run card.effect}}
        tests: {giant: {play: buy giant, expect: P1.score == 1}}
    """
    write(tmp_path / "game.yaml", spec)
    write(tmp_path / "variant.yaml", "extends: game.yaml\ntests: {one: {expect: turn == 1}}")
    assert cli("test", "game.yaml")[1].startswith("cards.csv:3:7: note[untested]")
    assert "cards.csv" not in cli("test", "variant.yaml")[1]
