ruleset: 1
name: Rising Water
doc: Co-operative. Hold the flood back until three sea walls are built.
players: 1..4

params:
  actions: {default: 3, range: 1..5, doc: Actions in a turn}
  storms: {default: 3, range: 0..6, doc: Storm cards in the supply deck}
  surge: {default: 2, range: 1..4, doc: Tides after each turn}
  breaches: {by_players: {1: 4, 2: 6, 3: 8, 4: 10}, range: 1..12, doc: So many lose the game}

components:
  enums:
    material: [timber, stone, clay]
  items:
    warden: {per: player, start: church}
    card:
      attrs: {material: material}
      start: deck
      list:
        - {id: "{material}_load", each: {material: material}, copies: 9}
        - {id: storm, copies: storms}
    tide:
      attrs: {place: coast}
      start: tides
      list:
        - id: "tide_{place}"
          each: {place: [harbour, dunes, marsh, mill, ferry, orchard, polder, lighthouse, market]}
  zones:
    deck: {of: card, visible: none}
    used: {of: card}
    hand: {of: card, per: player}  # players help each other, so hands are open
    tides: {of: tide, visible: none}
    ebbed: {of: tide}
  boards:
    coast:
      graph:
        church: [market, mill, orchard]
        market: [harbour, ferry]
        harbour: [lighthouse, ferry]
        lighthouse: [dunes]
        dunes: [polder, orchard]
        polder: [marsh, mill]
        marsh: [ferry, mill]
        ferry: []
        mill: []
        orchard: []
      of: warden
      attrs:
        needs: {harbour: timber, dunes: stone, marsh: clay}  # what a wall here is made of
      vars:
        water: {start: 0, range: 0..3}
        wall: false
  vars:
    breached: 0

define:
  here: me.warden.cell
  loads(p, kind): "[card for card in p.hand if card.material == kind]"
  walls_built: all(place.wall for place in coast if place.needs)
  flood(place): |
    if place.water < 3: place.water += 1
    else:
      breached += 1
      say "The dyke at the {place} is breached"
      for next in neighbors(place) if not next.wall: next.water = min(3, next.water + 1)
  tide_comes(height): |
    if empty(tides): move all ebbed to tides; shuffle tides
    move top(tides) to ebbed
    let place = top(ebbed).place
    if not place.wall:
      repeat height: flood(place)
      say "The water at the {place} is at {place.water}"

setup: |
  shuffle deck
  shuffle tides
  for height in [3, 2, 2, 1, 1]: tide_comes(height)

phases:
  watch:
    doc: Take up to {actions} actions. Then draw two cards, and {surge} tides come. Each tide raises the water at its place by 1, unless it has a wall.
    turn: |
      repeat actions:
        if not (may walk | bail | give | build): break
        if walls_built: end_turn
      for card in top(deck, 2):
        move card to (used if card == storm else me.hand)
        if card == storm:
          say "A storm! The same places will flood again"
          shuffle ebbed
          move all ebbed to tides
          tide_comes(2)
      repeat surge: tide_comes(1)

actions:
  walk:
    doc: Move your warden to a place that is linked to yours.
    pick: {place: neighbors(here)}
    say: "{me} walks to the {place}"
    do: move me.warden to place
  bail:
    doc: Lower the water where you stand by 1.
    when: here.water > 0
    say: "{me} bails out the {here}"
    do: here.water -= 1
  give:
    doc: Hand a card to a friend who stands where you do.
    pick: {card: me.hand, friend: others}
    when: friend.warden.cell == here
    say: "{me} hands {friend} a {card}"
    do: move card to friend.hand
  build:
    doc: Build the wall where you stand. It takes {4 if count(players) <= 2 else 3} loads of the material that the place needs, and uses up all that you hold of it.
    when:
      - here.needs and not here.wall
      - count(loads(me, here.needs)) >= (4 if count(players) <= 2 else 3)
    say: "{me} builds the wall at the {here}"
    do: |
      move loads(me, here.needs) to used
      here.wall = true
      here.water = 0
      for p in players: p.score += 1  # it decides nothing, but shows bots the way

end:
  doc: You all win when the three walls stand. You all lose after {breaches} breaches, or when the deck runs out.
  when:
    safe: walls_built
    flooded: breached >= breaches
    out_of_supplies: empty(deck)
  wins: walls_built

look:
  clicks: {bail: [here]}
  hide: score
  table: {colour: "#1d3d52 #12242f"}
  stack: [used, ebbed]
  items:
    card:
      cases:
        timber: {symbol: ☰, tint: saddlebrown}
        stone: {symbol: ◆, tint: slategray}
        clay: {symbol: ●, tint: chocolate}
        storm: {symbol: ϟ, tint: indigo}
    tide: {symbol: ≈, tint: steelblue, label: "{it.place}", back: teal}
  boards:
    coast:
      colour: "#cfe3b4"
      cases:
        wet: {when: it.water == 1, colour: "#c5e3ee"}
        deep: {when: it.water == 2, colour: "#7fbde0"}
        brimming: {when: it.water == 3, colour: "#2b6cb0"}
        wall: {frame: "#7a5c3e"}

words:
  goal: Together, build walls at the harbour, the dunes and the marsh before the sea breaks through.
  setup: The wardens begin at the church. Five places are flooded, to heights of 3, 2, 2, 1 and 1.
  about:
    hand: Hands are open, so that you can plan together.
    tides: The places where the water may rise next.
    ebbed: The tides that have already come. A storm puts them back on top.
    breached: A dyke is breached each time that the water would rise above 3, so a storm can breach it twice. It spills 1 into each linked place that has no wall. {breaches} breaches lose the game.
    water: It runs from 0 to 3. If it would rise above 3, there is a breach.
    needs: A wall must be built here. It takes {4 if count(players) <= 2 else 3} loads of this material from one player's hand.
    wall: A place with a wall is dry, and never floods again.
    timber_load: For the wall at the harbour.
    stone_load: For the wall at the dunes.
    clay_load: For the wall at the marsh.
    storm: The tides that have come are shuffled back on top, and one of them raises the water by 2.
  rules:
    neighbors(here): You can walk only along a line from where you stand
    here.water > 0: There must be water where you stand
    friend.warden.cell == here: The friend must stand at the same place as you
    here.needs and not here.wall: You must stand at the harbour, the dunes or the marsh, with no wall there yet
    count(loads(me, here.needs)) >= (4 if count(players) <= 2 else 3): You need {4 if count(players) <= 2 else 3} loads of the material for that wall
  moves:
    walk: {ask: {place: Choose where to walk}}
    bail: Bail out water
    give: {label: Give a card, ask: {card: Choose a card to give, friend: Click the name of the friend who gets it}}
    build: Build the wall
  decisions:
    may walk: {prompt: "You stand at the {here}. Actions left: {left}", skip: End your turn, tell: "{me} does no more"}
  endings: {safe: All three walls stand, flooded: The sea has broken through too often, out_of_supplies: The supplies have run out}

tests:
  a dry coast:
    given: |
      for place in coast: place.water = 0
      move [timber_load, stone_load] to deck
      move [tide_mill, tide_ferry] to tides
    tests:
      a turn is three actions, two cards and two tides:
        given: market.water = 2
        play: [walk market, bail, walk ferry]
        expect: [market.water == 1, count(P1.hand) == 2, mill.water == 1, ferry.water == 1]
      a full place is breached, and spills over:
        given: mill.water = 3
        play: skip
        expect: [breached == 1, church.water == 1, marsh.water == 1]
      too many breaches lose:
        given: mill.water = 3; breached = breaches - 1
        play: skip
        ended_by: flooded
        winners: []
      a storm brings old tides back:
        given: move all ebbed to tides; move tide_polder to ebbed; move storm to deck
        play: skip
        expect: polder.water == 2
      the supplies run out:
        given: move all deck to used; move clay_load to deck; move all tides to ebbed
        play: skip
        ended_by: out_of_supplies
      the last wall wins for everyone:
        players: 3
        given: |
          dunes.wall = true; marsh.wall = true
          move P1.warden to harbour; move P2.warden to harbour
          move [timber_load, timber_load] to P2.hand; move timber_load to P1.hand
        illegal: build
        then: [{play: [give timber_load P2, skip, build], winners: [P1, P2, P3], ended_by: safe}]
