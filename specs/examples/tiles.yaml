ruleset: 1
name: Hamlets
doc: Lay out a countryside tile by tile, and send your followers to its roads, towns, mills and fields.
players: 2..4

params:
  followers: {default: 5, range: 1..8, doc: Followers for each player}

components:
  items:
    tile:
      attrs: {market: bool}
      paths: road
      ground: field
      start: bag
      list:  # The sides go clockwise from the north.
        - {id: lane, copies: 6, sides: [road, field, road, field], joins: [north, south]}
        - {id: bend, copies: 7, sides: [field, field, road, road], joins: [south, west]}
        - {id: fork, copies: 3, sides: [field, road, road, road]}
        - {id: two_bends, copies: 2, sides: [road, road, road, road], joins: [[north, east], [south, west]]}
        - {id: wall, copies: 5, sides: [town, field, field, field]}
        - {id: gate, copies: 3, sides: [town, field, road, field]}
        - {id: ring_road, copies: 4, sides: [town, road, field, road], joins: [east, west]}
        - {id: two_walls, copies: 3, sides: [town, field, town, field]}
        - {id: high_street, copies: 2, market: true, sides: [town, field, town, field], joins: [north, south]}
        - {id: quarter, copies: 4, sides: [town, town, field, field], joins: [north, east]}
        - {id: suburb, copies: 3, market: true, sides: [town, town, road, road], joins: [[north, east], [south, west]]}
        - {id: old_town, copies: 2, sides: [town, town, road, town], joins: [north, east, west]}
        - {id: hill_mill, copies: 2, middle: mill, sides: [field, field, field, field]}
        - {id: lane_mill, copies: 2, middle: mill, sides: [field, field, road, field]}
    follower: {per: player, copies: followers, start: supply}
  zones:
    bag: {of: tile, visible: none}
    drawn: {of: tile}
    box: {of: tile}
    supply: {of: follower, per: player}
  boards:
    land: {grid: open, limit: 9, of: [tile, follower]}

define:
  size(feature): count(feature.cells)
  markets(feature): count(cell for cell in feature.cells if top(cell).market)
  worth(feature): |
    (size(feature) + (2 if feature.complete else 0) if feature.terrain == road
     else (size(feature) + markets(feature)) * (2 if feature.complete else 1) if feature.terrain == town
     else count(near for near in neighbors(feature.cell, compass) if not empty(near)) if feature.terrain == mill
     else 2 * count(other for other in feature.borders if other.terrain == town and other.complete))
  score(feature): |
    let crew = feature.follower
    let points = worth(feature)
    let most = max(count(f for f in crew if f.owner == p) for p in players)
    for p in players if count(f for f in crew if f.owner == p) == most:
      p.score += points
      say "{p} scores {points} for the {feature.terrain} at {feature.cell}"
    for f in crew: move f to f.owner.supply
  score_if_finished(feature): |
    if feature.terrain != field and feature.complete and not empty(feature.follower): score(feature)

setup: |
  move first(t for t in bag if t == ring_road) to land.middle
  shuffle bag

phases:
  building:
    doc: Draw a tile and lay it. You may then put a follower on it. Finished roads, towns and mills are scored, and their followers go home.
    turn: |
      move top(bag) to drawn
      let laid = choose lay if able
      if not laid:
        say "{top(drawn)} fits nowhere, so {me} draws again"
        move all drawn to box; next_player = me; end_turn
      let cell = laid.place.cell
      may claim(cell)
      for part in cell.parts: score_if_finished(part)
      for near in neighbors(cell, compass):
        for f in near.follower if f.feature.terrain == mill: score_if_finished(f.feature)
    until: empty(bag)
  harvest:
    doc: What is still unfinished is scored, and so are the fields.
    enter: |
      for cell in land.follower:
        if not empty(cell): score(top(cell).feature)

actions:
  lay:
    doc: Lay the tile beside another, turned so that all the sides that touch match.
    pick: {place: "placements(top(drawn), [cell for cell in land if cell not in land.rim])"}
    say: "{me} lays {top(drawn)} at {place.cell}"
    do: move top(drawn) to place
  claim(cell):
    doc: |
      Put a follower on a part of your tile. Whoever has most followers on a feature scores it.
      A road scores 1 a tile, and 2 more if it is finished. A town scores 1 for each tile and market, or twice that if it is finished.
      A mill scores 1 for each of the eight tiles around it. At the end, a field scores 2 for each finished town beside it.
    pick: {feature: cell.parts}
    when:
      you have a follower left: not empty(me.supply)
      nobody is there yet: empty(feature.follower)
    say: "{me} claims the {feature.terrain}"
    do: move top(me.supply) to feature

end:
  doc: The game ends when the bag is empty, and the highest score wins.

heuristic: me.score + sum(worth(f.feature) for cell in land.follower for f in cell if f.owner == me)

look:
  table: {colour: "#4a3728 #2b1f16"}
  hide: box
  items:
    tile:
      terrains: {field: "#9cc56b", road: "#f6efdc", town: "#c98a52", mill: "#8a4b32"}
      cases:
        market: {picture: "#1c5fa8 M42 6h16v10l-8 8-8-8z"}
    follower: {picture: "tint M50 6a15 15 0 0 1 11 25l31 15-5 15-20-5 16 38H60L50 74 40 94H17l16-38-20 5-5-15 31-15A15 15 0 0 1 50 6z"}

words:
  setup: One tile lies in the middle, and the rest are shuffled in the bag. Each player has {followers} followers.
  scoring: |
    Whoever has the most followers on a road, a town, a mill or a field scores it, and tied players all do.
    A road scores 1 for each tile, and 2 more if both its ends are closed.
    A town scores 1 for each tile and each market, or twice that if it is walled all round.
    A mill scores 1 for each of the eight tiles around it, and is finished when it has them all.
    A field scores only at the end, 2 for each finished town beside it.
  about:
    drawn: The tile that is to be laid now.
    supply: The followers that a player can still put down.
    market: It adds 1 to the size of its town.
  rules:
    "placements(top(drawn), [cell for cell in land if cell not in land.rim])": The tile must touch another, and every side that touches must match
    cell.parts: The follower must go on the tile that you have just laid
    not empty(me.supply): You need a follower left
    empty(feature.follower): No follower may be on that road, town or field yet
  moves:
    lay: {ask: {place: Lay the tile that you have drawn}}
    claim: {ask: {feature: Click a mark on your tile to put a follower there}}
  decisions:
    may claim: {skip: Put down no follower}
  endings: {last_phase: The bag is empty}

tests:
  a town of two tiles scores 4, and its follower goes home:
    example: true
    given: move first(t for t in bag if t == wall) to bag
    play: [lay k12/180, claim k12/south]
    expect: [P1.score == 4, count(P1.supply) == followers]
  a field cannot meet a town:
    given: move first(t for t in bag if t == wall) to bag
    illegal: [lay k12/0, lay k14/0]
  a road that is claimed cannot be claimed again:
    given: move [t for t in bag if t == lane] to bag
    play: [lay l11/90, claim l11/east, lay j11/90]
    illegal: {claim j11/east: nobody is there yet}
  a road between two forks is finished:
    given: move [t for t in bag if t == fork] to bag
    play: [lay l11/0, claim l11/west, lay j11/0, skip]
    expect: P1.score == 3 + 2
  a field scores for the finished town beside it:
    given: move all bag to box; move first(t for t in box if t == wall) to bag
    play: [lay k12/180, claim k12/north]
    expect: P1.score == 2
    winners: P1
  an unfinished mill scores the tiles around it:
    given: move all bag to box; move first(t for t in box if t == hill_mill) to bag
    play: [lay k10/0, claim k10/middle]
    expect: P1.score == 1
  a mill is finished when the eight tiles around it are laid:
    given: |
      move all bag to box; move top(k11) to box
      move first(t for t in box if t == hill_mill) to k11
      move top(P1.supply) to first(part for part in k11.parts if part.terrain == mill)
      for cell in [j11, l11, j10, k10, l10, j12, l12]:
        let one = first(t for t in box if t == (wall if cell.row == 11 else lane))
        move one to first(p for p in placements(one, cell) if p.angle == (270 if cell == j11 else 90))
      move first(t for t in box if t == lane) to bag
    play: [lay k12/90, skip]
    expect: [P1.score == 8, count(P1.supply) == followers]
  a tile that fits nowhere is put away:
    given: |
      move all bag to box; move top(k11) to box
      move first(t for t in box if t == two_bends) to k11
      move first(t for t in box if t == hill_mill) to bag
    expect: [empty(bag), empty(drawn), count(cell for cell in land if not empty(cell)) == 1]
