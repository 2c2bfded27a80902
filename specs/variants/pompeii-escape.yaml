# Only the escape, from a city that is settled and buried at random. It shows whether the steps
# that a player chooses change anything.
extends: ../pompeii.yaml
name: Fall of Pompeii (escape only)
doc: Only the escape from Pompeii, with the city settled at random and the lava on the move.

params:
  pieces: 8
  lava_spread: 8

setup: |
  shuffle box
  for card in top(box, eruptions):
    for cell in city if cell.section == card.covers: bury(cell)
  for p in players:
    for piece in p.supply:
      let homes = [cell for cell in city if not cell.gate and not cell.lava and empty(cell)]
      if not empty(homes): move piece to random(homes)
  measure_walks  # so `in_play` counts those that have a way out

phases:
  settle: null
  escape:
    doc: Pieces cut off by lava are lost, and those on stars score. Then each turn is one step. After every {lava_spread} steps, the lava spreads to each cell beside it that is not a gate.
actions: {erupt: null, place: null, relocate: null, discard: null}

metrics:
  lost: null
  caught: me.in_play - count(me.saved)

goals:
  no seat is much favoured: null
  choices matter:
    expect: win_share_by_bot["mcts:100"] > 60%
    bots: [mcts:100, random]
    games: 200

look:
  hide: [deck, box, discard, hand, omen, supply, walk, erupted, in_play, steps_taken]
  table:
    note: "Steps until the lava spreads: {lava_spread - steps_taken % max(1, lava_spread)}"
    cases: {eruption: {when: "true"}}

words:
  setup: Lava buries {eruptions} sections, and each player's {pieces} pieces are put down at random. Any that has no way out is lost at once.
  about: {card: null, omen: null, supply: null, number: null}

tests:
  it begins with the escape, and everyone in the city has a way out:
    expect:
      - phase == escape and any(cell.lava for cell in city)
      - all(empty(p.supply) for p in players)
      - all(cell.walk != none and not cell.gate for cell in city if not empty(cell))
      - sum(p.in_play for p in players) + count(lost) == 16
