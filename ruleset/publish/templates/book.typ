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

#let entry(one) = {
  let is-heading = one.prose == "" and one.points == () and one.sign == ""
  let body = {
    set block(spacing: 0.6em)
    if one.title != "" { block(sticky: true, strong(one.title)) }
    if one.prose != "" { block(one.prose) }
    if one.points != () { block(list(..one.points)) }
  }
  if one.sign != "" { body = grid(columns: (2.6em, 1fr), gutter: 0.6em, image(one.sign, width: 2.6em), body) }
  block(breakable: one.prose.len() > 900 or one.points.len() > 12, sticky: is-heading, above: 1.1em, body)
}

#let draw(one) = if one.type == "entry" { entry(one) } else if one.type == "table" {
  let (head, ..rows) = one.rows
  block(breakable: rows.len() > 20, table(columns: head.len(), stroke: 0.4pt + luma(170), inset: 5pt, table.header(..head.map(strong)), ..rows.flatten()))
} else {
  block(breakable: false, width: 100%, {
    if one.title != "" { block(strong(one.title)) }
    if one.lines != () { list(..one.lines) }
    let pictures = one.pictures.map(((caption, file, ratio)) => {
      let across = calc.min((width - 2 * margin - 6mm) / one.pictures.len(), 0.75 * height * ratio)
      align(center, block(image(file, width: across)) + text(size: 0.9em, fill: luma(70), caption))
    })
    grid(columns: (1fr,) * pictures.len(), gutter: 6mm, align: bottom, ..pictures)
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
      chapter.blocks.filter(one => one.type == "figure").map(draw).join()
      set text(size: 0.88em)
      for row in chapter.blocks.filter(one => one.type != "figure").chunks(2) { grid(columns: (1fr, 1fr), gutter: 6mm, ..row.map(draw)) }
    } else { body }
  }
}
