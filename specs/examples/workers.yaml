ruleset: 1
name: Hill Village
doc: Worker placement. Gather wood, clay and grain, feed your people, and build.
players: 2..4

params:
  seasons: {default: 6, range: 1..10}
  crew: {by_players: {2: 3, 3..4: 2}, range: 1..3, doc: Workers that each player starts with}

components:
  enums:
    resource: [wood, clay, grain, gold]
  items:
    worker: {per: player, copies: crew + 1, start: cradle}
    building:
      attrs: {cost: int per resource, income: int per resource, points: int}
      start: plans
      list:
        - {id: hut, copies: 4, cost: {wood: 2, clay: 1}, points: 3}
        - {id: sawmill, copies: 2, cost: {wood: 1, clay: 2}, income: {wood: 1}, points: 2}
        - {id: kiln, copies: 2, cost: {wood: 3}, income: {clay: 1}, points: 2}
        - {id: barn, copies: 3, cost: {wood: 2, clay: 2}, income: {grain: 2}, points: 2}
        - {id: mint, copies: 2, cost: {clay: 3, gold: 1}, income: {gold: 1}, points: 4}
        - {id: hall, copies: 3, cost: {wood: 4, clay: 2, gold: 1}, points: 9}
        - {id: temple, copies: 2, cost: {clay: 4, gold: 3}, points: 13}
  zones:
    plans: {of: building, visible: none}
    offer: {of: building}
    village: {of: building, per: player}
    home: {of: worker, per: player}
    cradle: {of: worker, per: player}  # one more worker, who may yet be raised
  boards:
    site:
      graph: [forest, copse, pit, field, mine, market, yard, well, nursery]
      of: worker
      attrs:
        room: 1 2 1 2 1 2 12 1 1  # for workers, in the order above
        yield:
          forest: {wood: 3}
          copse: {wood: 1, clay: 1}
          pit: {clay: 3}
          field: {grain: 3}
          mine: {gold: 1}
          well: {grain: 1}
      effects:
        effect:
          market: |
            repeat 2: may trade
          yard: may build
          well: say "{me} will go first next season"; leader = me
          nursery: may raise
  vars:
    stock: {per: [player, resource], start: 0}
    leader: P1
    season: 0

setup: |
  shuffle plans
  for p in players:
    move top(p.cradle, crew) to p.home
    p.stock[grain] = 2
    p.stock[wood] = p.seat // 2  # to make up for going later

phases:
  work:
    doc: The offer is filled up to four buildings. Take turns to send one worker to a site, until all are out.
    enter: |
      season += 1
      move top(plans, 4 - count(offer)) to offer
      say "Season {season}. On offer: {offer}"
    first: leader
    turn: choose send if able
    until: all(empty(p.home) for p in players)
  harvest:
    doc: The workers come home, and buildings give their income. Each worker then eats 1 grain, and each that you cannot feed costs you 1 point.
    enter: |
      for worker in [w for place in site for w in place]: move worker to worker.owner.home
      for p in players:
        for building in p.village: p.stock += building.income
        let hungry = max(0, count(p.home) - p.stock[grain])
        p.stock[grain] -= count(p.home) - hungry
        if hungry > 0: say "{p} cannot feed {hungry}, and loses as many points"
        p.score -= hungry
    next: work if season < seasons else end

actions:
  send:
    doc: Put a worker on a site that has room. Take its yield, and do what it offers.
    pick: {place: site}
    when:
      - not empty(me.home)
      - count(place) < place.room
    say: "{me} sends a worker to the {place}"
    do: |
      move top(me.home) to place
      me.stock += place.yield
      run place.effect
  build:
    doc: At the yard, pay for one of the buildings on offer, and score its points.
    pick: {building: offer}
    pay: {me.stock: building.cost}
    say: "{me} builds a {building}"
    do: |
      move building to me.village
      me.score += building.points
  trade:
    doc: At the market, give 1 resource for 1 wood, clay or grain, or give 2 of one kind for 1 gold.
    pick: {give: resource, take: resource}
    when: give != take
    pay:
      me.stock[give]: 2 if take == gold else 1
    say: "{me} trades {give} for {take}"
    do: me.stock[take] += 1
  raise:
    doc: At the nursery, get one more worker, who eats from this harvest on. You can do this once.
    when: not empty(me.cradle)
    pay:
      me.stock: {grain: 2, wood: 1}
    say: "{me} raises a new worker"
    do: move top(me.cradle) to nursery

end:
  doc: After {seasons} seasons, the highest score wins.
  rank:
    score: me.score
    goods left: sum(me.stock)

invariants:
  nobody is in debt: all(amount >= 0 for p in players for amount in p.stock)

look:
  hide: [effect, leader]
  badges: {goes first: me == leader}
  boards:
    site:
      cases:
        land: {when: sum(it.yield) > 0, colour: "#cfe3b4"}
        market: {note: "trade twice: 1 for 1, or 2 for a gold"}
        yard: {note: build one}
        well: {note: go first next season}
        nursery: {note: a worker for 2 grain and 1 wood}

words:
  goal: Score the most points by building, and keep your workers fed.
  setup: Each player has {crew} workers and 2 grain. The third and fourth players also get 1 wood.
  scoring: A building scores its points when you build it. Each hungry worker costs 1 point at each harvest.
  about:
    plans: The buildings that are still to be offered.
    village: The buildings that a player has built.
    building: Pay its cost at the yard to score its points. Its income comes at every harvest.
    offer: The buildings that can be built at the yard.
    home: The workers that you can still send in this season.
    cradle: The worker that you can raise at the nursery.
    stock: Your resources. Keep 1 grain for each worker, to feed them at the harvest.
    room: How many workers the site can take in a season.
    yield: What you get at once for sending a worker there.
    market: Trade up to twice. Give 1 resource for 1 wood, clay or grain, or 2 of one kind for 1 gold.
    yard: Build one of the buildings on offer, if you can pay for it.
    well: You go first in the next season.
    nursery: Raise your extra worker, if you can pay 2 grain and 1 wood.
  rules:
    not empty(me.home): You need a worker at home
    count(place) < place.room: The site must have room for another worker
    give != take: You must take another resource than you give
    not empty(me.cradle): You can raise only one worker in a game
    building.cost: It costs the resources that the building shows
    2 if take == gold else 1: It costs 1 of the resource that you give, or 2 if you take gold
  moves:
    send: {label: Send a worker, ask: {place: Choose a site for a worker}}
    build: {ask: {building: Choose a building}}
    trade: {ask: {give: "What do you give?", take: "What do you take for your {give}?"}}
    raise: Raise a worker
  decisions:
    may trade: {prompt: "You may trade twice. What do you give?", skip: Do not trade}
    may build: {skip: Build nothing}
    may raise: {prompt: "Do you want another worker?", skip: No new worker}
  endings: {last_phase: The last harvest is in}

tests:
  a place pays its yield, and fills up:
    play: send forest
    expect: "P1.stock[wood] == 3"
    illegal: {send forest: room}
  a building must be paid for:
    given: |
      move [hut, hall, sawmill, temple] to plans
      P1.stock[wood] = 2; P1.stock[clay] = 1
    play: send yard
    legal: [build hut, skip]
    illegal: {build hall: cannot pay}
    then: [{play: build hut, expect: [P1.score == 3, sum(P1.stock) == 2]}]
  gold costs two at the market:
    play: [send market, trade grain gold]
    expect: ["P1.stock[grain] == 0", "P1.stock[gold] == 1"]
    then: [{play: skip, expect: me == P2}]
  one worker each:
    params: {crew: 1, seasons: 2}
    tests:
      the well changes who goes first, and buildings pay:
        given: move barn to P1.village
        play: [send mine, send well]
        expect: [me == P2, season == 2, "P1.stock[grain] == 3"]
      a new worker must be fed:
        given: P1.stock[wood] = 1
        play: [send nursery, raise, send mine]
        expect: [count(P1.home) == 2, P1.score == -2]
        then: [{play: [send forest, send pit, send field], winners: P2}]
