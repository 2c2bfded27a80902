"""Games with known odds, and ways to play them."""

import csv
import json

from ruleset.bots import Bots
from ruleset.lab.measure.report import about, full_report
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side

# Each player rolls a die, and the higher wins. `edge` is added to P1's roll, and `luck` to that of
# whoever has the clover. `waste` changes which game a seed gives, and nothing else.
DUEL = """
ruleset: 1
name: Duel
players: 2..3
params:
  edge: {default: 0, range: 0..5}
  luck: {default: 0, range: 0..5}
  waste: {default: 0, range: 0..3}
require: edge + luck < 10
components:
  items:
    charm: {list: [clover, coin, key, ring], start: bag}
  zones:
    bag: {of: charm, visible: none}
    pocket: {of: charm, per: player}
setup: |
  repeat waste: shuffle bag
  shuffle bag
  for p in players: move top(bag) to p.pocket
phases:
  play: {turn: choose throw | toss, turns: once_each}
define:
  cast: me.score = roll(6) + (edge if me == P1 else 0) + (luck if top(me.pocket) == clover else 0)
actions:
  throw: {do: cast}
  toss: {pick: {hand: 1..3}, do: cast}
metrics:
  points: me.score
  six: any(p.score == 6 for p in players)
"""


def batch(game, games, seed=1, bots="random", **options):
    return Lab().play([Side(Bots(game, bots))], seed, games, **options)


def report(game, games, seed=1, bots="random"):
    return full_report(about(game, Bots(game, bots).names), batch(game, games, seed, bots).tally)


def as_json(cli, *args, status=0):
    """With random bots and seed 1, unless the arguments say otherwise."""
    command, *rest = args
    got, out, err = cli(command, "--bots", "random", "--seed", 1, "--json", *rest)
    assert got == status, err
    return json.loads(out)


def timeless(found):
    return {key: value for key, value in found.items() if key != "timing"}


def rows_in(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
