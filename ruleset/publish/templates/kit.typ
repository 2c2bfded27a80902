// The sheets of a print-and-play kit. `imposition.py` has worked out every position.

#import "card.typ": base-text, data, draw
#show: base-text
#set document(title: data.title, date: none)
#let (width, height) = data.paper.map(length => length * 1mm)
#set page(width: width, height: height, margin: 0mm)
#let at(x, y, body) = place(top + left, dx: x, dy: y, body)
#let mark = 3mm

#for sheet in data.sheets {
  page({
    let bleed = sheet.bleed * 1mm
    for (side, x, y, window) in sheet.placements {
      let drawn = draw(data.sides.at(side), bleed: bleed)
      if window != none {
        let (left-edge, top-edge, across, down) = window.map(length => length * 1mm)
        drawn = block(width: across, height: down, clip: true, at(-left-edge, -top-edge, drawn))
      }
      at(x * 1mm, y * 1mm, drawn)
    }
    set line(stroke: 0.3pt)
    let (xs, ys) = sheet.cuts.map(own => own.map(length => length * 1mm))
    for x in xs {
      for y in (ys.first() - bleed - mark - 0.5mm, ys.last() + bleed + 0.5mm) { at(x, y, line(angle: 90deg, length: mark)) }
    }
    for y in ys {
      for x in (xs.first() - bleed - mark - 0.5mm, xs.last() + bleed + 0.5mm) { at(x, y, line(length: mark)) }
    }
    place(left + horizon, dx: 4.2mm, rotate(-90deg, reflow: true, text(size: 6pt, fill: luma(70), sheet.label)))
  })
}
