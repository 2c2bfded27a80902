ruleset: 1
name: Five Bones
doc: Roll five dice up to three times, and fill one box of your sheet each turn.
players: 1..4

params:
  rolls: {default: 3, range: 1..5, doc: Rolls in a turn}

components:
  items:
    box:
      per: player
      attrs: {worth: formula}
      start: sheet
      list:
        - {id: low, worth: 2 * sum(die for die in dice if die <= 3)}
        - {id: high, worth: sum(die for die in dice if die >= 5)}
        - {id: odds, worth: sum(die for die in dice if die % 2 == 1)}
        - {id: evens, worth: sum(die for die in dice if die % 2 == 0)}
        - {id: two_pairs, worth: 15 if groups(2) == 2 else 0}
        - {id: triple, worth: sum(dice) if groups(3) == 1 else 0}
        - {id: full_house, worth: 25 if groups(3) == 1 and groups(2) == 2 else 0}
        - {id: run, worth: 35 if longest_run == 5 else 25 if longest_run == 4 else 0}
        - {id: all_alike, worth: 50 if groups(5) == 1 else 0}
        - {id: anything, worth: sum(dice)}
  zones:
    sheet: {of: box, per: player}  # the boxes that are still empty
    filled: {of: box, per: player}
  vars:
    dice: {per: 1..5, start: 1, range: 1..6}

define:
  showing(face): count(die for die in dice if die == face)
  groups(size): count(face for face in 1..6 if showing(face) >= size)
  longest_run: max(count(leading(f for f in start..6 if showing(f) > 0)) for start in 1..6)
  throw(kept): |
    for n in 1..5: dice[n] = kept[n - 1] if n <= count(kept) else roll(6)
    say "The dice show {sorted(dice)}"

phases:
  rolling:
    doc: Five dice are rolled. You may keep some and roll the rest again, up to {rolls} rolls in all. Then you must fill one of your empty boxes, even if it scores nothing.
    turn: |
      throw([])
      repeat rolls - 1:
        if not (may keep): break
      choose fill
    until: all(empty(p.sheet) for p in players)

actions:
  keep:
    doc: Keep the dice that you have clicked, and roll the others again.
    pick: {kept: "subsets(dice, 0..4)"}
    say: "{me} keeps {kept}, and rolls the rest"
    do: throw(kept)
  fill:
    doc: Score the dice in one of your empty boxes. Each box is filled once.
    pick: {box: me.sheet}
    say: "{me} scores {box.worth} for {box}"
    do: |
      me.score += box.worth
      move box to me.filled

end:
  doc: When every box is filled, the highest score wins.

look:
  items:
    box:
      cases:
        open: {when: it in it.owner.sheet, note: "Now worth {it.worth}"}
  stack: filled
  dice: dice

words:
  about:
    sheet: The boxes that a player has not filled yet.
    low: Twice the sum of the 1s, 2s and 3s.
    high: The sum of the 5s and 6s.
    odds: The sum of the odd dice.
    evens: The sum of the even dice.
    two_pairs: 15 for two different pairs.
    triple: The sum of all the dice, if three are alike.
    full_house: 25 for three alike and a pair.
    run: 25 for four numbers in a row, or 35 for five.
    all_alike: 50 for five alike.
    anything: The sum of all the dice.
  moves:
    keep: {label: Roll again, ask: {kept: Click any more dice to keep}, done: Keep these dice and roll the rest}
    fill: {label: Fill a box, ask: {box: Choose a box to fill}}
  decisions:
    may keep: {prompt: "Click the dice to keep. Rolls left: {left}", skip: Stop rolling and fill a box}
  endings: {last_phase: Every box is filled}

tests:
  a first roll of 2, 2, 3, 4, 5:
    dice: [2, 2, 3, 4, 5]
    tests:
      any dice can be kept, and twins count once:
        illegal: [keep 2+2+2, keep 6, keep 2+2+3+4+5]
        then: [{dice: 6, play: keep 5+4+3+2, expect: longest_run == 5}]
      there are three rolls at most:
        dice: [3, 3, 6, 3]
        play: [keep 2+2, keep 2+2+3+3]
        illegal: keep none
        then: [{play: fill full_house, expect: P1.score == 25}]
      each box has its own worth:
        expect:
          - me.low.worth == 14 and me.high.worth == 5 and me.odds.worth == 8
          - me.run.worth == 25 and me.anything.worth == 16 and me.two_pairs.worth == 0
      a box is filled once:
        play: [skip, fill run, skip]
        illegal: {fill run: me.sheet}
      the last box ends the game:
        given: move [box for box in P1.sheet if box != run] to P1.filled
        play: [skip, fill run]
        winners: P1
