"""Two states that a seat cannot tell apart give it the same bytes."""

import json
import random

import pytest
from helpers import BUNDLED, crowded, game, write
from matches import loaded, random_matches, scene
from serving import serving
from sweeps import sample

from ruleset.play.match import MatchStep, Refused
from ruleset.play.refusals import why_not
from ruleset.terminal.position import render_position

WITH_SECRETS = [name for name in BUNDLED if crowded(name).program.has_secrets]


def outcome(work):
    try:
        return work()
    except Refused as error:
        return str(error)


def clicks(own, rng):
    """Two places on the table, which may well be those of hidden items."""
    zones = [
        zone for n, zone in enumerate(own.words.program.zones) if not own.seat_view.is_empty(n)
    ]
    return [f"i:{rng.choice(zones).name}#{depth}" for depth in (1, 2)]


def all_that_is_sent(match, seat, tries):
    own, rng = scene(match, seat), random.Random(1)
    sent = [own.packed, [line.plain for line in render_position(match.people, own.seat_view)]]
    sent.append(outcome(lambda: match.undone(seat).revision))
    if own.picker:
        path = []
        while not (question := own.picker.ask(path)).move:
            sent.append(question)
            sent += (why_not(own.picker, path, key) for key in clicks(own, rng))
            path.append(rng.choice(question.options).key)
        sent += (outcome(lambda move=move: match.played(move).revision) for move in tries)
    return sent


def twin_of(match, seat, seed):
    """With other secrets and other draws to come, after the same past."""
    guess = match.state.resample(seat, seed)
    guess.past = match.state.past
    if isinstance(outcome(lambda: match.undone(seat).revision), int):
        # Nothing has been drawn since the seat's move, in either.
        start = match.loaded.game.program.base("generator")
        guess.slots[start : start + 4] = match.state.slots[start : start + 4]
    return match._replace(steps=(*match.steps[:-1], MatchStep(guess, match.steps[-1].move)))


@pytest.mark.parametrize("name", sample(WITH_SECRETS, 1, "sent", keep=["railways"]))
def test_what_is_hidden_changes_nothing_that_is_sent(name):
    tries, differed = [], 0
    for number, match in enumerate(random_matches(loaded(name), 2, 30)):
        tries = [*map(str, match.state.moves()[:3]), *tries][:20]
        for seat in {match.state.player, match.last_person() or 0, number % len(match.seats)}:
            twin = twin_of(match, seat, number)
            differed += twin.state.snapshot() != match.state.snapshot()
            assert all_that_is_sent(twin, seat, tries) == all_that_is_sent(match, seat, tries)
    assert differed


SECRETS = """
    extends: starter
    components:
      vars: {bet: {per: player, start: 0, range: 0..3, visible: owner}}
      zones: {kept: {of: card, per: player, visible: owner}}
    setup: |
      move [sun1, sun2, moon3] to P1.hand
      shuffle deck
      move top(deck, 3) to P2.hand
    phases:
      trick: {turn: choose wager; choose hide, exit: choose nod together, next: trick}
    actions:
      play: null
      wager: {pick: {amount: 0..3}, secret: true, say: "{me} bets {amount}", do: me.bet = amount}
      hide: {pick: {card: me.hand}, say: "{me} hides {card}", do: move card to me.kept}
      nod: {pick: {times: 1..3}}
    tests: {}
    look:
      items: {card: {label: "{it.rank}", cases: {sun: {symbol: ☀}}}}
"""


def session(folder, spec, seed, rivals_seed):
    """Every answer to P1, with its headers, and P2's last view."""
    folder.mkdir()
    write(folder / "game.yaml", spec)
    rng, sent = random.Random(rivals_seed), []
    with serving(
        folder, "game.yaml", "--bots=human", f"--seed={seed}", "--save=game.json"
    ) as server:
        seat = server.seats[0]

        def look_around():
            sent.extend(
                server.raw(seat + path) for path in ("", "/view", "/layout", "/review?step=0")
            )
            at = {"changes": server.view()["changes"]}
            for move in ("hide star9", "hide P2.hand#1", "wager 9", "nod"):
                sent.append(server.raw(f"{seat}/move", {**at, "move": move}))
            sent.append(server.raw(f"{seat}/pick", {**at, "path": ["i:P2.hand#1"]}))
            sent.append(server.raw(f"{seat}/again", at))
            sent.append(server.raw(f"{seat}/hint", at))
            sent.append(server.raw(f"{seat}/why", {**at, "path": [], "key": "i:P2.hand#1"}))
            server.ask(f"{server.seats[1]}/note", {"step": 0, "text": f"My seed is {seed}"})

        for move in ("wager 2", "hide sun1", None, None):
            look_around()
            if move:
                sent.append(
                    server.raw(f"{seat}/move", {"changes": server.view()["changes"], "move": move})
                )
            else:
                server.move(server.some_move(server.view(1), rng, 1), 1)
        sent.append(server.raw(f"{seat}/undo", {"changes": 4}))
        rival = server.view(1)
        write(
            folder / "game.yaml",
            spec.replace(
                "amount: 0..3}", "amount: 0..3}, when: me == P1 or amount < 0 or turn > 9"
            ).replace("choose wager;", "choose wager if able;"),
        )
        server.until(lambda view: view["notices"])
        look_around()
    return sent, rival


def test_two_servers_with_other_secrets_send_a_seat_the_same_bytes(tmp_path):
    first, rival = session(tmp_path / "a", SECRETS, 1_234_567, 1)
    second, other_rival = session(tmp_path / "b", SECRETS, 7_654_321, 5)
    assert first == second
    assert rival["players"][1] != other_rival["players"][1] and rival["log"] != other_rival["log"]
    assert b"before move 3" in first[-11][2]


def test_an_edit_tells_nobody_anothers_secret_move(cli, tmp_path):
    spec = write(tmp_path / "game.yaml", SECRETS)
    with serving(tmp_path, "game.yaml", "--bots=human", "--save=game.json") as server:
        server.move("wager 2")
        server.move("hide sun1")
        write(spec, SECRETS.replace("next: trick}", "next: trick, first: P2}"))
        notices = server.until(lambda view: view["notices"], 1)["notices"]
    status, out, err = cli("play", spec, "game.kept-1.json", "--resume", "--bots=random,human")
    for told in (str(notices), out + err):
        assert (status, "before move 2" in told, "sun1" in told) == (0, True, False)


def test_so_do_two_deals_of_pompeii(tmp_path):
    deals = {}
    for seed in range(100):
        zones = game("pompeii").start(seed).snapshot()["zones"]
        deals.setdefault((*zones["P1.hand"], zones["deck"][0]), []).append(seed)
    sent = []
    for seed in max(deals.values(), key=len)[:2]:
        with serving(tmp_path, "pompeii", "--bots=human", f"--seed={seed}") as server:
            before = server.raw(f"{server.seats[0]}/view")
            server.move(server.some_move(json.loads(before[2]), random.Random(1)))
            sent.append(
                [
                    before,
                    server.raw(f"{server.seats[0]}/view"),
                    server.raw(f"{server.seats[1]}/view"),
                ]
            )
    assert sent[0][:2] == sent[1][:2] and sent[0][2] != sent[1][2]
