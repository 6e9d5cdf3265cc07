// The author's chapters. Their words arrive as data, and are only ever set as text.
#import "/book_style.typ": *

// A picture as large as fits, but one of a few pixels is not enlarged much.
#let picture(file, width, max-height) = context {
  let own = measure(image(file))
  let max-sharp-width = if file.ends-with(".svg") { width } else { calc.max(own.width, 25mm) }
  image(file, width: calc.min(width, max-sharp-width, max-height * (own.width / own.height)))
}

#let styled(part, style) = {
  if part.picture != "" {
    return box(stack(spacing: 1mm, image(part.picture, width: 100%, height: 22mm, fit: "contain"), user-text(part.words)))
  }
  let words = user-text(part.words, long: 34)
  for tag in part.styles {
    words = if tag == "em" { emph(words) } else if tag == "strong" { strong(words) } else if tag == "s" { strike(words) } else {
      text(font: font-list("DejaVu Sans Mono", style), size: 0.8em, hyphenate: false, words)
    }
  }
  words
}

#let linked(run, words, style) = {
  if run.web != "" { link(run.web, text(fill: style.dark, underline(stroke: 0.3pt, offset: 1.5pt, words))) }
  else if run.anchor != "" { link(label(run.anchor), text(fill: style.dark)[#words #page-reference(run.anchor, style, form: "reference")]) }
  else { words }
  if run.footnote != "" { footnote(user-text(run.footnote, long: 60)) }
}

#let inline(runs, style) = for run in runs { linked(run, run.parts.map(part => styled(part, style)).join(), style) }

#let figure-block(run, style) = block(width: 100%, breakable: false, above: 5mm, below: 5mm, {
  let part = run.parts.first()
  align(center, picture(part.picture, style.text-width, 100mm))
  let caption = linked(run, user-text(part.words, long: 34), style)
  block(above: 2.2mm, width: 100%, align(center, card-font(style, 8.5pt, text(fill: style.faint, style: "italic", caption))))
})

#let rows-of(one) = one.children.map(group => group.children.map(row => row.children)).join()

#let table-block(one, style) = context {
  let (header, ..rows) = rows-of(one)
  let size = calc.max(5pt, calc.min(style.text-width / header.len() / 4.2, 9pt))
  // Each column has room for its longest word, and a share of the rest by its longest cell.
  let (min-widths, wanted-widths) = ((), ())
  for cells in header.zip(..rows) {
    min-widths.push(calc.min(calc.max(..cells.map(cell => longest-word-width(cell.words, size))), 14 * size) + size)
    wanted-widths.push(calc.min(estimated-max-width(cells.map(cell => cell.words), size), style.text-width) + 2 * size)
  }
  let spare = calc.max(0pt, style.text-width - min-widths.sum()) / (wanted-widths.sum() - min-widths.sum())
  let cell(item, ..more) = table.cell(align: (left: left, center: center, right: right).at(item.align), breakable: item.words.len() > 400, ..more)
  block(above: 4.5mm, below: 5mm, breakable: rows.len() > 8 or rows.flatten().map(item => item.words.len()).sum(default: 0) > 1200, card-font(style, size, table(
    columns: min-widths.zip(wanted-widths).map(((min-width, wanted)) => (min-width + (wanted - min-width) * spare) / 1pt * 1fr),
    inset: (x: size / 2, y: size / 2), stroke: (_, _) => (bottom: 0.3pt + style.rule),
    fill: (_, y) => if y == 0 { style.head } else if calc.even(y) { style.zebra },
    table.header(..header.map(item => cell(item, text(weight: 700, fill: style.on-head, inline(item.runs, style + (dark: style.on-head)))))),
    ..rows.flatten().map(item => cell(item, inline(item.runs, style))),
  )))
}

#let text-heading(one, style) = {
  let words = card-font(style, (13pt, 13pt, 11.5pt).at(one.level - 1, default: 10pt), text(weight: 700, fill: style.dark, inline(one.runs, style)))
  let mark = if one.anchor != "" {
    if one.level in (2, 3) { bookmark((anchor: one.anchor, title: one.words), one.level) } else { anchor(one.anchor) }
    if one.level == 2 { running-head-entry(2, one.words, style) }
  }
  if one.level != 2 or one.anchor == "" { return block(sticky: true, breakable: false, above: 6mm, below: 3mm, mark + words) }
  // It hangs in the margin if it is too short to meet the next one.
  context block(sticky: true, breakable: false, above: 7mm, below: 0mm, width: 100%, pad(left: -style.text-indent, {
    let side = block(width: style.text-indent - gutter, words)
    mark + line(length: 100%, stroke: 0.5pt + style.rule) + v(3mm)
    if measure(side).height < 10mm and not style.no-text { place(side) } else { block(inset: (bottom: 4mm), words) }
  }))
}

#let text-blocks(blocks, style) = for (number, one) in blocks.enumerate() {
  let within(by) = style + (text-width: style.text-width - by)
  if one.level > 0 {
    // With no text beside it, a heading has no room in the margin.
    text-heading(one, style + (no-text: blocks.at(number + 1, default: (level: 2)).level == 2))
  } else if one.tag == "p" { par(inline(one.runs, style)) }
  else if one.tag == "img" { figure-block(one.runs.first(), style) }
  else if one.tag == "table" { table-block(one, style) }
  else if one.tag == "hr" { block(above: 5mm, below: 5mm, width: 100%, align(center, line(length: 30%, stroke: 0.6pt + style.rule))) }
  else if one.tag == "pre" {
    let lines = one.words.split("\n")
    block(width: 100%, above: 4mm, below: 4mm, inset: 3mm, fill: style.zebra, stroke: if style.ink { 0.4pt + style.rule }, breakable: lines.len() > 12 or one.words.len() > 1000, {
      set text(font: font-list("DejaVu Sans Mono", style), size: 8pt, hyphenate: false)
      par(justify: false, lines.map(words => user-text(words.replace(regex("^ +"), found => "\u{a0}" * found.text.len()), long: 40)).join(linebreak()))
    })
  } else if one.tag == "blockquote" {
    block(width: 100%, above: 4.5mm, below: 4.5mm, inset: (left: 4mm, y: 1mm), stroke: (left: 2pt + style.rule), emph(text-blocks(one.children, within(4mm))))
  } else {
    let items = one.children.map(item => [#text-blocks(item.children, within(7mm))])
    block(above: 0.9em, below: 1.15em, if one.tag == "ol" { enum(start: one.start, spacing: 0.85em, indent: 1mm, ..items) } else {
      list(marker: ([•], [–]).map(mark => text(fill: style.dark, mark)), spacing: 0.85em, indent: 1mm, ..items)
    })
  }
}

#let chapter(part, style) = {
  banner(part, style)
  pad(left: style.text-indent, running-text(style, text-blocks(part.body, style)))
}
