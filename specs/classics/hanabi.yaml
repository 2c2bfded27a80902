ruleset: 1
name: Hanabi
doc: Everyone sees every hand but their own. Together, build five fireworks from 1 up to 5.
players: 2..5
params: {hand_size: {default: 5, by_players: {4..5: 4}, range: 1..8}}
components:
  enums: {colour: [red, yellow, green, white, blue]}
  items:
    card:
      attrs: {colour: colour, rank: 1..5}
      start: deck
      list: [{id: "{colour}{rank}", each: {colour: colour, rank: 1..5}}]
      copies: 3 if rank == 1 else 1 if rank == 5 else 2
  zones:
    deck: {of: card, visible: none}
    hand: {of: card, per: player, visible: others}
    firework: {of: card, per: colour}
    discards: {of: card}
  vars:
    hints: {start: 8, range: 0..8}
    fuses: {start: 3, range: 0..3}
    last_turns: 0  # taken since the deck ran out
define:
  built: sum(count(firework[hue]) for hue in colour)
  draw: move top(deck, 1) to bottom of me.hand
setup: |
  shuffle deck
  for p in players: move top(deck, hand_size) to p.hand
phases:
  play:
    doc: On your turn, play a card, discard one, or give a hint. After you play or discard, you draw.
    turn: |
      if empty(deck): last_turns += 1
      choose play | discard | tell_colour | tell_rank
      for p in players: p.score = built if fuses > 0 else 0
actions:
  play:
    doc: Add a card to its firework. If it is not the next one, a fuse burns. A 5 wins back a hint.
    pick: {card: me.hand}
    say: "{me} plays {card}"
    do: |
      if card.rank == count(firework[card.colour]) + 1:
        move card to firework[card.colour]
        if card.rank == 5: hints = min(hints + 1, 8)
      else: move card to discards; fuses -= 1; say "A fuse burns"
      draw
  discard:
    doc: Throw a card away, and win back a hint.
    pick: {card: me.hand}
    when: {a hint has been spent: hints < 8}
    say: "{me} discards {card}"
    do: move card to discards; hints += 1; draw
  tell_colour:
    doc: Spend a hint to point out all of a friend's cards of one colour.
    pick: {friend: others, hue: colour}
    when: {the friend has such a card: any(card.colour == hue for card in friend.hand)}
    pay: {hints: 1}
    say: "{me} tells {friend} which of their cards are {hue}"
    do: reveal friend.hand.colour == hue to players
  tell_rank:
    doc: Spend a hint to point out all of a friend's cards of one rank.
    pick: {friend: others, number: 1..5}
    when: {the friend has such a card: any(card.rank == number for card in friend.hand)}
    pay: {hints: 1}
    say: "{me} tells {friend} which of their cards have the rank {number}"
    do: reveal friend.hand.rank == number to players
end:
  doc: You all lose if the third fuse burns. Otherwise you all win, with a point for each card in the fireworks, once they are complete or everyone has had one turn after the last card was drawn.
  when: {explosion: fuses == 0, perfect: built == 25, out_of_cards: last_turns == count(players)}
  wins: fuses > 0
  payoff: 0..25
heuristic: built + 4 * fuses
look:
  stack: [firework]
  items:
    card:
      symbol: "{it.rank}"
      label: "{it.colour}"
      cases:
        red: {colour: "#c9372c"}
        yellow: {colour: "#f2c832"}
        green: {colour: "#2f8a4c"}
        white: {colour: "#f6f3ea"}
        blue: {colour: "#2f66c2"}
words:
  setup: Deal {hand_size} cards to each player, who holds them facing outward. There are 8 hints and 3 fuses.
  about:
    card: Each colour has three 1s, two each of the 2s, 3s and 4s, and one 5.
    hand: You see every hand but your own. What hints have told of a card is written on it. New cards come in at the end.
    firework: Each colour is built in order, from 1 up to 5.
    hints: A hint costs one of these, and a discard wins one back.
    fuses: A wrong card burns one. With none left, the game is lost.
    last_turns: The turns that have been taken since the deck ran out.
  rules:
    hints < 8: You can discard only when a hint has been spent
    any(card.colour == hue for card in friend.hand): The friend must hold a card of that colour
    any(card.rank == number for card in friend.hand): The friend must hold a card of that rank
  moves:
    play: {label: Play a card, ask: {card: Choose one of your cards to play}, confirm: true}
    discard: {ask: {card: Choose one of your cards to discard}}
    tell_colour: {label: Hint at a colour, ask: {friend: Click the friend to tell, hue: "Which colour do you point out to {friend}?"}}
    tell_rank: {label: Hint at a rank, ask: {friend: Click the friend to tell, number: "Which rank do you point out to {friend}?"}}
  endings: {explosion: The last fuse has burnt, perfect: Every firework is complete, out_of_cards: The cards have run out}
text:
  en:
    names: {"{colour}{rank}": "{colour} {rank}", hints 1: 1 hint}
tests:
  two known hands:
    given: |
      move P1.hand + P2.hand to deck
      move [red1, red2, blue5, green1, white3] to P1.hand
      move [red3, yellow1, yellow4, blue1, blue3] to P2.hand
    tests:
      the next card builds its firework:
        play: play P1.hand#1
        expect: ["top(firework[red]) == red1", P2.score == 1, count(P1.hand) == 5, fuses == 3]
      any other card burns a fuse:
        play: play P1.hand#2
        expect: [top(discards) == red2, fuses == 2, built == 0]
      a hint must point at a card, and a discard wins it back:
        illegal:
          tell_colour P2 green: the friend has such a card
          tell_rank P2 5: the friend has such a card
          "discard P1.hand#1": a hint has been spent
        then:
          - {play: tell_colour P2 yellow, expect: hints == 7}
          - {play: discard P2.hand#1, expect: [hints == 8, top(discards) == red3]}
      there is no hint without a token:
        given: hints = 0
        illegal: tell_rank P2 1
        then: [{play: [discard P1.hand#1, tell_rank P1 5], expect: hints == 0}]
      a five wins back a hint:
        given: |
          move [blue4, blue3, blue2, blue1] to firework[blue]
          hints = 3
        play: play P1.hand#3
        expect: [hints == 4, P1.score == 5]
      the last five ends the game:
        given: |
          move P1.hand + P2.hand to deck
          for hue in colour:
            for n in 1..5:
              move first(c for c in deck if c.colour == hue and c.rank == n) to firework[hue]
          move blue5 to P1.hand
        play: play blue5
        expect: P1.score == 25
        ended_by: perfect
        winners: [P1, P2]
      the third fuse loses every point:
        given: fuses = 1
        play: [play P1.hand#1, play P2.hand#1]
        expect: P1.score == 0
        ended_by: explosion
        winners: []
      each player has a turn after the last card is drawn:
        given: move top(deck, count(deck) - 1) to discards
        play: [play P1.hand#1, tell_rank P1 5]
        ended_by: none
        then: [{play: play P1.hand#1, ended_by: out_of_cards, expect: P2.score == 2}]
