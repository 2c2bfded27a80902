ruleset: 1
name: Connect Four
doc: Drop discs into columns, and make a line of four.
players: 2

params:
  rows: {default: 6, range: 1..20}
  columns: {default: 7, range: 1..20}

components:
  items:
    disc: {per: player, copies: (rows * columns + 1) // 2, start: supply}
  zones:
    supply: {of: disc, per: player}
  boards:
    board: {grid: columns x rows, of: disc}

define:
  # The board lists its bottom row first.
  landing(column): first(cell for cell in line(board[column - 1], north) if empty(cell))
  mine_beyond(cell, way): count(leading(c for c in ray(cell, way) if c.owner == me))
  in_a_row(cell, way): mine_beyond(cell, way) + 1 + mine_beyond(cell, opposite(way))

phases:
  play: {doc: Take turns to drop one disc., turn: choose drop}

actions:
  drop:
    doc: Drop a disc into a column. It falls to the lowest empty cell.
    pick: {column: 1..columns}
    when: landing(column) != none
    say: "{me} drops a disc to {landing(column)}"
    do: |
      let cell = landing(column)
      move top(me.supply) to cell
      if any(in_a_row(cell, way) >= 4 for way in [north, east, northeast, southeast]):
        me.score = 1

end:
  doc: The first to have four discs in a line wins, whether across, upright or diagonal. A full board is a draw.
  when:
    four_in_a_row: any(p.score == 1 for p in players)
    board_full: all(not empty(cell) for cell in board)

look:
  hide: score
  players: [crimson, gold]
  boards:
    board: {colour: "#1c56b8", picture: "#e9eef7 circle 50 50 38"}

words:
  rules: {landing(column) != none: The column must have room}
  moves:
    drop: {ask: {column: Click a column to drop a disc there}}
  endings: {four_in_a_row: Four discs are in a line, board_full: The board is full}

tests:
  a disc falls to the lowest free cell:
    play: [drop 4, drop 4]
    expect: [d1.owner == P1, d2.owner == P2]
  a disc in the middle can complete a row:
    play: [drop 1, drop 1, drop 2, drop 2, drop 4, drop 4, drop 3]
    winners: P1
  a full column is closed, and a full board is a draw:
    params: {rows: 2, columns: 2}
    play: [drop 1, drop 1]
    legal: drop 2
    then: [{play: [drop 2, drop 2], winners: [P1, P2], ended_by: board_full}]
