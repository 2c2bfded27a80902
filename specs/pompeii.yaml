# Settle a city, watch the volcano bury parts of it, then run for the gates.
# "Ruling" marks a point where the rulebook is silent or contradicts itself.
ruleset: 1
name: Fall of Pompeii
doc: Settle the city, then lead your family out before the lava takes it.
players: 2..4

params:
  # Ruling: one passage gives each player 6 pieces; the component list gives 12.
  pieces: {default: 12, range: 1..20, doc: Family pieces for each player}
  hand_size: {default: 2, range: 1..6, doc: Cards dealt to each player}
  # Ruling: one passage has 4 eruptions for four players; the reference table has 5.
  eruptions: {by_players: {2: 3, 3: 4, 4: 5}, range: 1..5, doc: Eruptions in the deck}
  star_bonus: {default: 1, range: 0..10, doc: Points for standing on a star}
  # Ruling: the lava stands still during the escape.
  lava_spread: {default: 0, range: 0..50, doc: Steps between spreads of the lava (0 is never)}

components:
  enums:
    section: [a, b, c, d, e]
  items:
    piece: {per: player, copies: pieces, start: supply}
    card:
      attrs: {number: int, covers: section}
      list:
        - {id: "city{number}", each: {number: 1..9}, copies: 4, start: deck}
        - {id: "eruption_{covers}", each: {covers: section}, start: box}
  zones:
    deck: {of: card, visible: none}
    box: {of: card, visible: none, holds: is_eruption(it)}
    discard: {of: card}
    lost: {of: piece}
    hand: {of: card, per: player, visible: owner, holds: not is_eruption(it)}
    omen: {of: card, per: player}  # an eruption that has been drawn, face up
    supply: {of: piece, per: player}
    saved: {of: piece, per: player}
  boards:
    city:
      grid: 9x9  # a1 is at the bottom left
      of: piece
      attrs:
        gate: [e9, e1, a5, i5]
        star: [a1, a9, i1, i9]
        # Ruling: a card's number names a district, and the player picks a cell in it.
        number: |
          1 1 1 2 . 2 3 3 3
          1 1 1 2 2 2 3 3 3
          1 1 1 2 2 2 3 3 3
          4 4 4 5 5 5 6 6 6
          . 4 4 5 5 5 6 6 .
          4 4 4 5 5 5 6 6 6
          7 7 7 8 8 8 9 9 9
          7 7 7 8 8 8 9 9 9
          7 7 7 8 . 8 9 9 9
        # Ruling: an eruption covers the section with its letter.
        section: |
          . . a . . . . . .
          . . a a . . b b .
          a a a a . b b b .
          . . . e e . b b .
          . . . e e e . . .
          . c c . e e . d d
          . c c c . . d d .
          . c c . . . d d .
          . . . . . . d . .
      vars:
        lava: false
        walk: 0  # steps to the nearest gate, going round the lava
  vars:
    erupted: 0
    steps_taken: 0
    in_play: {per: player, start: 0}

define:
  ways: orthogonal  # how a piece steps; `compass` adds the diagonals
  gates: "[cell for cell in city if cell.gate]"
  is_eruption(card): card.covers != none
  draw: |
    for card in top(deck, 1):
      if is_eruption(card):
        move card to me.omen
        say "{me} draws {card}!"
      else: move card to me.hand
  lose(cell): |
    if not empty(cell): say "{cell.owner} loses the piece at {cell}"
    move all cell to lost
  bury(cell): |
    cell.lava = true
    lose(cell)
  # Ruling: a piece with no lava-free way to a gate is "in the lava's path".
  measure_walks: |
    let walks = distances(gates, [cell for cell in city if not cell.lava], ways)
    for cell in city:
      cell.walk = walks[cell]
      if cell.walk == none: lose(cell)
  spread_lava: |
    say "The lava spreads"
    for cell in [c for c in city if any(beside.lava for beside in neighbors(c))]:
      if not cell.gate: bury(cell)
    measure_walks

# Ruling: the deal comes before the eruptions go in, so no hand starts with one.
setup: |
  shuffle deck
  for p in players: move top(deck, hand_size) to p.hand
  shuffle box
  move top(box, eruptions) to deck
  shuffle deck

phases:
  # Rulings: an eruption must be played; discarding is a last resort; every turn ends in a draw.
  settle:
    turn: |
      choose erupt else place | relocate else discard
      draw
    until: erupted == eruptions
  # Rulings: turns go on clockwise; stars score now; whoever can step must, others are passed over.
  escape:
    enter: |
      for p in players: p.in_play = count(cell for cell in city if cell.owner == p)
      measure_walks
      for cell in city:
        if cell.star and not empty(cell):
          cell.owner.score += star_bonus
          say "{cell.owner} scores {star_bonus} for the star at {cell}"
    turn: choose step if able

actions:
  erupt:
    when: not empty(me.omen)
    say: "{me} plays the eruption, and lava covers section {top(me.omen).covers}"
    do: |
      for cell in city:
        if cell.section == top(me.omen).covers: bury(cell)
      move all me.omen to discard
      erupted += 1
  place:
    pick: {card: me.hand, cell: city}
    when:
      - not empty(me.supply)  # Ruling: beforehand, even to bump one's own piece
      - cell.number == card.number
      - not cell.lava
    say: "{me} plays {card} and settles at {cell}"
    do: |
      if not empty(cell):
        say "{cell.owner}'s piece is bumped"
        move top(cell) to cell.owner.supply
      move top(me.supply) to cell
      move card to discard
  relocate:
    pick: {card: me.hand, source: city, target: city}
    when:
      - source.owner == me
      - target.number == card.number
      - empty(target) and not target.lava
    say: "{me} plays {card} and moves from {source} to {target}"
    do: |
      move top(source) to target
      move card to discard  # Ruling: this spends the card
  discard:
    pick: {card: me.hand}
    say: "{me} can do nothing else, and discards {card}"
    do: move card to discard
  step:
    pick: {source: city, target: "neighbors(source, ways)"}
    when:
      - source.owner == me
      - empty(target) and not target.lava
      - target.walk < source.walk  # Ruling: this is what "toward a gate" means
    say: "{me} steps from {source} to {target}"
    do: |
      move top(source) to target
      if target.gate:
        move top(target) to me.saved
        me.score += 1
        say "{me}'s piece is safe"
      steps_taken += 1
      if lava_spread > 0 and steps_taken % lava_spread == 0: spread_lava

end:
  when:
    city_empty: phase == escape and all(empty(cell) for cell in city)
  rank:
    score: me.score
    pieces in play: me.in_play  # Ruling: as counted when the escape began
    earlier seat: -me.seat
