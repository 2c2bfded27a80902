ruleset: 1
name: Breakthrough
doc: Be the first to get a pawn to the far row.
players: 2

params:
  size: {default: 8, range: 3..16, doc: Cells along each side}

components:
  items:
    pawn: {per: player, copies: size * home_rows, start: box}
  zones:
    box: {of: pawn, per: player}
  boards:
    board: {grid: size x size, of: pawn}

define:
  home_rows: 2 if size >= 6 else 1
  advance(cell, p): cell.row if p == P1 else size + 1 - cell.row
  ways_ahead: "[northwest, north, northeast] if me == P1 else [southwest, south, southeast]"

setup: |
  for p in players:
    for cell in board if advance(cell, p) <= home_rows: move top(p.box) to cell

phases:
  race: {doc: Take turns to move one pawn., turn: choose step}

actions:
  step:
    doc: Move a pawn one cell straight ahead or diagonally ahead. Moving diagonally, it can capture.
    pick:
      source: board
      target: "[step(source, way) for way in ways_ahead]"
    when:
      - source.owner == me
      - target.owner != me
      - empty(target) or target.column != source.column  # a pawn captures only diagonally
    say: "{me} moves from {source} to {target}"
    do: |
      move all target to after(me).box
      move top(source) to target
      if advance(target, me) == size or count(after(me).box) == size * home_rows: me.score = 1

end:
  doc: You win when one of your pawns reaches the far row, or when you have captured all of your rival's.
  when:
    broken_through: any(p.score == 1 for p in players)

look:
  players: [ivory, "#26211e"]
  hide: [box, score]
  boards:
    board: {turns: true, cases: {dark: {when: (it.row + it.column) % 2 == 0, colour: "#b58863"}}}

words:
  setup: Each player fills {home_rows} of the rows on their side with pawns. P1 moves first.
  rules:
    "[step(source, way) for way in ways_ahead]": A pawn moves one cell, straight or diagonally ahead
    source.owner == me: You must choose one of your own pawns
    target.owner != me: A pawn cannot move onto another of yours
    empty(target) or target.column != source.column: A pawn captures only diagonally
  moves:
    step: {label: Move, ask: {source: Choose a pawn, target: Choose where it goes}}
  endings: {broken_through: A pawn has broken through}

tests:
  a small board:
    params: {size: 3}
    play: step b1 b2
    tests:
      a pawn captures diagonally, and need not:
        legal: [step a3 a2, step a3 b2, step c3 b2, step c3 c2, step b3 a2, step b3 c2]
      reaching the far row wins:
        play: [step a3 a2, step b2 a3]
        winners: P1
  taking the last pawn wins:
    given: |
      for cell in board: move all cell to P2.box if cell.row > 2 else cell
      move top(P2.box) to c3
    play: step b2 c3
    winners: P1
