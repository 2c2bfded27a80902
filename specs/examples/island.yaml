ruleset: 1
name: Windward Isle
doc: Settle an island that is dealt anew for every game, and trade for what your own land lacks.
players: 2..4
params:
  goal: {default: 8, range: 5..12, doc: The points that win the game}
  rounds: {default: 60, range: 1..100, doc: The most rounds that are played}
components:
  enums: {good: [timber, stone, grain, fish]}
  items:
    land:
      attrs: {crop: good}
      start: lands
      list: [{id: "{crop}_land", each: {crop: good}, copies: "5 if crop in [timber, grain] else 4"}, {id: dunes}]
    chit:
      attrs: {number: int}
      start: chits
      list: [{id: "chit{number}", each: {number: 3..7}, copies: 2 if number == 5 else 4}]
    storm: {start: c3}
    house: {per: player, start: houses, list: [{id: hut, copies: 5}, {id: hall, copies: 4}]}
    trail: {per: player, copies: 14, start: trails}
  zones: {lands: {of: land}, chits: {of: chit}, houses: {of: house, per: player}, trails: {of: trail, per: player}}
  boards:
    island: {hexagon: 3, of: [land, chit, storm], corners: {of: house}, edges: {of: trail}}
  vars:
    goods: {per: [player, good], start: 0}
    gives: {per: good, type: int}  # These two are the terms of a trade, for the player whose turn it is.
    gets: {per: good, type: int}
    has_traded: false
    longest: {per: player, start: 0}
    pathfinder: {type: player}
define:
  is_free(corner): empty(corner) and all(empty(near) for near in neighbors(corner))
  on_my_trail(corner): any(edge.owner == me for edge in corner.edges)
  rate: 2 if any(c.owner == me and count(c.cells) < 3 for c in island.corners) else 3
  build(what, corner): move first(h for h in me.houses if h == what) to corner; me.score += 1
  harvest(cell, corner): corner.owner.goods[top(cell).crop] += 2 if top(corner) == hall else 1
  measure(p): |
    p.longest = longest_path([e for e in island.edges if e.owner == p], [c for c in island.corners if not empty(c) and c.owner != p])
    let leader = best(q for q in players by q.longest)
    if leader.longest >= 5 and (pathfinder == none or leader.longest > pathfinder.longest):
      if pathfinder: pathfinder.score -= 2
      pathfinder = leader; leader.score += 2; say "{leader} has the longest trail"
  can_meet_the_terms: all(me.goods[g] >= (gives[g] if me == turn_player else gets[g]) for g in good)
  exchange(p): me.goods -= gives; p.goods += gives; p.goods -= gets; me.goods += gets
setup: |
  deal lands to island
  deal chits to [cell for cell in island if top(cell) != dunes]
  move storm to first(cell for cell in island if top(cell) == dunes)
phases:
  landing:
    doc: Each player puts down a hut and a trail, and does so again in the opposite order. A hut brings one of each good around it.
    turn: |
      let landed = choose land
      choose explore(landed.corner)
      if turn >= count(players): next_player = after(me, -1) if turn > count(players) else me
    until: turn == 2 * count(players)
  settling:
    doc: |
      Two four-sided dice are rolled. Each land with that number gives a good to every hut on its corners, and two to every hall.
      A 2 or an 8 brings the storm: players with over seven goods drop half, and you move the storm. Then build, ship and trade as you like.
    first: P1
    turn: |
      let dice = roll(4) + roll(4); say "{me} rolls {dice}"; has_traded = false
      if dice in [2, 8]:
        for p in players if sum(p.goods) > 7:
          repeat sum(p.goods) // 2: choose drop by p
        choose blow
      for cell in island if not empty(cell.chit) and top(cell.chit).number == dice and empty(cell.storm):
        for corner in cell.corners if corner.owner: harvest(cell, corner)
      while me.score < goal:
        if not (may extend | settle | enlarge | ship | trade): break
actions:
  land:
    doc: Put a hut on a corner that is at least two edges from every house.
    pick: {corner: island.corners}
    when: {no house is on it or next to it: is_free(corner)}
    say: "{me} lands at {corner}"
    do: |
      build(hut, corner)
      for cell in corner.cells if top(cell).crop: harvest(cell, corner)
  explore(corner):
    {doc: Lay a trail beside your hut., pick: {edge: corner.edges}, say: "{me} lays a trail", do: move top(me.trails) to edge}
  extend:
    doc: Pay a timber and a stone for a trail. The longest trail of five or more is worth 2 points.
    pick: {edge: island.edges}
    when:
      you have a trail left, and the edge is empty: not empty(me.trails) and empty(edge)
      it goes on from your house or your trail: any(c.owner == me or empty(c) and on_my_trail(c) for c in edge.ends)
    pay: {me.goods: {timber: 1, stone: 1}}
    say: "{me} lays a trail on {edge}"
    do: move top(me.trails) to edge; measure(me)
  settle:
    doc: Pay a timber, a grain and two fish for a hut on your trail. It is worth a point, and cuts the trails of others.
    pick: {corner: island.corners}
    when: {you have a hut left: hut in me.houses, no house is on it or next to it: is_free(corner), it is on your trail: on_my_trail(corner)}
    pay: {me.goods: {timber: 1, grain: 1, fish: 2}}
    say: "{me} builds a hut at {corner}"
    do: |
      build(hut, corner)
      for p in others if any(edge.owner == p for edge in corner.edges): measure(p)
  enlarge:
    doc: Pay two stone, three grain and a fish to turn a hut into a hall, which is worth two points.
    pick: {corner: island.corners}
    when: {you have a hall left: hall in me.houses, it is your hut: corner.owner == me and top(corner) == hut}
    pay: {me.goods: {stone: 2, grain: 3, fish: 1}}
    say: "{me} builds a hall at {corner}"
    do: move top(corner) to me.houses; build(hall, corner)
  ship:
    doc: Give three of one good for any other, or two if you have a house on the coast.
    pick: {give: good, get: good}
    when: {you have enough: "me.goods[give] >= rate", the goods differ: give != get}
    say: "{me} ships {rate} {give} for a {get}"
    do: me.goods[give] -= rate; me.goods[get] += 1
  trade:
    doc: Once a turn, make an offer. The others accept it, counter it or skip in turn, until a deal is made.
    when: {once a turn: not has_traded, you have something to give: sum(me.goods) > 0}
    say: "{me} opens a trade"
    do: |
      let offered = choose offer; has_traded = true
      for p in others:
        gives = offered.give; gets = offered.get
        let answer = may accept | counter by p
        if answer == accept or answer == counter and (may accept): exchange(p); break
      gives = none; gets = none
  offer:
    doc: Name one or two goods that you give, and the one that you want for them.
    pick: {give: "bundles(me.goods, 1..2)", get: "bundles(good, 1)"}
    when: {the goods differ: all(g not in give for g in get)}
    say: "{me} offers {give} for {get}"
  counter:
    doc: Name one or two goods for which you would give what was asked.
    pick: {want: "bundles(turn_player.goods, 1..2)"}
    when: {you have what was asked: can_meet_the_terms, the goods differ: "all(gets[g] == 0 for g in want)"}
    say: "{me} asks for {want} instead"
    do: gives = want
  accept: {doc: Agree to the terms., when: {you have the goods: can_meet_the_terms}, say: "{me} accepts"}
  drop: {doc: Lose a good to the storm., pick: {what: good}, pay: {"me.goods[what]": 1}, say: "{me} loses a {what}"}
  blow:
    doc: Move the storm to another land, which yields nothing while it is there.
    pick: {cell: island}
    when: {the storm must move: empty(cell.storm)}
    say: "{me} sends the storm to {cell}"
    do: move storm to cell
end:
  doc: The first player to reach the goal wins. If nobody has when the last round is over, the highest score does.
  when: {goal_reached: any(p.score >= goal for p in players), winter: round > rounds}

look:
  table: {colour: "#17567d #0c3049", frame: "#1f6f9e"}
  players: ["#d9480f", "#f8f9fa", "#7048e8", "#ffd43b"]
  hide: [lands, chits, has_traded, pathfinder, gives, gets]
  badges: {longest trail: me == pathfinder}
  items:
    land:
      shape: tile
      label: ""
      cases:
        timber: {colour: "#4c9a52", picture: "#256b34 M28 44l9-20 9 20z M54 40l9-22 9 22z M41 88l9-20 9 20z"}
        stone: {colour: "#a9a39a", picture: "#6f6a63 M28 40l12-20 9 12 9-15 15 23z M38 84l12-15 12 15z"}
        grain: {colour: "#e9c85a", picture: "#b58a1e M35 22h3v17h-3z M48 16h3v17h-3z M61 22h3v17h-3z M41 69h3v14h-3z M55 69h3v14h-3z"}
        fish: {colour: "#7fd0d6", picture: "#22798a M34 26q12-12 24 0l9-6v12l-9-6q-12 12-24 0z M40 77q8-8 16 0l7-4v8l-7-4q-8 8-16 0z"}
        dunes: {colour: "#efe0b9", picture: "#d3b97c M22 46q14-18 28 0z M44 68q16-20 34 0z"}
    chit: {symbol: "{it.number}", colour: "#fbf3dc", cases: {likely: {when: it.number == 5, frame: "#c92a2a"}}}
    storm:
      picture: |
        #343a40 M22 58a16 16 0 0 1 4-31a22 22 0 0 1 42-4a18 18 0 0 1 8 35z
        #ffd43b M54 50l-16 24h11l-5 20 20-28h-11l6-16z
    house:
      cases:
        hut: {picture: "tint M18 86V46L50 16l32 30v40z"}
        hall: {picture: "tint M4 90V34L26 8l22 26v14h48v42z"}

words:
  goal: Be the first to {goal} points, by building huts and halls on the land that yields what you need.
  setup: The lands and the number chits are dealt at random. The storm begins on the dunes.
  scoring: A hut is worth 1 point, and a hall 2. The longest trail of five or more is worth 2.
  about:
    chit: The roll on which its land yields. A 5 is the likeliest, and a 3 or a 7 the rarest.
    storm: The land under it yields nothing.
    house: It stands on a corner, and collects from each land that it touches.
    trail: It lies on an edge. Trails lead to the corners where you can build.
    goods: What you build with. With more than seven, you lose half to a storm.
    longest: The length of a player's longest unbroken trail.
  rules:
    corner.edges: The trail must touch the hut that you have just built
    is_free(corner): No house may be on the corner or next to it
    not empty(me.trails) and empty(edge): You need a trail left, and the edge must be empty
    any(c.owner == me or empty(c) and on_my_trail(c) for c in edge.ends): The trail must go on from your house or your trail
    hut in me.houses: You need a hut left
    on_my_trail(corner): The corner must be on your trail
    hall in me.houses: You need a hall left
    corner.owner == me and top(corner) == hut: It must be your own hut
    me.goods[give] >= rate: You need enough of the good that you give
    give != get: The goods must differ
    not has_traded: You can make one offer in a turn
    sum(me.goods) > 0: You need something to give
    all(g not in give for g in get): The goods must differ
    all(gets[g] == 0 for g in want): The goods must differ
    can_meet_the_terms: You need the goods that are asked of you
    empty(cell.storm): The storm must move to another land
  moves:
    land: {ask: {corner: Choose a corner for a hut}}
    explore: {ask: {edge: Choose an edge beside your hut for a trail}}
    extend: {label: Build a trail, ask: {edge: Choose an edge for the trail}}
    settle: {label: Build a hut, ask: {corner: Choose a corner for the hut}}
    enlarge: {label: Build a hall, ask: {corner: Choose the hut that becomes a hall}}
    ship: {label: Ship goods, ask: {give: "Which good do you give {rate} of?", get: "Which good do you get for {rate} {give}?"}}
    trade: {label: Offer a trade, confirm: true}
    offer: {ask: {give: Choose one or two goods to give, get: Choose the good that you want}, done: Go on with these goods}
    counter: {label: Ask for other goods, ask: {want: Choose one or two goods that you want instead}, done: Ask for these goods}
    drop: {ask: {what: "The storm takes half of your goods. Choose one to lose"}}
    blow: {label: Move the storm, ask: {cell: Choose a land for the storm}}
  decisions:
    may extend: {prompt: "Build, ship or trade", skip: End your turn, tell: "{me} ends the turn"}
    may accept | counter: {prompt: "{turn_player} offers the trade that the log shows", skip: Refuse the trade, tell: "{me} refuses"}
    may accept: {prompt: "Do you accept the new terms?", skip: Refuse the terms, tell: "{me} refuses"}
  endings: {goal_reached: A player has reached the goal, winter: The last round is played}

text:
  en:
    names: {"chit{number}": "chit {number}"}

tests:
  a settled island:
    given: |
      move all c3 to lands; move all c3.chit to chits; move storm to a3
      for cell in island if cell != c3 and not empty(cell.chit) and top(cell.chit).number == 5: move all cell.chit to chits
      move first(l for l in lands + [top(c) for c in island if c != c3] if l == timber_land) to c3
      move first(c for c in chits if c == chit5) to c3
      for cell in island if empty(cell): move top(lands) to cell
      move first(h for h in P1.houses if h == hut) to c3_top
      move first(h for h in P2.houses if h == hall) to c3_bottom
      move top(P1.trails) to c3_northeast
    phase: settling
    dice: [2, 3]
    tests:
      a hut harvests one good, and a hall two:
        expect: ["P1.goods[timber] == 1", "P2.goods[timber] == 2"]
      a house needs room, and a trail:
        given: P1.goods = 2
        illegal: {settle c3_top_right: next to it, settle c3_bottom_right: next to it, settle e1_top: on your trail}
        play: [extend d3_northwest, settle d3_top]
        expect: [P1.score == 1, "P1.goods[fish] == 0"]
      a hall takes the place of a hut:
        example: true
        given: P1.goods = 3
        play: enlarge c3_top
        expect: [top(c3_top) == hall, "P1.goods[grain] == 0"]
      a trail of five is worth two points, and cannot pass another house:
        given: P1.goods = 9
        play: [extend c3_east, extend c3_southeast, extend c3_northwest]
        illegal: {extend c3_southwest: goes on from}
        then: [{play: extend c3_west, expect: [P1.longest == 5, pathfinder == P1, P1.score == 2]}]
      a new hut cuts another's trail, and the bonus can change hands:
        given: |
          P1.goods = 9; pathfinder = P2; P2.score = 2; P1.longest = 5
          move top(P1.trails) to d3_northwest; move top(P2.trails) to d3_northeast
        play: settle d3_top
        expect: [P2.longest == 1, pathfinder == P1, P2.score == 0]
      an inland player ships three for one:
        given: P1.goods[fish] = 3
        play: ship fish stone
        expect: ["P1.goods[fish] == 0", "P1.goods[stone] == 1"]
      an offer is accepted:
        given: P1.goods[fish] = 2; P2.goods[stone] = 1
        play: [trade, offer fish stone, accept]
        expect: ["P1.goods[stone] == 1", "P2.goods[fish] == 1", "P2.goods[stone] == 0"]
      a counter-offer is accepted:
        given: P1.goods[fish] = 2; P2.goods[stone] = 1
        play: [trade, offer fish stone, counter fish+fish, accept]
        expect: ["P1.goods[stone] == 1", "P2.goods[fish] == 2"]
  the storm takes half of a hoard:
    given: P2.goods[fish] = 8; move storm to a3
    phase: settling
    dice: [1, 1]
    play: [drop fish, drop fish, drop fish, drop fish, blow c3]
    expect: ["P2.goods[fish] == 4", storm.cell == c3]
  the second round of landings goes backwards:
    play: [land c3_top, explore c3_northeast, land a3_top, explore a3_northeast]
    expect: [me == P2, P1.score == 1]
    then: [{play: [land e1_top, explore e1_northeast, land a5_top, explore a5_northeast], expect: phase == settling}]
  the game ends at the goal:
    given: P1.score = goal
    phase: settling
    ended_by: goal_reached
  winter comes at last:
    params: {rounds: 1}
    phase: settling
    dice: [1, 2, 1, 2]
    ended_by: winter
