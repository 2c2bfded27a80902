# Every card is the same unit.
extends: duel
components:
  items:
    card:
      list:
        - {id: "twin_{deck}{n}", each: {deck: guild, n: 1..8}, copies: 3, type: unit, cost: 2, power: 2, health: 2}
