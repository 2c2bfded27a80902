ruleset: 1
name: Branch Lines
doc: Collect permits, build lines between towns, and join the towns on your secret tickets.
players: 2..4

params:
  rails: {default: 20, by_players: {2: 20, 3: 17, 4: 14}, range: 6..30, doc: Miles of rail for each player}
  bonus: {default: 6, range: 0..20, doc: Points for the longest line}

components:
  enums:
    colour: [red, yellow, green, blue]
  items:
    permit:
      attrs: {colour: colour}
      start: deck
      list: [{id: "{colour}_permit", each: {colour: colour}, copies: 13}, {id: charter, copies: 6}]
    ticket:
      attrs: {from: country, to: country, points: int}
      start: office
      list:
        - {id: mail_run, from: Skerry, to: Southport, points: 9}
        - {id: herring_run, from: Eastness, to: Landsend, points: 8}
        - {id: wool_run, from: Northwick, to: Dunmouth, points: 9}
        - {id: coast_run, from: Westhaven, to: Saltby, points: 7}
        - {id: slate_run, from: Glenmor, to: Kingsford, points: 5}
        - {id: salt_run, from: Saltby, to: Oakham, points: 5}
        - {id: milk_run, from: Highfell, to: Southport, points: 5}
        - {id: peat_run, from: Skerry, to: Fenwick, points: 6}
        - {id: tin_run, from: Landsend, to: Dunmouth, points: 7}
        - {id: timber_run, from: Northwick, to: Oakham, points: 5}
        - {id: coal_run, from: Eastness, to: Kingsford, points: 6}
        - {id: cider_run, from: Westhaven, to: Highfell, points: 5}
        - {id: barley_run, from: Midvale, to: Dunmouth, points: 6}
        - {id: granite_run, from: Glenmor, to: Landsend, points: 6}
    train: {per: player, copies: 20, start: shed}
  zones:
    deck: {of: permit, visible: none}
    display: {of: permit}
    spent: {of: permit}
    hand: {of: permit, per: player, visible: owner}
    office: {of: ticket, visible: none}
    offered: {of: ticket, per: player, visible: owner}
    tickets: {of: ticket, per: player, visible: owner}
    shed: {of: train, per: player}
  boards:
    country:
      graph: railways.csv
      links: {of: train, attrs: {length: int, colour: colour}}
  vars:
    miles: {per: player, start: rails}
    last_turn: {type: int}

define:
  network(p): "[link for link in country.links if link.owner == p]"
  is_served(ticket, p): connected(ticket.from, ticket.to, network(p))
  longest(p): longest_path(link for link in network(p) by link.length)
  usable(hue): "[c for c in me.hand if c.colour == hue] + [c for c in me.hand if c == charter]"
  take_from_the_deck(zone): |
    if empty(deck): move all spent to deck; shuffle deck
    move top(deck, 1) to zone
  pick_a_ticket: |
    move top(office, 2) to me.offered
    choose keep
    move all me.offered to bottom of office

setup: |
  shuffle deck; shuffle office
  move top(deck, 4) to display
  for p in players: move top(deck, 3) to p.hand; move top(office) to p.tickets

phases:
  planning:
    doc: Each player has one ticket, and keeps one of two more.
    turn: pick_a_ticket
    turns: once_each
  building:
    doc: On your turn, take two permits, build a line, or get a ticket. Once a player has under three miles of rail, everyone has one more turn.
    turn: |
      let chosen = choose take | draw | build | plan if able
      if chosen in [take, draw]: choose take | draw if able
      if last_turn == none and (me.miles < 3 or chosen == none or round == 40): last_turn = turn + count(players)
    until: turn == last_turn
  scoring:
    doc: The tickets are shown and scored. The longest unbroken line scores {bonus}, for each player who has one.
    enter: |
      let record = max(longest(p) for p in players)
      for p in players:
        reveal p.tickets to players
        for ticket in p.tickets:
          if is_served(ticket, p): p.score += ticket.points; say "{p} makes the {ticket}, for {ticket.points}"
          else: p.score -= ticket.points; say "{p} misses the {ticket}, and loses {ticket.points}"
        if longest(p) == record and record > 0: p.score += bonus; say "{p} has the longest line, of {record} miles"

actions:
  take:
    doc: Take a permit from the display, which is then filled again.
    pick: {permit: display}
    say: "{me} takes a {permit}"
    do: move permit to me.hand; take_from_the_deck(display)
  draw:
    doc: Take a permit from the deck.
    when: {a permit is left: not empty(deck) or not empty(spent)}
    say: "{me} draws a permit"
    do: take_from_the_deck(me.hand)
  build:
    doc: Pay a permit of the line's colour for each mile. Charters make up for any that you lack. A line scores 2 for each mile, less 1.
    pick: {link: country.links}
    when:
      the line is free: empty(link)
      you have the permits: count(usable(link.colour)) >= link.length
      you have no line between these towns: all(other.owner != me for other in link.ends[0].links if link.ends[1] in other.ends)
    pay: {me.miles: link.length}
    say: "{me} builds from {link.ends[0]} to {link.ends[1]}"
    do: |
      repeat link.length: move first(usable(link.colour)) to spent
      move top(me.shed) to link
      me.score += 2 * link.length - 1
  plan:
    doc: Look at two tickets, and keep one.
    when: {a ticket is left: not empty(office), you have under four tickets: count(me.tickets) < 4}
    say: "{me} looks at new tickets"
    do: pick_a_ticket
  keep:
    doc: At the end, a ticket scores its points if your lines join its towns, and otherwise costs as many.
    pick: {ticket: me.offered}
    say: "{me} keeps a ticket"
    do: move ticket to me.tickets

end:
  doc: Tickets and the longest line are added to the points for building, and the highest score wins.

look:
  clicks: {draw: [deck]}
  table: {colour: "#27403a #16241f", frame: "#dfe6cf"}
  players: ["#212529", "#f8f9fa", "#9c36b5", "#f76707"]
  hide: [shed, offered, last_turn]
  stack: spent
  items:
    permit:
      shape: tile
      label: ""
      cases:
        red: {colour: "#e03131", symbol: ◆}
        yellow: {colour: "#f2c230", symbol: ●}
        green: {colour: "#2f9e44", symbol: ▲}
        blue: {colour: "#1c7ed6", symbol: ■}
        charter: {colour: "#f8f0dc", symbol: ★}
    ticket: {colour: "#f8f0dc", label: "{it.from} to {it.to}", note: "{it}", symbol: "{it.points}", tint: "#8a4b32"}
  boards:
    country:
      colour: "#fffaf0"
      map: |
        Skerry    . .       Northwick .         .        .       Eastness
        .         . .       .         .         .        .       .
        .         . Glenmor .         .         Highfell .       .
        .         . .       .         .         .        .       .
        Westhaven . .       .         Midvale   .        .       Saltby
        .         . Oakham  .         .         .        Fenwick .
        .         . .       .         .         .        .       .
        Landsend  . .       .         Kingsford .        .       .
        .         . .       .         .         .        .       Dunmouth
        .         . .       Southport .         .        .       .
      links:
        label: "{it.length}"
        cases:
          red: {colour: "#e03131", symbol: ◆}
          yellow: {colour: "#f2c230", symbol: ●}
          green: {colour: "#2f9e44", symbol: ▲}
          blue: {colour: "#1c7ed6", symbol: ■}

words:
  setup: Each player gets three permits, one ticket and {rails} miles of rail. Four permits are turned up as the display.
  scoring: A line scores 2 for each mile, less 1. At the end, each ticket scores its points if your lines join its towns, and otherwise costs as many.
  about:
    permit: It pays for one mile of a line of its colour. A charter, with a star, pays for any colour.
    ticket: It scores its points if your lines join its two towns at the end, and otherwise costs as many.
    office: The tickets that nobody has taken.
    miles: The rail that a player has left to build with.
    length: The miles of a line, and so the permits that it takes.
  rules:
    empty(link): The line must be free
    count(usable(link.colour)) >= link.length: You need a permit of the line's colour, or a charter, for each mile
    all(other.owner != me for other in link.ends[0].links if link.ends[1] in other.ends): You can have only one line between two towns
    link.length: It uses up as many of your miles as the line is long
    not empty(deck) or not empty(spent): A permit must be left
    not empty(office): A ticket must be left
    count(me.tickets) < 4: You can hold four tickets at most
  moves:
    take: {label: Take a face-up permit, ask: {permit: Choose a permit from the display}}
    draw: Draw a hidden permit
    build: {label: Build a line, ask: {link: Choose a line to build}}
    plan: Get a ticket
    keep: {label: Keep a ticket, ask: {ticket: Choose a ticket to keep}}
  decisions:
    choose take | draw | build: "Take two permits, build a line, or get a ticket"
    choose take | draw if able: Take or draw your second permit
  endings: {last_phase: Everyone has had their last turn}

text:
  en:
    names: {miles 1: 1 mile}

tests:
  three red permits and a charter:
    given: |
      move all P1.hand to deck
      repeat 3: move first(c for c in deck if c == red_permit) to P1.hand
      move first(c for c in deck if c == charter) to P1.hand
    phase: building
    tests:
      a charter makes up the length:
        play: build Westhaven_Skerry
        expect: [empty(P1.hand), P1.score == 7, P1.miles == rails - 4]
      permits are spent before charters:
        play: build Oakham_Landsend
        expect: charter in P1.hand
      a line needs its own colour:
        illegal: {build Skerry_Glenmor: you have the permits}
      nobody has both lines between two towns:
        given: move top(P1.shed) to Highfell_Midvale_2
        illegal: {build Highfell_Midvale: no line between}
      a turn takes two permits:
        play: [draw, draw]
        expect: [count(P1.hand) == 6, me == P2]
  tickets and the longest line:
    given: |
      for p in players: move all p.tickets to office
      move [slate_run, tin_run] to P1.tickets
      for link in [Glenmor_Midvale, Midvale_Kingsford]: move top(P1.shed) to link
      move top(P2.shed) to Landsend_Southport
    phase: scoring
    expect: [P1.score == 5 - 7 + bonus, P2.score == 0]
  each player keeps one of two more tickets:
    given: |
      for p in players: move all p.tickets to office
      move [mail_run, wool_run] to office; move [tin_run, salt_run] to office
    play: [keep tin_run, keep mail_run]
    expect: [tin_run in P1.tickets, mail_run in P2.tickets, phase == building]
    then: [{play: plan, expect: count(P1.offered) == 2}]
  the spent permits make a new deck, and a lack of rail ends the game:
    given: move all display to spent; move all deck to spent; move first(c for c in spent if c == charter) to display; P1.miles = 2
    phase: building
    play: [take charter, draw, draw, draw, draw, draw]
    ended_by: last_phase
