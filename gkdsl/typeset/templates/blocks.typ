// One function for each kind of block in `model/card.py`.
//
// Typst caches every call of a function, at a cost. So what recurs from card to card is a
// function that takes no more than it needs, called from one place: each place has its own cache.
// What is done for each cell is a loop, or a `map` of a named function, since a closure is hashed anew.
#import "style.typ": *
#import "arcs.typ": arcs
#import "tables.typ": grid-block
#import "tracks.typ": tracks

#let big-figures = 1.62 // times the usual size

// The size of type for a figure, and the width that it needs with its label.
#let stat-plan(font-size, stat) = {
  let big = font-size * big-figures
  let size = if stat.value.clusters().len() > 7 { big * 0.74 } else { big }
  (size, calc.max(estimated-width(stat.label, small(font-size)) * 0.86, estimated-width(stat.value, size) * 1.02, 1.1 * big) + 1.1mm)
}

// The size of each of a panel's figures, its share of the panel, and the width that the panel needs.
#let panel-plan(panel, font-size) = {
  let (sizes, needs) = array.zip(..panel.stats.map(stat-plan.with(font-size)))
  let all = needs.sum()
  (sizes: sizes, shares: for need in needs { (need / all * 100%,) }, width: calc.max(all, estimated-width(panel.title, small(font-size)) * 1.15))
}

// A figure over its label.
#let stat-box(look, (stat, size, share)) = box(width: share, baseline: top, {
  block(height: look.height, align(horizon, text(size: size, weight: look.weight, user-text(stat.value, blank: 0.9em))))
  block(text(..look.label, bottom-edge: -0.42em, stat.label))
})

// All of a panel but its figures: its frame, its title, and what a `stat-box` needs.
#let panel-parts(title, strong, style) = {
  let edge = if strong { 0.7pt + style.dark } else { 0.4pt + style.rule }
  let filled = strong and not style.ink
  let label = (size: small(style.font-size), fill: style.faint)
  (
    box.with(baseline: top, radius: style.radius, stroke: edge, fill: style.panel-fill),
    block(
      width: 100%, inset: (y: 0.26em), radius: (top: calc.max(0pt, style.radius - edge.thickness / 2)),
      outset: (bottom: 0pt, rest: if filled { 0pt } else { -edge.thickness / 2 }), fill: if filled { style.dark } else { style.tint },
      text(font: card-font, size: label.size, weight: 700, tracking: 0.04em, fill: if filled { style.on-head } else { style.dark }, upper(title)),
    ),
    (
      label: label, weight: if strong { 800 } else { 700 },
      height: style.font-size * big-figures * (1.06 + 0.15 * style.roominess) + style.at("extra-height", default: 0pt),
    ),
  )
}

#let panel-block(panel, plan, width, style) = {
  let (frame, title, look) = panel-parts(panel.title, panel.strong, style)
  frame(width: width, align(center, title + block(panel.stats.zip(plan.sizes, plan.shares).map(stat-box.with(look)).join())))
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
  let plans = for panel in part.panels { (panel-plan(panel, style.font-size),) }
  let needs = for plan in plans { (plan.width,) }
  for (n, row) in panel-rows(needs, style.width, gap).enumerate() {
    let boxes = for (number, width) in row { (panel-block(part.panels.at(number), plans.at(number), width, style),) }
    block(above: if n > 0 { gap } else { 0pt }, boxes.join(h(gap)))
  }
}

#let fact(one, style) = {
  let both = label-text(one.label, style) + sym.space.nobreak + text(weight: 500, user-text(one.value))
  if one.value.len() < 30 { box(both) } else { both }
}

#let facts(part, style) = {
  let (font-size, dark) = style // all that a label needs, so that a fact can be cached
  set par(leading: 0.55em)
  block(for one in part.facts { (fact(one, (font-size: font-size, dark: dark)),) }.join([ #h(0.7em, weak: true)]))
}

#let prose(part, style) = {
  if part.title != "" {
    block(sticky: true, below: 0.55em, line(length: 100%, stroke: 0.4pt + style.rule))
    title-line(part.title, style)
  }
  for (number, paragraph) in part.paragraphs.enumerate() {
    block(above: if number > 0 { 0.52em + 0.14em * style.roominess } else { 0pt }, width: 100%, {
      if paragraph.label != "" { text(weight: 700, fill: style.dark, user-text(paragraph.label)) + [ ] }
      user-text(paragraph.value, blank: if paragraph.value == blank-mark { 1fr } else { 3em })
    })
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
