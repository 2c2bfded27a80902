ruleset: 1
name: Masked Ball
doc: Hold one guest in secret. Unmask your rivals, or end the night with the grandest.
players: 2..5

params:
  favours: {by_players: {2: 4, 3: 3, 4..5: 2}, range: 1..7, doc: Nights won that win the game}

components:
  items:
    guest:
      attrs: {rank: int, effect: effect}
      start: deck
      list:
        - {id: gossip, rank: 1, copies: 5, effect: choose accuse if able}
        - {id: spy, rank: 2, copies: 3, effect: choose peek if able}
        - {id: duellist, rank: 3, copies: 2, effect: choose duel if able}
        - {id: chaperone, rank: 4, copies: 2, effect: me.guarded = true}
        - {id: juggler, rank: 5, copies: 2, effect: choose exchange if able}
        - {id: dancer, rank: 6, copies: 1, effect: 'say "Everyone changes partners"; rotate hand by 1'}
        - {id: judge, rank: 7, copies: 2, effect: choose dismiss}
        - {id: host, rank: 8, effect: unmask(me)}  # who must never leave your hand
  zones:
    deck: {of: guest, visible: none}
    absent: {of: guest, visible: none}  # one guest stays away, so nobody can count them all
    hand: {of: guest, per: player, visible: owner}
    played: {of: guest}
  vars:
    guarded: {per: player, start: false}

define:
  targets: "[p for p in others if not p.guarded]"
  rank(p): top(p.hand).rank
  unmask(p): |
    move all p.hand to played
    eliminate p

phases:
  arrival:
    doc: The guests are shuffled. One stays away unseen, and each player gets one.
    enter: |
      for p in players:
        p.active = true
        p.guarded = false
        move all p.hand to deck
      move played + absent to deck
      shuffle deck
      move top(deck) to absent
      for p in players: move top(deck) to p.hand
  night:
    doc: Draw a guest, and play one of the two that you hold. The night ends when the deck is empty or one player is left. Whoever is still in and holds the highest rank wins a favour, and tied players all do.
    turn: |
      me.guarded = false
      move top(deck) to me.hand
      choose play
    until: empty(deck) or count(p for p in players if p.active) == 1
    exit: |
      for p in players: reveal p.hand to players
      let grandest = max(rank(p) for p in players if p.active)
      for p in players if p.active and rank(p) == grandest:
        say "{p} wins a favour"
        p.score += 1
        next_player = p
    next: end if any(p.score >= favours for p in players) else arrival

actions:
  play:
    doc: Play one of your two guests, and do what it says. You keep the other.
    pick: {guest: me.hand}
    say: "{me} plays the {guest}"
    do: |
      move guest to played
      run guest.effect
  accuse:
    doc: With a gossip, name a rival's guest. If you are right, they are out for the night.
    pick: {rival: targets, guess: [spy, duellist, chaperone, juggler, dancer, judge, host]}
    say: "{me} says that {rival} holds the {guess}"
    do: |
      if top(rival.hand) == guess: unmask(rival)
  peek:
    doc: With a spy, look at a rival's guest.
    pick: {rival: targets}
    say: "{me} looks at {rival}'s guest"
    do: reveal rival.hand to me
  duel:
    doc: With a duellist, compare guests with a rival. The lower rank is out for the night, and a tie does nothing.
    pick: {rival: targets}
    say: "{me} and {rival} compare their guests"
    do: |
      reveal me.hand + rival.hand to [me, rival]
      if rank(me) != rank(rival): unmask(worst(p for p in [me, rival] by rank(p)))
  exchange:
    doc: With a juggler, swap guests with a rival.
    pick: {rival: targets}
    say: "{me} and {rival} exchange guests"
    do: swap me.hand, rival.hand
  dismiss:
    doc: With a judge, make a player discard their guest and draw another.
    pick: {player: "[me] + targets"}
    say: "{me} sends {player}'s guest home"
    do: |
      move all player.hand to played
      if top(played) == host: unmask(player)
      else: move first(deck or absent) to player.hand

invariants:
  a player who is in holds a guest: all(empty(p.hand) != p.active for p in players)

end:
  doc: The first to win {favours} favours wins the game.

look:
  table: {colour: "#35204a #1c1127"}
  hide: [effect, guarded]
  badges: {guarded: me.guarded}
  items:
    guest: {symbol: "{it.rank}", tint: indigo, back: indigo}

words:
  scoring: Your score is your favours.
  about:
    absent: One guest stays away, so that nobody can count them all.
    played: The guests that have been played or discarded tonight.
    gossip: Name a rival's guest, other than a gossip. If you are right, they are out.
    spy: Look at a rival's guest.
    duellist: Compare guests with a rival. The lower rank is out.
    chaperone: You are guarded until your next turn, so no rival can choose you.
    juggler: Swap guests with a rival.
    dancer: Everyone passes their guest to the next player.
    judge: Choose any player, even yourself. They discard their guest and draw another.
    host: If you play or discard the host, you are out.
  rules:
    targets: You can choose only a rival who is still in, and is not guarded
    "[me] + targets": You can choose yourself, or a rival who is still in and is not guarded
  moves:
    play: {ask: {guest: Choose a guest to play}}
    accuse: {ask: {rival: Click the rival to accuse, guess: "Which guest does {rival} hold?"}}
    peek: {ask: {rival: Click the rival whose guest you want to see}}
    duel: {ask: {rival: Click the rival to duel}}
    exchange: {ask: {rival: Click the rival to swap with}}
    dismiss: {ask: {player: Click the player whose guest goes home}}
  endings: {last_phase: A player has won enough favours}

tests:
  guests are dealt, and one stays away:
    expect: [count(P1.hand) == 2, count(P2.hand) == 1, count(absent) == 1]
  three players hold a chaperone, a spy and the host:
    players: 3
    phase: night
    given: move chaperone to P1.hand; move spy to P2.hand; move host to P3.hand
    tests:
      a right guess unmasks, and a wrong one does not:
        given: move [gossip, gossip] to deck
        play: [play gossip, accuse P3 judge, play gossip, accuse P3 host]
        expect: [not P3.active, P1.active, me == P1]
      a chaperone guards until one's next turn:
        given: move [gossip, gossip] to deck
        play: [play chaperone, play spy]
        legal: peek P3
        then: [{play: [peek P3, play host], expect: [not P3.active, not P1.guarded]}]
      the lower guest loses a duel, and the last one in wins the night:
        given: move duellist to deck; move all P3.hand to played; P3.active = false
        play: [play duellist, duel P2]
        expect: [P1.score == 1, P2.active, P3.active, me == P1]
      a juggler exchanges hands:
        given: move juggler to deck
        play: [play juggler, exchange P3]
        expect: [host in P1.hand, chaperone in P3.hand]
      a dancer passes every hand on:
        given: move dancer to deck
        play: play dancer
        expect: [host in P1.hand, chaperone in P2.hand, spy in P3.hand]
      a judge replaces a guest, but sending the host home unmasks:
        given: move [judge, duellist, judge] to deck
        play: [play judge, dismiss P2, play judge, dismiss P3]
        expect: [duellist in P2.hand, not P3.active]
      when the deck runs out, the grandest guest wins:
        given: move all deck to played; move gossip to deck; P3.score = 2
        play: [play gossip, accuse P2 judge]
        winners: P3
