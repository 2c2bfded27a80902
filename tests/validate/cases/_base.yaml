ruleset: 1
name: Base
players: 2..3
components:
  enums:
    suit: [clubs, hearts]
  items:
    card:
      attrs: {suit: suit, rank: int}
      start: deck
      list:
        - {id: "{suit}{rank}", each: {suit: suit, rank: 1..6}}
  zones:
    deck: {of: card, visible: none}
    pile: {of: card}
    hand: {of: card, per: player, visible: owner}
  vars:
    n: 0
setup: |
  shuffle deck
  for p in players: move top(deck, 3) to p.hand
phases:
  play:
    turn: choose play
    until: round > 2
actions:
  play:
    pick: {card: me.hand}
    do: move card to pile
