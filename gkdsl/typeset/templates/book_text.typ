// The author's chapters. Their words arrive as data, and are only ever set as text.
#import "/book_style.typ": *

// As large as fits, but a badge of a few pixels is not blown up.
#let picture(file, width, most) = context {
  let own = measure(image(file))
  let sharp = if file.ends-with(".svg") { width } else { calc.max(own.width, 25mm) }
  image(file, width: calc.min(width, sharp, most * (own.width / own.height)))
}

#let styled(part, look) = {
  if part.picture != "" {
    return box(stack(spacing: 1mm, image(part.picture, width: 100%, height: 22mm, fit: "contain"), say(part.words)))
  }
  let words = say(part.words, long: 34)
  for style in part.styles {
    words = if style == "em" { emph(words) } else if style == "strong" { strong(words) } else if style == "s" { strike(words) } else {
      text(font: face("DejaVu Sans Mono", look), size: 0.8em, hyphenate: false, words)
    }
  }
  words
}

#let linked(run, words, look) = {
  if run.web != "" { link(run.web, text(fill: look.deep, underline(stroke: 0.3pt, offset: 1.5pt, words))) }
  else if run.anchor != "" { link(label(run.anchor), text(fill: look.deep)[#words (page~#page-of(run.anchor))]) }
  else { words }
  if run.footnote != "" { footnote(say(run.footnote, long: 60)) }
}

#let inline(runs, look) = for run in runs { linked(run, run.parts.map(part => styled(part, look)).join(), look) }

#let figure-block(run, look) = block(width: 100%, breakable: false, above: 5mm, below: 5mm, {
  let part = run.parts.first()
  align(center, picture(part.picture, look.measure, 100mm))
  let caption = linked(run, say(part.words, long: 34), look)
  block(above: 2.2mm, width: 100%, align(center, card-type(look, 8.5pt, text(fill: look.faint, style: "italic", caption))))
})

#let rows-of(one) = one.inner.map(group => group.inner.map(row => row.inner)).join()

#let table-block(one, look) = context {
  let (head, ..rows) = rows-of(one)
  let size = calc.max(5pt, calc.min(look.measure / head.len() / 4.2, 9pt))
  // Each column has room for its longest word, and a share of the rest by its longest cell.
  let (floors, wants) = ((), ())
  for cells in head.zip(..rows) {
    floors.push(calc.min(calc.max(..cells.map(cell => longest-word(cell.words, size))), 14 * size) + size)
    wants.push(calc.min(widest(cells.map(cell => cell.words), size), look.measure) + 2 * size)
  }
  let spare = calc.max(0pt, look.measure - floors.sum()) / (wants.sum() - floors.sum())
  let cell(of, ..more) = table.cell(align: (left: left, center: center, right: right).at(of.align), breakable: of.words.len() > 400, ..more)
  block(above: 4.5mm, below: 5mm, breakable: rows.len() > 8 or rows.flatten().map(of => of.words.len()).sum(default: 0) > 1200, card-type(look, size, table(
    columns: floors.zip(wants).map(((floor, want)) => (floor + (want - floor) * spare) / 1pt * 1fr),
    inset: (x: size / 2, y: size / 2), stroke: (_, _) => (bottom: 0.3pt + look.rule),
    fill: (_, y) => if y == 0 { look.head } else if calc.even(y) { look.zebra },
    table.header(..head.map(of => cell(of, text(weight: 700, fill: look.on-head, inline(of.runs, look + (deep: look.on-head)))))),
    ..rows.flatten().map(of => cell(of, inline(of.runs, look))),
  )))
}

#let head(one, look) = {
  let words = card-type(look, (13pt, 13pt, 11.5pt).at(one.level - 1, default: 10pt), text(weight: 700, fill: look.deep, inline(one.runs, look)))
  let mark = if one.anchor != "" {
    if one.level in (2, 3) { bookmark((anchor: one.anchor, title: one.words), one.level) } else { anchor(one.anchor) }
    if one.level == 2 { runs-as(2, one.words, look) }
  }
  if one.level != 2 or one.anchor == "" { return block(sticky: true, breakable: false, above: 6mm, below: 3mm, mark + words) }
  // It hangs in the margin if it is too short to meet the next one.
  context block(sticky: true, breakable: false, above: 7mm, below: 0mm, width: 100%, pad(left: -look.hang, {
    let side = block(width: look.hang - gutter, words)
    mark + line(length: 100%, stroke: 0.5pt + look.rule) + v(3mm)
    if measure(side).height < 10mm and not look.bare { place(side) } else { block(inset: (bottom: 4mm), words) }
  }))
}

#let passages(all, look) = for (number, one) in all.enumerate() {
  let within(by) = look + (measure: look.measure - by)
  if one.level > 0 {
    // With no text beside it, a heading has no room in the margin.
    head(one, look + (bare: all.at(number + 1, default: (level: 2)).level == 2))
  } else if one.sort == "p" { par(inline(one.runs, look)) }
  else if one.sort == "img" { figure-block(one.runs.first(), look) }
  else if one.sort == "table" { table-block(one, look) }
  else if one.sort == "hr" { block(above: 5mm, below: 5mm, width: 100%, align(center, line(length: 30%, stroke: 0.6pt + look.rule))) }
  else if one.sort == "pre" {
    let lines = one.words.split("\n")
    block(width: 100%, above: 4mm, below: 4mm, inset: 3mm, fill: look.zebra, stroke: if look.ink { 0.4pt + look.rule }, breakable: lines.len() > 12 or one.words.len() > 1000, {
      set text(font: face("DejaVu Sans Mono", look), size: 8pt, hyphenate: false)
      par(justify: false, lines.map(words => say(words.replace(regex("^ +"), found => "\u{a0}" * found.text.len()), long: 40)).join(linebreak()))
    })
  } else if one.sort == "blockquote" {
    block(width: 100%, above: 4.5mm, below: 4.5mm, inset: (left: 4mm, y: 1mm), stroke: (left: 2pt + look.rule), emph(passages(one.inner, within(4mm))))
  } else {
    let items = one.inner.map(item => [#passages(item.inner, within(7mm))])
    block(above: 0.9em, below: 1.15em, if one.sort == "ol" { enum(start: one.start, spacing: 0.85em, indent: 1mm, ..items) } else {
      list(marker: ([•], [–]).map(mark => text(fill: look.deep, mark)), spacing: 0.85em, indent: 1mm, ..items)
    })
  }
}

#let chapter(part, look) = {
  banner(part, look)
  pad(left: look.hang, running-text(look, passages(part.body, look)))
}
