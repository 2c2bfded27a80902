# The dishes differ only in an attr that scores nothing, and dice settle each supper.
extends: draft
components:
  items:
    dish:
      list: [{id: "dish{lanterns}", each: {lanterns: 1..12}, copies: 8}]
define: {sets: null, held: null, flavours: null, light: null}
phases:
  supper:
    enter: |
      for p in players: p.score += roll(20); move all p.tray to eaten
actions:
  keep: {do: move dish to me.tray}
look: null
