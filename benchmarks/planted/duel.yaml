# Slag Hound is too strong, and Fat Leech is useless.
extends: duel
components:
  items:
    card:
      changes:
        Slag_Hound: {power: 6, health: 5}
        Fat_Leech: {cost: 5, power: 0, health: 1}
