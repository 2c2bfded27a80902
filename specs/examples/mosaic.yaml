ruleset: 1
name: Glassworks
doc: Draft shards of glass from shared trays, and set them in your own wall to make large patches of one colour.
players: 2..4

params:
  rounds: {default: 4, range: 1..4, doc: How many times the trays are filled}
  breakage: {default: 2, range: 0..5, doc: Points lost for each shard that does not fit}

components:
  enums:
    colour: [ruby, amber, jade, cobalt]
  items:
    shard:
      attrs: {colour: colour}
      start: bag
      list: [{id: "{colour}_shard", each: {colour: colour}, copies: 20}]
  zones:
    bag: {of: shard, visible: none}
    tray: {of: shard, per: 1..count(players) + 1}
    bench: {of: shard}
    held: {of: shard, per: player}
    broken: {of: shard, per: player}
  boards:
    wall:
      grid: 5x5
      per: player
      of: shard
      attrs:
        stain: |
          ruby  .      .     .     amber
          .     .      jade  .     .
          .     cobalt .     ruby  .
          .     .      amber .     .
          jade  .      .     .     cobalt
  vars:
    fillings: 0
    opener: P1

define:
  patches(p, hue): groups(cell for cell in p.wall if not empty(cell) and top(cell).colour == hue)
  patch_points(p): sum(count(patch) * (count(patch) - 1) // 2 for hue in colour for patch in patches(p, hue))
  stain_points(p): 3 * count(cell for cell in p.wall if not empty(cell) and top(cell).colour == cell.stain)
  is_rainbow(cells): all(not empty(c) for c in cells) and count(distinct(top(c).colour for c in cells)) == count(colour)
  row_points(p): 6 * count(cell for cell in line(p.a1, north) if is_rainbow(line(cell, east)))

setup: shuffle bag

phases:
  drafting:
    doc: Each tray is filled with four shards. Take turns to draft and set shards, until none is left. The next player then opens the next round.
    enter: |
      fillings += 1
      for one in tray: move top(bag, 4) to one
    first: opener
    turn: |
      choose take
      choose set if able
      move all me.held to me.broken
      me.score = patch_points(me) + stain_points(me) + row_points(me) - breakage * count(me.broken)
    until: empty(bench) and all(empty(one) for one in tray)
    exit: opener = after(opener)
    next: end if fillings == rounds else drafting

actions:
  take:
    doc: Take all the shards of one colour from a tray or from the bench. The rest of a tray goes to the bench.
    pick: {shard: "[s for one in tray for s in one] + bench"}
    say: "{me} takes {shard.colour}"
    do: |
      let source = bench if shard in bench else first(one for one in tray if shard in one)
      move [s for s in source if s.colour == shard.colour] to me.held
      move all source to bench
  set:
    doc: Set your shards in a straight line on your wall. Those that would reach another shard or the edge break.
    pick: {start: me.wall, way: orthogonal}
    when:
      the cell is empty: empty(start)
      one shard needs no direction: count(me.held) > 1 or way == north
    say: "{me} sets {count(me.held)} from {start}"
    do: |
      for cell in leading(c for c in [start] + ray(start, way) if empty(c)):
        if not empty(me.held): move top(me.held) to cell
      if not empty(me.held): say "{me} breaks {count(me.held)}"

end:
  doc: |
    A patch of one colour scores 1 for two shards, 3 for three, 6 for four, 10 for five, and so on.
    A shard on a stain of its colour scores 3, and a full row with all four colours scores 6. Each broken shard costs points.

invariants:
  a cell holds one shard at most: all(count(cell) <= 1 for p in players for cell in p.wall)

look:
  table: {colour: "#2d2a3e #17151f"}
  hide: [opener, colour]
  items:
    shard:
      shape: tile
      label: ""
      cases:
        ruby: {colour: "#f03e5e #b3163a", picture: "#ffc2cc M50 26l20 24-20 24-20-24z"}
        amber: {colour: "#ffc233 #e08a00", picture: "#fff3c4 circle 50 50 18"}
        jade: {colour: "#38c786 #12805a", picture: "#c9f7df M50 28l22 40H28z"}
        cobalt: {colour: "#4d8df5 #1f4cb8", picture: "#cfe0ff M44 28h12v16h16v12H56v16H44V56H28V44h16z"}
  boards:
    wall:
      colour: "#e8e2d4"
      cases:
        ruby: {colour: "#f6d3d6", picture: "#d4647a M50 26l20 24-20 24-20-24z"}
        amber: {colour: "#f8e6b4", picture: "#d9a531 circle 50 50 18"}
        jade: {colour: "#cfe9d6", picture: "#55a880 M50 28l22 40H28z"}
        cobalt: {colour: "#d2dcf2", picture: "#6b8fd6 M44 28h12v16h16v12H56v16H44V56H28V44h16z"}

words:
  setup: Shuffle the shards in the bag. Each player has an empty wall.
  scoring: The game lasts {rounds} rounds, and the highest score wins. A broken shard costs {breakage}. Shards make a patch if they touch by a side.
  about:
    bench: The shards that were left over from the trays. You can take from here too.
    held: The shards that you have taken, and are about to set.
    broken: Each costs {breakage} points.
    fillings: The rounds that have begun.
    stain: A shard of this colour scores 3 here. Any colour may be set here.
  rules:
    "[s for one in tray for s in one] + bench": The shard must be on a tray or on the bench
    me.wall: You can set shards only in your own wall
    empty(start): The first cell must be empty
    count(me.held) > 1 or way == north: A single shard needs no direction
  moves:
    take: {ask: {shard: "Click a shard, to take all of its colour from there"}}
    set: {ask: {start: "Choose where your line of {count(me.held)} begins", way: "Which way does the line run? Shards that do not fit break"}}
  endings: {last_phase: The last round is played}

text:
  en:
    names: {north: up, east: right, south: down, west: left, fillings: round}

tests:
  three rubies in the first tray:
    given: |
      move [s for s in bag if s == jade_shard][0] to bag
      repeat 3: move first(s for s in bottom(bag, 70) if s == ruby_shard) to bag
    tests:
      the rest of the tray goes to the bench:
        play: "take ruby_shard@tray[1]"
        expect: [count(P1.held) == 3, count(bench) == 1]
      a patch of three on its stain:
        play: ["take ruby_shard@tray[1]", set P1.a5 east]
        expect: [P1.score == 3 + 3, empty(P2.a5)]
      shards that reach the edge break:
        play: ["take ruby_shard@tray[1]", set P1.e2 east]
        expect: [count(P1.broken) == 2, P1.score == -4]
      a full row with every colour:
        given: |
          for cell in [P1.a2, P1.b2]: move first(s for s in bottom(bag, 60) if s == cobalt_shard) to cell
          move first(s for s in bottom(bag, 60) if s == amber_shard) to P1.c2
          move first(s for s in bottom(bag, 60) if s == jade_shard) to P1.d2
        play: ["take ruby_shard@tray[1]", set P1.e2 north]
        expect: P1.score == 1 + 3 + 3 + 6
  the next player opens the next round:
    given: |
      move all bag to P2.broken
      move first(s for s in P2.broken if s == ruby_shard) to bag
    params: {rounds: 1}
    play: [take ruby_shard, set P1.a5 north]
    expect: [opener == P2, P1.score == 3]
