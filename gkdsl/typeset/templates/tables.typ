// A `Grid` of `model/card.py`.
//
// The cell of a Typst table is slow to set and is never cached. So a line of boxes, here called
// slots, stands for as many cells as it can.
#import "style.typ": *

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
  let wide = shares.map(calc.min.with(1)).sum() // how many columns have words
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
  (..if found.stacked { first } else { found }, is-cramped: first.stacked)
}

#let slot(head, width, size, figure-size) = (width: width, inset: 0.3 * size, size: figure-size, strong: head.strong, wide: head.wide, left: head.wide or head.left)

// A slot for each column. The columns of words share what the others leave.
#let slots-of(heads, plan) = {
  let (fixed, all-shares) = (plan.widths.sum(), plan.shares.sum())
  for (head, width, share) in heads.zip(plan.widths, plan.shares) {
    if head.wide { width = (100% - fixed) * (share / all-shares) } else if plan.stretched { width = width / fixed * 100% }
    (slot(head, width, plan.size, plan.figure-size),)
  }
}

#let in-slot(slot, body) = box(width: slot.width, inset: (x: slot.inset), baseline: horizon, align(if slot.left { left } else { center }, body))

#let cell-text(words, slot) = if slot.wide {
  text(weight: if slot.strong { 600 } else { 400 }, user-text(words, blank: if words == blank-mark { 1fr } else { 1.5em }, long: 13))
} else if slot.left {
  text(weight: if slot.strong { 600 } else { 400 }, user-text(words))
} else {
  text(size: slot.size, weight: if slot.strong { 800 } else { 500 }, user-text(words, blank: 1.1em))
}

#let slotted-cell((words, slot)) = in-slot(slot, cell-text(words, slot))
#let slotted-heading((head, slot)) = in-slot(slot, user-text(head.label))

// `frame` is `block` or `table.cell`.
#let heading-row(frame, body, size, style) = frame(
  inset: (y: size * 0.27), fill: style.head, stroke: (bottom: 0.6pt + style.dark),
  text(size: small(size), weight: 700, fill: style.on-head, body),
)

// For a card of one page, where it never has to repeat its heading.
#let unbroken-table(part, plan, down, style) = {
  let (slots, rule, last) = (slots-of(part.headings, plan), 0.25pt + style.rule, part.rows.len() - 1)
  let whole = block.with(width: 100%, breakable: false)
  heading-row(whole, part.headings.zip(slots).map(slotted-heading).join(), plan.size, style)
  for (number, row) in part.rows.enumerate() {
    whole(
      inset: (y: down), fill: if calc.odd(number) { style.zebra } else { style.panel-fill },
      // A row's fill would cover half of a rule under the row before.
      stroke: (top: if number > 0 { rule }, bottom: if number == last { rule }),
      row.zip(slots).map(slotted-cell).join(),
    )
  }
}

// The cells of a breakable table's row: one for each column of words, and one for narrow columns that
// are side by side. Each is its columns' `start` and `end`, its `width`, and its `slots`.
#let column-groups(heads, plan) = {
  let starts = range(heads.len()).filter(n => n == 0 or heads.at(n).wide or heads.at(n - 1).wide)
  for (start, end) in (..starts, heads.len()).windows(2) {
    let (wide, widths) = (heads.at(start).wide, plan.widths.slice(start, end))
    let width = if wide { plan.shares.at(start) * 1fr } else if plan.stretched { widths.sum() / 1pt * 1fr } else { widths.sum() }
    let slots = for (head, own) in heads.slice(start, end).zip(widths) {
      (slot(head, if wide { 100% } else { own / widths.sum() * 100% }, plan.size, plan.figure-size),)
    }
    ((start: start, end: end, width: width, slots: slots, wide: wide),)
  }
}

// Its heading is repeated on each page, and its words may run on to the next.
#let breakable-table(part, plan, down, style) = {
  let all = column-groups(part.headings, plan)
  let (above, groups) = (true, false).map(is-above => all.filter(one => (plan.stacked and one.wide) == is-above))
  let across = 0.3 * plan.size
  let cells = for (number, row) in part.rows.enumerate() {
    let fill = if calc.odd(number) { style.zebra } else { style.panel-fill }
    if plan.stacked {
      let words = above.filter(one => row.at(one.start) != "").map(one => cell-text(row.at(one.start), one.slots.first()))
      (table.cell(colspan: groups.len(), inset: (x: across), fill: fill, stroke: (bottom: none), words.join(h(1em))),)
      // A cell of no width spans a row's words and its figures, so that they stay on one card.
      (table.cell(rowspan: 2, breakable: false, inset: 0pt, none),)
    }
    for (start, end, slots, wide) in groups {
      (table.cell(fill: fill, if wide { cell-text(row.at(start), slots.first()) } else { row.slice(start, end).zip(slots).map(slotted-cell).join() }),)
    }
  }
  if plan.stacked { groups.push((start: 0, end: 0, width: 0pt, slots: (), wide: false)) }
  // Lines in the heading's own colour hide the seams that a screen shows between filled cells.
  let seams = if not style.ink { range(1, groups.len()).map(x => table.vline(x: x, end: 1, stroke: 0.5pt + style.head)) }
  let heading = for (start, end, slots, wide) in groups {
    let heads = part.headings.slice(start, end)
    (heading-row(table.cell, if wide { user-text(heads.first().label) } else { heads.zip(slots).map(slotted-heading).join(default: "") }, plan.size, style),)
  }
  table(
    columns: groups.map(one => one.width), align: horizon + left,
    inset: groups.map(one => (x: if one.wide { across } else { 0pt }, y: down)),
    // In an array, a stroke replaces the usual one on every side.
    stroke: ((bottom: 0.25pt + style.rule),),
    table.header(..heading), ..seams, ..cells,
  )
}

#let grid-block(part, style) = {
  let plan = best-table-plan(part, style)
  set text(size: plan.size)
  if part.title != "" { title-line(part.title, style + (font-size: plan.size)) }
  let draw = if style.one-page and not plan.stacked { unbroken-table } else { breakable-table }
  draw(part, plan, plan.size * (0.26 + 0.09 * style.roominess), style)
  for note in part.notes {
    block(above: 0.5em, text(size: small(plan.size) * 1.08, fill: style.faint, user-text(note)))
  }
}
