ruleset: 1
name: Havannah
doc: Be the first to make a ring, a bridge between two corners, or a fork that joins three sides.
players: 2

params:
  size: {default: 8, range: 3..10, doc: Cells along each side of the hexagon}

components:
  items:
    stone: {per: player, copies: 3 * size * (size - 1) // 2 + 1, start: supply}
  zones:
    supply: {of: stone, per: player}
  boards:
    board: {hexagon: size, of: stone}

define:
  is_corner(cell): count(neighbors(cell)) == 3
  sides: groups(c for c in board.rim if not is_corner(c))
  is_bridge(chain): count(c for c in chain if is_corner(c)) >= 2
  is_fork(chain): count(side for side in sides if any(c in chain for c in side)) >= 3
  # A ring counts even if all that it surrounds is its player's own stones.
  is_ring(chain): encloses(chain) or any(c not in board.rim and all(n in chain for n in neighbors(c)) for c in chain)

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
      if is_bridge(chain) or is_fork(chain) or is_ring(chain): me.score = 1

end:
  doc: You win with a chain of your stones that is a ring around at least one cell, joins two corners, or joins three sides. A full board is a draw.
  when:
    joined: any(p.score > 0 for p in players)
    board_full: turn == count(board)  # ruleset: ignore[never-fired]

look:
  hide: [supply, score]
  boards:
    board:
      cases:
        side: {when: it in board.rim and not is_corner(it), colour: "#d8c49a"}
        corner: {when: is_corner(it), colour: "#b89b5e"}

words:
  about:
    corner: One of the six corners. A bridge joins two of them.
    side: A cell on the rim. A fork joins three different sides, and a corner is part of no side.
  rules: {empty(cell): The cell must be empty}
  moves:
    place: {ask: {cell: Choose a cell for your stone}}
  endings: {joined: "A ring, a bridge or a fork is complete", board_full: The board is full}

tests:
  a small board:
    params: {size: 3}
    tests:
      a bridge:
        play: [place c1, place c3, place d1, place c4, place e1]
        winners: P1
      a ring round an enemy stone:
        given: |
          move top(P2.supply) to c3
          for c in neighbors(c3) if c != d3: move top(P1.supply) to c
        play: place d3
        winners: P1
      a corner is on no side:
        play: [place b2, place c3, place c1, place c4, place d1]
        ended_by: none
      a fork:
        given: "for c in [b2, c2, d1, d2]: move top(P1.supply) to c"
        play: place e2
        winners: P1
