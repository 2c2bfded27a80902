"""Games with known odds, and ways to play them."""

import csv
import json
from textwrap import dedent

from helpers import write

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


# Each player gets the red or the blue deck, plays what they like of it, and adds a roll. A card is
# worth its `points`, and the blue deck has 4 more in all. Nobody can pay for the crown.
STALLS = """
ruleset: 1
name: Stalls
players: 2
params:
  dice: {default: 20, range: 1..60}
components:
  enums: {colour: [red, blue]}
  items:
    card:
      attrs: {colour: colour, cost: int, points: int}
      start: box
      list:
        - {id: "red{cost}", each: {cost: 1..5}, colour: red, points: 2}
        - {id: "blue{cost}", each: {cost: 1..5}, colour: blue, points: 2}
        - {id: pair, name: A Pair, copies: 2, colour: red, cost: 2, points: 2}
        - {id: gem, colour: blue, cost: 3, points: 8}
        - {id: dud, colour: blue, cost: 2, points: 0}
        - {id: crown, colour: red, cost: 99, points: 9}
        - {id: token, cost: 0, points: 0}
  zones:
    box: {of: card}
    hand: {of: card, per: player}
    table: {of: card, per: player}
  vars:
    side: {per: player, type: colour}
    coin: {per: player, start: 50}
setup: |
  P1.side = random(colour)
  P2.side = blue if P1.side == red else red
  for p in players: move [card for card in box if card.colour == p.side] to p.hand
phases:
  play:
    turns: once_each
    turn: |
      while may play | poke: me.coin += 0
      me.score += roll(dice)
actions:
  play:
    pick: {card: me.hand}
    pay: {me.coin: card.cost}
    do: move card to me.table; me.score += card.points
  poke: {pick: {card: me.table}, when: me.coin > 47, do: me.coin -= 1 + card.cost}
strategies:
  keen: [play, skip]
  idle: [skip]
"""

# Stone, sheet and shears.
HANDS = """
ruleset: 1
name: Hands
players: 2..3
components:
  enums: {sign: [stone, sheet, shears]}
  vars: {shown: {per: player, type: sign}}
define:
  beats(a, b): a == stone and b == shears or a == sheet and b == stone or a == shears and b == sheet
phases:
  play: {enter: choose show together}
actions:
  show: {pick: {hand: sign}, do: me.shown = hand}
end: {rank: "count(p for p in players if beats(me.shown, p.shown))"}
strategies: {rock: show stone, paper: show sheet, scissors: show shears}
"""


def variant(folder, base, text, name="variant.yaml"):
    write(folder / "base.yaml", base)
    return write(folder / name, f"extends: base.yaml\n{dedent(text)}")
