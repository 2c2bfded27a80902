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
    pick: {place: neighbors(here)}
    say: "{me} walks to the {place}"
    do: move me.warden to place
  bail:
    when: here.water > 0
    say: "{me} bails out the {here}"
    do: here.water -= 1
  give:
    pick: {card: me.hand, friend: others}
    when: friend.warden.cell == here
    say: "{me} hands {friend} a {card}"
    do: move card to friend.hand
  build:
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
  when:
    safe: walls_built
    flooded: breached >= breaches
    out_of_supplies: empty(deck)
  wins: walls_built

look:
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
