ruleset: 1
name: Hex
doc: P1 joins the bottom to the top with a chain of stones, and P2 the left to the right.
players: 2

params:
  size: {default: 11, range: 2..19, doc: Cells along each side}

components:
  items:
    stone: {per: player, copies: (size * size + 1) // 2, start: supply}
  zones:
    supply: {of: stone, per: player}
  boards:
    board: {hex: size x size, of: stone}

define:
  across(cell): cell.row if me == P1 else cell.column

phases:
  play: {doc: Take turns to place one stone. Stones never move., turn: choose place}

actions:
  place:
    doc: Put a stone on an empty cell.
    pick: {cell: board}
    when: empty(cell)
    say: "{me} places a stone at {cell}"
    do: |
      move top(me.supply) to cell
      let chain = region(cell, [c for c in board if c.owner == me])
      if any(across(c) == 1 for c in chain) and any(across(c) == size for c in chain):
        me.score = 1

end:
  doc: The first to join their two sides with a chain of touching stones wins.
  when:
    sides_joined: any(p.score == 1 for p in players)

look:
  hide: [supply, score]
  boards:
    board:
      cases:
        P2's sides: {when: "it.column in [1, size]", colour: "#f5c0a8", note: "2"}
        P1's sides: {when: "it.row in [1, size]", colour: "#b5d3ee", note: "1"}
        corners: {when: "it.row in [1, size] and it.column in [1, size]", colour: "#d5c9cb", note: 1 2}
        taken: {when: not empty(it), note: ""}

words:
  about:
    P1's sides: The top row and the bottom row, which P1 must join.
    P2's sides: The left side and the right side, which P2 must join.
    corners: A corner counts for both players.
  rules: {empty(cell): The cell must be empty}
  moves:
    place: {ask: {cell: Choose a cell for your stone}}
  endings: {sides_joined: Two sides are joined}

tests:
  a small board:
    params: {size: 3}
    tests:
      the short diagonal is a chain:
        play: [place c1, place a1, place b2, place b1, place a3]
        winners: P1
      the long diagonal is not:
        play: [place a1, place a2, place b2, place b1, place c3]
        ended_by: none
      P2 goes from left to right:
        play: [place a1, place a2, place b1, place b2, place c1, place c2]
        winners: P2
