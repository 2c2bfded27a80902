ruleset: 1
name: Harlequin Quilt
doc: Buy odd patches with thread and time, and fit them into your quilt. Whoever is behind in the day sews next.
players: 2

params:
  choice: {default: 3, range: 1..5, doc: How many patches are for sale at once}

components:
  items:
    patch:
      attrs: {price: int, hours: int, beads: int}
      flips: true
      start: bolt
      list:
        - {id: ribbon, shape: xx, price: 1, hours: 1, beads: 0}
        - {id: sash, shape: xxx, price: 2, hours: 1, beads: 0}
        - {id: cuff, shape: x./xx, price: 1, hours: 2, beads: 0, copies: 2}
        - {id: collar, shape: x./xx, price: 3, hours: 1, beads: 1}
        - {id: pocket, shape: xx/xx, price: 5, hours: 3, beads: 2}
        - {id: boot, shape: x./x./xx, price: 3, hours: 2, beads: 1, copies: 2}
        - {id: anvil, shape: xxx/.x., price: 2, hours: 3, beads: 1}
        - {id: stair, shape: .xx/xx., price: 1, hours: 3, beads: 0}
        - {id: hem, shape: xxxx, price: 4, hours: 2, beads: 1}
        - {id: mitten, shape: xx/xx/x., price: 4, hours: 3, beads: 1}
        - {id: cradle, shape: x.x/xxx, price: 2, hours: 2, beads: 0}
        - {id: star, shape: .x./xxx/.x., price: 3, hours: 4, beads: 2}
        - {id: hammer, shape: xxx/.x./.x., price: 6, hours: 2, beads: 2}
        - {id: wave, shape: x../xx./.xx, price: 0, hours: 4, beads: 1}
        - {id: crook, shape: xxxx/x..., price: 7, hours: 3, beads: 3}
        - {id: gable, shape: xxx/x../x.., price: 3, hours: 3, beads: 1}
        - {id: kite, shape: .xx/xx./.x., price: 1, hours: 2, beads: 0}
        - {id: blanket, shape: xxx/xxx, price: 8, hours: 4, beads: 3}
        - {id: bridge, shape: xxxx/x..x, price: 2, hours: 5, beads: 1}
        - {id: crown, shape: x.x/xxx/.x., price: 5, hours: 4, beads: 2}
        - {id: scrap, shape: x, copies: 3, start: scraps}
    needle: {per: player, start: day1}
  zones:
    bolt: {of: patch}
    stall: {of: patch}
    scraps: {of: patch}
  boards:
    quilt: {grid: 7x7, per: player, of: patch}
    day:
      track: 32
      of: needle
      attrs:
        payday: [day5, day10, day15, day20, day26, day32]
        find: [day13, day22, day29]
  vars:
    thread: {per: player, start: 6}
    beads: {per: player, start: 0}

define:
  hour(p): p.needle.cell.position
  spend(hours): |
    repeat min(hours, count(day) - hour(me)):
      let next = step(me.needle.cell, forward)
      move me.needle to next
      if next.payday and me.beads > 0: me.thread += me.beads; say "{me} earns {me.beads} for beads"
      if next.find and hour(after(me)) < next.position: choose mend if able
  full_lines(p): |
    let gaps = [cell for cell in p.quilt if empty(cell)]
    14 - count(distinct(cell.row for cell in gaps)) - count(distinct(cell.column for cell in gaps))

setup: shuffle bolt; move top(bolt, choice) to stall

phases:
  sewing:
    doc: |
      Buy a patch, or rest. You go again until your needle is ahead. On each payday that you reach, every bead on your quilt earns a thread.
      The first to reach each find gets a scrap.
    turn: |
      choose buy | rest
      me.score = count(cell for cell in me.quilt if not empty(cell)) + me.thread // 3
      if hour(me) <= hour(after(me)): next_player = me
    until: all(hour(p) == count(day) for p in players)
    exit: "for p in players: p.score += full_lines(p)"

actions:
  buy:
    doc: Pay a patch's price in thread, sew it on, turned or flipped as you like, and move your needle on by its hours.
    pick: {patch: stall, place: "placements(patch, me.quilt)"}
    pay: {me.thread: patch.price}
    say: "{me} sews on the {patch}"
    do: |
      move patch to place
      move top(bolt, 1) to bottom of stall
      me.beads += patch.beads
      spend(patch.hours)
  rest:
    doc: Move your needle just past the other, and take a thread for each hour. The oldest patch on the stall goes under the bolt.
    say: "{me} rests"
    do: |
      let hours = min(hour(after(me)) + 1, count(day)) - hour(me)
      me.thread += hours
      move top(stall, 1) to bottom of bolt
      move top(bolt, 1) to bottom of stall
      spend(hours)
  mend:
    doc: Sew a scrap into any gap.
    pick: {place: "placements(top(scraps), me.quilt)"}
    say: "{me} mends {place.cell}"
    do: move top(scraps) to place

end:
  doc: When both needles reach the end of the day, score 1 for each covered square, each full row, each full column and every three thread.

heuristic: 3 * me.score + (me.beads * (count(day) - hour(me))) // 5 - 4 * hour(me)

look:
  table: {colour: "#5a3a4f #2f1d2a"}
  hide: scraps
  stack: bolt
  boards:
    quilt: {colour: "#f1e7d3"}
    day:
      label: "{it.position}"
      map: |
        day1  day2  day3  day4  day5  day6  day7  day8
        day16 day15 day14 day13 day12 day11 day10 day9
        day17 day18 day19 day20 day21 day22 day23 day24
        day32 day31 day30 day29 day28 day27 day26 day25
      cases:
        payday: {colour: "#ffe08a", symbol: ●}
        find: {colour: "#c5e8d0", symbol: ■}

words:
  setup: Shuffle the patches into the bolt, and put {choice} on the stall. Each player has 6 thread, and a needle at the start of the day.
  scoring: Your score is brought up to date after each of your turns. Full rows and columns are added at the end.
  about:
    patch: Its price is in thread, its hours move your needle on, and its beads earn thread on each payday.
    stall: The patches that are for sale. The first is the oldest.
    bolt: The patches that come to the stall next, from the top.
    thread: What you pay with. At the end, every three are worth a point.
    beads: The beads on your quilt. Each earns a thread on each payday.
    day: The hours of the day. Whoever's needle is behind takes the next turn.
    payday: When your needle reaches it, you get a thread for each of your beads.
    find: The first needle to reach it gets a scrap, which fills one square.
  rules:
    stall: You can buy only a patch that is on the stall
    placements(patch, me.quilt): The patch must fit on empty squares of your own quilt
    placements(top(scraps), me.quilt): The scrap must go on an empty square of your own quilt
    patch.price: It costs the thread that the patch shows
  moves:
    buy: {ask: {patch: Choose a patch to buy, place: "Fit the {patch} into your quilt"}}
    mend: {ask: {place: Choose a square for your scrap}}
  endings: {last_phase: Both needles have reached the end of the day}

tests:
  the boot is for sale:
    given: move all stall to bolt; move first(p for p in bolt if p == boot) to stall; move star to stall
    tests:
      a patch covers its squares, and costs thread and time:
        play: buy boot P1.a1/0
        expect: [count(top(P1.a3).cells) == 4, not empty(P1.b1), empty(P1.b2), P1.thread == 3, hour(P1) == 3, me == P2]
      a patch can be flipped, but cannot leave the quilt:
        illegal: [buy boot P1.g1/0, buy boot P2.a1/0]
        play: buy boot P1.f1/0/flipped
        expect: [not empty(P1.g3), empty(P1.f3)]
      patches cannot overlap:
        given: move top(scraps) to P1.a2
        illegal: buy boot P1.a1/0
      beads pay on a payday:
        play: buy star P1.d3/0
        expect: [hour(P1) == 5, P1.thread == 6 - 3 + 2]
  the first to a find mends a gap:
    given: move P1.needle to day12; move P2.needle to day12
    play: [rest, mend P1.d4/0]
    expect: [top(P1.d4) == scrap, P1.thread == 7]
  the day ends:
    given: move P1.needle to day31; move P2.needle to day32
    play: rest
    expect: P1.score == 7 // 3
    winners: P1
