ruleset: 1
name: Kalah
doc: Sow seeds round the pits, and gather the most in your store.
players: 2

components:
  items:
    seed: {copies: 48, start: bag}
  zones:
    bag: {of: seed}
  boards:
    pit:
      ring: 14
      of: seed
      attrs:
        side: P1 P1 P1 P1 P1 P1 . P2 P2 P2 P2 P2 P2 .  # a store follows each row

define:
  store(p): pit7 if p == P1 else pit14
  row(p): "[c for c in pit if c.side == p]"
  facing(cell): pit[13 - cell.position]

setup: |
  for cell in pit if cell.side: move top(bag, 4) to cell

phases:
  sowing:
    doc: Take turns to sow one of your six pits.
    turn: choose sow
    until: any(all(empty(cell) for cell in row(p)) for p in players)
    exit: |
      for p in players:
        for cell in row(p): move all cell to store(p)
        p.score = count(store(p))

actions:
  sow:
    doc: Take all the seeds from one of your pits, and drop one in each pit that follows, anticlockwise, leaving out your rival's store. If the last lands in your store, go again. If it lands in an empty pit of yours that faces seeds, both go to your store.
    pick: {source: row(me)}
    when: not empty(source)
    say: "{me} sows {count(source)} from {source}"
    do: |
      let cell = source
      for seed in source:
        cell = step(cell, forward)
        if cell == store(after(me)): cell = step(cell, forward)
        move seed to cell
      if cell == store(me):
        say "{me} goes again"
        next_player = me
      elif cell.side == me and count(cell) == 1 and not empty(facing(cell)):
        say "{me} captures {count(facing(cell))} from {facing(cell)}"
        move cell + facing(cell) to store(me)
      me.score = count(store(me))

end:
  doc: When either row is empty, the seeds in the other row go to its owner's store. The fuller store wins.

look:
  hide: bag
  items:
    seed: {colour: "#e9dcc0"}
  boards:
    pit:
      colour: "#6b4423"
      turns: true
      label: "{it.position}"
      note: "{it.side}"
      cases:
        first store: {when: it == store(P1), note: "{P1}'s store", frame: "#0b66b3"}
        second store: {when: it == store(P2), note: "{P2}'s store", frame: "#d9480f"}
      map: |
        pit14 pit13 pit12 pit11 pit10 pit9 pit8 pit7
        pit14 pit1  pit2  pit3  pit4  pit5 pit6 pit7

words:
  setup: Each small pit gets four seeds. Your pits are the near row, and your store is on your right.
  scoring: Each seed in your store is a point.
  rules:
    row(me): You can sow only from the small pits on your own side
    not empty(source): The pit must have seeds in it
  moves:
    sow: {ask: {source: Choose one of your pits to sow}}
  endings: {last_phase: "One row is empty, so the other row's seeds have gone to their store"}

tests:
  ending in the store gives another turn:
    play: sow pit3
    expect: [me == P1, P1.score == 1, count(pit6) == 5]
  sowing skips the other store:
    given: move all pit1 to pit6
    play: sow pit6
    expect: [empty(pit14), empty(pit1), P1.score == 7]  # it ends in pit1, and captures
  an empty row ends the game, and the rest go home:
    given: |
      for cell in row(P1): move all cell to pit7
      move top(pit7) to pit6
    play: sow pit6
    expect: [P1.score == 24, P2.score == 24]
    winners: [P1, P2]
