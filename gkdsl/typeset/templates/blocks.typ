// One function for each kind of block in `model/card.py`.
//
// Typst caches every call of a function, at a cost. So what recurs from card to card is a
// function that takes no more than it needs, and what is done for each cell is a loop, not a `map`.
#import "style.typ": *
#import "drawings.typ": arcs, tracks

#let title-line(words, style) = if words != "" {
  block(sticky: true, below: 0.4em, text(weight: 700, size: style.font-size * 1.05, fill: style.dark, user-text(words)))
}

// The size of type for each of a panel's figures, the width that each needs, and their sum.
#let panel-plan(panel, font-size) = {
  let big = font-size * 1.62
  let (sizes, needs) = ((), ())
  for stat in panel.stats {
    let size = if stat.value.clusters().len() > 7 { big * 0.74 } else { big }
    sizes.push(size)
    needs.push(calc.max(estimated-width(stat.label, small(font-size)) * 0.86, estimated-width(stat.value, size) * 1.02, 1.1 * big) + 1.1mm)
  }
  (big: big, sizes: sizes, needs: needs, width: calc.max(needs.sum(), estimated-width(panel.title, small(font-size)) * 1.15))
}

// Stacks are used where they will do, since a grid is slow and is never cached.
#let side-by-side(parts, needs) = stack(dir: ltr, ..for (part, need) in parts.zip(needs) {
  (block(width: need / needs.sum() * 100%, part),)
})

#let panel-block(panel, width, style) = {
  let (big, sizes, needs) = panel-plan(panel, style.font-size)
  let edge = if panel.strong { 0.7pt + style.dark } else { 0.4pt + style.rule }
  let filled = panel.strong and not style.ink
  let small-size = small(style.font-size)
  let height = big * (1.06 + 0.15 * roominess(style)) + style.at("extra-height", default: 0pt)
  block(width: width, radius: style.radius, stroke: edge, fill: style.panel-fill, breakable: false, {
    set align(center)
    block(
      width: 100%, inset: (y: 0.26em), radius: (top: style.radius), fill: if filled { style.dark } else { style.tint },
      stroke: if not style.ink { (bottom: none, rest: edge) },
      text(font: card-font, size: small-size, weight: 700, tracking: 0.04em, fill: if filled { style.on-head } else { style.dark }, upper(panel.title)),
    )
    side-by-side(for (stat, size) in panel.stats.zip(sizes) {
      let figure = text(size: size, weight: if panel.strong { 800 } else { 700 }, user-text(stat.value, blank: 0.9em))
      (block(height: height, align(horizon, figure)),)
    }, needs)
    set text(size: small-size, fill: style.faint, bottom-edge: -0.42em)
    side-by-side(panel.stats.map(stat => stat.label), needs)
  })
}

#let panels(part, style) = {
  let gap = style.font-size * 0.36
  let needs = for panel in part.panels { (panel-plan(panel, style.font-size).width + gap,) }
  let total = needs.sum()
  let lines = calc.ceil(total / (style.width + gap))
  let (rows, used) = (((),), 0pt)
  for (panel, need) in part.panels.zip(needs) {
    let next = used + need
    if used > 0pt and (next > style.width + gap or (rows.len() < lines and next - need / 2 > total / lines)) {
      rows.push(())
      used = 0pt
    }
    rows.last().push((panel, need))
    used += need
  }
  stack(spacing: gap, ..for row in rows {
    let all = row.map(array.last).sum()
    (stack(dir: ltr, spacing: gap, ..for (panel, need) in row {
      (panel-block(panel, (100% - gap * (row.len() - 1)) * (need / all), style),)
    }),)
  })
}

#let facts(part, style) = par(leading: 0.55em, part.facts.map(fact => {
  let both = label-text(fact.label, style) + sym.space.nobreak + text(weight: 500, user-text(fact.value))
  if fact.value.len() < 30 { box(both) } else { both }
}).join([ #h(0.7em, weak: true)]))

#let prose(part, style) = {
  if part.title != "" { block(sticky: true, below: 0.55em, line(length: 100%, stroke: 0.4pt + style.rule)) }
  title-line(part.title, style)
  for (number, paragraph) in part.paragraphs.enumerate() {
    block(above: if number > 0 { 0.52em + 0.14em * roominess(style) } else { 0pt }, width: 100%, {
      if paragraph.label != "" { text(weight: 700, fill: style.dark, user-text(paragraph.label)) + [ ] }
      user-text(paragraph.value, blank: if paragraph.value == blank-mark { 1fr } else { 3em })
    })
  }
}

// A column of figures needs a width, and a column of words a share of what is left.
#let column-plan(head, cells, font-size, figure-size) = if head.wide {
  (0pt, calc.clamp(calc.max(0, ..cells.map(str.len)), if head.strong { 15 } else { 10 }, 45) + 6)
} else {
  let label = head.label.replace("→", "->") // an arrow is as wide as two letters
  (calc.max(longest-word-width(label, small(font-size)) * 1.2, 1.35 * font-size, estimated-max-width(cells, figure-size)) + 0.6 * font-size, 0)
}

// The room that a table's columns need at one size of type.
#let table-plan(part, style) = {
  let figure-size = style.font-size * style.at("figures", default: 1.1)
  let (widths, shares) = ((), ())
  for (head, ..cells) in part.headings.zip(..part.rows) {
    let (width, share) = column-plan(head, cells, style.font-size, figure-size)
    widths.push(width)
    shares.push(share)
  }
  let wide = shares.filter(share => share > 0).len()
  // Headings wrap only to leave room for the words in other columns.
  let unwrapped = for (head, width) in part.headings.zip(widths) {
    (if head.wide or " " not in head.label { width } else { calc.max(width, estimated-width(head.label, small(style.font-size)) + 0.6 * style.font-size) },)
  }
  if unwrapped.sum() + 0.42 * shares.sum() * style.font-size < style.width { widths = unwrapped }
  let spare = style.width - widths.sum()
  let cramped = wide > 0 and wide < shares.len() and spare < calc.max(wide * 6.2, 0.19 * shares.sum()) * style.font-size
  (style: style, figure-size: figure-size, widths: widths, shares: shares, wide: wide, spare: spare, stacked: cramped)
}

// A cramped table is set smaller. If that is not enough, a row's words go above its figures.
#let best-table-plan(part, style) = {
  let first = table-plan(part, style)
  let found = first
  while found.stacked and found.style.font-size > min-font-size {
    found = table-plan(part, style + (font-size: calc.max(min-font-size, found.style.font-size * 0.9)))
  }
  if found.stacked { first } else { found }
}

#let cell(head, words, figure-size) = if head.wide {
  text(weight: if head.strong { 600 } else { 400 }, user-text(words, blank: if words == blank-mark { 1fr } else { 1.5em }, long: 13))
} else if head.left {
  text(weight: if head.strong { 600 } else { 400 }, user-text(words))
} else {
  text(size: figure-size, weight: if head.strong { 800 } else { 500 }, user-text(words, blank: 1.1em))
}

#let header(heads, style) = {
  // Hides the seams that a screen shows between filled cells.
  let seams = if not style.ink { (x: 0.5pt + style.dark, top: 0.5pt + style.dark) }
  table.header(..heads.map(head => table.cell(
    inset: (y: style.font-size * 0.27), fill: style.head, stroke: (bottom: 0.6pt + style.dark, ..seams),
    text(size: small(style.font-size), weight: 700, fill: style.on-head, user-text(head.label)),
  )))
}

#let grid-block(part, style) = {
  let (style, figure-size, widths, shares, wide, spare, stacked) = best-table-plan(part, style)
  set text(size: style.font-size)
  let (heads, columns, aligns) = ((), (), ())
  for (head, width, share) in part.headings.zip(widths, shares) {
    if stacked and head.wide { continue }
    heads.push(head)
    columns.push(if head.wide { share * 1fr } else if stacked or wide == 0 or spare < 0pt { width / 1pt * 1fr } else { width })
    aligns.push(horizon + if head.wide or head.left { left } else { center })
  }
  // A cell of no width spans a row's words and its figures, so that they stay on one card.
  let tie = table.cell(rowspan: 2, breakable: false, inset: 0pt, none)
  if stacked {
    heads.push((label: ""))
    columns.push(0pt)
    aligns.push(left)
  }
  let cells = for (number, row) in part.rows.enumerate() {
    let fill = if calc.odd(number) { style.zebra } else { style.panel-fill }
    let (above, beside) = ((), ())
    for (head, words) in part.headings.zip(row) {
      if not (stacked and head.wide) {
        beside.push(table.cell(fill: fill, cell(head, words, figure-size)))
      } else if words != "" {
        above.push(cell(head, words, figure-size))
      }
    }
    if stacked { (table.cell(colspan: heads.len() - 1, align: left, fill: fill, stroke: (bottom: none), above.join(h(1em))), tie) }
    beside
  }
  title-line(part.title, style)
  table(
    columns: columns, align: aligns, inset: (x: style.font-size * 0.3, y: style.font-size * (0.26 + 0.09 * roominess(style))),
    // In an array, a stroke replaces the usual one on every side.
    stroke: ((bottom: 0.25pt + style.rule),),
    header(heads, style), ..cells,
  )
  for note in part.notes {
    block(above: 0.5em, text(size: small(style.font-size) * 1.08, fill: style.faint, user-text(note)))
  }
}

#let section(part, style) = block(
  sticky: true, width: 100%, inset: (bottom: 0.35em), stroke: (bottom: 1.2pt + style.dark),
  text(size: style.font-size * 1.45, weight: 800, tracking: 0.03em, fill: style.dark, user-text(upper(part.title))),
)

#let drawers = (
  Panels: panels, Facts: facts, Prose: prose, Grid: grid-block, Tracks: tracks, Arcs: arcs, Banner: section,
)
#let draw(part, style) = drawers.at(part.type)(part, style)
