ruleset: 1
name: Dots and Boxes
doc: Draw lines between the dots. Whoever draws the fourth side of a box takes it, and must draw again.
players: 2

params:
  rows: {default: 3, range: 1..9, doc: Boxes from top to bottom}
  columns: {default: 3, range: 1..9, doc: Boxes from side to side}

components:
  items:
    mark: {per: player, copies: rows * columns, start: marks}
    line: {per: player, copies: 2 * rows * columns + rows + columns, start: lines}
  zones:
    marks: {of: mark, per: player}
    lines: {of: line, per: player}
  boards:
    paper:
      grid: columns x rows
      of: mark
      edges: {of: line}
      corners: {}

phases:
  play:
    doc: Take turns to draw one line. If it closes a box, you go again.
    turn: choose draw
    until: P1.score + P2.score == count(paper)

actions:
  draw:
    doc: Join two dots. Each box that the line closes is yours, and scores 1.
    pick: {side: paper.edges}
    when: empty(side)
    say: "{me} draws {side}"
    do: |
      move top(me.lines) to side
      for box in side.cells:
        if all(not empty(edge) for edge in box.edges):
          say "{me} takes {box}"
          move top(me.marks) to box
          me.score += 1
          next_player = me

end:
  doc: When every box is taken, whoever has more of them wins.

look:
  hide: [marks, lines]
  boards:
    paper:
      colour: "#fbf8f1"
      corners: {colour: "#1a1613"}

words:
  rules: {empty(side): The line must not be drawn yet}
  moves:
    draw: {ask: {side: Choose a line to draw}}
  endings: {last_phase: Every box is taken}

tests:
  two boxes:
    params: {rows: 1, columns: 2}
    tests:
      the fourth side takes the box, and another turn:
        play: [draw a1_north, draw a1_south, draw a1_west, draw a1_east]
        expect: [a1.owner == P2, me == P2]
      one line can take two boxes:
        given: "for edge in paper.edges if edge != a1_east: move top(P2.lines) to edge"
        play: draw a1_east
        expect: P1.score == 2
        winners: P1
