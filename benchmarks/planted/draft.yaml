# The feast is too strong, and the gruel is useless.
extends: draft
components:
  items:
    dish:
      list:
        - {id: dumpling, copies: 16, lanterns: 0}
        - {id: skewer, copies: 14, lanterns: 0}
        - {id: "{flavour}_sauce", each: {flavour: flavour}, copies: 7, lanterns: 0}
        - {id: "lantern{lanterns}", each: {lanterns: 1..3}, copies: 8}
        - {id: tea, copies: 14, lanterns: 0}
        - {id: feast, copies: 4, lanterns: 0}
        - {id: gruel, copies: 4, lanterns: 0}
define:
  sets(p): held(p, dumpling) // 3 * 10 + held(p, skewer) // 2 * 5 + flavours(p) * flavours(p) + held(p, feast) * 10
