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
    doc: Take turns to fold, call or raise until both have spoken and the stakes are equal. There is one round of this before the flop, and one after.
    enter: raises = 0
    first: P1
    turn: choose fold | call | raise
    until: P1.stake == P2.stake and (raises > 0 or me == P2)
    next: flop if empty(table) else showdown
  flop:
    doc: One shared card is turned up.
    enter: move random(deck) to table; say "The shared card is {table}"
    next: betting
  showdown:
    doc: A card that pairs with the shared card wins. Otherwise the higher rank does, and equal ranks are a draw.
    enter: |
      for p in players: reveal p.hand to players
      for p in players if strength(p) < strength(after(p)): pays(p)

actions:
  fold:
    doc: Give up, and lose your stake.
    when: me.stake < to_call
    say: "{me} folds"
    do: pays(me)
  call:
    doc: Match your rival's stake. If the stakes are equal, this is a check.
    say: "{me} calls"
    do: me.stake = to_call
  raise:
    doc: Match your rival's stake and add 2 chips, or 4 after the flop.
    when: raises < 2
    say: "{me} raises"
    do: me.stake = to_call + (2 if empty(table) else 4); raises += 1

end:
  doc: The game is one hand. The winner gains the loser's stake.
  when: {folded: phase == betting and P1.score != 0}
  payoff: {range: -13..13, total: 0}

look:
  layout: |
    others
    deck table
    me
  items:
    card:
      label: "{it.rank}"
      cases: {spades: {symbol: ♠}, hearts: {symbol: ♥, tint: crimson}}

words:
  goal: Win chips by holding the better card, or by raising so that your rival folds.
  setup: The deck has two each of the ranks 1, 2 and 3. Each player stakes a chip, and gets one card.
  about: {stake: The chips that a player stands to lose., raises: A round can have two raises.}
  rules:
    me.stake < to_call: You can fold only when your rival has staked more
    raises < 2: A round can have two raises at most
  moves: {call: Check or call}
  decisions: {choose fold: "Your stake is {me.stake}, and your rival's is {to_call}"}
  endings: {folded: A player has folded, last_phase: "The cards are shown, and a pair with the shared card beats any rank"}

text:
  en:
    names: {"{suit}{rank}": "{rank} of {suit}", table: shared card}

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
