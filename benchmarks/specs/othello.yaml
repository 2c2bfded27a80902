extends: othello
params: {size: {default: 8, range: 4..40}}
components:
  items: {disc: {copies: size * size}}
  boards: {board: {grid: size x size}}
setup: |
  let corner = board[(size // 2 - 1) * (size + 1)]
  for way in [east, north]: put(P1, step(corner, way))
  for cell in [corner, step(corner, northeast)]: put(P2, cell)
