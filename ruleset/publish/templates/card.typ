// Draws one side of a piece. A card has the parts that the table shows, in the same order.
// `inventory.py` makes the data, and every text in it is a string, which is never read as markup.

#let data = json("data.json")
#let longest-word = 18
#let base-text(body) = {
  set text(font: "DejaVu Sans", lang: data.language, dir: if data.is_rtl { rtl } else { ltr }, hyphenate: false)
  set smartquote(enabled: false)
  // A very long word may be broken anywhere, so that it does not run off its card or page.
  show regex("\\S{" + str(longest-word + 1) + ",}"): it => it.text.clusters().join(box())
  body
}

#let inset = 3.5mm
// Each step shrinks the text toward the floor, and gives less of the card's height to the art.
#let steps = ((1, 0.42), (0.75, 0.36), (0.5, 0.3), (0.25, 0.22), (0, 0.15), (0, 0))
#let font-size(side, step) = {
  let is-all-text = side.art == none and side.card.at("is_full", default: false)
  let largest = calc.clamp(side.size.at(0) * 0.15, 7.5, 10.5) * if is-all-text { 1.15 } else { 1 }
  (data.floor + (largest - data.floor) * steps.at(step).at(0)) * 1pt
}

#let chip(body, fill) = box(fill: fill, stroke: 0.3pt + luma(130), radius: 0.3em, inset: (x: 0.35em, y: 0.3em), text(fill: rgb("#1a1613"), body))
#let stat(pair, fill) = chip([#pair.at(0) #strong(pair.at(1))], fill)

#let art(side, height) = if height > 0mm and (side.art != none or side.card.symbol != "") {
  let card = side.card
  let colour = if side.art == none and card.tint != "" { card.tint } else { card.ink }
  block(width: 100%, height: height, clip: true, radius: 1.2mm, {
    if side.art != none { place(image(side.art, width: 100%, height: height, fit: "cover")) }
    let size = calc.min(height * 0.62, side.size.at(0) * 0.9mm / calc.max(1.6, card.symbol.clusters().len()))
    place(center + horizon, text(size: size, weight: "bold", fill: rgb(colour), card.symbol))
  })
}

// Returns the parts that flow from the top of a card, and those that stand at its foot.
#let parts(side, step) = {
  let card = side.card
  let height = side.size.at(1) * 1mm * steps.at(step).at(1)
  let is-white = card.colours.at(0) == "#ffffff"
  let lines(texts) = texts.filter(one => one != "").map(one => block(one)).join()
  if card.at("is_back", default: false) {
    let name = block(text(size: 1.5em, weight: "bold", card.name))
    return (align(center, if side.art == none { name + lines((card.note, ..card.facts)) } else { card.facts.map(one => chip(one, white)).join(" ") }), none)
  }
  if not card.is_full {
    let size = if card.name.clusters().len() <= 2 { 3.2em } else { 1.5em }
    let words = block(text(size: size, weight: "bold", card.name)) + text(size: 1.15em, lines((card.note, ..card.facts)))
    return (align(center, art(side, height * if side.art == none { 0.9 } else { 1.45 }) + words), none)
  }
  let costs = card.costs.map(pair => stat(pair, if is-white { white } else { rgb("#ffe08a") })).join(" ")
  let name = text(size: 1.2em, weight: "bold", card.name)
  let has-room = card.costs.map(pair => pair.join().len()).sum(default: 0) <= 10 and card.name.split().all(word => word.clusters().len() <= 12)
  let head = if has-room { grid(columns: (1fr, auto), gutter: 0.4em, align: horizon, name, costs) } else { block(name) + block(costs) }
  let facts = if card.facts != () { block(card.facts.map(one => chip(one, white)).join(" ")) }
  let rule = line(length: 100%, stroke: 0.4pt + rgb(card.ink).transparentize(60%))
  let body = lines((card.note, card.text)) + emph(lines(card.remarks))
  let stats = if card.stats != () { block(width: 100%, card.stats.map(pair => stat(pair, if is-white { white } else { rgb("#e6dfcf") })).join(h(1fr) + " ")) }
  (head + art(side, height) + facts + rule + body, stats)
}

#let styled(side, step, body) = {
  set text(size: font-size(side, step), fill: rgb(side.card.ink))
  set block(spacing: 0.75em)
  set par(leading: 0.55em, spacing: 0.75em)
  body
}

// Returns the first step at which a card's text fits, or none. It must be called in a context.
#let fitting-step(side) = if side.card == none { 0 } else {
  let (width, height) = side.size.map(length => length * 1mm - 2 * inset)
  let card = side.card
  let longest(texts) = texts.join(" ", default: "").split().filter(word => word.codepoints().len() <= longest-word).sorted(key: word => word.clusters().len()).last(default: "")
  let title = text(size: if card.at("is_full", default: false) { 1.2em } else { 1.5em }, weight: "bold", longest((card.name,)))
  let word = longest((card.note, card.at("text", default: ""), ..card.facts, ..card.at("remarks", default: ())))
  range(steps.len()).find(step => {
    let fits-across = (title, word).all(one => measure(styled(side, step, one)).width <= width)
    fits-across and measure(styled(side, step, parts(side, step).join()), width: width).height <= height
  })
}

// Draws a side at its true size. Its background reaches `bleed` beyond each edge.
#let draw(side, bleed: 0mm, outline: true) = {
  let (width, height) = side.size.map(length => length * 1mm)
  if side.card == none { return image(side.drawing, width: width, height: height) }
  let card = side.card
  let step = if side.step == none { steps.len() - 1 } else { side.step }
  let colours = card.colours.map(rgb)
  let fill = if colours.len() > 1 { gradient.linear(..colours, angle: 90deg, space: rgb) } else { colours.at(0) }
  let (flowing, foot) = parts(side, step)
  let is-back = card.at("is_back", default: false)
  block(width: width, height: height, {
    let at = place.with(top + left)
    let whole = (width: width + 2 * bleed, height: height + 2 * bleed)
    at(dx: -bleed, dy: -bleed, rect(..whole, fill: fill, stroke: if outline and bleed == 0mm { 0.25pt + luma(120) }))
    if is-back and side.art != none { at(dx: -bleed, dy: -bleed, image(side.art, ..whole, fit: "cover")) }
    let frame = if card.frame != "" { 1.1mm + rgb(card.frame) } else if is-back and side.art == none { 0.5mm + rgb(card.ink).transparentize(40%) }
    if frame != none { at(dx: 2mm, dy: 2mm, rect(width: width - 4mm, height: height - 4mm, radius: 2mm, stroke: frame)) }
    let inner = block.with(width: width - 2 * inset, height: height - 2 * inset)
    let is-full = card.at("is_full", default: false)
    at(dx: inset, dy: inset, inner(clip: side.step == none, styled(side, step, align(start + if is-full { top } else { horizon }, flowing))))
    if foot != none { at(dx: inset, dy: inset, inner(styled(side, step, align(start + bottom, foot)))) }
    // A card that is held in a fan shows only its corner.
    if not (is-full or is-back) and side.art == none and card.symbol != "" {
      let index = (if card.name.clusters().len() <= 2 { card.name }, card.symbol).filter(one => one not in (none, ""))
      at(dx: inset, dy: inset, text(size: 13pt, weight: "bold", fill: rgb(if card.tint != "" { card.tint } else { card.ink }), stack(spacing: 1.5mm, ..index)))
    }
    if side.step == none { at(dy: height - inset, rect(width: width, height: inset, fill: red)) }
  })
}
