"""In a game whose seats are alike, no bot may do better in one seat than in another."""

import json

import pytest
from helpers import write
from sweeps import size

AUCTION = """
ruleset: 1
name: Auction
players: 2..3
components:
  items:
    card:
      per: player
      attrs: {value: int}
      start: hand
      list: [{id: "c{value}", each: {value: 1..4}}]
  zones:
    hand: {of: card, per: player, visible: owner}
    bid: {of: card, per: player, visible: owner}
    spent: {of: card, per: player}
  vars:
    lots: 0
    offer: {per: player, start: 0, range: 0..3, visible: owner}
    purse: {per: player, start: 5, range: 0..5}
define:
  amount(p): p.offer + sum(card.value for card in p.bid)
phases:
  bidding:
    turn: choose ACTION
    turns: once_each
    exit: |
      let high = max(amount(p) for p in players)
      lots += 1
      for p in players:
        if amount(p) == high: p.score += lots
        p.purse = max(0, p.purse - p.offer)
        p.offer = 0
        move all p.bid to p.spent
    next: bidding if lots < 3 else end
actions:
  whisper: {pick: {n: 0..3}, when: n <= me.purse, secret: true, do: me.offer = n}
  lay: {pick: {card: me.hand}, do: move card to me.bid}
"""
GAMES = 1200
TOLERANCE = 0.05  # 3.5 standard errors of a share, at the most


@pytest.mark.parametrize("bot", ["random", "greedy", "mcts:300"])
@pytest.mark.parametrize(
    "game",
    [
        "goofspiel --set cards=3",
        "whisper.yaml",
        *size([], ["goofspiel --set cards=4 --players 3", "lay.yaml"]),
    ],
)
def test_no_seat_is_favoured(cli, tmp_path, game, bot):
    for action in ("whisper", "lay"):
        write(tmp_path / f"{action}.yaml", AUCTION.replace("ACTION", action))
    options = "--games", GAMES, "--seed", 1, "--jobs", 1, "--bare", "--json"
    shares = json.loads(cli("simulate", *game.split(), "--bots", bot, *options)[1])["win_share"]
    assert shares == pytest.approx([1 / len(shares)] * len(shares), abs=TOLERANCE)
