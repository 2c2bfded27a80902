# The cards, each with its rules text and its abilities, are in duel.csv.
ruleset: 1
name: Harbour Feud
doc: Two guilds fight over a sinking port, with units, spells, replies and secrets.
players: 2
params:
  deck1: {default: drawn, options: [drawn, foundry, fleet, marsh, circus], doc: The first player's deck}
  deck2: {default: drawn, options: [drawn, foundry, fleet, marsh, circus], doc: The second player's deck}
  flood: {default: 7, range: 1..12, doc: The round in which the flood begins}

components:
  enums:
    guild: [foundry, fleet, marsh, circus]
    type: [unit, token, spell, reply, secret]
    keyword: [guard, swift, sly, armour, leech, venom]
    aim: [ally, enemy, stacked]
  items:
    card:
      per: player
      start: box
      list: duel.csv
      attrs: {deck: guild, type: type, cost: int, power: int, health: int, keywords: set of keyword, aim: aim, text: text}
      vars: {wounds: 0, ready: false, tired: false, silenced: false, target: {type: card}}
      active: (it in me.field or it in me.secrets) and not it.silenced
      stats: {guard: "has(it, guard)", swift: "has(it, swift)", sly: "has(it, sly)",
              power: {base: it.power, range: 0..99}, health: it.health, cost: {base: it.cost, range: 0..99}}
  zones:
    box: {of: card, per: player}
    deck: {of: card, per: player, visible: none}
    hand: {of: card, per: player, visible: owner}
    secrets: {of: card, per: player, visible: owner, holds: it.type == secret}
    field: {of: card, per: player}
    grave: {of: card, per: player}
    stack: {of: card}
  vars: {side: {per: player, type: guild}, life: {per: player, start: 20}, coin: {per: player, start: 1}}

define:
  foe: after(me)
  units: P1.field + P2.field
  room: count(me.field) < 5
  has(card, word): word in card.keywords and not card.silenced
  guards(unit): "[u for u in foe.field if u.guard and not unit.sly]"
  can_attack(unit): not unit.tired and (unit.ready or unit.swift) and unit.power > 0
  aimed_at(card): stack if card.aim == stacked else card.owner.field if card.aim == ally else after(card.owner).field
  has_target(card): card.aim == none or any(c != card for c in aimed_at(card))
  draw(number): move top(me.deck, number) to me.hand
  summon(what, number): "repeat min(number, 5 - count(me.field)): create what in me.field"
  spring(card): reveal card to players; move card to me.grave; raise sprung(card)
  leave(card, zone): |
    if card.type == token: destroy card
    else: move card to zone
  resolve(card): |
    raise played(card); settle
    if card in stack: move card to card.owner.grave
    elif card in units: card.target = none

events:
  cast(card): {doc: "A unit, a spell or a reply has been paid for."}
  played(card): {doc: A card takes effect if its target is there., when: not card.aim or card.target in aimed_at(card)}
  sprung(card): {doc: A secret is shown and used up., say: "{card} springs"}
  attacks(unit): {doc: A unit sets out to attack. The attack is off if it then leaves the field.}
  hits(unit, other): {doc: A unit strikes in a fight., when: unit.power > 0, do: "raise damage(other, unit.power)"}
  damage(unit, amount): {doc: A unit is wounded., when: amount > 0, say: "{unit} takes {amount}", do: unit.wounds += amount}
  hurt(p, amount): {doc: A player loses life., when: amount > 0, say: "{p} loses {amount} life", do: p.life -= amount}
  heal(p, amount): {doc: A player gains life., when: amount > 0, say: "{p} gains {amount} life", do: p.life += amount}
  dies(unit): {doc: A unit goes to the grave., when: unit in units, say: "{unit} dies", do: "leave(unit, unit.owner.grave)"}
  recall(card): {doc: A card returns to the hand., say: "{card} is recalled", do: "reset card; leave(card, card.owner.hand)"}
  cancel(card): {doc: A card leaves the stack unplayed., say: "{card} is cancelled", do: move card to card.owner.grave}
  silence(unit): {doc: "A unit loses its keywords, its abilities and all lasting changes to its power and health.",
                  say: "{unit} is silenced", do: unit.silenced = true; reset unit.power; reset unit.health}
abilities:
  Wounds add up until they kill: "whenever unit.wounds >= unit.health for unit in units: raise dies(unit)"
  A card in the grave loses its wounds and changes: "on card enters grave: reset card"
  Armour stops 1 of any damage: "before damage(unit, amount) if has(unit, armour): amount -= 1"
  An attacker with leech gives its power as life: "on attacks(unit) if has(unit, leech): raise heal(me, unit.power)"
  Venom kills any unit that it hits: "on hits(unit, other) if has(unit, venom): raise dies(other)"

setup: |
  P1.side = random(g for g in guild if g == deck1 or deck1 == drawn and g != deck2)
  P2.side = random(g for g in guild if g == deck2 or deck2 == drawn and g != P1.side)
  for p in players:
    move [card for card in p.box if card.deck == p.side] to p.deck; shuffle p.deck
    move top(p.deck, 4 + p.seat) to p.hand; p.coin += p.seat
phases:
  feud:
    doc: Play cards and attack, in any order. Then draw a card and refill your coin, which pays for your answers
      and your next turn. Once the flood has begun, you then lose 1 life, and 1 more with each round.
    turn: |
      for unit in me.field: unit.ready = true
      while P1.life > 0 and P2.life > 0 and (may play(false) | hide | fight | raid always):
        let asked = foe
        while not empty(stack):
          if asked.coin > 0 and not empty(asked.hand) and (may play(true) by asked always): asked = after(asked)
          else: asked = after(top(stack).owner); resolve(top(stack))
        settle
      for unit in me.field: unit.tired = false
      draw(1); me.coin = min(round + 1, 8)
      if foe.life > 0: raise hurt(me, round + 1 - flood)

actions:
  play(answering):
    doc: Pay for a card. A spell or a reply waits on the stack for answers, and the last card there takes effect first.
    pick: {card: me.hand}
    when:
      only a reply can answer: card.type == reply or not answering
      a secret is played with hide: card.type != secret
      a unit needs room, and any other card its target: room if card.type == unit else has_target(card)
    pay: {me.coin: card.cost}
    say: "{me} plays {card}"
    do: |
      move card to me.field if card.type == unit else stack
      if card.aim: choose aim(card) if able
      raise cast(card); settle
      if card.type == unit: resolve(card)
  aim(card): {doc: Choose the card's target., pick: {target: aimed_at(card)}, when: target != card,
              say: "{card} aims at {target}", do: card.target = target}
  hide:
    doc: Pay for a secret, and lay it face down until it springs.
    pick: {card: me.hand}
    when: {it must be a secret: card.type == secret}
    pay: {me.coin: card.cost}  # Every secret costs the same.  # ruleset: ignore[leak]
    secret: true
    do: move card to me.secrets
  fight:
    doc: Attack a unit, and the two hit each other. Guards come first, unless the attacker is sly.
    pick: {unit: me.field, other: guards(unit) or foe.field}
    when: {the unit must be able to attack: can_attack(unit)}
    say: "{unit} attacks {other}"
    do: |
      unit.tired = true; raise attacks(unit); settle
      if unit in me.field and other in foe.field: raise hits(unit, other); raise hits(other, unit)
  raid:
    doc: Attack the other player, who loses the unit's power. A unit attacks once a turn, and on its first only if swift.
    pick: {unit: me.field}
    when: {the unit must be able to attack: can_attack(unit), a guard is in the way: empty(guards(unit))}
    say: "{unit} raids {foe}"
    do: |
      unit.tired = true; raise attacks(unit); settle
      if unit in me.field: raise hurt(foe, unit.power)

end:
  doc: The game ends when a player has no life left, and the one with more life wins.
  when: {sunk: P1.life <= 0 or P2.life <= 0}
  rank: me.life
heuristic: me.life - foe.life + sum((u.power + u.health - u.wounds) * (1 if u.owner == me else -1) for u in units)
metrics:
  life_left: max(P1.life, P2.life)
  units_lost: count(card for card in me.grave if card.type == unit)
  secrets_used: count(card for card in me.grave if card.type == secret)

look:
  layout: |
    others others.field
    stack me.field
    me
  table: {colour: "#1d3b4a #0d1c24", note: "Round {round}. From round {flood}, the flood costs life as each turn ends."}
  stack: grave
  hide: [box, deck, aim, ready]
  items:
    card:
      back: "#27495c"
      cases:
        foundry: {colour: "#f6d3b0"}
        fleet: {colour: "#c5e1f5"}
        marsh: {colour: "#cfe3bd"}
        circus: {colour: "#efcdeb"}
        tired: {frame: grey}

words:
  goal: Bring your rival's life down to 0 before they do the same to you.
  setup: Each player has 20 life and the deck of one guild, without its tokens. The foundry's cards are orange, the fleet's blue, the marsh's green and the circus's pink. P1 draws 4 cards and has 1 coin, and P2 draws 5 and has 2.
  about:
    side: The guild whose deck a player has.
    field: A player's units. It has room for five.
    stack: Spells and replies wait here while the players answer. The last one takes effect first.
    secrets: Cards that lie face down, until what they wait for happens.
    life: A player with none left has lost.
    coin: It pays for cards. At the end of your turn it is set to the round's number plus 1, up to 8.
    unit: It stays on your field, and can attack once a turn from your next turn on.
    token: A unit that another card makes. It vanishes when it leaves the field.
    spell: It takes effect once, and goes to your grave.
    reply: A spell that you can also play in answer to a card on the stack, in either player's turn.
    secret: It is laid face down with Hide, and springs by itself.
    power: The damage that a unit deals.
    health: A unit dies when its wounds reach this. Wounds do not heal by themselves.
    tired: It has attacked in this turn.
    guard: Enemies must attack a guard before any other unit, and cannot raid past it.
    swift: It can attack in the turn in which it is played.
    sly: It can ignore guards.
    armour: It takes 1 less from any damage.
    leech: When it attacks, you gain life equal to its power.
    venom: Any unit that it hits dies.
  rules:
    card.type == reply or not answering: Only a reply can answer a card on the stack
    card.type != secret: A secret is laid face down with Hide
    room if card.type == unit else has_target(card): A unit needs room on your field, and any other card needs its target
    card.cost: It costs the coin that the card shows
    target != card: A card cannot aim at itself
    card.type == secret: Only a secret can be hidden
    guards(unit) or foe.field: You must attack an enemy unit, and a guard if there is one
    can_attack(unit): A unit attacks once a turn, needs some power, and must wait a turn after it is played unless it is swift
    empty(guards(unit)): No guard may be in the way
  moves:
    play: {label: Play a card, ask: {card: Choose a card to play}}
    aim: {ask: {target: "Choose a target for {card}"}}
    hide: {label: Hide a secret, ask: {card: Choose a secret to lay face down}, tell: "{me} lays {card} among their secrets"}
    fight: {label: Attack a unit, ask: {unit: Choose a unit to attack with, other: "Choose the enemy that {unit} attacks"}}
    raid: {label: Raid your rival, ask: {unit: Choose a unit to raid with}}
  decisions:
    may play(false): {prompt: "Play cards and attack. You have {me.coin} coin", skip: End your turn, tell: "{me} ends the turn"}
    may play(true): {prompt: "{top(stack)} is about to take effect. Answer with a reply, if you have one", skip: Let it take effect}
  endings: {sunk: A player has no life left}

tests:
  each player has a different deck of thirty:
    expect:
      - P1.side != P2.side
      - all(count(p.deck + p.hand) == 30 for p in players)
      - all(card.deck == p.side for p in players for card in p.deck + p.hand)
  the params choose the decks:
    params: {deck1: marsh, deck2: marsh}
    expect: [P1.side == marsh, P2.side == marsh, count(P1.hand) == 4, count(P2.hand) == 5]
  a pony faces an ox:
    given: |
      for p in players:
        move p.deck + p.hand to p.box
        move [p.Quench, p.Fair_Wind, p.Quicksand] to p.deck
        p.coin = 9
      move P1.Pit_Pony to P1.field
      move P2.Bog_Ox to P2.field
    tests:
      a unit attacks once, and not on its first turn:
        example: true
        given: move P1.Strongwoman to P1.hand
        play: [raid Pit_Pony, play Strongwoman]
        legal: skip
      a guard must be fought first:
        given: move P2.Strongwoman to P2.field
        legal: [fight Pit_Pony Strongwoman, skip]
      the field holds five units:
        given: |
          repeat 3: create Cog in P1.field
          move [Assembly_Line, Strongwoman] to P1.hand
        play: play Assembly_Line
        expect: count(P1.field) == 5
        illegal: {play Strongwoman: needs room}
      both fields can be full of one token:
        given: |
          move P1.field + P2.field to P1.grave
          for p in players:
            repeat 5: create Cog in p.field
        expect: count(units) == 10
      a token leaves the game when it dies:
        given: create Cog in P1.field
        play: fight Cog Bog_Ox
        expect: [Cog not in P1.field, empty(P1.grave)]
      the last card on the stack goes first:
        given: move [Hot_Rivet, Heckle] to P1.hand; move P2.Belay_That to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Belay_That, aim Hot_Rivet, play Heckle, aim Belay_That]
        expect: [me == P2, count(stack) == 1, Belay_That in P2.hand]
        then: [{play: skip, expect: [P2.Bog_Ox.wounds == 3, empty(stack)]}]
      a player with no reply is asked all the same:
        given: move Fair_Wind to P1.hand; move P2.Strongwoman to P2.hand
        play: play Fair_Wind
        expect: me == P2
        legal: skip
      the flood rises:
        params: {flood: 1}
        play: [skip, skip, skip]
        expect: [P1.life == 17, P2.life == 19, P1.coin == 3]
      the last life ends the game:
        given: P2.life = 2
        play: raid Pit_Pony
        winners: P1

      # The foundry deck.
      Pit Pony carries a blow:
        play: fight Pit_Pony Bog_Ox
        expect: [P2.Bog_Ox.wounds == 2, P1.Pit_Pony.wounds == 3]
      Boiler Boy brings a Cog:
        given: move Boiler_Boy to P1.hand
        play: play Boiler_Boy
        expect: [Cog in P1.field, top(P1.field).power == 1, top(P1.field).health == 1]
      Tin Sentry takes 1 less damage:
        given: move Tin_Sentry to P1.field; raise damage(top(P1.field), 3)
        expect: [top(P1.field).wounds == 2, top(P1.field).guard]
      Shift Foreman strengthens the others:
        given: move Shift_Foreman to P1.field
        expect: [P1.Pit_Pony.power == 3, P1.Shift_Foreman.power == 2, P2.Bog_Ox.power == 3]
      Plate-Layer toughens the others:
        given: move Plate_Layer to P1.field
        expect: [P1.Pit_Pony.health == 5, P1.Plate_Layer.health == 3]
      Tally Clerk makes units cheaper:
        given: move Tally_Clerk to P1.field; move P1.Shift_Foreman to P1.hand
        play: play Shift_Foreman
        expect: P1.coin == 7
      Blast Screen shields the others:
        given: move Blast_Screen to P1.field
        play: fight Pit_Pony Bog_Ox
        expect: [P1.Pit_Pony.wounds == 2, P2.Bog_Ox.wounds == 2]
      Scrap Hauler falls into two Cogs:
        given: move Scrap_Hauler to P1.field
        play: fight Scrap_Hauler Bog_Ox
        expect: count(u for u in P1.field if u == Cog) == 2
      Night Smith improves an ally:
        given: move Night_Smith to P1.hand
        play: [play Night_Smith, aim Pit_Pony]
        expect: [P1.Pit_Pony.power == 3, P1.Pit_Pony.health == 5]
      Stamping Press makes a Cog on its own turn:
        given: move Stamping_Press to P1.field
        play: [skip, skip]
        expect: [count(u for u in units if u == Cog) == 1, Cog in P1.field]
      Slag Hound attacks at once:
        given: move Slag_Hound to P1.hand
        play: [play Slag_Hound, raid Slag_Hound]
        expect: P2.life == 17
      Old Number Nine is cheaper in company:
        given: move Old_Number_Nine to P1.hand
        play: play Old_Number_Nine
        expect: P1.coin == 2
      Pressure Gauge rises when hit:
        given: move Pressure_Gauge to P1.field
        play: fight Pressure_Gauge Bog_Ox
        expect: P1.Pressure_Gauge.power == 2
      Gear Collector grows with each token:
        given: move Gear_Collector to P1.field; move Boiler_Boy to P1.hand
        play: play Boiler_Boy
        expect: P1.Gear_Collector.health == 3
      Dockside Crane mends the others:
        given: move Dockside_Crane to P1.hand; P1.Pit_Pony.wounds = 3
        play: play Dockside_Crane
        expect: P1.Pit_Pony.wounds == 0
      Hot Rivet deals 3:
        given: move Hot_Rivet to P1.hand
        play: [play Hot_Rivet, aim Bog_Ox]
        expect: [P2.Bog_Ox.wounds == 3, P1.coin == 7]
      Overtime! lasts for one turn:
        given: move Overtime to P1.hand
        play: [play Overtime, raid Pit_Pony, skip]
        expect: [P2.life == 16, P1.Pit_Pony.power == 2]
      Assembly Line makes three Cogs:
        given: move Assembly_Line to P1.hand
        play: play Assembly_Line
        expect: count(u for u in P1.field if u == Cog) == 3
      Iron Cladding makes a guard:
        given: move Iron_Cladding to P1.hand
        play: [play Iron_Cladding, aim Pit_Pony]
        expect: [P1.Pit_Pony.power == 3, P1.Pit_Pony.health == 7, P1.Pit_Pony.guard]
      Open the Furnace burns one side:
        given: move Open_the_Furnace to P1.hand
        play: play Open_the_Furnace
        expect: [P2.Bog_Ox.wounds == 2, P2.life == 18, P1.Pit_Pony.wounds == 0]
      Melt Down trades a unit for cards:
        given: move Melt_Down to P1.hand
        play: [play Melt_Down, aim Pit_Pony]
        expect: [Pit_Pony in P1.grave, count(P1.hand) == 2]
      Quench saves a unit from a spell:
        given: move Hot_Rivet to P1.hand; move P2.Quench to P2.hand; P2.Bog_Ox.wounds = 2
        play: [play Hot_Rivet, aim Bog_Ox, play Quench, aim Bog_Ox]
        expect: [P2.Bog_Ox.wounds == 5, Bog_Ox in P2.field]
      Spanner in the Works cancels a spell:
        given: move Hot_Rivet to P1.hand; move P2.Spanner_in_the_Works to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Spanner_in_the_Works, aim Hot_Rivet]
        expect: [P2.Bog_Ox.wounds == 0, Cog in P2.field]
      Safety Valve stops a heavy blow:
        given: move P2.Safety_Valve to P2.secrets; P1.Pit_Pony.power += 1
        play: raid Pit_Pony
        expect: [P2.life == 20, Cog in P2.field, Safety_Valve in P2.grave]
      Steam Vent kills an attacker before it lands:
        given: move P2.Steam_Vent to P2.secrets
        play: raid Pit_Pony
        expect: [Pit_Pony in P1.grave, P2.life == 20, Steam_Vent in P2.grave]

      # The fleet deck.
      Cabin Girl is roused by a spell:
        given: move Cabin_Girl to P1.field; move Hot_Rivet to P1.hand
        play: [play Hot_Rivet, aim Bog_Ox, raid Cabin_Girl, skip]
        expect: [P2.life == 17, top(P1.field).power == 1]
      Ship's Cook feeds its player:
        given: move Ships_Cook to P1.hand
        play: play Ships_Cook
        expect: P1.life == 22
      Chart Keeper draws a card:
        given: move Chart_Keeper to P1.hand
        play: play Chart_Keeper
        expect: count(P1.hand) == 1
      Wind Whistler makes spells cheaper:
        given: move Wind_Whistler to P1.field; move Hot_Rivet to P1.hand
        play: [play Hot_Rivet, aim Bog_Ox]
        expect: P1.coin == 8
      Powder Monkey fires with each spell:
        given: move Powder_Monkey to P1.field; move Hot_Rivet to P1.hand
        play: [play Hot_Rivet, aim Bog_Ox]
        expect: P2.life == 19
      Crow's-Nest Lookout calls a sly Gull:
        given: move Crows_Nest_Lookout to P1.hand
        play: play Crows_Nest_Lookout
        expect: [Gull in P1.field, top(P1.field).sly]
      Rum Runner slips past a guard:
        given: move Rum_Runner to P1.field; P2.Bog_Ox.guard = true
        play: raid Rum_Runner
        expect: P2.life == 17
      Press Gang carries off an enemy:
        given: move Press_Gang to P1.hand
        play: [play Press_Gang, aim Bog_Ox]
        expect: Bog_Ox in P2.hand
      Harpooner deals 2:
        given: move Harpooner to P1.hand
        play: [play Harpooner, aim Bog_Ox]
        expect: P2.Bog_Ox.wounds == 2
      Customs Officer taxes the other player:
        given: move Customs_Officer to P1.field; move P2.Overtime to P2.hand
        play: [skip, play Overtime]
        expect: P2.coin == 6
      Breakwater softens each blow:
        given: move Breakwater to P1.field; raise hurt(P1, 3); raise hurt(P2, 3)
        expect: [P1.life == 18, P2.life == 17]
      Admiral Teal leads the others past guards:
        given: move Admiral_Teal to P1.field; P2.Bog_Ox.guard = true
        play: raid Pit_Pony
        expect: P2.life == 18
      The Thing Below is cheaper after spells:
        given: move The_Thing_Below to P1.hand; move [Hot_Rivet, Overtime] to P1.grave
        play: play The_Thing_Below
        expect: P1.coin == 3
      Bottle Post leaves a card:
        given: move Bottle_Post to P1.field
        play: fight Bottle_Post Bog_Ox
        expect: count(P1.hand) == 1
      Bosun's Mate likes a full hand:
        given: move Bosuns_Mate to P1.field; move top(P1.deck, 2) to P1.hand
        play: [raid Bosuns_Mate, skip]
        expect: [P2.life == 16, P1.Bosuns_Mate.power == 6]
      Broadside deals 4 and 1:
        given: move Broadside to P1.hand
        play: [play Broadside, aim Bog_Ox]
        expect: [P2.Bog_Ox.wounds == 4, P2.life == 19]
      Fair Wind draws two:
        given: move Fair_Wind to P1.hand
        play: play Fair_Wind
        expect: count(P1.hand) == 2
      Squall keeps the enemy at home:
        given: move Squall to P1.hand
        play: [play Squall, skip]
        expect: [P2.Bog_Ox.wounds == 1, not can(raid)]
      Spring Tide sweeps the small away:
        given: move Spring_Tide to P1.hand; move P2.Admiral_Teal to P2.field
        play: play Spring_Tide
        expect: [Bog_Ox in P2.hand, Admiral_Teal in P2.field]
      Fish Guts calls two Gulls:
        given: move Fish_Guts to P1.hand
        play: play Fish_Guts
        expect: count(u for u in P1.field if u == Gull) == 2
      Belay That! cancels a spell:
        given: move Hot_Rivet to P1.hand; move P2.Belay_That to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Belay_That, aim Hot_Rivet]
        expect: [P2.Bog_Ox.wounds == 0, Hot_Rivet in P1.grave]
      Man Overboard takes a spell's target away:
        given: move Hot_Rivet to P1.hand; move P2.Man_Overboard to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Man_Overboard, aim Bog_Ox]
        expect: [Bog_Ox in P2.hand, P2.Bog_Ox.wounds == 0, P2.Bog_Ox.cost == 2]
      Return Fire hits harder as an answer:
        given: move Hot_Rivet to P1.hand; move P2.Return_Fire to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Return_Fire]
        expect: [P1.life == 15, P2.Bog_Ox.wounds == 3]
      Hidden Reef sends an attacker home:
        given: move P2.Hidden_Reef to P2.secrets
        play: raid Pit_Pony
        expect: [Pit_Pony in P1.hand, P2.life == 20, Hidden_Reef in P2.grave]
      False Colours cancels a spell:
        given: move P2.False_Colours to P2.secrets; move Hot_Rivet to P1.hand
        play: [play Hot_Rivet, aim Bog_Ox]
        expect: [P2.Bog_Ox.wounds == 0, empty(stack), False_Colours in P2.grave]

      # The marsh deck.
      Bog Ox hits back:
        play: [skip, raid Bog_Ox]
        expect: [P1.life == 17, P2.Bog_Ox.health == 5]
      Frogspawn leaves a Wisp:
        given: move Frogspawn to P1.field
        play: fight Frogspawn Bog_Ox
        expect: [Wisp in P1.field, top(P1.field).power == 1, top(P1.field).health == 1]
      Reed Viper kills what it hits:
        given: move Reed_Viper to P1.field
        play: fight Reed_Viper Bog_Ox
        expect: [Bog_Ox in P2.grave, Reed_Viper in P1.grave]
      Fat Leech feeds as it attacks:
        given: move Fat_Leech to P1.field
        play: raid Fat_Leech
        expect: [P1.life == 22, P2.life == 18]
      Gas Bladder bursts:
        given: move Gas_Bladder to P1.field
        play: fight Gas_Bladder Bog_Ox
        expect: P2.Bog_Ox.wounds == 3
      Peat Cutter avenges allies only:
        given: move Peat_Cutter to P1.field; raise dies(P1.Pit_Pony); raise dies(P2.Bog_Ox)
        expect: P2.life == 19
      Carrion Heron grows on enemies only:
        given: move Carrion_Heron to P1.field; raise dies(P1.Pit_Pony); raise dies(P2.Bog_Ox)
        expect: [P1.Carrion_Heron.power == 3, P1.Carrion_Heron.health == 4]
      Mother Sedge turns the dead into Wisps:
        given: move Mother_Sedge to P1.field; raise dies(P1.Pit_Pony)
        expect: Wisp in P1.field
      Lantern Bearer brightens tokens:
        given: move Lantern_Bearer to P1.field; create Wisp in P1.field
        expect: [top(P1.field).power == 2, top(P1.field).health == 2, P1.Pit_Pony.power == 2]
      Fever Cloud weakens enemies:
        given: move Fever_Cloud to P1.field
        expect: [P2.Bog_Ox.power == 2, P1.Pit_Pony.power == 2]
      Drowned Sexton comes back once:
        given: move Drowned_Sexton to P1.field
        play: [fight Drowned_Sexton Bog_Ox, skip, fight Bog_Ox Drowned_Sexton]
        expect: [Drowned_Sexton in P1.grave, Bog_Ox in P2.grave]
      Eel-Wife fishes out the dearest:
        given: move Eel_Wife to P1.hand; move [P1.Bog_Ox, P1.Fever_Cloud, P1.Mother_Sedge] to P1.grave
        play: play Eel_Wife
        expect: [Mother_Sedge in P1.hand, count(P1.grave) == 2]
      Barrow Pike is cheaper after deaths:
        given: move Barrow_Pike to P1.hand; move [Bog_Ox, Hot_Rivet] to P1.grave
        play: play Barrow_Pike
        expect: P1.coin == 3
      Creeping Moss works from the grave:
        given: move Creeping_Moss to P1.field; create Wisp in P1.field
        play: fight Creeping_Moss Bog_Ox
        expect: [top(P1.field).guard, not P1.Pit_Pony.guard]
      Weeping Alder heals each turn:
        given: move Weeping_Alder to P1.field
        play: [fight Weeping_Alder Bog_Ox, skip, skip]
        expect: [P1.Weeping_Alder.wounds == 0, P2.Bog_Ox.wounds == 3]
      King o' the Fen takes 4 life with it:
        given: move King_o_the_Fen to P1.field; raise dies(P1.King_o_the_Fen)
        expect: P2.life == 16
      Quicksand kills:
        given: move Quicksand to P1.hand
        play: [play Quicksand, aim Bog_Ox]
        expect: Bog_Ox in P2.grave
      Rot shrinks an enemy:
        given: move Rot to P1.hand
        play: [play Rot, aim Bog_Ox]
        expect: [P2.Bog_Ox.power == 1, P2.Bog_Ox.health == 3]
      Marsh Lights makes two Wisps:
        given: move Marsh_Lights to P1.hand
        play: play Marsh_Lights
        expect: count(u for u in P1.field if u == Wisp) == 2
      Black Water spares nobody:
        given: move Black_Water to P1.hand
        play: play Black_Water
        expect: [Pit_Pony in P1.grave, P2.Bog_Ox.wounds == 4]
      Blood Price drains 3:
        given: move Blood_Price to P1.hand
        play: play Blood_Price
        expect: [P1.life == 23, P2.life == 17]
      Last Gasp spends a doomed unit:
        given: move Hot_Rivet to P1.hand; move P2.Last_Gasp to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Last_Gasp, aim Bog_Ox]
        expect: [P1.life == 16, Bog_Ox in P2.grave]
      Midge Swarm blunts the enemy for a while:
        given: move Hot_Rivet to P1.hand; move P2.Midge_Swarm to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Midge_Swarm, skip]
        expect: P1.Pit_Pony.power == 0
        then: [{play: skip, expect: P1.Pit_Pony.power == 2}]
      Shallow Grave brings a unit back whole:
        given: move P2.Shallow_Grave to P2.secrets; P2.Bog_Ox.wounds = 3
        play: fight Pit_Pony Bog_Ox
        expect: [Bog_Ox in P2.field, P2.Bog_Ox.wounds == 0, Shallow_Grave in P2.grave]
      Sinkhole waits for a dear unit:
        given: move P2.Sinkhole to P2.secrets; move [Shift_Foreman, Fever_Cloud] to P1.hand
        play: [play Shift_Foreman, play Fever_Cloud]
        expect: [Shift_Foreman in P1.field, Fever_Cloud in P1.grave, Sinkhole in P2.grave]

      # The circus deck.
      Tumbler attacks at once:
        given: move Tumbler to P1.hand
        play: [play Tumbler, raid Tumbler]
        expect: P2.life == 18
      Knife Thrower deals 1:
        given: move Knife_Thrower to P1.hand
        play: [play Knife_Thrower, aim Bog_Ox]
        expect: P2.Bog_Ox.wounds == 1
      The Mime stops an aura:
        given: move The_Mime to P1.hand; move P2.Shift_Foreman to P2.field
        play: [play The_Mime, aim Shift_Foreman]
        expect: [P2.Bog_Ox.power == 3, P2.Shift_Foreman.silenced]
      Hat Conjuror finds a swift Dove:
        given: move Hat_Conjuror to P1.hand
        play: [play Hat_Conjuror, raid Dove]
        expect: P2.life == 19
      Ringmaster hurries the others on:
        given: move Ringmaster to P1.field; move P1.Fever_Cloud to P1.hand
        play: [play Fever_Cloud, raid Fever_Cloud]
        expect: P2.life == 17
      Fortune-Teller draws when a secret springs:
        given: move Fortune_Teller to P1.field; move P1.Steam_Vent to P1.secrets
        play: [skip, raid Bog_Ox]
        expect: count(P1.hand) == 2
      Ticket Tout makes secrets cheaper:
        given: move Ticket_Tout to P1.field; move Steam_Vent to P1.hand
        play: hide Steam_Vent
        expect: [P1.coin == 8, Steam_Vent in P1.secrets]
      Masked Dancer is bolder with a secret:
        given: move Masked_Dancer to P1.field; move Steam_Vent to P1.hand
        expect: P1.Masked_Dancer.power == 2
        then: [{play: hide Steam_Vent, expect: P1.Masked_Dancer.power == 4}]
      Strongwoman stands in the way:
        given: move Strongwoman to P1.field
        play: skip
        expect: [not can(raid), P1.Strongwoman.power == 5]
      Fire-Eater flares as it attacks:
        given: move Fire_Eater to P1.field
        play: [raid Fire_Eater, skip]
        expect: [P2.life == 15, P1.Fire_Eater.power == 3]
      Escape Artist goes to the hand and not the grave:
        given: move Escape_Artist to P1.field
        play: fight Escape_Artist Bog_Ox
        expect: [Escape_Artist in P1.hand, empty(P1.grave)]
      Tightrope Walker is safe on its own turn:
        given: move Tightrope_Walker to P1.field
        play: fight Tightrope_Walker Bog_Ox
        expect: [P1.Tightrope_Walker.wounds == 0, P2.Bog_Ox.wounds == 3]
        then: [{play: [skip, fight Bog_Ox Tightrope_Walker], expect: Tightrope_Walker in P1.grave}]
      Sad Clown cheers its player at last:
        given: move Sad_Clown to P1.field
        play: fight Sad_Clown Bog_Ox
        expect: P1.life == 23
      Lion Tamer tames an enemy for a round:
        given: move Lion_Tamer to P1.hand
        play: [play Lion_Tamer, aim Bog_Ox, skip]
        expect: P2.Bog_Ox.power == 0
        then: [{play: skip, expect: P2.Bog_Ox.power == 3}]
      Human Cannonball flies once:
        given: move Human_Cannonball to P1.hand
        play: [play Human_Cannonball, raid Human_Cannonball, skip]
        expect: [P2.life == 14, Human_Cannonball in P1.grave]
      Madame Mesmer takes an enemy:
        given: move Madame_Mesmer to P1.hand
        play: [play Madame_Mesmer, aim Bog_Ox]
        expect: [Bog_Ox in P1.field, P2.Bog_Ox.owner == P1]
      Drum Roll lasts for one turn:
        given: move Drum_Roll to P1.hand
        play: [play Drum_Roll, aim Pit_Pony, raid Pit_Pony, skip]
        expect: [P2.life == 15, P1.Pit_Pony.power == 2]
      Hush, Please takes away keywords and changes:
        given: move Hush_Please to P1.hand; move P2.Strongwoman to P2.field; P2.Bog_Ox.power += 2
        play: play Hush_Please
        expect: [not P2.Strongwoman.guard, P2.Bog_Ox.power == 3, count(P1.hand) == 1]
      Encore! gives a second attack:
        given: move Encore to P1.hand
        play: [raid Pit_Pony, play Encore, aim Pit_Pony, raid Pit_Pony]
        expect: [P2.life == 16, count(P1.hand) == 1]
      Sawn in Half turns power against its owner:
        given: move Sawn_in_Half to P1.hand
        play: [play Sawn_in_Half, aim Bog_Ox]
        expect: P2.Bog_Ox.wounds == 4
      Heckle sends a spell back:
        given: move Hot_Rivet to P1.hand; move P2.Heckle to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Heckle, aim Hot_Rivet]
        expect: [Hot_Rivet in P1.hand, P2.Bog_Ox.wounds == 0]
      Custard Pie silences and deals 2:
        given: move Hot_Rivet to P1.hand; move P2.Custard_Pie to P2.hand
        play: [play Hot_Rivet, aim Bog_Ox, play Custard_Pie, aim Pit_Pony]
        expect: [P1.Pit_Pony.silenced, P1.Pit_Pony.wounds == 2]
      Trapdoor waits for a strong attacker:
        given: move P2.Trapdoor to P2.secrets; move P1.Strongwoman to P1.field
        play: [raid Pit_Pony, raid Strongwoman]
        expect: [P2.life == 18, Strongwoman in P1.grave, Trapdoor in P2.grave]
      Hall of Mirrors throws a blow back:
        given: move P2.Hall_of_Mirrors to P2.secrets
        play: raid Pit_Pony
        expect: [P1.life == 17, P2.life == 18, Hall_of_Mirrors in P2.grave]
      Stooge in the Crowd spoils an entrance:
        given: move P2.Stooge_in_the_Crowd to P2.secrets; move Ships_Cook to P1.hand
        play: play Ships_Cook
        expect: [P1.life == 20, count(u for u in P2.field if u == Dove) == 2, Stooge_in_the_Crowd in P2.grave]
