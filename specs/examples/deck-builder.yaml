# The cards, with their prices and effects, are in deck-builder.csv.
ruleset: 1
name: Market Town
doc: A deck-builder. Hire trades, earn coin, and buy the most land.
players: 2..4

params:
  hand_size: {default: 5, range: 3..7}
  rounds: {default: 25, range: 1..40, doc: The game ends after this many rounds at the latest}

components:
  enums:
    pile: [treasure, land, trade]
  items:
    card:
      attrs: {cost: int, pile: pile, coins: int, points: formula, effect: effect}
      start: market
      list: deck-builder.csv
  zones:
    market: {of: card}
    scrap_heap: {of: card}
    deck: {of: card, per: player, visible: none}
    hand: {of: card, per: player, visible: owner}
    table: {of: card, per: player}
    discards: {of: card, per: player}
  vars:
    plays: 0
    buys: 0
    purse: 0

define:
  cards_of(p): p.deck + p.hand + p.table + p.discards
  draw(p, number): |
    repeat number:
      if empty(p.deck) and not empty(p.discards):
        move all p.discards to p.deck
        shuffle p.deck
      move top(p.deck, 1) to p.hand

setup: |
  for p in players:
    repeat 7: move penny to p.discards
    repeat 3: move cottage to p.discards
    p.score = 3
    draw(p, hand_size)

phases:
  trading:
    turn: |
      plays = 1; buys = 1; purse = 0
      while plays > 0 and (may play always): plays -= 1
      for card in me.hand if card.pile == treasure:
        move card to me.table
        purse += card.coins
      while buys > 0 and (may buy): buys -= 1
      move me.hand + me.table to me.discards
      me.score = sum(card.points for card in cards_of(me))
      draw(me, hand_size)
    until: round > rounds or castle not in market

actions:
  play:
    pick: {card: me.hand}
    when: card.effect
    say: "{me} plays the {card}"
    do: |
      move card to me.table
      run card.effect
  buy:
    pick: {card: market}
    pay: {purse: card.cost}
    say: "{me} buys the {card}"
    do: move card to me.discards

  # What the cards lead to.
  gain(limit):
    pick: {card: market}
    when: card.cost <= limit
    say: "{me} gains the {card}"
    do: move card to me.discards
  scrap:
    pick: {card: me.hand}
    say: "{me} scraps the {card}"
    do: move card to scrap_heap
  drop:
    pick: {cards: "subsets(me.hand, 1..3)"}
    say: "{me} drops {cards}"
    do: move cards to me.discards
  repeat_trade:
    pick: {card: me.hand}
    when: card.effect and card != echo
    say: "{me} plays the {card} twice"
    do: move card to me.table
  block:
    pick: {card: me.hand}
    when: card == watchtower
    say: "{me} shows a {card}, and is safe"
    do: reveal card to players
  discard:
    pick: {card: me.hand}
    say: "{me} discards the {card}"
    do: move card to me.discards

look:
  stack: [discards, scrap_heap]
  hide: [pile, coins, points, effect]
  items:
    card:
      cases:
        treasure: {colour: "#ffec99", note: "{it.coins} to spend"}
        land: {colour: "#c5e8b7", note: "worth {it.points}"}
        watchtower: {note: draw 2; stops a bandit}
        tinker: {note: +1 play; change up to 3 cards}
        inn: {note: draw 1; +2 plays}
        cartwright: {note: gain a card up to 4}
        scribe: {note: draw 3}
        bandit: {note: +2 coin; rivals keep 3 cards}
        smelter: {note: scrap a card; gain one 2 dearer}
        echo: {note: play a trade twice}
        fair: {note: "+1 card, play, buy and coin"}

tests:
  the first decks:
    expect: all(count(p.hand) == 5 and count(p.deck) == 5 for p in players)
  P1 holds two pennies:
    given: |
      move all P1.hand to P1.deck
      move [penny, penny] to P1.hand
    tests:
      treasure pays for one card:
        play: skip
        legal: [buy penny, buy cottage, buy watchtower, buy tinker, skip]
        illegal: {buy inn: cannot pay}
        then: [{play: buy cottage, expect: [me == P2, P1.score == 4, count(P1.hand) == 5]}]
      an inn lets two more trades be played:
        given: move [inn, scribe, cartwright] to P1.hand
        play: [play inn, play scribe, play cartwright]
        illegal: {gain fair: card.cost <= limit}
        then: [{play: gain bandit, expect: [bandit in P1.discards, count(P1.table) >= 5]}]
      a smelter trades up by two:
        given: move [smelter, shilling] to P1.hand
        play: [play smelter, scrap shilling]
        illegal: gain crown
        then: [{play: gain farm, expect: [farm in P1.discards, shilling in scrap_heap]}]
      a tinker changes cards:
        given: move tinker to P1.hand
        play: play tinker
        legal: [drop penny, drop penny+penny, skip]
        then: [{play: drop penny+penny, expect: [count(P1.hand) == 2, count(P1.discards) == 2]}]
      an echo plays a trade twice:
        given: move [echo, fair] to P1.hand
        play: [play echo, repeat_trade fair]
        expect: [plays == 2, buys == 3, purse == 2]
      a watchtower draws two:
        given: move watchtower to P1.hand
        play: play watchtower
        expect: count(P1.hand) + count(P1.table) == 5
      a bandit:
        given: move bandit to P1.hand
        play: play bandit
        tests:
          asks even a player who cannot block, and they discard to three:
            given: move all P2.hand to P2.deck; move [farm, farm, farm, crown] to P2.hand
            legal: skip
            then: [{play: [skip, discard farm], expect: [me == P1, count(P2.hand) == 3]}]
          is stopped by a watchtower:
            given: move watchtower to P2.hand
            play: block watchtower
            expect: [me == P1, count(P2.hand) == 6]
      the last castle ends the game:
        given: |
          for card in market if card == castle: move card to scrap_heap
          move castle to market
          move [crown, crown] to P1.hand
        play: [skip, buy castle]
        winners: P1
