extends: plain.yaml
define:
  field: "[c for c in board if all(n > 1 for n in [c.row, c.column])]"
