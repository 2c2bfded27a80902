# The cells that can be played are a fixed list. `loop.yaml` writes the same list with an inner loop.
ruleset: 1
name: Fixed List
players: 2
components:
  items: {stone: {per: player, copies: 60, start: supply}}
  zones: {supply: {of: stone, per: player}}
  boards: {board: {hex: 15x15, of: stone}}
define:
  field: "[c for c in board if c.row > 1 and c.column > 1]"
phases: {play: {turn: choose place, until: turn == 120}}
actions:
  place: {pick: {cell: field}, when: empty(cell), do: move top(me.supply) to cell}
