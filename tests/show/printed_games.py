"""Small games whose cards have names, texts, images and stats."""

import csv

from helpers import write

ODD_NAMES = [
    "=1+1",
    "<script>alert(1)</script>",
    "[bold]Loud[/bold]",
    "{x} marks {cost}",
    'The "Quoted" O\'Neil',
    "Red \x1b[31malert",
    "شیر دریایی",
    "Fox 🦊",
    "snake_case, twice",
    "Miller’s Dog",
]
SHOWN_NAMES = [name.replace("\x1b", "\\u001b") for name in ODD_NAMES]
ART = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="160" height="90" viewBox="0 0 16 9">'
    "<script>alert(1)</script>"
    '<path d="M0 0h16v9H0z" fill="skyblue"/><path d="M1 9l7-7 7 7z" fill="seagreen"/></svg>'
)
LONG = " ".join(["Whenever the tide turns, each boat in the harbour drifts one berth."] * 5)

ODD = """
ruleset: 1
name: Odd
players: 2
components:
  items:
    card: {attrs: {cost: int, text: text}, per: player, start: hand, list: [odd.csv, ALERT]}
  zones:
    hand: {of: card, per: player, visible: owner}
    town: {of: card, per: player}
phases:
  main: {turn: choose play, until: empty(P2.hand)}
actions:
  play:
    pick: {card: me.hand}
    do: move card to me.town; me.score += card.cost * round
"""

CAMP = f"""
ruleset: 1
name: Camp
players: 2
params: {{bonus: 2}}
components:
  enums:
    goods: [wood, stone]
    keyword: [flying, brave]
  stats: {{reach: 3}}
  items:
    card:
      per: player
      start: hand
      attrs:
        fee: int per goods
        power: int
        keywords: set of keyword
        text: text
        flavour: text
        art: image
        effect: effect
      vars: {{wounds: 0}}
      active: it in me.field
      stats: {{flying: flying in it.keywords, power: it.power}}
      list:
        - name: Drummer's Boy
          fee: {{wood: 2, stone: 1}}
          power: 1
          art: art.svg
          text: Your other units have +{{bonus}} power, and he has {{power}}. Pay {{W}} or {{fee}}.
          flavour: He keeps time.
          abilities: |
            for unit in me.field if unit != it: unit.power += bonus
            me.reach += 1
        - name: Grey Owl
          power: 2
          keywords: [flying, brave]
          effect: me.score += 12345
        - name: Net Maker
          power: 3
          text: "{LONG}"
          abilities: |
            on it enters field: create Pup in me.field; create Pup in me.field
            on my turn begins: destroy top(me.field)
            for unit in after(me).field: unit.flying = false; unit.power -= 1
        - {{name: Pup, power: 1, copies: 0, spares: 2}}
    scout:
      per: player
      start: camp
      stats: {{speed: 2}}
  boards:
    trail: {{grid: 3x1, of: scout, stats: {{cover: 1}}}}
  zones:
    hand: {{of: card, per: player, visible: owner}}
    field: {{of: card, per: player}}
    camp: {{of: scout, per: player}}
  vars:
    stock: {{per: [player, goods], start: 5}}
setup: |
  move top(P1.camp) to trail.a1
  top(trail.a1).speed += 1
  trail.b1.cover -= 1
phases:
  main: {{turn: may play, until: round > 3}}
actions:
  play:
    doc: Play a card.
    pick: {{card: me.hand}}
    pay: {{me.stock: card.fee}}
    do: move card to me.field; run card.effect
"""


def odd(folder):
    """The names that a sheet cannot hold are written in YAML."""
    alert = r'{name: "Red \e[31malert", cost: 5, text: "Text of \e[2J"}'
    alert += ', {id: marks, name: "{x} marks {cost}", cost: 3, text: "{x} costs {cost}"}'
    with (folder / "odd.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([name, cost, f"Text of {name}"] for cost, name in enumerate(ODD_NAMES))
        csv.writer(file).writerows(
            [["name", "cost", "text"], *(r for r in rows if r[1] not in (3, 5))]
        )
    return write(folder / "odd.yaml", ODD.replace("ALERT", alert))


def camp(folder, more=""):
    write(folder / "art.svg", ART)
    return write(folder / "camp.yaml", CAMP + more)
