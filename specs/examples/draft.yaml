ruleset: 1
name: Night Market
doc: A draft. Keep one dish, pass the rest, and put the best supper together.
players: 2..5

params:
  rounds: {default: 3, range: 1..3}
  hand_size: {by_players: {2..3: 8, 4: 7, 5: 6}, range: 2..9}

require: rounds * hand_size * count(players) <= 96

components:
  enums:
    flavour: [sweet, sour, salty, hot]
  items:
    dish:
      attrs: {flavour: flavour, lanterns: int}
      start: deck
      list:
        - {id: dumpling, copies: 16, lanterns: 0}
        - {id: skewer, copies: 14, lanterns: 0}
        - {id: "{flavour}_sauce", each: {flavour: flavour}, copies: 7, lanterns: 0}
        - {id: "lantern{lanterns}", each: {lanterns: 1..3}, copies: 8}
        - {id: tea, copies: 14, lanterns: 0}
  zones:
    deck: {of: dish, visible: none}
    eaten: {of: dish}
    hand: {of: dish, per: player, visible: owner}
    tray: {of: dish, per: player}
    teapot: {of: dish, per: player}  # tea is kept until the end
  vars:
    suppers: 0

define:
  held(p, kind): count(dish for dish in p.tray if dish == kind)
  flavours(p): count(f for f in flavour if any(dish.flavour == f for dish in p.tray))
  light(p): sum(dish.lanterns for dish in p.tray)
  # Three dumplings are 10, two skewers 5, and one to four different sauces 1, 4, 9 or 16.
  sets(p): held(p, dumpling) // 3 * 10 + held(p, skewer) // 2 * 5 + flavours(p) * flavours(p)
  share(winners, points): |
    for p in winners:
      p.score += points // count(winners)
      say "{p} scores {points // count(winners)}"

setup: shuffle deck

phases:
  deal:
    doc: Each player gets {hand_size} dishes.
    enter: |
      suppers += 1
      for p in players: move top(deck, hand_size) to p.hand
  draft:
    doc: Everyone keeps one dish at the same time, and passes the rest on, until none is left. The second supper passes the other way.
    enter: |
      while not empty(P1.hand):
        choose keep together
        rotate hand by -1 if suppers == 2 else 1  # the second supper goes the other way
  supper:
    doc: The trays are scored and cleared. Tea stays in the teapots.
    enter: |
      for p in players:
        p.score += sets(p)
        say "{p} scores {sets(p)} for sets"
      let brightest = max(light(p) for p in players)
      say "The brightest tray has {brightest} lanterns"
      share([p for p in players if light(p) == brightest and brightest > 0], 6)
      for p in players: move all p.tray to eaten
    next: deal if suppers < rounds else closing
  closing:
    doc: The most tea scores 12, which tied players share.
    enter: |
      let most = max(count(p.teapot) for p in players)
      say "The fullest teapot holds {most}"
      share([p for p in players if count(p.teapot) == most and most > 0], 12)

actions:
  keep:
    doc: Put a dish on your tray, or tea in your teapot. The rest of your hand goes to your neighbour.
    pick: {dish: me.hand}
    say: "{me} keeps {dish}"
    do: move dish to (me.teapot if dish == tea else me.tray)

end:
  doc: After {rounds} suppers, the highest score wins.
  rank:
    score: me.score
    tea: count(me.teapot)

look:
  table: {colour: "#3b1d2a #1d1019"}
  hide: [eaten, lanterns]
  items:
    dish:
      back: firebrick
      cases:
        dumpling: {note: 10 for three, colour: "#fff3bf"}
        skewer: {note: 5 for two, colour: "#ffd8a8"}
        sauce: {when: it.flavour, note: "1, 4, 9 or 16 for 1 to 4 flavours", colour: "#ffc9c9"}
        lantern: {when: it.lanterns > 0, note: 6 for the most lanterns, colour: "#ffe066"}
        tea: {note: 12 for the most at the end, colour: "#c5e8b7"}

words:
  setup: Shuffle the dishes.
  scoring: |
    At each supper your sets score. Every three dumplings score 10, and every two skewers 5. One, two, three or four different sauces score 1, 4, 9 or 16.
    The tray with the most lanterns scores 6, which tied players share. At the end, the most tea scores 12.
  about:
    hand: The dishes to choose from. You see those in a rival's hand that have already passed through yours.
    tray: The dishes that a player has kept for this supper.
    teapot: Tea is kept from supper to supper, and scores at the end.
  moves:
    keep: {ask: {dish: Choose a dish to keep}, tell: "{me} keeps {dish}"}
  endings: {last_phase: The last supper is eaten}

text:
  en:
    names: {lantern1: 1 lantern, lantern2: 2 lanterns, lantern3: 3 lanterns}

tests:
  three players with two dishes each:
    players: 3
    params: {hand_size: 2, rounds: 2}
    given: move [skewer, tea, lantern2, skewer, hot_sauce, lantern2] to deck
    tests:
      nothing is shown until all have chosen:
        play: [keep skewer, keep skewer]
        expect: [me == P3, empty(P1.tray), count(P1.hand) == 2]
      hands go to the left:
        play: [keep skewer, keep skewer, keep hot_sauce]
        expect: [top(P2.hand) == tea, top(P3.hand) == lantern2, top(P1.hand) == lantern2]
      a tie for the most lanterns splits the points:
        play: [keep skewer, keep skewer, keep hot_sauce, keep lantern2, keep tea, keep lantern2]
        expect: [P1.score == 3, P2.score == 0, P3.score == 4, suppers == 2, count(P2.teapot) == 1]
  sets score, and tea at the end:
    params: {hand_size: 2, rounds: 1}
    given: |
      move [dumpling, dumpling, dumpling, dumpling, skewer, skewer] to P1.tray
      move [sweet_sauce, sweet_sauce, sour_sauce] to P2.tray
      move [tea, salty_sauce, tea, hot_sauce] to deck
    play: [keep tea, keep hot_sauce, keep tea, keep salty_sauce]
    expect: [P1.score == 10 + 5 + 12, P2.score == 16]
    winners: P1
