ruleset: 1
name: Othello
doc: Trap lines of your rival's discs to turn them over. The most discs win.
players: 2

components:
  items:
    disc: {copies: 64, start: box}
  zones:
    box: {of: disc}
  boards:
    board: {grid: 8x8, of: disc}

define:
  theirs(cell, way): leading(c for c in ray(cell, way) if c.owner == after(me))
  traps(cell, way): |
    let length = count(theirs(cell, way))
    let closer = step(cell, way, length + 1)
    length > 0 and closer != none and closer.owner == me
  put(p, cell): |
    move top(box) to cell
    top(cell).owner = p
    p.score += 1

setup: |
  for cell in [e4, d5]: put(P1, cell)
  for cell in [d4, e5]: put(P2, cell)

phases:
  play: {doc: "Take turns to place one disc. Black is P1, and begins.", turn: choose place else pass}

actions:
  place:
    doc: Place a disc so that a line of your rival's discs, straight or diagonal, lies between it and another of yours. All such lines become yours.
    pick: {cell: board}
    when:
      - empty(cell)
      - any(traps(cell, way) for way in compass)
    say: "{me} places a disc at {cell}"
    do: |
      put(me, cell)
      for way in compass if traps(cell, way):
        for trapped in theirs(cell, way):
          top(trapped).owner = me
          me.score += 1
          after(me).score -= 1
  pass:
    doc: If you cannot place a disc, you must pass.
    say: "{me} must pass"

end:
  doc: When neither player can place a disc, whoever has more discs wins. Equal numbers are a draw.
  when:
    nobody_can_place: not any(can(place, p) for p in players)

invariants:
  a score is a count of discs: all(p.score == count(c for c in board if c.owner == p) for p in players)

look:
  hide: box
  players: ["#26211e", ivory]
  boards:
    board: {colour: "#2b7a4b"}

words:
  setup: Two discs of each colour stand in the middle.
  rules:
    empty(cell): The cell must be empty
    any(traps(cell, way) for way in compass): The disc must trap at least one of your rival's
  moves:
    place: {ask: {cell: Choose a cell for your disc}}
  endings: {nobody_can_place: Nobody can place a disc}

tests:
  a disc must trap a line, and turns it over:
    legal: [place d3, place c4, place f5, place e6]
    then: [{play: place d3, expect: [d4.owner == P1, P1.score == 4, P2.score == 1]}]
  a player who cannot place passes:
    play: [place d3, place c3, place b3, place b2, place f5, place a3, place a1, place c1]
    legal: pass
    then: [{play: pass, expect: me == P2}]
  the shortest game:
    play: [place e6, place f4, place e3, place f6, place g5, place d6, place e7, place f5, place c5]
    expect: P1.score == 13
    winners: P1
