ruleset: 1
name: Hearts
doc: One deal. Avoid the hearts and the queen of spades, or take them all.
players: 4
params:
  passing: {default: false, doc: "First pass three cards left, across or right, by lot"}
components:
  enums: {suit: [clubs, diamonds, hearts, spades]}
  items:
    card:
      attrs: {suit: suit, rank: int, points: int}  # a queen is 12, an ace 14
      start: deck
      list:
        - id: "{suit}{rank}"
          each: {suit: suit, rank: 2..14}
          points: 1 if suit == hearts else 13 if suit == spades and rank == 12 else 0
  zones:
    deck: {of: card, visible: none}
    trick: {of: card}
    hand: {of: card, per: player, visible: owner, holds: "not me.lacks[it.suit]"}
    gift: {of: card, per: player, visible: owner}
    taken: {of: card, per: player}
  vars:
    lacks: {per: [player, suit], start: false}  # as shown by play
    broken: false  # whether a card that scores has been played
    taker: P1
define:
  led: bottom(trick).suit
  penalty(p): sum(card.points for card in p.taken)
  leads: "[c for c in me.hand if c == clubs2 or turn > 1 and (broken or c.suit != hearts)]"
  discards: "[c for c in me.hand if c.points == 0 or turn > 4]"
  playable: leads if empty(trick) else [c for c in me.hand if c.suit == led] or discards
setup: |
  shuffle deck
  for p in players: move top(deck, 13) to p.hand
phases:
  opening:
    doc: If the game has passing, each player first passes three cards to the player 1, 2 or 3 seats to their left, as the log says. Whoever has the 2 of clubs leads it.
    enter: |
      if passing:
        let seats = roll(3); say "Cards go {seats} to the left"
        for p in players: choose pass by p
        rotate gift by seats
        for p in players: move all p.gift to p.hand
      next_player = first(p for p in players if clubs2 in p.hand)
  trick:
    doc: Each player plays a card. The highest card of the suit that was led takes the trick, and its player leads next. An ace is highest.
    turn: choose play
    turns: once_each
    exit: move all trick to taker.taken; next_player = taker; say "{taker} takes the trick"
    next: scoring if empty(P1.hand) else trick
  scoring:
    doc: After thirteen tricks, the cards that each player has taken are counted.
    enter: |
      for p in players: p.score = 26 - penalty(p)
      if any(p.score == 0 for p in players):  # shooting the moon
        for p in players: p.score = 26 - p.score
actions:
  pass: {doc: Give three cards to another player., pick: {cards: "subsets(me.hand, 3)"}, do: move cards to me.gift}
  play:
    doc: Follow the suit that was led if you can. Hearts cannot be led until a card that costs points has been played, and no such card may go in the first trick.
    pick: {card: playable or me.hand}
    when: turn > 1 or card == clubs2
    say: "{me} plays {card}"
    do: |
      move card to trick
      if card.suit != led: me.lacks[led] = true
      if count(trick) == 1 and led == hearts and not broken: me.lacks = true; me.lacks[led] = false
      if card.suit == led and card.rank == max(c.rank for c in trick if c.suit == led): taker = me
      broken = broken or card.points > 0
end: {doc: The highest score wins., payoff: 0..26}
look:
  hide: [deck, gift, lacks, taker, broken, points]
  stack: taken
  tricks: trick
  layout: |
    across
    left trick right
    me
  items:
    card:
      label: "{it.rank}"
      back: "#2c4a8a"
      cases:
        clubs: {symbol: ♣, tint: black}
        diamonds: {symbol: ♦, tint: "#c92a2a"}
        hearts: {symbol: ♥, tint: "#c92a2a"}
        spades: {symbol: ♠, tint: black}
        jack: {when: it.rank == 11, label: J}
        queen: {when: it.rank == 12, label: Q}
        king: {when: it.rank == 13, label: K}
        ace: {when: it.rank == 14, label: A}
words:
  setup: Deal all the cards, thirteen to each player.
  scoring: |
    Nothing is scored until the end. Then you score 26, less 1 for each heart that you take and 13 for the queen of spades.
    If you take them all, you shoot the moon: you score 26, and the others score nothing.
  about:
    taken: The tricks that a player has taken. Each heart costs 1, and the queen of spades 13.
  rules:
    playable or me.hand: If you can, you must follow suit, keep hearts and the queen of spades out of the first trick, and lead no heart until one of those has been played
    turn > 1 or card == clubs2: The first trick begins with the 2 of clubs
  moves:
    pass: {ask: {cards: Choose three cards to pass}, done: Pass these cards, tell: "{me} passes {cards}"}
    play: {ask: {card: Choose a card to play}}
  endings: {last_phase: All thirteen tricks are taken}
text:
  en:
    names: {"{suit}{rank}": "{rank} of {suit}", rank 11: jack, rank 12: queen, rank 13: king, rank 14: ace}
tests:
  each player holds one suit:
    given: |
      for c in P1.hand + P2.hand + P3.hand + P4.hand:
        for p in players if c.suit == suit[p.seat]: move c to p.hand
    tests:
      the two of clubs is led, and the queen cannot follow it:
        play: [play clubs2, play diamonds14, play hearts2]
        illegal: play spades12
        then: [{play: play spades14, expect: [me == P1, penalty(P1) == 1, "P2.lacks[clubs]"]}]
      passing: {params: {passing: true}, illegal: pass clubs2, play: pass clubs4+clubs2+clubs3}
      shooting the moon:
        {given: move P3.hand + P4.hand to P3.taken, phase: scoring, winners: P3}
