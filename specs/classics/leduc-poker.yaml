ruleset: 1
name: Leduc Poker
doc: Poker with six cards, two rounds of betting and one shared card.
players: 2

components:
  enums: {suit: [spades, hearts]}
  items:
    card:
      attrs: {suit: suit, rank: int}
      start: deck
      list: [{id: "{suit}{rank}", each: {rank: 1..3, suit: suit}}]
  zones:
    deck: {of: card, visible: none}
    table: {of: card}
    hand: {of: card, per: player, visible: owner}
  vars:
    stake: {per: player, start: 1}  # the ante
    raises: 0

define:
  to_call: after(me).stake
  strength(p): top(p.hand).rank + (10 if top(p.hand).rank == top(table).rank else 0)
  pays(loser): loser.score -= loser.stake; after(loser).score += loser.stake

setup: |
  for p in players: move random(deck) to p.hand

phases:
  betting:
    enter: raises = 0
    first: P1
    turn: choose fold | call | raise
    until: P1.stake == P2.stake and (raises > 0 or me == P2)
    next: flop if empty(table) else showdown
  flop:
    enter: move random(deck) to table; say "The shared card is {table}"
    next: betting
  showdown:
    enter: |
      for p in players: reveal p.hand to players
      for p in players if strength(p) < strength(after(p)): pays(p)

actions:
  fold:
    when: me.stake < to_call
    say: "{me} folds"
    do: pays(me)
  call:
    say: "{me} calls"
    do: me.stake = to_call
  raise:
    when: raises < 2
    say: "{me} raises"
    do: me.stake = to_call + (2 if empty(table) else 4); raises += 1

end:
  when: {folded: phase == betting and P1.score != 0}
  payoff: {range: -13..13, total: 0}

look:
  items:
    card:
      label: "{it.rank}"
      cases: {spades: {symbol: ♠}, hearts: {symbol: ♥, tint: crimson}}

tests:
  a 1 against a 3:
    given: |
      for p in players: move all p.hand to deck
      move spades1 to P1.hand; move spades3 to P2.hand
    legal: [call, raise]
    tests:
      there are two raises at most: {play: [raise, raise], legal: [fold, call]}
      folding loses one's stake: {play: [raise, raise, fold], expect: P1.score == -3}
      a pair wins: {dice: hearts1, play: [call, call, raise, call], expect: P1.score == 5}
      else the higher card: {dice: hearts2, play: [call, call, call, call], expect: P2.score == 1}
