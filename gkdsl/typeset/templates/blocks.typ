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

// A figure over its label.
#let stat-box(stat, share, size, weight, height, label) = box(width: share, baseline: top, {
  block(height: height, align(horizon, text(size: size, weight: weight, user-text(stat.value, blank: 0.9em))))
  block(text(..label, bottom-edge: -0.42em, stat.label))
})

#let panel-block(panel, width, style) = {
  let (big, sizes, needs) = panel-plan(panel, style.font-size)
  let edge = if panel.strong { 0.7pt + style.dark } else { 0.4pt + style.rule }
  let filled = panel.strong and not style.ink
  let label = (size: small(style.font-size), fill: style.faint)
  let height = big * (1.06 + 0.15 * roominess(style)) + style.at("extra-height", default: 0pt)
  box(width: width, baseline: top, radius: style.radius, stroke: edge, fill: style.panel-fill, {
    set align(center)
    block(
      width: 100%, inset: (y: 0.26em), radius: (top: calc.max(0pt, style.radius - edge.thickness / 2)),
      outset: (bottom: 0pt, rest: if filled { 0pt } else { -edge.thickness / 2 }), fill: if filled { style.dark } else { style.tint },
      text(font: card-font, size: label.size, weight: 700, tracking: 0.04em, fill: if filled { style.on-head } else { style.dark }, upper(panel.title)),
    )
    block(for (stat, size, need) in panel.stats.zip(sizes, needs) {
      stat-box(stat, need / needs.sum() * 100%, size, if panel.strong { 800 } else { 700 }, height, label)
    })
  })
}

// Rows of about equal width. Each has its panels' numbers and widths.
#let panel-rows(needs, width, gap) = {
  let needs = for need in needs { (need + gap,) }
  let total = needs.sum()
  let lines = calc.ceil(total / (width + gap))
  let (rows, used) = (((),), 0pt)
  for (number, need) in needs.enumerate() {
    let next = used + need
    if used > 0pt and (next > width + gap or (rows.len() < lines and next - need / 2 > total / lines)) {
      rows.push(())
      used = 0pt
    }
    rows.last().push((number, need))
    used += need
  }
  for row in rows {
    let all = row.map(array.last).sum()
    (for (number, need) in row { ((number, (100% - gap * (row.len() - 1)) * (need / all)),) },)
  }
}

#let panels(part, style) = {
  let gap = style.font-size * 0.36
  let needs = for panel in part.panels { (panel-plan(panel, style.font-size).width,) }
  for (n, row) in panel-rows(needs, style.width, gap).enumerate() {
    let boxes = for (number, width) in row { (panel-block(part.panels.at(number), width, style),) }
    block(above: if n > 0 { gap } else { 0pt }, boxes.join(h(gap)))
  }
}

#let fact(one, size, fill) = {
  let both = text(size: size, weight: 600, fill: fill, user-text(one.label)) + sym.space.nobreak + text(weight: 500, user-text(one.value))
  if one.value.len() < 30 { box(both) } else { both }
}

#let facts(part, style) = {
  let size = small(style.font-size)
  set par(leading: 0.55em)
  block(for one in part.facts { (fact(one, size, style.dark),) }.join([ #h(0.7em, weak: true)]))
}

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

// A column of figures needs a width, or more if its heading is not to wrap.
// A column of words needs a share of what is left.
#let column-plan(head, cells, font-size, figure-size) = if head.wide {
  (0pt, 0pt, calc.clamp(calc.max(0, ..cells.map(str.len)), if head.strong { 15 } else { 10 }, 45) + 6)
} else {
  let label = head.label.replace("→", "->") // an arrow is as wide as two letters
  let width = calc.max(longest-word-width(label, small(font-size)) * 1.2, 1.35 * font-size, estimated-max-width(cells, figure-size))
  let unwrapped = if " " in label { calc.max(width, estimated-width(head.label, small(font-size))) } else { width }
  (width + 0.6 * font-size, unwrapped + 0.6 * font-size, 0)
}

// The room that a table's columns need at one size of type.
#let table-plan(part, style) = {
  let size = style.font-size
  let figure-size = size * style.at("figures", default: 1.1)
  let (widths, unwrapped, shares) = array.zip(..for (head, ..cells) in part.headings.zip(..part.rows) {
    (column-plan(head, cells, size, figure-size),)
  })
  let wide = shares.map(calc.min.with(1)).sum()
  // Headings wrap only to leave room for the words in other columns.
  if unwrapped.sum() + 0.42 * shares.sum() * size < style.width { widths = unwrapped }
  let spare = style.width - widths.sum()
  let cramped = wide > 0 and wide < shares.len() and spare < calc.max(wide * 6.2, 0.19 * shares.sum()) * size
  (size: size, figure-size: figure-size, widths: widths, shares: shares, stretched: cramped or wide == 0 or spare < 0pt, stacked: cramped)
}

// A cramped table is set smaller. If that is not enough, a row's words go above its figures.
#let best-table-plan(part, style) = {
  let first = table-plan(part, style)
  let found = first
  while found.stacked and found.size > min-font-size {
    found = table-plan(part, style + (font-size: calc.max(min-font-size, found.size * 0.9)))
  }
  if found.stacked { first } else { found }
}

// A table's cell is slow to set. So narrow columns that are side by side share one, with a slot each.
// This gives the `start` and `end` of each group, its `width`, and its `slots` unless it has words.
#let column-groups(heads, plan) = {
  let groups = ()
  for (n, head) in heads.enumerate() {
    if head.wide {
      if not plan.stacked { groups.push((start: n, end: n + 1, slots: none)) }
    } else {
      if n == 0 or heads.at(n - 1).wide { groups.push((start: n, end: n, slots: ())) }
      groups.last().end += 1
    }
  }
  for (start, end, slots) in groups {
    if slots == none { ((start: start, end: end, slots: none, width: plan.shares.at(start) * 1fr),); continue }
    let widths = plan.widths.slice(start, end)
    let width = widths.sum()
    for ((strong, left), own) in heads.slice(start, end).zip(widths) {
      slots.push((width: if plan.stretched { own / width * 100% } else { own }, inset: 0.3 * plan.size, size: plan.figure-size, strong: strong, left: left))
    }
    ((start: start, end: end, slots: slots, width: if plan.stretched { width / 1pt * 1fr } else { width }),)
  }
}

#let in-slot(slot, body) = box(width: slot.width, inset: (x: slot.inset), baseline: horizon, align(if slot.left { left } else { center }, body))

#let narrow-cell((words, slot)) = in-slot(slot, if slot.left {
  text(weight: if slot.strong { 600 } else { 400 }, user-text(words))
} else {
  text(size: slot.size, weight: if slot.strong { 800 } else { 500 }, user-text(words, blank: 1.1em))
})

#let wide-cell(words, strong) = text(weight: if strong { 600 } else { 400 }, user-text(words, blank: if words == blank-mark { 1fr } else { 1.5em }, long: 13))

#let header(heads, groups, size, style) = {
  // Hides the seams that a screen shows between filled cells.
  let seams = if not style.ink { (x: 0.5pt + style.dark, top: 0.5pt + style.dark) }
  table.header(..for (start, end, slots) in groups {
    let labels = for head in heads.slice(start, end) { (text(size: small(size), weight: 700, fill: style.on-head, user-text(head.label)),) }
    (table.cell(
      inset: (y: size * 0.27), fill: style.head, stroke: (bottom: 0.6pt + style.dark, ..seams),
      if slots == none { labels.first() } else { for (slot, label) in slots.zip(labels) { in-slot(slot, label) } },
    ),)
  })
}

#let grid-block(part, style) = {
  let plan = best-table-plan(part, style)
  let (heads, size) = (part.headings, plan.size)
  let groups = column-groups(heads, plan)
  let down = size * (0.26 + 0.09 * roominess(style))
  let cells = for (number, row) in part.rows.enumerate() {
    let fill = if calc.odd(number) { style.zebra } else { style.panel-fill }
    if plan.stacked {
      let above = for (head, words) in heads.zip(row) { if head.wide and words != "" { (wide-cell(words, head.strong),) } else { () } }
      (table.cell(colspan: groups.len(), inset: (x: 0.3 * size), fill: fill, stroke: (bottom: none), above.join(h(1em))),)
      // A cell of no width spans a row's words and its figures, so that they stay on one card.
      (table.cell(rowspan: 2, breakable: false, inset: 0pt, none),)
    }
    for (start, end, slots) in groups {
      let body = if slots == none { wide-cell(row.at(start), heads.at(start).strong) } else { row.slice(start, end).zip(slots).map(narrow-cell).join() }
      (table.cell(fill: fill, body),)
    }
  }
  if plan.stacked { groups.push((start: 0, end: 0, slots: (), width: 0pt)) }
  set text(size: size)
  if part.title != "" { title-line(part.title, style + (font-size: size)) }
  table(
    columns: for group in groups { (group.width,) }, align: horizon + left,
    inset: for group in groups { ((x: if group.slots == none { 0.3 * size } else { 0pt }, y: down),) },
    // In an array, a stroke replaces the usual one on every side.
    stroke: ((bottom: 0.25pt + style.rule),),
    header(heads, groups, size, style), ..cells,
  )
  for note in part.notes {
    block(above: 0.5em, text(size: small(size) * 1.08, fill: style.faint, user-text(note)))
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
