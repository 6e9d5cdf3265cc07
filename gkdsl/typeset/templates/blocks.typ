// One function for each sort of block. `look` is a palette with the body size and the width.
//
// Typst remembers every call of a function, at a price. So what recurs from card to card is a
// function that takes no more than it needs, and what is done for each cell is a loop, not a `map`.
#import "style.typ": *
#import "marks.typ": arcs, tracks

#let title-line(words, look) = if words != "" {
  block(sticky: true, below: 0.4em, text(weight: 700, size: look.body * 1.05, fill: look.deep, say(words)))
}

// The size of type for each of a panel's figures, the width that each needs, and their sum.
#let panel-plan(panel, body) = {
  let big = body * 1.62
  let (sizes, needs) = ((), ())
  for stat in panel.stats {
    let size = if stat.value.clusters().len() > 7 { big * 0.74 } else { big }
    sizes.push(size)
    needs.push(calc.max(about(stat.label, small(body)) * 0.86, about(stat.value, size) * 1.02, 1.1 * big) + 1.1mm)
  }
  (big: big, sizes: sizes, needs: needs, width: calc.max(needs.sum(), about(panel.title, small(body)) * 1.15))
}

// Stacks are used where they will do, since a grid is slow and is never remembered.
#let side-by-side(parts, needs) = stack(dir: ltr, ..for (part, need) in parts.zip(needs) {
  (block(width: need / needs.sum() * 100%, part),)
})

#let panel-block(panel, width, look) = {
  let (big, sizes, needs) = panel-plan(panel, look.body)
  let edge = if panel.strong { 0.7pt + look.deep } else { 0.4pt + look.rule }
  let filled = panel.strong and not look.ink
  let little = small(look.body)
  let height = big * (1.06 + 0.15 * air(look)) + look.at("lift", default: 0pt)
  block(width: width, radius: 0.8mm, stroke: edge, fill: look.plate, breakable: false, {
    set align(center)
    block(
      width: 100%, inset: (y: 0.26em), radius: (top: 0.8mm), fill: if filled { look.deep } else { look.tint },
      stroke: if not look.ink { (bottom: none, rest: edge) },
      text(size: little, weight: 700, tracking: 0.04em, fill: if filled { white } else { look.deep }, upper(panel.title)),
    )
    side-by-side(for (stat, size) in panel.stats.zip(sizes) {
      let figure = text(size: size, weight: if panel.strong { 800 } else { 700 }, say(stat.value, blank: 0.9em))
      (block(height: height, align(horizon, figure)),)
    }, needs)
    set text(size: little, fill: look.faint, bottom-edge: -0.42em)
    side-by-side(panel.stats.map(stat => stat.label), needs)
  })
}

#let panels(part, look) = {
  let gap = look.body * 0.36
  let needs = for panel in part.panels { (panel-plan(panel, look.body).width + gap,) }
  let total = needs.sum()
  let lines = calc.ceil(total / (look.width + gap))
  let (rows, used) = (((),), 0pt)
  for (panel, need) in part.panels.zip(needs) {
    let next = used + need
    if used > 0pt and (next > look.width + gap or (rows.len() < lines and next - need / 2 > total / lines)) {
      rows.push(())
      used = 0pt
    }
    rows.last().push((panel, need))
    used += need
  }
  stack(spacing: gap, ..for row in rows {
    let all = row.map(array.last).sum()
    (stack(dir: ltr, spacing: gap, ..for (panel, need) in row {
      (panel-block(panel, (100% - gap * (row.len() - 1)) * (need / all), look),)
    }),)
  })
}

#let facts(part, look) = par(leading: 0.55em, part.facts.map(fact => {
  let both = label(fact.label, look) + sym.space.nobreak + text(weight: 500, say(fact.value))
  if fact.value.len() < 30 { box(both) } else { both }
}).join([ #h(0.7em, weak: true)]))

#let prose(part, look) = {
  if part.title != "" { block(sticky: true, below: 0.55em, line(length: 100%, stroke: 0.4pt + look.rule)) }
  title-line(part.title, look)
  for (number, paragraph) in part.paragraphs.enumerate() {
    block(above: if number > 0 { 0.52em + 0.14em * air(look) } else { 0pt }, width: 100%, {
      if paragraph.label != "" { text(weight: 700, fill: look.deep, say(paragraph.label)) + [ ] }
      say(paragraph.value, blank: if paragraph.value == blank-mark { 1fr } else { 3em })
    })
  }
}

// A column of figures needs a width, and a column of words a share of what is left.
#let column-plan(head, cells, body, figure-size) = if head.wide {
  (0pt, calc.clamp(calc.max(0, ..cells.map(str.len)), if head.strong { 15 } else { 10 }, 45) + 6)
} else {
  (calc.max(longest-word(head.label, small(body)) * 1.2, 1.35 * body, widest(cells, figure-size)) + 0.6 * body, 0)
}

// The room that a table's columns need at one size of type.
#let plan(part, look) = {
  let figure-size = look.body * look.at("figures", default: 1.1)
  let (widths, shares) = ((), ())
  for (head, ..cells) in part.headings.zip(..part.rows) {
    let (width, share) = column-plan(head, cells, look.body, figure-size)
    widths.push(width)
    shares.push(share)
  }
  let wide = shares.filter(share => share > 0).len()
  // Headings wrap only to leave room for the words in other columns.
  let unwrapped = for (head, width) in part.headings.zip(widths) {
    (if head.wide or " " not in head.label { width } else { calc.max(width, about(head.label, small(look.body)) + 0.6 * look.body) },)
  }
  if unwrapped.sum() + 0.42 * shares.sum() * look.body < look.width { widths = unwrapped }
  let spare = look.width - widths.sum()
  let cramped = wide > 0 and wide < shares.len() and spare < calc.max(wide * 6.2, 0.19 * shares.sum()) * look.body
  (look: look, figure-size: figure-size, widths: widths, shares: shares, wide: wide, spare: spare, stacked: cramped)
}

// A cramped table is set smaller. If that is not enough, a row's words go above its figures.
#let best-plan(part, look) = {
  let first = plan(part, look)
  let found = first
  while found.stacked and found.look.body > least {
    found = plan(part, look + (body: calc.max(least, found.look.body * 0.9)))
  }
  if found.stacked { first } else { found }
}

#let cell(head, words, figure-size) = if head.wide {
  text(weight: if head.strong { 600 } else { 400 }, say(words, blank: if words == blank-mark { 1fr } else { 1.5em }, long: 13))
} else if head.left {
  text(weight: if head.strong { 600 } else { 400 }, say(words))
} else {
  text(size: figure-size, weight: if head.strong { 800 } else { 500 }, say(words, blank: 1.1em))
}

#let header(heads, look) = {
  // Hides the seams that a screen shows between filled cells.
  let seams = if not look.ink { (x: 0.5pt + look.deep, top: 0.5pt + look.deep) }
  table.header(..heads.map(head => table.cell(
    inset: (y: look.body * 0.27), fill: look.head, stroke: (bottom: 0.6pt + look.deep, ..seams),
    text(size: small(look.body), weight: 700, fill: look.on-head, say(head.label)),
  )))
}

#let grid-block(part, look) = {
  let (look, figure-size, widths, shares, wide, spare, stacked) = best-plan(part, look)
  set text(size: look.body)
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
    let fill = if calc.odd(number) { look.zebra } else { look.plate }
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
  title-line(part.title, look)
  table(
    columns: columns, align: aligns, inset: (x: look.body * 0.3, y: look.body * (0.26 + 0.09 * air(look))),
    // In an array, a stroke replaces the usual one on every side.
    stroke: ((bottom: 0.25pt + look.rule),),
    header(heads, look), ..cells,
  )
  for note in part.notes {
    block(above: 0.5em, text(size: small(look.body) * 1.08, fill: look.faint, say(note)))
  }
}

#let section(part, look) = block(
  sticky: true, width: 100%, inset: (bottom: 0.35em), stroke: (bottom: 1.2pt + look.deep),
  text(size: look.body * 1.45, weight: 800, tracking: 0.03em, fill: look.deep, say(upper(part.title))),
)

#let draw(part, look) = (
  Panels: panels, Facts: facts, Prose: prose, Grid: grid-block, Tracks: tracks, Arcs: arcs, Banner: section,
).at(part.type)(part, look)
