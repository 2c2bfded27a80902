"""Moves that an edit cuts off come back through any chain of edits and restarts."""

import json
from contextlib import contextmanager

import pytest
from helpers import ROOT, game, play_out, write
from playwright.sync_api import expect
from serving import seated, serving
from sweeps import sample

POMPEII = (ROOT / "specs/pompeii.yaml").read_text("utf-8")
RULE = "      - not cell.lava\n"
SEED = 15
TABLE = "game.yaml", "game.json", "--resume", "--bots=human"


def with_rules(*rules):
    return POMPEII.replace(RULE, RULE + "".join(f"      - {rule}\n" for rule in rules), 1)


def saved_moves(folder):
    return json.loads((folder / "game.json").read_text("utf-8"))["moves"]


@pytest.fixture
def moves(cli, tmp_path):
    """A game that is played into the escape. It places on a 9 before it places on a star."""
    write(tmp_path / "game.yaml", POMPEII)
    moves = [str(move) for move in play_out(game("pompeii").start(SEED)).history][:-2]
    options = "--seed", SEED, "--bots=human", "--save=game.json"
    assert cli("play", "game.yaml", *options, typed="\n".join(moves))[0] == 0
    return moves


@contextmanager
def watching(chromium, folder, *options):
    with (
        serving(folder, *TABLE, *options) as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        yield server, page


def shows(page, words):
    expect(page.locator(".notice")).to_contain_text(words, timeout=60_000)


@pytest.mark.parametrize("bots", sample(["human", "human,greedy"], 1))
def test_two_cuts_are_both_undone(chromium, tmp_path, moves, bots):
    with watching(chromium, tmp_path, f"--bots={bots}") as (server, page):
        write(tmp_path / "game.yaml", with_rules("not cell.star"))
        shows(page, "`not cell.star` does not hold")
        write(tmp_path / "game.yaml", with_rules("not cell.star", "cell.number != 9"))
        shows(page, "`cell.number != 9` does not hold")
        assert "every move" not in page.inner_text("#notices")
        write(tmp_path / "game.yaml", POMPEII)
        shows(page, "every move still stands")
        assert saved_moves(tmp_path)[: len(moves)] == moves


def test_a_cut_outlasts_restarts_and_the_terminal(chromium, cli, tmp_path, moves):
    write(tmp_path / "game.yaml", with_rules("not cell.star"))
    assert "`not cell.star` does not hold" in cli("play", *TABLE)[2]
    with watching(chromium, tmp_path) as (_, page):
        shows(page, "`not cell.star` does not hold")
        write(tmp_path / "game.yaml", with_rules("cell.number != 9"))
        shows(page, "`cell.number != 9` does not hold")
    assert (len(saved_moves(tmp_path)) < len(moves), cli("replay", "game.json")[0]) == (True, 0)
    write(tmp_path / "game.yaml", POMPEII)
    with watching(chromium, tmp_path) as (_, page):
        assert (saved_moves(tmp_path), page.inner_text("#notices")) == (moves, "")


def test_a_persons_move_settles_a_cut(cli, tmp_path, moves):
    write(tmp_path / "game.yaml", with_rules("cell.number != 9"))
    cli("play", *TABLE, typed="1\n1\n1\n1\n")
    settled = saved_moves(tmp_path)
    write(tmp_path / "game.yaml", POMPEII)
    cli("play", *TABLE)
    assert saved_moves(tmp_path) == settled != moves[: len(settled)]
    assert json.loads((tmp_path / "game.kept-1.json").read_text("utf-8"))["moves"] == moves


def test_a_rule_that_reads_a_hand_is_told_only_to_its_player(tmp_path, moves):
    with serving(tmp_path, *TABLE) as server:
        write(tmp_path / "game.yaml", with_rules("all(c.number == 0 for c in me.hand)"))
        own, other = (server.until(lambda view: view["notices"], seat) for seat in (0, 1))
        assert "c.number == 0" in own["notices"][0]["detail"]
        assert other["notices"][0]["detail"].endswith("because it could tell a secret.")
        assert "c.number" not in server.errors
