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
  can_use(painter): my_painter == painter and my_painter.uses > 0
  use_painter: my_painter.uses -= 1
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
    when: can_use(collector)
    say: "{me}'s collector draws an extra landscape"
    do: |
      use_painter
      draw
  curate:
    pick: {gallery: display}
    when: can_use(curator)
    say: "{me}'s curator replaces the gallery that {gallery}"
    do: |
      use_painter
      replace(gallery)
  wander:
    when: can_use(wanderer)
    say: "{me}'s wanderer trades the whole hand for a new one"
    do: |
      use_painter
      let cards = count(me.hand)
      move all me.hand to discard
      repeat cards: draw
  sell_freely:
    pick: {landscape: me.studio, gallery: display}
    when:
      - can_use(charmer)
      - not wanted(landscape, gallery)  # Ruling: `sell` covers the rest
    say: "{me}'s charmer sells {landscape} to the gallery that {gallery}"
    do: |
      use_painter
      sale(landscape, gallery)
  sell_again:
    pick: {landscape: me.studio, gallery: display}
    when:
      - can_use(dealer)
      - wanted(landscape, gallery)
    say: "{me}'s dealer also sells {landscape} to the gallery that {gallery}"
    do: |
      use_painter
      sale(landscape, gallery)

# Rulings: the turn in progress is finished. The highest score wins, and a tie is shared.
end:
  when:
    galleries_gone: empty(gallery_deck)
    deck_spent: empty(deck)  # after the last pass, or with no discards to make a new deck
  rank: me.score
