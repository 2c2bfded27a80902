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
    for cell in city if not cell.gate and any(beside.lava for beside in neighbors(cell)):
      bury(cell)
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
    doc: Play a card, then draw one. Settling ends when the last eruption has been played.
    turn: |
      choose erupt else place | relocate else discard
      draw
    until: erupted == eruptions
  # Rulings: turns go on clockwise; stars score now; whoever can step must, others are passed over.
  escape:
    doc: Pieces cut off by lava are lost, and those on stars score. Then each turn is one step.
    enter: |
      for p in players: p.in_play = count(cell for cell in city if cell.owner == p)
      measure_walks
      for cell in city if cell.star and not empty(cell):
        cell.owner.score += star_bonus
        say "{cell.owner} scores {star_bonus} for the star at {cell}"
    turn: choose step if able

actions:
  erupt:
    doc: An eruption that you drew must be played. Lava covers its section and all who live there.
    when: not empty(me.omen)
    say: "{me} plays the eruption, and lava covers section {top(me.omen).covers}"
    do: |
      for cell in city if cell.section == top(me.omen).covers: bury(cell)
      move all me.omen to discard
      erupted += 1
  place:
    doc: Put a new piece in the card's district. A piece that was there is bumped back to its owner.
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
    doc: Move one of your pieces to an empty cell in the card's district.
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
    doc: If nothing else can be played, give up a card.
    pick: {card: me.hand}
    say: "{me} can do nothing else, and discards {card}"
    do: move card to discard
  step:
    doc: Move a piece one cell nearer to a gate. At the gate it is safe, and scores.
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
  doc: Once the city is empty, the highest score wins. The pieces in play are those that stood in the city as the escape began.
  when:
    city_empty: phase == escape and all(empty(cell) for cell in city)
  rank:
    score: me.score
    pieces in play: me.in_play  # Ruling: as counted when the escape began
    earlier seat: -me.seat

metrics:
  saved: count(me.saved)
  lost: count(piece for piece in lost if piece.owner == me)

goals:
  no seat is much favoured: {expect: max(win_share) < 4/3 / count(players), games: 200}

invariants:
  a cell holds one piece at most: all(count(cell) <= 1 for cell in city)
  nobody stands in lava: all(empty(cell) for cell in city if cell.lava)

look:
  table:
    colour: "#2a1a22 #17100f"
    frame: "#5a4034"
    tint: "#7d6b6b"
    picture: |
      #38243a M0 0H400V100H0z
      #6b3440 M0 52H400V100H0z
      #a8503f M0 76H400V100H0z
      #594851 M199 38c-22-2-26-16-12-19 0-13 20-17 28-9 12-9 32-4 31 7 20 1 14 18-8 16-10 6-26 1-39 5z
      #3a2a2e M0 100 50 78l34 9 40-16 40 29zM250 100l62-27 36 13 52-10v24z
      #221719 M84 100c50-14 78-34 98-62l10 4 8-3 9 3 9-4c22 30 50 48 102 62z
      tint M182 38l10 4 8-3 9 3 9-4-7 10-11-2-11 3z
      #c9a57c M110 100v-9l9-5 9 5v9zM132 100v-6h16v6zM252 100v-7h14v7zM270 100v-10l11-5 11 5v10z
    cases:
      eruption:
        when: erupted > 0
        tint: "#ffb703"
        picture: |
          #f4511e M190 45l-9 21-14 12-6 22h8l7-18 13-11 8-24zM204 45l6 24 13 13 3 18h9l-5-23-13-12-6-20z
          #ffb703 M193 39l-9-17 11 8 5-16 5 16 11-9-8 18z
  hide: [box, walk, steps_taken, in_play]
  stack: discard
  items:
    piece:
      picture: |
        tint circle 50 22 18
        tint M50 36c20 0 22 22 28 56H22c6-34 8-56 28-56z
    card:
      colour: "#f3e3c3"
      back: "#8a3324"
      tint: "#8a3324"
      symbol: "{it.number}"
      label: district
      cases:
        eruption:
          when: is_eruption(it)
          colour: "#7a1d0e #2a1a22"
          tint: "#ffb703"
          symbol: "▲{it.covers}"
          label: eruption
  boards:
    city:
      colour: "#e6d2a8"
      label: "{it.number}"
      note: "{it.section}"
      cases:
        district: {when: it.number % 2 == 0, colour: "#d2b784"}
        house:
          when: it.number != none and not (it.star or it.lava)
          picture: |
            #fff6e0 M32 54H68V78H32z
            #b5623c M26 56 50 34 74 56z
            #8a6b4a M46 63h8v15h-8z
        gate:
          colour: "#4d7c4a"
          picture: "#f3ecdd M16 88V22H84V88H66V56a16 16 0 0 0-32 0V88z"
        star: {symbol: ★, colour: "#fff4cf"}
        lava:
          colour: "#d9380f #8f1d08"
          label: ""
          note: ""
          picture: |
            #ffb703 M0 34q25-20 50 0t50 0v8q-25 20-50 0t-50 0z
            #ff7b00 M0 68q25-20 50 0t50 0v8q-25 20-50 0t-50 0z

words:
  setup: Each player has {pieces} pieces and is dealt {hand_size} city cards. Then {eruptions} of the five eruptions are shuffled into the deck.
  scoring: Each piece that reaches a gate scores 1. Each piece on a star scores {star_bonus} as the escape begins.
  about:
    card: A city card names a district by its number. An eruption names a section by its letter.
    omen: An eruption that a player has drawn, and must play on their next turn.
    supply: The pieces that a player has yet to settle.
    saved: The pieces that have left by a gate.
    lost: The pieces that the lava has buried or cut off.
    number: The large number on a cell is its district. A city card can be played on any cell with its number.
    section: The small letter on a cell is its section. The eruption with that letter buries all of those cells. A cell with no letter is in no section.
    gate: A way out of the city. A piece that steps here in the escape is safe.
    star: A piece that stands here as the escape begins scores {star_bonus}.
    lava: No piece can stand here or pass through.
  rules:
    not empty(me.omen): You must have drawn an eruption
    not empty(me.supply): You need a piece in your supply
    cell.number == card.number: The cell must have the card's number
    not cell.lava: The cell must be free of lava
    source.owner == me: The piece must be your own
    target.number == card.number: The piece must go to a cell with the card's number
    empty(target) and not target.lava: It must go to an empty cell with no lava
    neighbors(source, ways): A piece steps to a cell beside it
    target.walk < source.walk: The step must bring it nearer to a gate
  moves:
    erupt: Play the eruption
    place:
      label: Place a new piece
      ask:
        card: Choose a card
        cell: Choose a cell with the number {card.number}
    relocate:
      label: Move a piece
      ask:
        card: Choose a card
        source: Choose the piece to move
        target: Move it to a cell with the number {card.number}
    discard: {ask: {card: Choose a card to give up}}
    step:
      ask:
        source: Choose the piece to move
        target: Choose where it steps
  endings: {city_empty: The city is empty}

text:
  fa:
    names:
      pieces: مهره‌ها
      hand_size: اندازه‌ی دست
      eruptions: فوران‌ها
      star_bonus: امتیاز ستاره
      lava_spread: پیشروی گدازه
      a: الف
      b: ب
      c: پ
      d: ت
      e: ث
      piece: مهره‌ی خانواده
      card: کارت
      "city{number}": "شهر {number}"
      "eruption_{covers}": "فوران {covers}"
      number: شماره
      covers: بخش
      deck: دسته
      box: جعبه
      discard: دورریخته‌ها
      lost: ازدست‌رفته‌ها
      hand: دست
      omen: فوران روشده
      supply: ذخیره
      saved: نجات‌یافته‌ها
      city: تخته‌ی بازی
      cell: خانه
      source: مبدأ
      target: مقصد
      district: محله
      house: سرا
      gate: دروازه
      star: ستاره
      section: بخش
      lava: گدازه
      eruption: فوران
      walk: فاصله تا دروازه
      erupted: فوران‌های رخ‌داده
      steps_taken: حرکت‌های انجام‌شده
      in_play: مهره‌های در بازی
      settle: سکونت
      escape: فرار
      city_empty: خالی شدن شهر
    actions: {erupt: فوران, place: قرار دادن, relocate: جابه‌جایی, discard: دور ریختن, step: حرکت}
    lines:
      Fall of Pompeii: سقوط پمپئی
      Settle the city, then lead your family out before the lava takes it.: در شهر ساکن شوید و پیش از رسیدن گدازه خانواده‌تان را بیرون ببرید.
      Family pieces for each player: شمار مهره‌های خانواده‌ی هر بازیکن
      Cards dealt to each player: شمار کارت‌هایی که هر بازیکن می‌گیرد
      Eruptions in the deck: شمار کارت‌های فوران در دسته
      Points for standing on a star: امتیاز ایستادن روی ستاره
      Steps between spreads of the lava (0 is never): شمار حرکت‌ها میان دو پیشروی گدازه (۰ یعنی هرگز)
      Play a card, then draw one. Settling ends when the last eruption has been played.: یک کارت بازی کنید و یکی بکشید. با آخرین فوران، سکونت تمام می‌شود.
      Pieces cut off by lava are lost, and those on stars score. Then each turn is one step.: مهره‌هایی که گدازه راهشان را بسته از دست می‌روند و مهره‌های روی ستاره امتیاز می‌گیرند. سپس هر نوبت یک حرکت است.
      An eruption that you drew must be played. Lava covers its section and all who live there.: کارت فورانی که کشیده‌اید باید بازی شود. گدازه بخش آن را با همه‌ی ساکنانش می‌پوشاند.
      Put a new piece in the card's district. A piece that was there is bumped back to its owner.: با کارت شهر، مهره‌ی تازه‌ای در محله‌ی آن بگذارید. مهره‌ای که آنجا بوده نزد صاحبش می‌رود.
      Move one of your pieces to an empty cell in the card's district.: یکی از مهره‌هایتان را به خانه‌ای خالی در محله‌ی کارت ببرید.
      If nothing else can be played, give up a card.: اگر کار دیگری ممکن نیست، از یک کارت بگذرید.
      Move a piece one cell nearer to a gate. At the gate it is safe, and scores.: یک مهره را یک خانه به دروازه نزدیک‌تر کنید. در دروازه نجات می‌یابد و امتیاز می‌آورد.
      Once the city is empty, the highest score wins. The pieces in play are those that stood in the city as the escape began.: وقتی شهر خالی شد، بالاترین امتیاز می‌برد. مهره‌های در بازی همان‌هایی‌اند که در آغاز فرار در شهر بودند.
      district: محله
      eruption: فوران
      pieces in play: مهره‌های در بازی
      earlier seat: نوبت زودتر
      "{me} draws {card}!": "{me} کارت {card} را می‌کشد!"
      "{cell.owner} loses the piece at {cell}": "{cell.owner} مهره‌ی خانه‌ی {cell} را از دست می‌دهد"
      The lava spreads: گدازه پیش می‌رود
      "{cell.owner} scores {star_bonus} for the star at {cell}": "{cell.owner} برای ستاره‌ی خانه‌ی {cell}، {star_bonus} امتیاز می‌گیرد"
      "{me} plays the eruption, and lava covers section {top(me.omen).covers}": "{me} کارت فوران را بازی می‌کند و گدازه بخش {top(me.omen).covers} را می‌پوشاند"
      "{me} plays {card} and settles at {cell}": "{me} با کارت {card} مهره‌ای در خانه‌ی {cell} قرار می‌دهد"
      "{cell.owner}'s piece is bumped": "مهره‌ی {cell.owner} به ذخیره برمی‌گردد"
      "{me} plays {card} and moves from {source} to {target}": "{me} با کارت {card} مهره‌اش را از {source} به {target} جابه‌جا می‌کند"
      "{me} can do nothing else, and discards {card}": "{me} کار دیگری نمی‌تواند بکند و کارت {card} را دور می‌ریزد"
      "{me} steps from {source} to {target}": "{me} از {source} به {target} حرکت می‌کند"
      "{me}'s piece is safe": "مهره‌ی {me} نجات یافت"
      not empty(me.omen): باید کارت فوران روشده داشته باشید
      not empty(me.supply): باید در ذخیره مهره داشته باشید
      cell.number == card.number: شماره‌ی خانه باید همان شماره‌ی کارت باشد
      not cell.lava: خانه نباید گدازه داشته باشد
      source.owner == me: مهره باید از آنِ خودتان باشد
      target.number == card.number: شماره‌ی مقصد باید همان شماره‌ی کارت باشد
      empty(target) and not target.lava: مقصد باید خالی و بی‌گدازه باشد
      target.walk < source.walk: حرکت باید راه دروازه را کوتاه‌تر کند
      neighbors(source, ways): خانه‌های مجاور
      Each player has {pieces} pieces and is dealt {hand_size} city cards. Then {eruptions} of the five eruptions are shuffled into the deck.: هر بازیکن {pieces} مهره دارد و {hand_size} کارت شهر می‌گیرد. سپس {eruptions} کارت از پنج کارت فوران در دسته بُر می‌خورد.
      Each piece that reaches a gate scores 1. Each piece on a star scores {star_bonus} as the escape begins.: هر مهره‌ای که به دروازه برسد ۱ امتیاز دارد. با آغاز فرار، هر مهره‌ی روی ستاره {star_bonus} امتیاز می‌گیرد.
      A city card names a district by its number. An eruption names a section by its letter.: کارت شهر با شماره‌اش یک محله را نشان می‌دهد و کارت فوران با حرفش یک بخش را.
      An eruption that a player has drawn, and must play on their next turn.: کارت فورانی که بازیکن کشیده است و باید در نوبت بعد بازی کند.
      The pieces that a player has yet to settle.: مهره‌هایی که بازیکن هنوز در شهر نگذاشته است.
      The pieces that have left by a gate.: مهره‌هایی که از دروازه بیرون رفته‌اند.
      The pieces that the lava has buried or cut off.: مهره‌هایی که زیر گدازه مانده‌اند یا راهشان بسته شده است.
      The large number on a cell is its district. A city card can be played on any cell with its number.: شماره‌ی درشت هر خانه محله‌ی آن است. کارت شهر را می‌توان در هر خانه‌ی هم‌شماره‌اش بازی کرد.
      The small letter on a cell is its section. The eruption with that letter buries all of those cells. A cell with no letter is in no section.: حرف ریز هر خانه بخش آن است. فورانِ همان حرف همه‌ی آن خانه‌ها را می‌پوشاند. خانه‌ی بی‌حرف در هیچ بخشی نیست.
      A way out of the city. A piece that steps here in the escape is safe.: راه خروج از شهر. مهره‌ای که هنگام فرار به اینجا برسد نجات می‌یابد.
      A piece that stands here as the escape begins scores {star_bonus}.: مهره‌ای که در آغاز فرار اینجا باشد {star_bonus} امتیاز می‌گیرد.
      No piece can stand here or pass through.: هیچ مهره‌ای نمی‌تواند اینجا بایستد یا از آن بگذرد.
      Play the eruption: بازی کردن فوران
      Place a new piece: گذاشتن مهره‌ی تازه
      Choose a card: یک کارت انتخاب کنید
      Choose a cell with the number {card.number}: خانه‌ای با شماره‌ی {card.number} انتخاب کنید
      Move a piece: جابه‌جا کردن مهره
      Choose the piece to move: مهره‌ای را برای جابه‌جایی انتخاب کنید
      Move it to a cell with the number {card.number}: آن را به خانه‌ای با شماره‌ی {card.number} ببرید
      Choose a card to give up: کارتی را برای دور ریختن انتخاب کنید
      Choose where it steps: خانه‌ی بعدی آن را انتخاب کنید
      The city is empty: شهر خالی شد
      placing bumps a rival home: مهره‌ی تازه، مهره‌ی رقیب را به ذخیره برمی‌گرداند
      an eruption must be played, and buries its section: فوران باید بازی شود و بخش خود را می‌پوشاند

tests:
  the setup:
    tests:
      two players:
        expect:
          - me == P1
          - all(count(p.hand) == 2 and count(p.supply) == 12 and p.score == 0 for p in players)
          - all(count(c for c in deck + P1.hand + P2.hand if c.number == n) == 4 for n in 1..9)
          - count(card for card in deck if is_eruption(card)) == 3
          - count(gates) == 4 and all(cell.gate for cell in [e9, e1, a5, i5])
          - all(cell.star == (cell in [a1, a9, i1, i9]) for cell in city)
      three players have four eruptions: {players: 3, expect: count(box) == 1}
      four players have all five: {players: 4, expect: empty(box)}
      params shape it:
        params: {pieces: 6, hand_size: 5, eruptions: 1}
        expect: [count(P2.supply) == 6, count(P2.hand) == 5, count(box) == 4]

  settling:
    given: |  # P1 holds one 5, and no eruption is coming
      move all P1.hand to deck
      move [card for card in deck if is_eruption(card)] to box
      move city5 to P1.hand
    tests:
      a card places anywhere in its district, and twins give one move:
        given: move city5 to P1.hand
        legal: [place city5 d4, place city5 e4, place city5 f4, place city5 d5, place city5 e5,
                place city5 f5, place city5 d6, place city5 e6, place city5 f6]
      a gate is in no district:
        given: move city2 to P1.hand
        illegal: place city2 e9
      placing spends the card, draws, and passes the turn clockwise:
        players: 3
        given: move city9 to deck
        play: place city5 e5
        expect: [e5.owner == P1, count(P1.supply) == 11, top(discard) == city5,
                 count(P1.hand) == 1, top(P1.hand) == city9, me == P2]
      nothing is drawn from an empty deck:
        given: move all deck to discard
        play: place city5 e5
        expect: [empty(P1.hand), me == P2]
      placing bumps a rival home:
        example: true
        given: move top(P2.supply) to e5
        play: place city5 e5
        expect: [e5.owner == P1, count(P1.supply) == 11, count(P2.supply) == 12]
      placing can bump one's own piece:
        given: move top(P1.supply) to e5
        play: place city5 e5
        expect: [count(e5) == 1, count(P1.supply) == 11]
      placing needs a piece in the supply beforehand:
        given: |
          move top(P1.supply) to e5
          move all P1.supply to lost
        illegal: [place city5 e5, place city5 d4, discard city5]
      nobody settles on lava:
        given: |
          move top(P1.supply) to a1
          for cell in city: cell.lava = cell.section == e
        legal: [place city5 f6, place city5 d4, relocate city5 a1 f6, relocate city5 a1 d4]
      relocating takes one's own piece to an empty cell, and spends the card:
        given: |
          for cell in [a1, d4]: move top(P1.supply) to cell
          for cell in [e5, i9]: move top(P2.supply) to cell
        illegal:
          - relocate city5 a1 d4
          - relocate city5 a1 e5
          - relocate city5 i9 f5
          - relocate city5 a1 a2
        then:
          - play: relocate city5 a1 f5
            expect: [empty(a1), f5.owner == P1, count(P1.supply) == 10, top(discard) == city5]
      discarding is for a player who can do nothing else:
        given: |
          move city7 to P1.hand
          move all P1.supply to lost
        legal: [discard city5, discard city7]
        then:
          - {play: discard city7, expect: [top(discard) == city7, count(P1.hand) == 2]}
      one card that can be played rules out discarding another:
        given: |
          move city7 to P1.hand
          for cell in city: cell.lava = cell.number == 5
        illegal: discard city5
      a drawn eruption waits face up, in place of a card:
        given: move eruption_c to deck
        play: place city5 e5
        expect: [top(P1.omen) == eruption_c, empty(P1.hand), not any(cell.lava for cell in city)]
      an eruption must be played, and buries its section:
        example: true
        given: |
          move eruption_e to P1.omen
          for cell in [d6, a1]: move top(P1.supply) to cell
          move top(P2.supply) to f4
        legal: erupt
        then:
          - play: erupt
            expect:
              - all(cell.lava == (cell in [d6, e6, d5, e5, f5, e4, f4]) for cell in city)
              - count(lost) == 2 and a1.owner == P1
              - top(discard) == eruption_e and empty(P1.omen) and count(P1.hand) == 2
      the draw after an eruption may be another:
        given: |
          move eruption_a to P1.omen
          move eruption_b to deck
        play: erupt
        expect: top(P1.omen) == eruption_b
      an empty city does not end the settling:
        given: |
          move eruption_e to P1.omen
          move top(P1.supply) to e5
          erupted = 1
        play: erupt
        expect: [empty(e5), phase == settle]
      the last eruption ends the settling, and the next player begins the escape:
        players: 3
        given: |
          move eruption_a to P2.omen
          next_player = P2
          erupted = 3
          move top(P1.supply) to e2
          move top(P3.supply) to h5
        play: erupt
        expect: [phase == escape, me == P3, count(P2.hand) == 3]
        legal: step h5 i5

  the escape:
    phase: escape
    tests:
      pieces are counted, then cut off, and then stars score:
        given: |
          for cell in city: cell.lava = cell.section == a
          for cell in [a9, a1, e2]: move top(P1.supply) to cell
          for cell in [i9, i1]: move top(P2.supply) to cell
        expect:
          - P1.in_play == 3
          - P2.in_play == 2
          - empty(a9)
          - count(lost) == 1
          - P1.score == 1
          - P2.score == 2
      a star scores the bonus once:
        params: {star_bonus: 3}
        given: move top(P1.supply) to a1
        play: step a1 a2
        expect: P1.score == 3
      a step is orthogonal, and toward the nearest gate:
        given: |
          for cell in [c2, e5]: move top(P1.supply) to cell
        legal: [step c2 d2, step c2 c1, step e5 e6, step e5 e4, step e5 d5, step e5 f5]
      the walk goes round the lava:
        given: |
          for cell in [g1, g2]: cell.lava = true
          move top(P1.supply) to h1
        legal: [step h1 h2, step h1 i1]
      other pieces block a step, but do not lengthen the walk:
        given: |
          for cell in [e3, c2]: move top(P1.supply) to cell
          for cell in [e2, d2]: move top(P2.supply) to cell
        legal: step c2 c1
      a player with no step is passed over:
        players: 3
        given: |
          move top(P1.supply) to e3
          move top(P3.supply) to e2
        expect: me == P3
        then:
          - {play: step e2 e1, expect: me == P1}
      the lava stands still:
        given: |
          a1.lava = true
          move top(P1.supply) to e4
        play: [step e4 e3, step e3 e2, step e2 e1]
        expect: count(cell for cell in city if cell.lava) == 1
      the lava can spread one cell after every second step, by anyone:
        params: {lava_spread: 2}
        given: |
          a1.lava = true
          for cell in [e2, e6]: move top(P1.supply) to cell
          for cell in [h5, f6]: move top(P2.supply) to cell
        play: step e2 e1
        expect: not a2.lava
        then:
          - play: [step h5 i5, step e6 e7]
            expect: all(cell.lava == (cell in [a1, a2, b1]) for cell in city)
          - play: step f6 f7
            expect: all(cell.lava == (cell in [a1, a2, b1, a3, b2, c1]) for cell in city)
      spreading spares gates, takes pieces, cuts off others, and changes the walks:
        params: {lava_spread: 1}
        given: |
          for cell in [d1, d2, b8]: cell.lava = true
          move top(P1.supply) to e7
          for cell in [c1, a9, e3]: move top(P2.supply) to cell
        play: step e7 e8
        expect: [not e1.lava, empty(c1), empty(a9), count(lost) == 2]
        legal: step e3 f3
      with nobody able to get out, the game ends at once:
        given: |
          for cell in city: cell.lava = cell.section == a
          move top(P2.supply) to a9
        ended_by: city_empty
        expect: P2.score == 0
      at the gates:
        given: |
          move top(P1.supply) to e2
          move top(P2.supply) to e8
        play: [step e2 e1, step e8 e9]
        tests:
          a gate saves the piece at once, and the highest score wins:
            given: move top(P2.supply) to b5
            expect: [empty(e1), count(P1.saved) == 1, P1.score == 1]
            ended_by: none
            then:
              - {play: step b5 a5, ended_by: city_empty, winners: P2}
          a tie goes to more pieces in play:
            given: |
              for cell in city: cell.lava = cell.section == a
              move top(P2.supply) to a9
            expect: P1.score == P2.score
            winners: P2
          a full tie goes to the earlier seat:
            winners: P1
