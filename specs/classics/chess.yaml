ruleset: 1
name: Chess
doc: The classic game of two armies. Every draw happens by itself, with no need to claim it.
players: 2

components:
  enums:
    wing: [queenside, kingside]
  items:
    piece:
      per: player
      start: box
      attrs: {reach: formula}  # the cells that it could move to, were they not its own side's
      list:  # with spares for eight promotions
        - {id: king, reach: "neighbors(it.cell, compass)"}
        - {id: queen, copies: 9, reach: "slides(it.cell, compass)"}
        - {id: rook, copies: 10, reach: "slides(it.cell, orthogonal)"}
        - {id: bishop, copies: 10, reach: "slides(it.cell, diagonal)"}
        - {id: knight, copies: 10, reach: leaps(it.cell)}
        - {id: pawn, copies: 8, reach: pushes(it.cell) + captures(it.cell)}
  zones:
    box: {of: piece, per: player}
  boards:
    board:
      grid: 8x8
      of: piece
      attrs:
        home: |
          rook knight bishop queen king bishop knight rook
          pawn pawn   pawn   pawn  pawn pawn   pawn   pawn
          .    .      .      .     .    .      .      .
          .    .      .      .     .    .      .      .
          .    .      .      .     .    .      .      .
          .    .      .      .     .    .      .      .
          pawn pawn   pawn   pawn  pawn pawn   pawn   pawn
          rook knight bishop queen king bishop knight rook
  vars:
    may_castle: {per: [player, wing], start: true}
    skipped: {type: board}  # the cell that a pawn has just passed over
    quiet_moves: 0  # since the last capture or move of a pawn
    stuck: false

define:
  foe: after(me)
  ahead: north if me == P1 else south
  rank(cell): cell.row if me == P1 else 9 - cell.row
  pieces: "[piece for cell in board for piece in cell]"

  blocker(cell, way): first(c for c in ray(cell, way) if not empty(c))
  slides(cell, ways): |
    [c for way in ways for c in leading(c for c in ray(cell, way) if empty(c))]
      + [blocker(cell, way) for way in ways]
  leaps(cell): |
    [c for near in neighbors(cell) for c in neighbors(near, diagonal) if c not in neighbors(cell)]
  pushes(cell): |
    leading(c for c in ray(cell, ahead) if empty(c) and rank(c) <= max(4, rank(cell) + 1))
  forks(cell): "[c for c in neighbors(cell, diagonal) if rank(c) > rank(cell)]"
  captures(cell): "[c for c in forks(cell) if c.owner == foe]"

  foe_on(cell, kinds): cell != none and cell.owner == foe and top(cell) in kinds
  attacked(cell): |
    any(foe_on(blocker(cell, way), [rook, queen]) for way in orthogonal)
      or any(foe_on(blocker(cell, way), [bishop, queen]) for way in diagonal)
      or any(foe_on(c, [knight]) for c in leaps(cell))
      or any(foe_on(c, [pawn]) for c in forks(cell))
      or foe.king.cell in neighbors(cell, compass)
  in_check: attacked(me.king.cell)

  towards(side): east if side == kingside else west
  corner(p, side): (h1 if side == kingside else a1) if p == P1 else (h8 if side == kingside else a8)
  put(p, kind, cell): move first(piece for piece in p.box if piece == kind) to cell
  go(source, target): |
    let is_pawn = top(source) == pawn
    quiet_moves = 0 if is_pawn or not empty(target) else quiet_moves + 1
    skipped = step(source, ahead) if is_pawn and abs(target.row - source.row) == 2 else none
    if top(source) == king: me.may_castle = false
    for p in players:
      for side in wing if corner(p, side) in [source, target]: p.may_castle[side] = false
    if not empty(target): move top(target) to foe.box
    move top(source) to target

  # Only kings and one knight, or kings and bishops that all stand on one colour.
  shades: "[(piece.cell.row + piece.cell.column) % 2 for piece in pieces if piece == bishop]"
  dead: |
    count(pieces) == 3 and knight in pieces
      or all(piece in [king, bishop] for piece in pieces) and min(shades) == max(shades)

setup: |
  for cell in board if cell.home: put(P1 if cell.row <= 2 else P2, cell.home, cell)

phases:
  play:
    doc: Take turns to move one piece. White is P1, and begins. If your king is in check, your move must save it.
    turn: |
      if not (choose move | promote | castle | en_passant if able):
        stuck = true
        if in_check: foe.score = 1

actions:
  move:
    doc: Move a piece to an empty square, or capture one of your rival's by moving onto it.
    pick: {source: board, target: top(source).reach}
    when:
      - source.owner == me
      - target.owner != me
      - top(source) != pawn or rank(target) < 8
    say: "{me} moves the {top(source)} from {source} to {target}"
    do: go(source, target)
    ensure: not in_check
  promote:
    doc: A pawn that reaches the far row becomes a queen, a rook, a bishop or a knight.
    pick: {source: board, target: top(source).reach, kind: [queen, rook, bishop, knight]}
    when: source.owner == me and top(source) == pawn and rank(source) == 7
    say: "{me} moves the pawn from {source} to {target}, and it becomes a {kind}"
    do: |
      go(source, target)
      move top(target) to me.box
      put(me, kind, target)
    ensure: not in_check
  castle:
    doc: Move your king two squares toward a rook, which jumps over it. Click the king, and then its square.
    pick: {side: wing}
    when:
      - me.may_castle[side]
      - blocker(me.king.cell, towards(side)) == corner(me, side)
      - not any(attacked(step(me.king.cell, towards(side), n)) for n in 0..2)
    say: "{me} castles {side}"
    do: |
      let start = me.king.cell
      go(start, step(start, towards(side), 2))
      move top(corner(me, side)) to step(start, towards(side))
  en_passant:
    doc: Capture a pawn that has just passed yours with a double step, by moving to the square that it skipped.
    pick: {target: [skipped], source: "neighbors(target, diagonal)"}
    when: source.owner == me and top(source) == pawn and rank(source) == 5
    say: "{me}'s pawn on {source} captures en passant"
    do: |
      move top(step(target, opposite(ahead))) to foe.box
      go(source, target)
    ensure: not in_check

position:
  - board
  - next_player
  - P1.may_castle
  - P2.may_castle
  - can(en_passant, next_player)

end:
  doc: Checkmate wins. The game is a draw by stalemate, when neither side has the pieces to give checkmate, when a position comes for the third time, or after fifty moves each with no capture and no move of a pawn.
  when:
    checkmate: any(p.score == 1 for p in players)
    stalemate: stuck
    dead_position: dead
    repetition: repetitions >= 2
    fifty_moves: quiet_moves >= 100 and (can(move, next_player) or can(promote, next_player))

limits:
  remembered: 100  # no position comes back after a capture or a pawn's move
  decisions: 20000

look:
  players: [ivory, "#26211e"]
  hide: [box, home, reach, skipped, stuck, may_castle, quiet_moves, score]
  badges: {in check: in_check}
  clicks:
    castle: [me.king.cell, "step(me.king.cell, towards(side), 2)"]
    en_passant: [source, target]
  items:
    piece:
      cases:
        king: {symbol: ♚}
        queen: {symbol: ♛}
        rook: {symbol: ♜}
        bishop: {symbol: ♝}
        knight: {symbol: ♞}
        pawn: {symbol: "♟\uFE0E"}  # the letter, not the emoji
        white king: {when: it == king and it.owner == P1, symbol: ♔}
        white queen: {when: it == queen and it.owner == P1, symbol: ♕}
        white rook: {when: it == rook and it.owner == P1, symbol: ♖}
        white bishop: {when: it == bishop and it.owner == P1, symbol: ♗}
        white knight: {when: it == knight and it.owner == P1, symbol: ♘}
        white pawn: {when: it == pawn and it.owner == P1, symbol: ♙}
  boards:
    board: {turns: true, cases: {dark: {when: (it.row + it.column) % 2 == 0, colour: "#b58863"}}}

words:
  goal: Checkmate the other king, by attacking it so that no move can save it.
  setup: The pieces begin on the two rows nearest to each player.
  about:
    king: It moves one square in any direction, and never into check.
    queen: It moves any distance along a row, a column or a diagonal.
    rook: It moves any distance along a row or a column.
    bishop: It moves any distance along a diagonal.
    knight: It jumps two squares along a row or a column and one to the side.
    pawn: It moves one square ahead, or two from its first row. It captures one square diagonally ahead.
  rules:
    top(source).reach: The piece must be able to reach the square, and only a knight jumps
    source.owner == me: You must choose one of your own pieces
    target.owner != me: A piece cannot move onto another of yours
    top(source) != pawn or rank(target) < 8: A pawn that reaches the far row must be promoted
    not in_check: Your king must not be in check after the move
    source.owner == me and top(source) == pawn and rank(source) == 7: It must be your pawn, one step from the far row
    me.may_castle[side]: Neither the king nor that rook may have moved
    blocker(me.king.cell, towards(side)) == corner(me, side): The squares between them must be empty
    not any(attacked(step(me.king.cell, towards(side), n)) for n in 0..2): The king may not castle out of, through or into check
    source.owner == me and top(source) == pawn and rank(source) == 5: Your pawn must stand beside the one that it captures
  moves:
    move: {ask: {source: Choose a piece, target: "Choose where the {top(source)} goes"}}
    promote: {ask: {source: Choose a pawn, target: Choose where the pawn goes, kind: "What does the pawn become?"}}
  decisions: {choose move: Choose a piece}
  endings:
    checkmate: Checkmate
    stalemate: "Stalemate: the player to move is not in check, and has no legal move"
    dead_position: Neither side has the pieces to give checkmate
    repetition: The same position has come three times
    fifty_moves: Fifty moves have gone by with no capture and no move of a pawn

tests:
  fool's mate:
    play: [move f2 f3, move e7 e5, move g2 g4, move d8 h4]
    ended_by: checkmate
    winners: P2
  a position that comes a third time is a draw:
    play: [move g1 f3, move g8 f6, move f3 g1, move f6 g8, move g1 f3, move g8 f6, move f3 g1]
    ended_by: none
    then: [{play: move f6 g8, ended_by: repetition, winners: [P1, P2]}]
  en passant:
    play: [move e2 e4, move a7 a6, move e4 e5, move d7 d5]
    tests:
      is not the only capture: {play: [move f1 a6, move b7 a6], expect: count(pieces) == 30}
      takes the pawn that went by: {play: en_passant d6 e5, expect: [empty(d5), d6.owner == P1]}
      must be done at once: {play: [move a2 a3, move a6 a5], illegal: en_passant d6 e5}
  kings alone:
    given: |
      for piece in pieces if piece != king: move piece to piece.owner.box
      for p in players: p.may_castle = false
    tests:
      castling:
        given: put(P1, rook, a1); put(P1, rook, h1); P1.may_castle = true
        tests:
          moves the rook too: {play: castle queenside, expect: [top(c1) == king, top(d1) == rook]}
          cannot pass an attacked cell:
            given: put(P2, rook, f8)
            illegal: {castle kingside: attacked}
          is lost once the rook has moved:
            play: [move h1 h2, move e8 d8, move h2 h1, move d8 e8]
            illegal: {castle kingside: may_castle}
      a pinned piece cannot move:
        given: put(P1, knight, e2); put(P2, rook, e7)
        illegal: {move e2 c3: in_check}
      a pawn that becomes a knight cannot mate:
        given: put(P1, pawn, a7)
        illegal: move a7 a8
        then: [{play: promote a7 a8 knight, expect: top(a8) == knight, ended_by: dead_position}]
      stalemate:
        given: move P2.king to h8; put(P1, queen, g1)
        play: move g1 g6
        ended_by: stalemate
      the hundredth quiet move:
        given: quiet_moves = 99; put(P1, rook, a1); move P1.king to e6
        tests:
          is a draw: {play: move a1 a2, ended_by: fifty_moves}
          unless it mates: {play: move a1 a8, ended_by: checkmate}
