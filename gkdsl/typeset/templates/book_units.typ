// A nation's pages: an overview, and an entry for each unit.
#import "/book_style.typ": *
#import "/book_text.typ": picture
#import "/book_org_chart.typ": chart
#import "/book_silhouettes.typ": recognition-chart
#import "/blocks.typ": draw
#import "/style.typ": emblem

#let note(one, width, style, size: 7.6pt) = block(width: 100%, breakable: one.link == "" and one.words.len() > 300, inset: (top: if one.link == "" { 1.7mm } else { 1.3mm }), {
  set text(size: size)
  if one.head != "" { block(sticky: true, inset: (top: 1.2mm, bottom: 1.6mm), small-head(one.head, style)) }
  if one.anchor != "" { anchor(one.anchor) }
  if one.link != "" { leader(one.link, user-text(one.words)) }
  else if one.block != none { draw(one.block, style + (font-size: size, width: width)) }
  else { par(leading: 0.44em, if one.label != "" { text(weight: 700, fill: style.dark, user-text(one.label)) + [ ] } + user-text(one.words)) }
})

// Most notes are links of one line, and measuring each would be slow.
#let note-heights(notes, width, style) = notes.map(one => if one.link != "" and one.words.len() * 1.4mm < width - 5mm {
  3.2mm + if one.head == "" { 0mm } else { 4.6mm }
} else { heights((note(one, width, style),), width).first() })

// How many of the notes fit beside a card. A list of links stays with its heading.
#let count-that-fit(notes, sizes, room) = {
  let count = 0
  for size in sizes {
    room -= size
    if room < 0pt { break }
    count += 1
  }
  while count > 0 and count < notes.len() and notes.at(count).link != "" and notes.at(count).head == "" { count -= 1 }
  count
}

// What a card says, in no more room than it needs.
#let figures(card, name, width, style) = {
  let size = 8.3pt
  set text(size: size)
  let names = (card.title, card.label).filter(words => words not in ("", name)).map(words => strong(user-text(words)))
  let badge = if card.badge != none { user-text(card.badge.label) + " " + text(size: 11pt, weight: 800, user-text(card.badge.value)) }
  if card.emblem != "" { badge += h(0.2em) + emblem(card.emblem, 8pt, style.on-band) }
  block(width: width, sticky: true, breakable: false, inset: (x: 2mm, y: 2mm), fill: style.band, stroke: (bottom: 1pt + if style.ink { style.dark } else { style.accent }), text(fill: style.on-band, grid(
    columns: (1fr, auto), align: horizon, (..names, user-text(card.subtitle)).join(" · "), badge,
  )))
  for one in card.blocks { block(width: width, above: 2mm, draw(one, style + (font-size: size, width: width))) }
  block(width: width, above: 2mm, text(size: 6.5pt, fill: style.faint, user-text(card.footer)))
}

// Each card stands at its true size, with its name and the rules from its back beside it.
// `taken` is how much of its page is known to be used.
#let entry(one, style, head: none, taken: 0mm) = context {
  let (wide, tall) = if one.figures == () { style.card } else { (style.text-width, 45mm) }
  let as-text = one.figures.map(card => figures(card, one.title, wide, style))
  let side = style.width - wide - gutter
  // Beside a small card there is room for the lore too, and beside a large one for nothing.
  let (is-roomy, has-side) = (side > 75mm, side > 38mm)
  let name = block(breakable: false, sticky: true, inset: (top: 0.5mm, bottom: 1.3mm), {
    bookmark(one, 3)
    par(leading: 0.36em, text(size: 14pt, weight: 800, fill: style.dark, user-text(one.title, long: 17)))
  })
  let height-of(part, width) = if part == none { 0mm } else { measure(block(width: width, part)).height }
  let lore-blocks = if one.lore != () { (pad(y: 0.8mm, lore(one.lore, style, size: 9.5pt)),) } else { () }
  let below(notes) = pad(top: 1mm, balanced-columns(
    notes.map(part => note(part, column-width(style.width, 3), style)), 3, style.width, style.height,
  ))

  // A wide picture heads the entry, across the page. Any other stands over the card.
  let (top, picture-above) = (none, ())
  if one.picture != "" {
    // It gives way, within reason, so that the entry is whole on its page.
    let others = (head, name, if not has-side { below(one.notes) })
    let spare = style.height - tall - 16mm - heights(others, style.width).sum()
    if not is-roomy { spare -= heights(lore-blocks, wide).sum(default: 0mm) }
    spare = if spare - taken > 55mm { spare - taken } else { calc.max(spare, calc.min(80mm, style.height - tall - 28mm)) }
    let max-height = calc.min(135mm, spare)
    let fitted(width) = picture(one.picture, width, max-height)
    if measure(fitted(style.width)).width > style.width - 1mm {
      top = name + block(width: 100%, inset: (top: 1.5mm, bottom: 4mm), align(center, fitted(style.width)))
    } else { picture-above = (align(center, fitted(wide)),) }
  }
  if top == none and not has-side { top = name + v(2mm) }
  if top != none { name = none }
  let cards = one.cards.map(side => block(
    breakable: false, stroke: 0.4pt + style.rule, image(side.file, page: side.number, width: wide, height: tall),
  ))
  let note-sizes = if has-side and not is-roomy { note-heights(one.notes, side, style) }
  // Short lore goes beside the card if the notes still fit, so that a page holds one card more.
  let aside = if is-roomy { lore-blocks.map(pad.with(y: 1.5mm)).join() }
  if has-side and not is-roomy and one.picture == "" and lore-blocks != () {
    let narrow = pad(y: 1.2mm, running-text(style, {
      set text(size: 9pt)
      set par(justify: false, leading: 0.48em, spacing: 0.8em)
      for words in one.lore { par(user-text(words)) }
    }))
    if height-of(name + narrow, side) + note-sizes.sum(default: 0mm) <= tall { aside = narrow }
  }
  if aside != none { lore-blocks = () }
  let main = picture-above + cards + as-text + lore-blocks
  let sizes = heights(picture-above, wide) + (tall,) * cards.len() + heights(as-text + lore-blocks, wide)
  let total = sizes.sum() + (sizes.len() - 1) * 3mm
  let room = calc.max(total, tall) - if has-side { height-of(name + aside, side) } else { 0mm }

  // Notes that would hang below the card go under it.
  let (notes, count) = (one.notes, if is-roomy { one.notes.len() } else { 0 })
  if has-side and not is-roomy { count = count-that-fit(notes, note-sizes, room) }
  let beside = name + aside + notes.slice(0, count).map(part => note(part, side, style)).join()
  let under = if count < notes.len() { below(notes.slice(count)) }

  // A short entry is kept on one page, and a long one starts where its picture and card fit.
  if is-roomy or as-text != () { total = calc.max(total, height-of(beside, side)) }
  if under != none { total += height-of(under, style.width) }
  let above = if head != none { height-of(head, style.width) + 3mm } else { 0mm } + height-of(top, style.width)
  let min-height = tall + if picture-above != () { sizes.first() + 3mm } else { 0mm }
  if total < min-height + 30mm { min-height = total }
  let drawn = if one.chart != none { chart(one.chart, style) }
  if drawn != none {
    let with-chart = total + height-of(drawn, style.width) + 5mm
    if above + with-chart < style.height * 0.45 { min-height = with-chart }
  }
  require-space(calc.min(style.height, above + min-height + 0.1mm))
  head + top
  let main = main.map(part => block(width: wide, below: 3mm, part)).join()
  if has-side { grid(columns: (side, wide), column-gutter: gutter, beside, main) } else { pad(left: (style.width - wide) / 2, main) }
  under
  drawn
}

#let overview(part, style) = {
  let columns(year, cost, number) = (align(right, year), align(right, cost), align(right, number))
  let row(..cells) = grid(columns: (1fr, 9mm, 11mm, 9mm), ..cells)
  let lines = part.overview.map(one => block(width: 100%, breakable: false, {
    if one.head != "" {
      let years = if part.overview.any(one => one.year != "") { style.phrases.year }
      block(width: 100%, inset: (top: 3mm, bottom: 1.2mm), stroke: (bottom: 0.7pt + style.dark), text(size: 7pt, fill: style.faint, row(small-head(one.head, style), ..columns(years, part.points, style.phrases.page))))
    }
    block(width: 100%, inset: (y: 1.1mm), stroke: (bottom: 0.25pt + style.rule), link(label(one.anchor), row(
      user-text(one.title), ..columns(one.year, text(weight: 600, user-text(one.cost)), page-of(one.anchor)),
    )))
  }))
  set text(size: 8.5pt)
  if part.recognition == () { v(-3mm) }
  if lines.len() < 6 { pad(left: style.text-indent, lines.join()) } else { balanced-columns(lines, 2, style.width, style.height - 40mm) }
}

#let nation(part, style) = context {
  let top = {
    banner(part, style, summary: part.summary)
    if part.lore != () { block(below: 7mm, pad(left: style.text-indent, lore(part.lore, style))) }
  }
  let list = if part.overview != () { overview(part, style) }
  // As much spacing as leaves room for a page's cards and two headings.
  let cards-per-page = calc.max(2, calc.floor(style.height / (style.card.last() + 4.5mm)))
  let spacing = calc.max(4.5mm, calc.min(6mm, (style.height - cards-per-page * style.card.last() - 21mm) / (cards-per-page - 1)))
  let opening = top + if part.recognition != () {
    let room = style.height - heights((top, list), style.width).sum() - 12mm
    recognition-chart(part.recognition, part.points, if part.starts_page { room } else { 0mm }, style.card.last() + spacing, style)
  } + list
  opening
  let first = part.sections.map(section => section.entries.first()).at(0, default: none)
  let is-tall = first != none and first.picture != ""
  let taken = if is-tall { heights((opening,), style.width).first() + spacing } else { 0mm }
  for section in part.sections {
    for (number, one) in section.entries.enumerate() {
      v(spacing + if number == 0 { 1.5mm } else { 0mm }, weak: true)
      entry(one, style, head: if number == 0 { section-head(section, style) }, taken: taken)
      taken = 0mm
    }
  }
}
