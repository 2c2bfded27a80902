# Paint landscapes, and sell them to the galleries that want them.
# "Ruling" marks a point where the rulebook is silent or contradicts itself.
ruleset: 1
name: Sunset over Water
doc: Paint landscapes and sell them to the galleries that want them.
players: 2..4

params:
  hand_size: {default: 5, range: 0..10, doc: Landscapes dealt to each player}
  galleries_per_player: {default: 3, range: 1..7, doc: Galleries on display for each player}
  deck_cycles: {default: 2, range: 1..5, doc: Passes through the deck before the game ends}
  # Ruling: a sale is 1 point. With per_match it is 1 for each shared feature, and at least 1.
  scoring: {default: per_sale, options: [per_sale, per_match], doc: What a sale scores}

components:
  # Ruling: the rulebook shows no card faces, so the features and the cards are ours.
  enums:
    season: [spring, summer, autumn]
    place: [forest, mountain, lake, river, coast, meadow]
    light: [sunrise, noon, sunset]
  items:
    landscape:
      attrs: {season: season, place: place, light: light}
      start: deck
      list:
        - {id: "{season}_{place}_{light}", each: {season: season, place: place, light: light}}
    gallery:
      attrs: {season: season, place: place, light: light}
      start: gallery_deck
      list:
        - {id: "wants_{season}", each: {season: season}}
        - {id: "wants_{place}", each: {place: place}}
        - {id: "wants_{light}", each: {light: light}}
        - {id: "wants_{place}_{light}", each: {place: place, light: light}}
    # Ruling: the rulebook gives the first two painters. The rest, and all timings, are ours.
    painter:
      list: [collector, charmer, curator, wanderer, dealer]
      start: box
      vars:
        uses: 1  # when none are left, the painter is turned over
  zones:
    deck: {of: landscape, visible: none}
    discard: {of: landscape}
    gallery_deck: {of: gallery, visible: none}
    display: {of: gallery}
    gallery_discard: {of: gallery}
    box: {of: painter, visible: none}
    hand: {of: landscape, per: player, visible: owner}
    studio: {of: landscape, per: player}
    sold: {of: landscape, per: player}  # Ruling: a pile for each player, known to everyone
    painter: {of: painter, per: player}
  vars:
    cycles: 0  # passes through the deck that are complete

define:
  my_painter: top(me.painter)
  features(card): "[card.season, card.place, card.light]"
  shared(landscape, gallery): count(f for f in features(landscape) if f in features(gallery))
  wanted(landscape, gallery): shared(landscape, gallery) >= 1
  # Rulings: a draw from an empty deck does nothing. Taking the last card completes a pass,
  # and unless that was the last pass, the discards at once become the new deck.
  draw: |
    if not empty(deck):
      move top(deck) to me.hand
      if empty(deck):
        cycles += 1
        if cycles < deck_cycles and not empty(discard):
          move all discard to deck
          shuffle deck
          say "The discards are shuffled into a new deck"
  replace(gallery): |
    move gallery to gallery_discard
    move top(gallery_deck, 1) to display
  sale(landscape, gallery): |
    me.score += max(1, shared(landscape, gallery)) if scoring == per_match else 1
    move landscape to me.sold
    replace(gallery)

setup: |
  shuffle box
  shuffle deck
  shuffle gallery_deck
  for p in players:
    move top(box) to p.painter
    move top(deck, hand_size) to p.hand
    say "{p} is the {top(p.painter)}"
  move top(gallery_deck, galleries_per_player * count(players)) to display
  next_player = random(players)

phases:
  # Rulings: a player may pass in place of painting. The sale is part of the same turn,
  # after a pass too, and the landscape just painted can be sold.
  painting:
    turn: |
      if empty(me.hand): draw
      may draw_extra | curate | wander
      choose paint | pass
      let offer = may sell | sell_freely
      if offer == sell: may sell_again

actions:
  paint:
    pick: {landscape: me.hand}
    say: "{me} paints {landscape}"
    do: |
      move landscape to me.studio
      draw
  pass:
    pick: {landscape: me.hand}
    say: "{me} passes, and discards {landscape}"
    do: |
      move landscape to discard
      draw
  sell:
    pick: {landscape: me.studio, gallery: display}
    when: wanted(landscape, gallery)
    say: "{me} sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)

  # The painters' moves.
  draw_extra:  # Ruling: the hand stays one larger
    when: my_painter == collector
    pay: {my_painter.uses: 1}
    say: "{me}'s collector draws an extra landscape"
    do: draw
  curate:
    pick: {gallery: display}
    when: my_painter == curator
    pay: {my_painter.uses: 1}
    say: "{me}'s curator replaces the gallery that {gallery}"
    do: replace(gallery)
  wander:
    when: my_painter == wanderer
    pay: {my_painter.uses: 1}
    say: "{me}'s wanderer trades the whole hand for a new one"
    do: |
      let cards = count(me.hand)
      move all me.hand to discard
      repeat cards: draw
  sell_freely:
    pick: {landscape: me.studio, gallery: display}
    when:
      - my_painter == charmer
      - not wanted(landscape, gallery)  # Ruling: `sell` covers the rest
    pay: {my_painter.uses: 1}
    say: "{me}'s charmer sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)
  sell_again:
    pick: {landscape: me.studio, gallery: display}
    when:
      - my_painter == dealer
      - wanted(landscape, gallery)
    pay: {my_painter.uses: 1}
    say: "{me}'s dealer also sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)

# Rulings: the turn in progress is finished. The highest score wins, and a tie is shared.
end:
  when:
    galleries_gone: empty(gallery_deck)
    deck_spent: empty(deck)  # after the last pass, or with no discards to make a new deck
  rank: me.score

metrics:
  unsold: count(me.studio)

goals:
  going first is not decisive:
    expect: win_share_by_turn_order[0] < 3/2 / count(players)
    games: 200
  most games have one winner: {expect: shared_wins < 1/2, games: 200}

invariants:
  a spent painter is never used: all(one.uses >= 0 for p in players for one in p.painter)

tests:
  the setup:
    tests:
      two players:
        expect:
          - all(count(p.hand) == 5 and count(p.painter) == 1 and p.score == 0 for p in players)
          - count(deck) == 44 and count(display) == 6 and count(gallery_deck) == 24
      params shape it:
        players: 4
        params: {hand_size: 10, galleries_per_player: 7}
        expect: [count(P4.hand) == 10, count(display) == 28, count(deck) == 14]

  a turn:
    given: |  # P1 is to play and holds one landscape; there are no painters or galleries
      for p in players:
        move all p.hand to deck
        move all p.painter to box
      move all display to gallery_deck
      move summer_coast_sunrise to P1.hand
      move spring_river_noon to P2.hand
      move spring_lake_noon to deck
      next_player = P1
    tests:
      a player must paint or pass:
        given: move autumn_forest_sunset to P1.hand
        legal:
          - paint summer_coast_sunrise
          - pass summer_coast_sunrise
          - paint autumn_forest_sunset
          - pass autumn_forest_sunset
      an empty hand draws first:
        given: move all P1.hand to discard
        legal: [paint spring_lake_noon, pass spring_lake_noon]
      painting draws, and play goes clockwise:
        players: 3
        play: paint summer_coast_sunrise
        expect: [top(P1.studio) == summer_coast_sunrise, top(P1.hand) == spring_lake_noon, me == P2]
        then:
          - {play: pass spring_river_noon, expect: me == P3}
      passing discards and draws:
        play: pass summer_coast_sunrise
        expect:
          - top(discard) == summer_coast_sunrise
          - empty(P1.studio)
          - top(P1.hand) == spring_lake_noon
      a gallery must want a feature of a landscape in the studio:
        given: |
          move autumn_forest_sunset to P1.studio
          move wants_autumn to display
          move wants_forest_noon to display
          move wants_lake_sunset to display
          move wants_lake to display
        play: pass summer_coast_sunrise
        legal:
          - sell autumn_forest_sunset wants_autumn
          - sell autumn_forest_sunset wants_forest_noon
          - sell autumn_forest_sunset wants_lake_sunset
          - skip

      selling:
        given: |
          move wants_coast_sunrise to display
          move wants_autumn to gallery_deck
        play: paint summer_coast_sunrise
        tests:
          the landscape just painted can be sold, which scores and replaces the gallery:
            play: sell summer_coast_sunrise wants_coast_sunrise
            expect:
              - P1.score == 1 and top(P1.sold) == summer_coast_sunrise and empty(P1.studio)
              - top(gallery_discard) == wants_coast_sunrise and top(display) == wants_autumn
              - me == P2
          a sale can be declined:
            play: skip
            expect: [P1.score == 0, count(P1.studio) == 1, me == P2]
          per_match scores each shared feature:
            params: {scoring: per_match}
            play: sell summer_coast_sunrise wants_coast_sunrise
            expect: P1.score == 2

      the collector:
        given: move collector to P1.painter
        legal: [draw_extra, skip]
        tests:
          draws once, and the hand stays larger:
            play: [draw_extra, paint spring_lake_noon, pass spring_river_noon]
            expect: [count(P1.hand) == 2, collector.uses == 0, not can(draw_extra)]
          is offered again until used:
            play: [skip, paint summer_coast_sunrise, pass spring_river_noon]
            legal: [draw_extra, skip]
      the curator:
        given: |
          move curator to P1.painter
          move wants_lake to display
          move wants_coast to display
          move wants_noon to gallery_deck
        legal: [curate wants_lake, curate wants_coast, skip]
        then:
          - play: curate wants_lake
        tests:
          replaces a gallery, once:
            expect: [top(display) == wants_noon, top(gallery_discard) == wants_lake, P1.score == 0,
                     not can(curate)]
          may take the last gallery, and the turn is still finished:
            given: move bottom(gallery_deck, count(gallery_deck) - 1) to gallery_discard
            expect: empty(gallery_deck)
            then:
              - play: [paint summer_coast_sunrise, sell summer_coast_sunrise wants_coast]
                expect: count(display) == 1
                ended_by: galleries_gone
                winners: P1
      the wanderer:
        given: move wanderer to P1.painter
        legal: [wander, skip]
        tests:
          trades the whole hand, once:
            given: move autumn_forest_sunset to P1.hand
            play: wander
            expect:
              - count(discard) == 2
              - count(P1.hand) == 2
              - spring_lake_noon in P1.hand
              - not can(wander)
          acts after an empty hand has drawn:
            given: move all P1.hand to discard
            expect: count(P1.hand) == 1
          draws one at a time, through a reshuffle:
            given: |
              move autumn_forest_sunset to P1.hand
              move bottom(deck, count(deck) - 1) to P2.studio
            play: wander
            expect:
              - spring_lake_noon in P1.hand
              - count(P1.hand) == 2
              - count(deck) == 1
              - cycles == 1
      the charmer:
        given: |
          move charmer to P1.painter
          move autumn_forest_sunset to P1.studio
          move wants_forest to display
          move wants_lake to display
        play: pass summer_coast_sunrise
        legal:
          - sell autumn_forest_sunset wants_forest
          - sell_freely autumn_forest_sunset wants_lake
          - skip
        tests:
          sells once where an ordinary sale cannot:
            play: sell_freely autumn_forest_sunset wants_lake
            expect: [P1.score == 1, count(P1.sold) == 1, count(display) == 2, charmer.uses == 0]
          scores at least 1 with per_match:
            params: {scoring: per_match}
            play: sell_freely autumn_forest_sunset wants_lake
            expect: P1.score == 1
      the dealer:
        given: |
          move dealer to P1.painter
          move autumn_forest_sunset to P1.studio
          move wants_coast to display
          move wants_forest to display
          move wants_autumn to gallery_deck
        play: paint summer_coast_sunrise
        illegal: sell_again autumn_forest_sunset wants_forest
        tests:
          makes a second ordinary sale, once:
            play: sell summer_coast_sunrise wants_coast
            legal:
              - sell_again autumn_forest_sunset wants_forest
              - sell_again autumn_forest_sunset wants_autumn
              - skip
            then:
              - play: sell_again autumn_forest_sunset wants_forest
                expect: [P1.score == 2, dealer.uses == 0, me == P2]
          needs a first sale: {play: skip, expect: me == P2}

      the last landscape:
        given: move bottom(deck, count(deck) - 1) to P2.studio
        tests:
          brings the discards back at once:
            given: move autumn_forest_sunset to discard
            play: pass summer_coast_sunrise
            expect: [top(P1.hand) == spring_lake_noon, empty(discard), count(deck) == 2]
            ended_by: none
          ends the game on the last pass, and the highest score wins:
            given: |
              cycles = 1
              P2.score = 1
            play: pass summer_coast_sunrise
            expect: count(discard) == 1
            ended_by: deck_spent
            winners: P2
          does not end a longer game:
            params: {deck_cycles: 3}
            given: cycles = 1
            play: pass summer_coast_sunrise
            ended_by: none
          ends the game if there are no discards, and a tie is shared:
            play: paint summer_coast_sunrise
            ended_by: deck_spent
            winners: [P1, P2]
          leaves later draws with nothing:
            given: move collector to P1.painter
            play: [draw_extra, pass summer_coast_sunrise]
            expect: [count(P1.hand) == 1, count(discard) == 1]
            ended_by: deck_spent
          and the last gallery together end the game by the galleries:
            given: |
              move wants_coast to display
              move top(gallery_deck, count(gallery_deck) - 1) to gallery_discard
            play: [paint summer_coast_sunrise, sell summer_coast_sunrise wants_coast]
            expect: empty(deck)
            ended_by: galleries_gone
