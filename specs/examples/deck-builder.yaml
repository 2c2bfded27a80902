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
    doc: You have 1 play and 1 buy. First play trade cards. All your treasure is then laid down for its coin, and you buy. Last, your hand and your table are discarded, and you draw {hand_size}. An empty deck is made anew from your discards.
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
    doc: Use a play on a trade card from your hand, and do what it says.
    pick: {card: me.hand}
    when: card.effect
    say: "{me} plays the {card}"
    do: |
      move card to me.table
      run card.effect
  buy:
    doc: Use a buy on a card from the market. It goes to your discards, and comes round later.
    pick: {card: market}
    pay: {purse: card.cost}
    say: "{me} buys the {card}"
    do: move card to me.discards

  # What the cards lead to.
  gain(limit):
    doc: Take a card from the market for nothing. It goes to your discards.
    pick: {card: market}
    when: card.cost <= limit
    say: "{me} gains the {card}"
    do: move card to me.discards
  scrap:
    doc: Remove a card in your hand from the game.
    pick: {card: me.hand}
    say: "{me} scraps the {card}"
    do: move card to scrap_heap
  drop:
    doc: With a tinker, discard up to three cards, and draw as many.
    pick: {cards: "subsets(me.hand, 1..3)"}
    say: "{me} drops {cards}"
    do: move cards to me.discards
  repeat_trade:
    doc: With an echo, play another trade card, and do what it says twice.
    pick: {card: me.hand}
    when: card.effect and card != echo
    say: "{me} plays the {card} twice"
    do: move card to me.table
  block:
    doc: Show a watchtower to be safe from a bandit. You keep the card.
    pick: {card: me.hand}
    when: card == watchtower
    say: "{me} shows a {card}, and is safe"
    do: reveal card to players
  discard:
    doc: A bandit makes you discard until you hold three cards.
    pick: {card: me.hand}
    say: "{me} discards the {card}"
    do: move card to me.discards

end:
  doc: The game ends when the last castle is taken, or after {rounds} rounds. The most points win.

look:
  stack: [discards, scrap_heap]
  hide: [pile, coins, points, effect]
  items:
    card:
      cases:
        treasure: {colour: "#ffec99"}
        land: {colour: "#c5e8b7"}
        orchard: {note: "worth {it.points}"}

words:
  setup: Each player shuffles 7 pennies and 3 cottages into a deck, and draws {hand_size}. The other cards are the market.
  scoring: Your score is the points of all the land that you own, wherever it lies.
  about:
    market: The cards that can be bought. Each shows its cost.
    table: The cards that you have played in this turn.
    plays: How many more trade cards the player whose turn it is may play.
    buys: How many more cards the player whose turn it is may buy.
    purse: The coin that the player whose turn it is can spend. What is left over is lost.
    penny: Treasure. {coins} coin.
    shilling: Treasure. {coins} coin.
    crown: Treasure. {coins} coin.
    cottage: Land. 1 point.
    farm: Land. 3 points.
    castle: Land. 6 points. The game ends when the last castle is taken.
    orchard: Land. 1 point for every 8 cards that you own.
    watchtower: Trade. Draw 2. While it is in your hand, you may show it to stop a bandit.
    tinker: Trade. +1 play. Discard up to 3 cards, and draw as many.
    inn: Trade. Draw 1. +2 plays.
    cartwright: Trade. Gain a card that costs up to 4.
    scribe: Trade. Draw 3.
    bandit: Trade. +2 coin. Each rival discards down to 3 cards, unless they show a watchtower.
    smelter: Trade. You may scrap a card from your hand, to gain one that costs up to 2 more.
    echo: Trade. Play another trade card from your hand twice.
    fair: Trade. Draw 1. +1 play, +1 buy and +1 coin.
  rules:
    card.effect: Only a trade card is played, since treasure is laid down for you and land only scores
    card.cost: It costs the coin that the card shows
    card.cost <= limit: The card must cost no more than the cartwright or the smelter allows
    card.effect and card != echo: It must be a trade card other than an echo
    card == watchtower: Only a watchtower stops a bandit
  moves:
    gain: {ask: {card: "Gain a card that costs up to {limit}"}}
    scrap: {ask: {card: Choose a card to scrap}}
    drop: {label: Change cards, ask: {cards: Choose up to three cards to change}, done: Change these cards}
    repeat_trade: {label: Play twice, ask: {card: Choose a trade card to play twice}}
    discard: {ask: {card: "A bandit attacks, so discard down to three cards"}}
  decisions:
    may play: {prompt: "Play a trade card, if you have one. Plays left: {plays}", skip: Go on to buying}
    may buy: {prompt: "Buy a card. You have {purse} coin. Buys left: {buys}", skip: End your turn, tell: "{me} buys nothing more"}
    may drop: {skip: Keep your hand}
    may scrap: {skip: Scrap nothing}
    may repeat_trade: {skip: Play nothing}
    may block: {prompt: "A bandit attacks! Show a watchtower, if you have one", skip: Take the attack}
  endings: {last_phase: The market closes}

text:
  en:
    names: {purse: coin}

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
