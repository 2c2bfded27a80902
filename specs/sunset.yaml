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
    doc: Paint or pass, and then you may sell. Your painter's power works once a game.
    turn: |
      if empty(me.hand): draw
      may draw_extra | curate | wander
      choose paint | pass
      let offer = may sell | sell_freely
      if offer == sell: may sell_again

actions:
  paint:
    doc: Put a landscape from your hand in your studio, and draw.
    pick: {landscape: me.hand}
    say: "{me} paints {landscape}"
    do: |
      move landscape to me.studio
      draw
  pass:
    doc: Discard a landscape, and draw.
    pick: {landscape: me.hand}
    say: "{me} passes, and discards {landscape}"
    do: |
      move landscape to discard
      draw
  sell:
    doc: Sell a landscape from your studio to a gallery that wants one of its features.
    pick: {landscape: me.studio, gallery: display}
    when: wanted(landscape, gallery)
    say: "{me} sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)

  # The painters' moves.
  draw_extra:  # Ruling: the hand stays one larger
    doc: Before painting, the collector draws one more landscape.
    when: my_painter == collector
    pay: {my_painter.uses: 1}
    say: "{me}'s collector draws an extra landscape"
    do: draw
  curate:
    doc: Before painting, the curator replaces a gallery.
    pick: {gallery: display}
    when: my_painter == curator
    pay: {my_painter.uses: 1}
    say: "{me}'s curator replaces the gallery that {gallery}"
    do: replace(gallery)
  wander:
    doc: Before painting, the wanderer trades the whole hand.
    when: my_painter == wanderer
    pay: {my_painter.uses: 1}
    say: "{me}'s wanderer trades the whole hand for a new one"
    do: |
      let cards = count(me.hand)
      move all me.hand to discard
      repeat cards: draw
  sell_freely:
    doc: The charmer sells to a gallery that wants none of the features.
    pick: {landscape: me.studio, gallery: display}
    when:
      - my_painter == charmer
      - not wanted(landscape, gallery)  # Ruling: `sell` covers the rest
    pay: {my_painter.uses: 1}
    say: "{me}'s charmer sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)
  sell_again:
    doc: After a sale, the dealer makes a second one.
    pick: {landscape: me.studio, gallery: display}
    when:
      - my_painter == dealer
      - wanted(landscape, gallery)
    pay: {my_painter.uses: 1}
    say: "{me}'s dealer also sells {landscape} to the gallery that {gallery}"
    do: sale(landscape, gallery)

# Rulings: the turn in progress is finished. The highest score wins, and a tie is shared.
end:
  doc: When the gallery deck or the landscapes run out, the highest score wins. A tie is shared.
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

look:
  table: {colour: "#f1eadc #ddd0b8"}
  hide: [box, gallery_discard]
  stack: [discard, sold]
  items:
    landscape:
      frame: "#b98a2f"
      back: "#3d6a78"
      label: "{it.place}"
      note: "{it.season} {it.light}"
      cases: &scenery  # the light is the sky, and the season tints what grows
        sunrise:
          picture: |
            #b9c6ea M0 0H100V100H0z
            #fbd3d0 M0 30H100V100H0z
            #fff3b0 circle 24 48 11
        noon:
          picture: |
            #7cc4f0 M0 0H100V100H0z
            #fffbe0 circle 50 20 9
            #ffffff M66 36a6 6 0 0 1 4-10 8 8 0 0 1 15 1 5 5 0 0 1 3 9z
        sunset:
          picture: |
            #6a3d7a M0 0H100V100H0z
            #e0603f M0 24H100V100H0z
            #f7a03c M0 42H100V100H0z
            #ffe08a circle 74 54 14
        spring: {tint: "#8fcf6a"}
        summer: {tint: "#2f8446"}
        autumn: {tint: "#c2571a"}
        forest:
          picture: |
            #3b3a26 M0 76H100V100H0z
            tint M0 80 14 46 28 80zM22 84 42 32 62 84zM54 82 66 52 78 82zM74 84 90 58 106 84z
        mountain:
          picture: |
            #59607a M10 80 48 30 66 58 78 48 104 80z
            #ffffff M48 30 58 46 51 43 46 49 42 42 37 45z
            tint M0 72q30-8 54 2t46 0V100H0z
        lake:
          picture: |
            tint M0 56q26-8 50 0t50 0V100H0z
            #3f86b8 M8 74a42 13 0 1 0 84 0 42 13 0 1 0-84 0z
            #d5ecfa M30 71H62v2H30zM44 77H74v2H44z
        river:
          picture: |
            tint M0 56q26-8 50 0t50 0V100H0z
            #3f86b8 M50 56c-26 12 6 18-34 44H58c26-26-20-30 0-43z
        coast:
          picture: |
            #25689c M0 56H100V100H0z
            #f0dca8 M0 60c30 4 24 26 74 40H0z
            tint M0 50c18 0 24 14 22 26L34 100H0z
            #ffffff M60 66H84v2H60zM72 78H94v2H72z
        meadow:
          picture: |
            tint M0 62q30-14 56-2t44-4V100H0z
            #ffffff M16 72h4v4h-4zM44 80h4v4h-4zM72 70h4v4h-4z
            #ffd43b M30 68h4v4h-4zM60 78h4v4h-4zM84 80h4v4h-4zM10 84h4v4h-4z
    gallery:
      colour: "#6d2a33"
      back: "#6d2a33"
      tint: "#8a9a7b"
      label: "{it.season} {it.place} {it.light}"
      picture: "#d8ccb4 M0 0H100V100H0z"
      cases:
        <<:  # in this order, so that the arch is in front
          - *scenery
          - any place:
              when: not it.place
              picture: "tint M0 70q30-10 54-2t46-2V100H0z"
            either:
              when: it.place and it.light
              label: "{it.place} or {it.light}"
            gallery:
              when: "true"
              picture: |
                #f7f1e3 M0 0H100V100H86V44a36 30 0 0 0-72 0V100H0z
                #b98a2f M0 42H17v4H0zM83 42H100v4H83z
    painter:
      colour: "#fffaf0"
      back: "#8a6b4a"
      picture: |
        #c9975b M52 20c28 0 42 20 32 36-6 10-20 0-22 10s4 16-14 16C6 80 6 20 52 20z
        #d9480f circle 34 42 6
        #f2c230 circle 52 33 6
        #0b66b3 circle 69 42 6
        #2b8a3e circle 34 61 6
      cases:
        used: {when: it.uses == 0, colour: "#b9b2a6", symbol: ✗}

words:
  setup: Each player gets a painter and {hand_size} landscapes. {galleries_per_player * count(players)} galleries go on display, and the first player is drawn by lot.
  scoring: A sale is 1 point. If the scoring is set to per match, it is 1 for each feature that the gallery wants and the landscape has.
  about:
    landscape: A landscape has three features, which are its season, its place and its light.
    gallery: A gallery buys one landscape that has a feature that it shows. If it shows two, either will do. A new gallery then takes its place.
    painter: Your painter has a power that you can use once in a game.
    studio: The landscapes that a player has painted. Only these can be sold.
    display: The galleries that anyone can sell to.
    cycles: How often the deck has run out. The game has {deck_cycles} passes through it.
    collector: Once, before painting, draw one more landscape.
    charmer: Once, sell to a gallery that wants none of the landscape's features.
    curator: Once, before painting, replace a gallery.
    wanderer: Once, before painting, trade your whole hand for a new one.
    dealer: Once, after a sale, make a second one.
  rules:
    wanted(landscape, gallery): The gallery must want one of the landscape's features
    not wanted(landscape, gallery): The gallery must want none of the landscape's features
    me.studio: You can sell only a landscape in your own studio
    my_painter == collector: Your painter must be the collector
    my_painter == curator: Your painter must be the curator
    my_painter == wanderer: Your painter must be the wanderer
    my_painter == charmer: Your painter must be the charmer
    my_painter == dealer: Your painter must be the dealer
  moves:
    paint: {ask: {landscape: Choose a landscape to paint}}
    pass: {label: Pass and discard, ask: {landscape: Choose a landscape to discard}}
    sell:
      ask: {landscape: Choose a landscape to sell, gallery: Choose the gallery that buys it}
    sell_freely:
      ask: {landscape: Choose a landscape to sell, gallery: Choose the gallery that buys it}
    sell_again:
      ask: {landscape: Choose a landscape to sell, gallery: Choose the gallery that buys it}
    curate: {ask: {gallery: Choose a gallery to replace}}
  decisions:
    may draw_extra:
      prompt: Do you use your painter's power now? It works once a game
      skip: Go on to painting
    choose paint: Choose a landscape from your hand
    may sell: {prompt: Sell a landscape from your studio, skip: End your turn}
    may sell_again: {prompt: "Your dealer can make a second sale, once a game", skip: End your turn}
  endings:
    galleries_gone: The gallery deck is empty
    deck_spent: The landscapes have run out

text:
  en:
    names: {"wants_{place}_{light}": "wants {place} or {light}", uses 1: your painter's one use}
  fa:
    names:
      hand_size: اندازه‌ی دست
      galleries_per_player: گالری برای هر بازیکن
      deck_cycles: دورهای دک
      scoring: امتیازدهی
      per_sale: برای هر فروش
      per_match: برای هر ویژگی
      season: فصل
      spring: بهاری
      summer: تابستانی
      autumn: پاییزی
      place: مکان
      forest: جنگل
      mountain: کوه
      lake: دریاچه
      river: رود
      coast: ساحل
      meadow: دشت
      light: نور
      sunrise: طلوع
      noon: نیمروز
      sunset: غروب
      landscape: منظره
      "{season}_{place}_{light}": "{place} {season} در {light}"
      gallery: گالری
      "wants_{season}": "خواهان منظره‌ی {season}"
      "wants_{place}": "خواهان {place}"
      "wants_{light}": "خواهان {light}"
      "wants_{place}_{light}": "خواهان {place} یا {light}"
      any place: هر مکان
      either: یکی از دو
      painter: نقاش
      collector: گردآورنده
      charmer: خوش‌زبان
      curator: نمایشگاه‌گردان
      wanderer: جهانگرد
      dealer: دلال
      uses: توانایی
      uses 1: تنها توانایی نقاش شما
      used: استفاده‌شده
      deck: دک
      discard: دورریخته‌ها
      gallery_deck: دک گالری
      display: گالری‌ها
      gallery_discard: گالری‌های بسته
      box: جعبه
      hand: دست
      studio: کارگاه
      sold: فروخته‌ها
      cycles: دورهای تمام‌شده‌ی دک
      painting: نقاشی
      galleries_gone: تمام شدن گالری‌ها
      deck_spent: تمام شدن دک
    actions:
      paint: نقاشی
      pass: عبور
      sell: فروش
      draw_extra: کارت اضافه
      curate: تعویض گالری
      wander: تعویض دست
      sell_freely: فروش آزاد
      sell_again: فروش دوباره
    lines:
      "{it.place} or {it.light}": "{it.place} یا {it.light}"
      Sunset over Water: غروب بر فراز آب
      Paint landscapes and sell them to the galleries that want them.: منظره نقاشی کنید و به گالری‌هایی که خواهانش هستند بفروشید.
      Landscapes dealt to each player: شمار کارت‌های منظره‌ای که هر بازیکن می‌گیرد
      Galleries on display for each player: شمار کارت‌های گالری روی میز برای هر بازیکن
      Passes through the deck before the game ends: چند بار دک تمام شود تا بازی پایان یابد
      What a sale scores: هر فروش چه امتیازی دارد
      Paint or pass, and then you may sell. Your painter's power works once a game.: نقاشی یا عبور کنید؛ سپس می‌توانید بفروشید. توانایی کارت نقاش در هر بازی یک بار کار می‌کند.
      Put a landscape from your hand in your studio, and draw.: منظره‌ای را از دست به کارگاهتان ببرید و یک کارت بکشید.
      Discard a landscape, and draw.: منظره‌ای را دور بریزید و یک کارت بکشید.
      Sell a landscape from your studio to a gallery that wants one of its features.: منظره‌ای از کارگاهتان را به گالری‌ای بفروشید که یکی از ویژگی‌هایش را می‌خواهد.
      Before painting, the collector draws one more landscape.: گردآورنده پیش از نقاشی یک منظره‌ی دیگر می‌کشد.
      Before painting, the curator replaces a gallery.: نمایشگاه‌گردان پیش از نقاشی یک گالری را عوض می‌کند.
      Before painting, the wanderer trades the whole hand.: جهانگرد پیش از نقاشی همه‌ی دستش را عوض می‌کند.
      The charmer sells to a gallery that wants none of the features.: خوش‌زبان به گالری‌ای می‌فروشد که هیچ‌یک از ویژگی‌ها را نمی‌خواهد.
      After a sale, the dealer makes a second one.: دلال پس از یک فروش، فروش دومی هم دارد.
      When the gallery deck or the landscapes run out, the highest score wins. A tie is shared.: وقتی دک گالری یا منظره‌ها تمام شد، بالاترین امتیاز برنده است. در تساوی، برد مشترک است.
      The discards are shuffled into a new deck: دورریخته‌ها بُر می‌خورند و دک تازه می‌شوند
      "{p} is the {top(p.painter)}": "نقاش {p} {top(p.painter)} است"
      "{me} paints {landscape}": "{me} {landscape} را نقاشی می‌کند"
      "{me} passes, and discards {landscape}": "{me} عبور می‌کند و {landscape} را دور می‌ریزد"
      "{me} sells {landscape} to the gallery that {gallery}": "{me} {landscape} را به گالری {gallery} می‌فروشد"
      "{me}'s collector draws an extra landscape": "گردآورنده‌ی {me} یک منظره‌ی اضافه می‌کشد"
      "{me}'s curator replaces the gallery that {gallery}": "نمایشگاه‌گردان {me} گالری {gallery} را عوض می‌کند"
      "{me}'s wanderer trades the whole hand for a new one": "جهانگرد {me} همه‌ی دستش را عوض می‌کند"
      "{me}'s charmer sells {landscape} to the gallery that {gallery}": "خوش‌زبان {me} {landscape} را به گالری {gallery} می‌فروشد"
      "{me}'s dealer also sells {landscape} to the gallery that {gallery}": "دلال {me} {landscape} را هم به گالری {gallery} می‌فروشد"
      wanted(landscape, gallery): گالری باید یکی از ویژگی‌های منظره را بخواهد
      not wanted(landscape, gallery): گالری نباید هیچ‌یک از ویژگی‌های منظره را بخواهد
      my_painter == collector: نقاش شما باید گردآورنده باشد
      my_painter == curator: نقاش شما باید نمایشگاه‌گردان باشد
      my_painter == wanderer: نقاش شما باید جهانگرد باشد
      my_painter == charmer: نقاش شما باید خوش‌زبان باشد
      my_painter == dealer: نقاش شما باید دلال باشد
      Each player gets a painter and {hand_size} landscapes. {galleries_per_player * count(players)} galleries go on display, and the first player is drawn by lot.: هر بازیکن یک نقاش و {hand_size} منظره می‌گیرد. {galleries_per_player * count(players)} گالری روی میز می‌رود و بازیکن نخست با قرعه تعیین می‌شود.
      A sale is 1 point. If the scoring is set to per match, it is 1 for each feature that the gallery wants and the landscape has.: هر فروش ۱ امتیاز دارد. اگر امتیازدهی برای هر ویژگی باشد، هر ویژگی مشترک منظره و گالری ۱ امتیاز دارد.
      A landscape has three features, which are its season, its place and its light.: "هر منظره سه ویژگی دارد: فصل، مکان و نور."
      A gallery buys one landscape that has a feature that it shows. If it shows two, either will do. A new gallery then takes its place.: هر گالری یک منظره می‌خرد که ویژگی روی آن را داشته باشد. اگر دو ویژگی دارد، یکی کافی است. سپس گالری تازه‌ای جایش را می‌گیرد.
      Your painter has a power that you can use once in a game.: نقاش شما توانایی‌ای دارد که در هر بازی یک بار به کار می‌رود.
      The landscapes that a player has painted. Only these can be sold.: منظره‌هایی که بازیکن نقاشی کرده است. تنها این‌ها فروختنی‌اند.
      The galleries that anyone can sell to.: گالری‌هایی که همه می‌توانند به آن‌ها بفروشند.
      How often the deck has run out. The game has {deck_cycles} passes through it.: چند بار دک تمام شده است. بازی {deck_cycles} دور دک دارد.
      Once, before painting, draw one more landscape.: یک بار، پیش از نقاشی، یک منظره‌ی دیگر بکشید.
      Once, sell to a gallery that wants none of the landscape's features.: یک بار به گالری‌ای بفروشید که هیچ‌یک از ویژگی‌های منظره را نمی‌خواهد.
      Once, before painting, replace a gallery.: یک بار، پیش از نقاشی، یک گالری را عوض کنید.
      Once, before painting, trade your whole hand for a new one.: یک بار، پیش از نقاشی، همه‌ی دستتان را عوض کنید.
      Once, after a sale, make a second one.: یک بار، پس از یک فروش، فروش دومی انجام دهید.
      You can sell only a landscape in your own studio: تنها منظره‌های کارگاه خودتان را می‌توانید بفروشید
      Choose a landscape to paint: منظره‌ای را برای نقاشی انتخاب کنید
      Pass and discard: عبور و دور ریختن
      Choose a landscape to discard: منظره‌ای را برای دور ریختن انتخاب کنید
      Choose a landscape to sell: منظره‌ای را برای فروش انتخاب کنید
      Choose the gallery that buys it: گالری خریدار را انتخاب کنید
      Choose a gallery to replace: گالری‌ای را برای تعویض انتخاب کنید
      Do you use your painter's power now? It works once a game: توانایی نقاشتان را اکنون به کار می‌برید؟ تنها یک بار کار می‌کند
      Go on to painting: رفتن به نقاشی
      Choose a landscape from your hand: منظره‌ای از دستتان انتخاب کنید
      Sell a landscape from your studio: منظره‌ای از کارگاهتان بفروشید
      End your turn: پایان نوبت
      Your dealer can make a second sale, once a game: دلال شما یک بار در بازی می‌تواند فروش دومی داشته باشد
      The gallery deck is empty: دک گالری تمام شد
      The landscapes have run out: منظره‌ها تمام شد
      the landscape just painted can be sold, which scores and replaces the gallery: منظره‌ی تازه را می‌توان فروخت؛ فروش امتیاز دارد و گالری عوض می‌شود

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
            example: true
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
