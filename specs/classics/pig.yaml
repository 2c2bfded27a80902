ruleset: 1
name: Pig
doc: Roll as often as you dare. A 1 loses all that you have rolled this turn.
players: 2..8

params:
  target: {default: 100, range: 1..500, doc: The score that wins}

components:
  vars:
    pot: 0

phases:
  play: {doc: "Roll a die again and again, until you stop or roll a 1.", turn: choose roll | stop}

actions:
  roll:
    doc: Roll, and add the number to the pot. A 1 empties the pot and ends your turn.
    when: me.score + pot < target
    say: "{me} rolls"
    do: |
      let die = roll(6)
      if die == 1:
        say "A 1, and {me} loses {pot}"
        pot = 0
      else:
        pot += die
        say "A {die}, making {pot}"
        next_player = me
  stop:
    doc: Add the pot to your score, and end your turn.
    say: "{me} stops, and banks {pot}"
    do: |
      me.score += pot
      pot = 0

end:
  doc: The first to score {target} wins.
  when:
    target_reached: any(p.score >= target for p in players)
    too_long: turn == 1000  # everyone shares the win
  rank:
    reached the target: me.score >= target

heuristic: me.score + pot  # so the greedy bot rolls until the pot is about 20

words:
  about: {pot: "What has been rolled in this turn, and is not banked yet."}
  rules: {me.score + pot < target: Once the pot would win the game you must bank it}
  moves: {roll: Roll the die, stop: Stop and bank}
  decisions: {choose roll | stop: "The pot is {pot}, and you need {target - me.score} to win"}
  endings: {target_reached: The target is reached, too_long: A thousand rolls have gone by}

tests:
  a player may stop with nothing: {legal: [roll, stop]}
  after a 6 and a 5:
    params: {target: 12}
    dice: [6, 5]
    play: [roll, roll]
    tests:
      stopping banks the pot: {play: stop, expect: [P1.score == 11, me == P2]}
      a 1 loses it: {dice: 1, play: roll, expect: [P1.score == 0, pot == 0, me == P2]}
      a player who has enough must stop:
        dice: 2
        play: roll
        legal: stop
        then: [{play: stop, winners: P1}]
