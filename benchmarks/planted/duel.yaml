# Pit Pony is too strong, and Peat Cutter is useless.
extends: duel
components:
  items:
    card:
      changes:
        Pit_Pony: {power: 6, health: 6}
        Peat_Cutter: {cost: 5, power: 0, health: 1}
