ruleset: 1
name: English Checkers
players: 2
components:
  items:
    piece:
      per: player
      copies: 12
      start: box
      vars: {king: false}
  zones:
    box: {of: piece, per: player}
  boards:
    board: {grid: 8x8, of: piece}
  vars:
    quiet: 0
    jumper: {type: board}
define:
  dark(c): (c.row + c.column) % 2 == 0
  forwards(p): "[northeast, northwest] if p == P1 else [southeast, southwest]"
  ways(c): diagonal if top(c).king else forwards(c.owner)
  last_row: 8 if me == P1 else 1
  mine: "[c for c in board if c.owner == me]"
  landings(c): |
    [step(c, w, 2) for w in ways(c)
     if step(c, w, 2) != none and empty(step(c, w, 2)) and step(c, w).owner == after(me)]
  between(a, b): first(c for c in neighbors(a, diagonal) if c in neighbors(b, diagonal))
setup: |
  for c in board if dark(c):
    if c.row <= 3: move top(P1.box) to c
    elif c.row >= 6: move top(P2.box) to c
phases:
  play:
    turn: |
      jumper = none
      choose jump else slide
      while jumper != none and can(jump): choose jump
      jumper = none
actions:
  slide:
    pick: {from: mine, to: "[step(from, w) for w in ways(from)]"}
    when: empty(to)
    do: |
      quiet = quiet + 1 if top(from).king else 0
      move top(from) to to
      if to.row == last_row: top(to).king = true
  jump:
    pick: {from: "[jumper] if jumper != none else mine", to: landings(from)}
    say: "{me} jumps from {from} to {to}"
    do: |
      quiet = 0
      jumper = to
      move top(between(from, to)) to after(me).box
      move top(from) to to
      if to.row == last_row and not top(to).king:
        top(to).king = true
        jumper = none
end:
  when:
    blocked: not can(slide, next_player) and not can(jump, next_player)
    drawn: quiet >= 80
  wins: quiet >= 80 or me != next_player
tests:
  captures are forced:
    play: [slide c3 d4, slide f6 e5]
    legal: jump d4 f6
  double jump:
    given: |
      for c in board if not empty(c): move all c to c.owner.box
      move top(P1.box) to a1
      move top(P2.box) to b2
      move top(P2.box) to d4
    play: [jump a1 c3, jump c3 e5]
    winners: P1
  crowning ends the move:
    given: |
      for c in board if not empty(c): move all c to c.owner.box
      move top(P1.box) to b6
      move top(P2.box) to c7
      move top(P2.box) to e7
    play: jump b6 d8
    expect: [top(d8).king, me == P2]
