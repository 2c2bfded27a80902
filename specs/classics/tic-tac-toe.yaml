ruleset: 1
name: Tic-tac-toe
players: 2
components:
  items: {mark: {per: player, copies: 5, start: supply}}
  zones: {supply: {of: mark, per: player}}
  boards: {board: {grid: 3x3, of: mark}}
define:
  three(cell, way): count(c for c in line(cell, way) if c.owner == me) == 3
phases:
  play: {doc: Take turns to mark one cell. P1 is X and P2 is O., turn: choose mark}
actions:
  mark:
    doc: Put your mark in an empty cell.
    pick: {cell: board}
    when: empty(cell)
    do: |
      move top(me.supply) to cell
      if any(three(cell, way) for way in [north, east, northeast, southeast]): me.score = 1
end:
  when:
    three_in_a_line: any(p.score == 1 for p in players)
    board_full: all(not empty(cell) for cell in board)
look:
  hide: [supply, score]
  items: {mark: {cases: {P1: {symbol: ✕}, P2: {symbol: ○}}}}
words:
  goal: Be the first to get three marks in a line, across, down or diagonally.
  rules: {empty(cell): The cell must be empty}
  moves: {mark: {ask: {cell: Choose a cell to mark}, tell: "{me} marks {cell}"}}
  endings: {three_in_a_line: Three marks in a line win, board_full: A full board with no line is a draw}
tests:
  a line wins: {play: [mark a1, mark a2, mark b2, mark b1, mark c3], winners: P1}
  a draw: {play: [mark a1, mark b2, mark c3, mark b1, mark b3, mark a3, mark c1, mark c2, mark a2], winners: [P1, P2]}
