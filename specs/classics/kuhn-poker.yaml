ruleset: 1
name: Kuhn Poker
doc: Poker with three cards and one bet.
players: 2

components:
  items:
    card:
      attrs: {rank: int}
      start: deck
      list: [{id: jack, rank: 1}, {id: queen, rank: 2}, {id: king, rank: 3}]
  zones:
    deck: {of: card, visible: none}
    hand: {of: card, per: player, visible: owner}
  vars:
    stake: {per: player, start: 1}  # the ante

setup: |
  for p in players: move random(deck) to p.hand

phases:
  betting:
    doc: P1 passes or bets, and then P2 does. If P1 has passed and P2 has bet, P1 chooses once more.
    turn: choose pass | bet
    # P1 gets a second turn only to answer a bet.
    until: turn == 3 or turn == 2 and P2.stake <= P1.stake
  showdown:
    doc: If the stakes are equal, the cards are shown, and the higher wins. Otherwise the player who bet wins.
    enter: |
      let winner = best(p for p in players by p.stake)
      if P1.stake == P2.stake:
        for p in players: reveal p.hand to players
        winner = best(p for p in players by top(p.hand).rank)
      winner.score += after(winner).stake
      after(winner).score -= after(winner).stake

actions:
  pass:
    doc: Bet nothing. If your rival has bet, this gives up your stake.
    say: "{me} passes"
  bet:
    doc: Add a chip to your stake. If your rival has bet, this matches it.
    say: "{me} bets a chip"
    do: me.stake += 1

end:
  doc: The game is one hand. The winner gains the loser's stake.
  payoff: {range: -2..2, total: 0}

words:
  goal: Win chips by holding the higher card, or by betting so that your rival gives up.
  setup: Each player stakes a chip, and gets one of the three cards. The king is highest, and the jack lowest.
  about: {stake: The chips that a player stands to lose.}
  decisions: {choose pass | bet: "Your stake is {me.stake}, and your rival's is {after(me).stake}"}
  endings: {last_phase: "A bet that is not matched wins, and otherwise the higher card does"}

tests:
  a jack against a king:
    given: |
      for p in players: move all p.hand to deck
      move jack to P1.hand
      move king to P2.hand
    tests:
      the higher card takes the antes: {play: [pass, pass], expect: [P1.score == -1, P2.score == 1]}
      a bluff can win: {play: [bet, pass], expect: P1.score == 1}
      passing after a bet folds: {play: [pass, bet, pass], expect: P1.score == -1}
      a bet that is called doubles the pot: {play: [pass, bet, bet], expect: P1.score == -2}
