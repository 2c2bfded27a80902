# The scribe is too strong, and the inn is useless.
extends: deck-builder
components:
  items:
    card:
      changes:
        scribe: {effect: "draw(me, 3); plays += 1; purse += 2"}
        inn: {effect: plays += 1}
