// The rulebook. `book.py` describes the blocks.

#import "card.typ": base-text, data
#show: base-text
#set document(title: data.title, date: none)
#let (width, height) = data.paper.map(length => length * 1mm)
#let margin = 18mm
#let number(page) = str(page).clusters().map(digit => data.digits.clusters().at(int(digit))).join()
#set page(width: width, height: height, margin: margin, footer: context {
  set text(size: 7.5pt, fill: luma(90))
  data.version + h(1fr) + number(counter(page).get().first())
})
#set text(size: 9.5pt)
#show heading.where(level: 1): it => block(below: 0.8em, text(size: 24pt, it.body))
#show heading.where(level: 2): it => block(sticky: true, above: 1.6em, below: 0.8em, width: 100%, inset: (bottom: 0.35em), stroke: (bottom: 0.6pt + luma(150)), text(size: 1.15em, it.body))

#let entry(one) = block(breakable: one.prose.len() > 900, above: 1.1em, {
  if one.title != "" {
    let sign = if one.sign != "" { box(baseline: 25%, image(one.sign, height: 1.6em)) + h(0.5em) }
    block(below: 0.6em, sign + strong(one.title))
  }
  one.prose
  if one.points != () { block(above: 0.6em, list(..one.points)) }
})

#let draw(one) = if one.type == "entry" { entry(one) } else if one.type == "table" {
  table(columns: one.rows.first().len(), stroke: 0.4pt + luma(170), inset: 5pt, table.header(..one.rows.first().map(strong)), ..one.rows.slice(1).flatten())
} else {
  block(breakable: false, width: 100%, {
    if one.title != "" { block(strong(one.title)) }
    if one.lines != () { list(..one.lines) }
    let pictures = one.pictures.map(((caption, file, ratio)) => {
      let across = calc.min((width - 2 * margin - 6mm) / one.pictures.len(), 0.62 * height * ratio)
      align(center, block(image(file, width: across)) + text(size: 0.9em, fill: luma(70), caption))
    })
    grid(columns: (1fr,) * pictures.len(), gutter: 6mm, ..pictures)
  })
}

#heading(level: 1, data.title)
#text(size: 1.15em, data.about)

#for chapter in data.chapters {
  let body = chapter.blocks.map(draw).join()
  if chapter.topic == "aid" {
    // The aid is shrunk until it fills no more than one page.
    let sized(size) = text(size: size * 1pt, heading(level: 2, chapter.heading) + body)
    page(context {
      let sizes = (11, 10, 9, 8, 7, data.floor)
      sized(sizes.find(size => size == data.floor or measure(sized(size), width: width - 2 * margin).height <= height - 2 * margin))
    })
  } else {
    heading(level: 2, chapter.heading)
    if chapter.topic == "cards" and chapter.blocks.len() > 12 {
      set text(size: 0.88em)
      for row in chapter.blocks.chunks(2) { grid(columns: (1fr, 1fr), gutter: 6mm, ..row.map(draw)) }
    } else { body }
  }
}
