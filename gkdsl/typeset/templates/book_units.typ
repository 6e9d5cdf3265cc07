// A nation's pages, and the tables of parts.
#import "/book_style.typ": *
#import "/book_text.typ": picture
#import "/book_chart.typ": chart
#import "/blocks.typ": draw

#let note(one, width, look, size: 7.6pt) = block(width: 100%, breakable: one.type != "link" and one.at("words", default: "").len() > 300, inset: (top: 1.7mm), {
  set text(size: size)
  if one.head != "" { block(sticky: true, inset: (top: 1.2mm, bottom: 1.6mm), small-head(one.head, look)) }
  if one.type == "link" { leader(one.anchor, say(one.words)) }
  else if one.type == "block" { draw(one.block, look + (body: size, width: width)) }
  else { par(leading: 0.44em, if one.label != "" { text(weight: 700, fill: look.deep, say(one.label)) + [ ] } + say(one.words)) }
})

// How many of the notes fit beside a card. A list of links stays with its heading.
#let fitting(notes, side, room, look) = {
  let count = 0
  for size in heights(notes.map(one => note(one, side, look)), side) {
    room -= size
    if room < 0pt { break }
    count += 1
  }
  while count > 0 and count < notes.len() and notes.at(count).type == "link" and notes.at(count).head == "" { count -= 1 }
  count
}

// Each card stands at its true size, with its name and the rules from its back beside it.
// `taken` is how much of its page is known to be used.
#let entry(one, look, head: none, taken: 0mm) = context {
  let (wide, tall) = look.card
  let side = look.width - wide - gutter
  // Beside a small card there is room for the lore too, and beside a large one for nothing.
  let (is-roomy, has-side) = (side > 75mm, side > 38mm)
  let name = block(breakable: false, sticky: true, inset: (top: 0.5mm, bottom: 1.3mm), {
    bookmark(one, 3)
    par(leading: 0.36em, text(size: 14pt, weight: 800, fill: look.deep, say(one.title, long: 17)))
  })
  let height-of(part, width) = measure(block(width: width, part)).height
  let story = if one.lore != () { (pad(y: 0.8mm, lore(one.lore, look)),) } else { () }
  let below(notes) = pad(top: 1mm, level-columns(
    notes.map(part => note(part, column-width(look.width, 3), look)), 3, look.width, look.height,
  ))

  // A wide picture heads the entry, across the page. Any other stands over the card.
  let (top, plate) = (none, ())
  if one.picture != "" {
    // It gives way, within reason, so that the entry is whole on its page.
    let others = (head, name, if not has-side { below(one.notes) })
    let spare = look.height - tall - 16mm - heights(others, look.width).sum()
    if not is-roomy { spare -= heights(story, wide).sum(default: 0mm) }
    spare = if spare - taken > 55mm { spare - taken } else { calc.max(spare, calc.min(80mm, look.height - tall - 28mm)) }
    let most = calc.min(135mm, spare)
    let fitted(width) = picture(one.picture, width, most)
    if measure(fitted(look.width)).width > look.width - 1mm {
      top = name + block(width: 100%, inset: (top: 1.5mm, bottom: 4mm), align(center, fitted(look.width)))
    } else { plate = (align(center, fitted(wide)),) }
  }
  if top == none and not has-side { top = name + v(2mm) }
  if top != none { name = none }
  let cards = one.cards.map(((file, number)) => block(
    breakable: false, stroke: 0.4pt + look.rule, image(file, page: number, width: wide, height: tall),
  ))
  // Short lore goes beside the card if the notes still fit, so that a page holds one card more.
  let aside = if is-roomy { story.map(pad.with(y: 1.5mm)).join() }
  if has-side and not is-roomy and one.picture == "" and story != () {
    let narrow = pad(y: 1.2mm, running-text(look, {
      set text(size: 9pt)
      set par(justify: false, leading: 0.48em, spacing: 0.8em)
      for words in one.lore { par(say(words)) }
    }))
    let notes = (if one.brief == none { one.notes } else { one.brief }).map(part => note(part, side, look))
    if heights((name, narrow, ..notes), side).sum() <= tall { aside = narrow }
  }
  if aside != none { story = () }
  let main = plate + cards + story
  let sizes = heights(plate, wide) + (tall,) * cards.len() + heights(story, wide)
  let whole = sizes.sum() + (sizes.len() - 1) * 3mm
  let room = whole - if has-side { height-of(name + aside, side) } else { 0mm }

  // Notes that would hang below the card are shortened, and failing that go under it.
  let (notes, count) = (one.notes, if is-roomy { one.notes.len() } else { 0 })
  if has-side and not is-roomy { count = fitting(notes, side, room, look) }
  if count < notes.len() and one.brief != none {
    notes = one.brief
    if has-side { count = fitting(notes, side, room, look) }
  }
  let beside = name + aside + notes.slice(0, count).map(part => note(part, side, look)).join()
  let under = if count < notes.len() { below(notes.slice(count)) }

  // A short entry is kept on one page, and a long one starts where its picture and card fit.
  if is-roomy { whole = calc.max(whole, height-of(beside, side)) }
  if under != none { whole += height-of(under, look.width) }
  let above = if head != none { height-of(head, look.width) + 3mm } else { 0mm } + height-of(top, look.width)
  let least = tall + if plate != () { sizes.first() + 3mm } else { 0mm }
  if whole < least + 30mm { least = whole }
  let drawn = if one.chart != none { chart(one.chart, look) }
  let charted = whole + height-of(drawn, look.width) + 5mm
  if drawn != none and taken + above + charted < look.height { least = charted }
  needs(calc.min(look.height, above + least + 0.1mm))
  head + top
  let main = main.map(part => block(width: wide, below: 3mm, part)).join()
  if has-side { grid(columns: (side, wide), column-gutter: gutter, beside, main) } else { pad(left: (look.width - wide) / 2, main) }
  under
  drawn
}

#let glance(part, look) = {
  let figures(year, cost, number) = (align(right, year), align(right, cost), align(right, number))
  let row(..cells) = grid(columns: (1fr, 9mm, 11mm, 9mm), ..cells)
  let lines = part.glance.map(one => block(width: 100%, breakable: false, {
    if one.head != "" {
      let years = if part.glance.any(one => one.year != "") [Year]
      block(width: 100%, inset: (top: 3mm, bottom: 1.2mm), stroke: (bottom: 0.7pt + look.deep), text(size: 7pt, fill: look.faint, row(small-head(one.head, look), ..figures(years, part.points, [Page]))))
    }
    block(width: 100%, inset: (y: 1.1mm), stroke: (bottom: 0.25pt + look.rule), link(label(one.anchor), row(
      say(one.title), ..figures(one.year, text(weight: 600, say(one.cost)), page-of(one.anchor)),
    )))
  }))
  set text(size: 8.5pt)
  v(-3mm)
  if lines.len() < 6 { pad(left: look.hang, lines.join()) } else { level-columns(lines, 2, look.width, look.height - 40mm) }
}

#let nation(part, look) = context {
  let opening = {
    banner(part, look, summary: part.summary)
    if part.lore != () { block(below: 7mm, pad(left: look.hang, lore(part.lore, look))) }
    if part.glance != () { glance(part, look) }
  }
  opening
  // As much air as leaves room for a page's cards and a heading.
  let down = calc.max(2, calc.floor(look.height / (look.card.last() + 4.5mm)))
  let air = calc.max(4.5mm, calc.min(8mm, (look.height - down * look.card.last() - 14mm) / (down - 1)))
  let first = part.sections.map(section => section.entries.first()).at(0, default: none)
  let is-tall = first != none and (first.picture != "" or first.chart != none)
  let taken = if is-tall { heights((opening,), look.width).first() + air } else { 0mm }
  for section in part.sections {
    for (number, one) in section.entries.enumerate() {
      v(air + if number == 0 { 1.5mm } else { 0mm }, weak: true)
      entry(one, look, head: if number == 0 { section-head(section, look) }, taken: taken)
      taken = 0mm
    }
  }
}

#let parts-table(section, look) = {
  let heads = section.headings
  let size = 8.3pt
  let columns = heads.enumerate().map(((n, head)) => {
    let cells = section.rows.map(row => row.cells.at(n))
    if head.wide { (calc.clamp(calc.max(..cells.map(str.len)), 12, if head.label == "Effect" or heads.len() < 5 { 90 } else { 30 }) + 4) * 1fr } else {
      calc.min(calc.max(about(head.label, size), widest(cells, size)), 30mm) + if heads.len() > 9 { 2.6mm } else { 8mm }
    }
  })
  // Each row is a block of its own, so that a page never ends between a row and its notes.
  let line(cells) = grid(columns: columns, inset: (x: 1.3mm), align: heads.map(head => if head.wide or head.left { left } else { center }), ..cells)
  let is-long(rows) = rows.map(row => row.cells + row.notes + row.lore).flatten().map(str.len).sum() > 1200
  set text(size: size)
  let rows = section.rows.enumerate().map(((number, row)) => {
    grid.cell(x: 0, y: number + 1, breakable: is-long((row,)), fill: if calc.odd(number) { look.zebra }, {
      anchor(row.anchor)
      line(heads.zip(row.cells).enumerate().map(((n, (head, words))) => {
        text(weight: if head.strong { 600 } else { 400 }, say(words, blank: 1.1em) + if n == 0 { row.mark })
      }))
      for words in row.notes { pad(top: 1.5mm, left: 5mm, right: 1.3mm, text(size: 7.6pt, fill: look.faint, say(words, long: 34))) }
      if row.lore != () { pad(top: 2.2mm, bottom: 0.6mm, left: 5mm, right: 1.3mm, lore(row.lore, look)) }
    })
  })
  // A cell of no width holds the last rows together, so that none is alone on a page.
  let last = calc.min(3, rows.len())
  let tie = grid.cell(x: 1, y: rows.len() - last + 1, rowspan: last, breakable: is-long(section.rows.slice(-last)), [])
  grid(
    columns: (1fr, 0pt), inset: (y: 1.45mm), stroke: (_, y) => (bottom: if y == 0 { 0.6pt + look.deep } else { 0.25pt + look.rule }),
    grid.header(grid.cell(colspan: 2, fill: look.head, text(weight: 700, fill: look.on-head, line(heads.map(head => head.label))))),
    ..rows, tie,
  )
  for words in section.remarks { block(above: 1.8mm, text(size: 7.3pt, fill: look.faint, say(words, long: 34))) }
}

#let tables(part, look) = {
  banner(part, look)
  for section in part.sections {
    v(8mm, weak: true)
    needs(if "rows" in section { 35mm } else { 45mm })
    section-head(section, look)
    if "rows" in section { parts-table(section, look) } else {
      let notes = section.common.map(one => note(one, column-width(look.width, 2), look, size: 8.3pt))
      level-columns(notes, 2, look.width, look.height - 20mm)
    }
  }
}
