ruleset: 1
name: Go
doc: Surround more of the board than your opponent. A chain of stones with no empty point beside it is captured.
players: 2

params:
  size: {default: 9, range: 2..19, doc: Points along each side}
  komi: {default: 7, range: 0..20, doc: "What P2 gets for going second, beside half a point that prevents a tie"}

components:
  items:
    stone: {per: player, copies: size * size, start: bowl}
  zones:
    bowl: {of: stone, per: player}
  boards:
    board: {grid: size x size, of: stone}
  vars:
    ko: {type: board}  # the point that cannot be retaken at once
    passes: 0

define:
  chain(point): region(point, [c for c in board if c.owner == point.owner])
  breathes(point, filled): any(empty(n) and n != filled for c in chain(point) for n in neighbors(c))
  reach(p): region([c for c in board if c.owner == p], [c for c in board if empty(c)])
  area(p): count(c for c in reach(p) if c not in reach(after(p)))

position: [board]
limits: {remembered: 722}

phases:
  play:
    doc: Take turns to place a stone or to pass. Black is P1, and begins.
    turn: choose place | pass
    until: passes == 2 or turn == 2 * size * size
    exit: P1.score = 2 * area(P1); P2.score = 2 * (area(P2) + komi) + 1

actions:
  place:
    doc: Put a stone on an empty point. Any chain of your rival's that has no empty point left beside it is captured.
    pick: {point: board}
    when:
      the point is empty: empty(point)
      a ko is not retaken at once: point != ko
      a stone may not capture itself: |
        any(empty(n) for n in neighbors(point)) or any(breathes(n, point) == (n.owner == me) for n in neighbors(point))
    say: "{me} plays at {point}"
    do: |
      let in_an_eye = all(n.owner == after(me) for n in neighbors(point))
      let before = count(after(me).bowl)
      move top(me.bowl) to point
      for n in neighbors(point):
        if n.owner == after(me) and not breathes(n, point):
          for c in chain(n): move top(c) to after(me).bowl; ko = c
      if not in_an_eye or count(after(me).bowl) != before + 1: ko = none
      passes = 0
  pass: {doc: Place no stone. Two passes in a row end the game., say: "{me} passes", do: passes += 1; ko = none}

end:
  doc: After two passes in a row, the higher score wins. If a move repeats an earlier position of the whole board, the game is a draw.
  when:
    repeated_board: passes == 0 and turn > 0 and repetitions > 0

look:
  hide: [bowl, passes]
  players: ["#212529", "#f8f9fa"]
  boards:
    board: {colour: "#dcb35c", picture: "#5c4718 M49 0h2v100h-2z M0 49h100v2h-100z"}

words:
  scoring: You score 2 for each of your stones, and 2 for each empty point that only your stones surround. White gets {2 * komi + 1} more for going second. Every stone on the board counts, so capture what you can before you pass.
  about:
    ko: The point where one stone has just been captured. It cannot be played again at once.
    stone: Stones of one colour that touch along the lines make a chain, and are captured together.
  rules:
    empty(point): The point must be empty
    point != ko: You cannot capture back at once, where one stone has just been captured
  moves:
    place: {ask: {point: Choose a point for your stone}}
  endings: {last_phase: The areas are counted, repeated_board: The board has come back to an earlier position}

tests:
  a small board:
    params: {size: 4, komi: 0}
    tests:
      a surrounded stone is captured, and its point is no place to play:
        play: [place b1, place a1, place a2]
        expect: empty(a1)
        illegal: {place a1: may not capture itself}
      a ko is not retaken at once:
        play: [place b1, place c1, place a2, place b2, place d4, place a1]
        illegal: {place b1: ko}
      a point that both reach is nobody's:
        play: [place b1, place d4, place a2, pass, pass]
        expect: [P1.score == 6, P2.score == 3]
