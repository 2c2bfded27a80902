# A small, whole game. Change a rule, and then try `ruleset run`, `validate` and `test` on it.
ruleset: 1
name: Starter
doc: Play a card each. The highest takes the trick.
players: 2..4

params:  # `--set hand_size=3` changes one with no edit
  hand_size: {default: 5, range: 1..9, doc: Cards dealt to each player}

components:
  enums:
    suit: [sun, moon, star, leaf]
  items:
    card:
      attrs: {suit: suit, rank: int}
      start: deck
      list:  # or the name of a CSV file
        - {id: "{suit}{rank}", each: {suit: suit, rank: 1..9}}
  zones:
    deck: {of: card, visible: none}
    hand: {of: card, per: player, visible: owner}
    shown: {of: card, per: player}
    discard: {of: card}

setup: |
  shuffle deck
  for p in players: move top(deck, hand_size) to p.hand

phases:
  trick:
    doc: Each player plays one card. The highest rank takes the trick, and leads the next.
    turn: choose play
    turns: once_each
    exit: |
      let taker = best(p for p in players by top(p.shown).rank)  # a tie goes to the earlier seat
      say "{taker} takes the trick"
      taker.score += 1
      next_player = taker
      for p in players: move all p.shown to discard
    next: end if empty(P1.hand) else trick

actions:
  play:
    doc: Lay a card from your hand face up.
    pick: {card: me.hand}
    say: "{me} plays {card}"
    do: move card to me.shown

end:
  doc: When the hands are empty, whoever has taken the most tricks wins.
  rank: me.score

words:  # what players read at the table and in the rulebook
  setup: Shuffle the deck, and deal {hand_size} cards to each player.
  scoring: A trick scores 1 point. Suits do not count, and a tie for a trick goes to the earlier seat.
  moves:
    play: {ask: {card: Choose a card to play}}

tests:
  the higher card takes the trick and leads the next:
    given: |
      move sun3 to P1.hand
      move moon7 to P2.hand
    play: [play sun3, play moon7]
    expect: [P1.score == 0, P2.score == 1, me == P2]
