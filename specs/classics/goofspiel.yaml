ruleset: 1
name: Goofspiel
doc: Bid in secret for each prize, and use each of your cards once.
players: 2..6

params:
  cards: {default: 13, range: 2..30, doc: "Prizes, and cards in each hand"}

components:
  items:
    card:
      per: player
      attrs: {value: int}
      start: hand
      list: [{id: "card{value}", each: {value: 1..cards}}]
    prize:
      attrs: {value: int}
      start: deck
      list: [{id: "prize{value}", each: {value: 1..cards}}]
  zones:
    deck: {of: prize, visible: none}
    shown: {of: prize}
    hand: {of: card, per: player}  # everyone can work out what is left
    played: {of: card, per: player}

define:
  bid_of(p): top(p.played).value

setup: shuffle deck

phases:
  auction:
    doc: A prize is turned up, and everyone bids a card in secret. The highest bid scores the prize, and on a tie nobody does.
    enter: |
      move top(deck) to shown
      say "The prize is {top(shown).value}"
      if empty(deck):
        for p in players: move all p.hand to p.played  # the last cards play themselves
      else: choose bid together
      let highest = max(bid_of(p) for p in players)
      let takers = [p for p in players if bid_of(p) == highest]
      if count(takers) == 1:
        say "{takers} takes it"
        first(takers).score += top(shown).value
      else: say "{takers} tie, so nobody takes it"
    next: end if empty(deck) else auction

actions:
  bid:
    doc: Bid one of your cards. It is used up whether you win or not.
    pick: {card: me.hand}
    say: "{me} bids {card.value}"
    do: move card to me.played

end:
  doc: The last cards are bid by themselves. After that prize, the highest score wins.

look:
  layout: |
    others
    deck shown
    me
  stack: [shown, played]
  items:
    card: {symbol: "{it.value}", label: ""}
    prize: {symbol: "{it.value}", label: prize, colour: "#ffec99"}

words:
  setup: Each player has the cards from 1 to {cards}. The prizes, of the same values, are shuffled.
  about:
    shown: The top prize is the one that is being bid for.
    played: The cards that a player has bid.
  moves:
    bid: {ask: {card: "Choose your bid for the prize of {top(shown).value}"}, tell: "{me} bids {card}"}
  endings: {last_phase: The last prize has gone}

text:
  en:
    names: {"card{value}": "the {value}", "prize{value}": "prize {value}", shown: prizes}

tests:
  the prizes come as 3, 1, 2:
    params: {cards: 3}
    given: move [prize3, prize1, prize2] to deck
    tests:
      a bid stays in the hand until all have chosen:
        play: bid card2
        expect: [me == P2, count(P1.hand) == 3]
      the higher bid takes the prize:
        play: [bid card2, bid card3]
        expect: [P1.score == 0, P2.score == 3]
      a tie wins nothing, and the last round plays itself:
        play: [bid card3, bid card3, bid card1, bid card2]
        expect: [P1.score == 2, P2.score == 1]
        winners: P1
