// One image on each page: a grid of sides, or a single one. A square page has its side in the middle.

#import "card.typ": base-text, data, draw
#show: base-text

#for one in data.pages {
  let (width, height) = one.cell.map(length => length * 1mm)
  page(width: width * one.columns, height: height * one.rows, margin: 0mm, fill: none, {
    for (number, side) in one.sides.enumerate() {
      let (row, column) = (calc.quo(number, one.columns), calc.rem(number, one.columns))
      let drawn = draw(data.sides.at(side), bleed: one.bleed * 1mm, outline: false)
      let (across, down) = data.sides.at(side).size.map(length => length * 1mm)
      place(top + left, dx: column * width + (width - across) / 2, dy: row * height + (height - down) / 2, drawn)
    }
  })
}
