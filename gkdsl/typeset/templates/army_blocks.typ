// The blocks that only an army's sheets have: its tree, and digests of its cards.
#import "style.typ": *
#import "blocks.typ": draw
#import "boxes.typ": circles, pen-of
#import "tracks.typ": tracks

#let tree(part, style) = {
  let deepest = calc.max(1, ..part.twigs.map(node => node.rails.len()))
  let step = calc.min(4.2mm, style.width * 0.2 / deepest)
  let (rail, rule) = (0.6pt + style.rule, 0.25pt + style.rule)
  // Each level has two narrow columns, and the line between them is its rail.
  let levels = 2 * (deepest - 1)
  let last = part.headings.len() - 1
  let row(node) = {
    let fill = if not node.is_group { none } else if node.rails.len() == 1 { style.tint } else { style.zebra }
    let rails = node.rails.slice(1)
    for (level, goes-on) in rails.enumerate() {
      let is-own = level == rails.len() - 1
      let elbow = place(top, rect(width: 100%, height: style.font-size * 0.77, stroke: (left: rail, bottom: rail)))
      (table.cell(inset: 0pt, stroke: if goes-on { (right: rail) }, []), table.cell(inset: 0pt, if is-own { elbow }))
    }
    for (n, words) in node.cells.enumerate() {
      (table.cell(
        colspan: if n == 0 { levels - 2 * rails.len() + 1 } else { 1 }, breakable: false,
        fill: fill, stroke: (bottom: rule), align: top + if n == last { right } else { left },
        text(
          weight: if n not in (0, last) { 400 } else if node.is_group { 800 } else { 600 },
          fill: if node.is_group { style.dark } else { style.text }, user-text(words),
        ),
      ),)
    }
  }
  let heading(n, words) = table.cell(
    colspan: if n == 0 { levels + 1 } else { 1 }, align: if n == last { right } else { left },
    fill: style.head, stroke: (bottom: 0.6pt + style.dark),
    text(size: small(style.font-size), weight: 700, fill: style.on-head, words),
  )
  table(
    columns: (step / 2,) * levels + (1.5fr, 1.1fr, auto, 1fr, auto), stroke: none,
    inset: (x: style.font-size * 0.45, y: style.font-size * 0.42),
    table.header(..part.headings.enumerate().map(((n, words)) => heading(n, words))),
    ..for node in part.twigs { row(node) },
  )
}

// A card's large figures, run on in a line.
#let figures(panels, style) = par(leading: 0.7mm, panels.map(panel => box(
  inset: (x: 0.9mm, y: 0.8mm), radius: 0.6mm, fill: if panel.strong { style.tint }, stroke: 0.35pt + style.rule,
  {
    text(size: min-font-size, weight: 700, tracking: 0.03em, fill: style.dark, upper(panel.title))
    for stat in panel.stats {
      h(0.55em) + text(size: min-font-size, fill: style.faint, stat.label) + h(0.2em)
      text(size: style.font-size * 1.15, weight: 800, user-text(stat.value, blank: 1em))
    }
  },
)).join(h(0.8mm, weak: true) + sym.zws))

#let copy-label(copy, style) = par(leading: 0.42em, {
  text(weight: 700, user-text(copy.label))
  for fact in copy.facts { [ #h(0.3em, weak: false)] + text(size: min-font-size, label-text(fact.label, style) + sym.space.nobreak + user-text(fact.value)) }
})

// The men are named once, at the heads of columns, and each unit has a row of their circles.
#let roll-calls(copies, roll, label-width, style) = {
  let side = 1.9mm
  let need = calc.max(13mm, calc.min(15, calc.max(..roll.tracks.map(man => man.boxes))) * (side + 0.42mm) + 1mm)
  let max-across = calc.max(1, calc.floor((style.width - label-width) / need))
  let men = roll.tracks.enumerate()
  let across = calc.ceil(men.len() / calc.ceil(men.len() / max-across))
  let width = calc.min((style.width - label-width) / across, 34mm)
  for some in men.chunks(across) {
    let spare = ([],) * (across - some.len() + 1)
    block(above: 0.8mm, grid(
      columns: (label-width, ..(width,) * across, 1fr), inset: (y: 0.65mm), stroke: (bottom: 0.25pt + style.rule),
      grid.header([], ..some.map(((n, man)) => pad(right: 0.6mm, text(size: min-font-size, par(leading: 0.35em, {
        label-text(str(n + 1), style) + [ ] + text(weight: 600, user-text(man.label, long: 13)) + linebreak()
        text(fill: style.faint, user-text(man.note, long: 13))
      })))), ..spare),
      ..for copy in copies {
        (align(horizon, pad(right: 1mm, copy-label(copy, style))), ..some.map(((_, man)) => align(horizon, circles(man.boxes, man.marked, side, pen-of(style)))), ..spare)
      },
    ))
  }
}

// Tables stand on the left, so that a name is near its figures, and words beside them.
#let shared-blocks(blocks, style) = {
  let column(parts, width) = stack(spacing: 1.4mm, ..parts.map(one => block(width: 100%, draw(one, style + (width: width)))))
  let (tables, words) = (blocks.filter(one => one.type == "Grid"), blocks.filter(one => one.type != "Grid"))
  if tables.len() == 0 { return column(words, style.width) }
  let width = calc.min(118mm, style.width * 0.68)
  grid(columns: (width, 1fr), column-gutter: 3mm, column(tables, width), pad(top: 0.6mm, column(words, style.width - width - 3mm)))
}

#let copy-tracks(copy, label-width, style) = {
  let boxes = copy.tracks.filter(one => not one.roll)
  if boxes.len() == 0 and (copy.tracks.len() > 0 or copy.label == "" and copy.facts.len() == 0) { return }
  block(width: 100%, inset: (y: 0.9mm), stroke: (top: 0.25pt + style.rule), breakable: boxes.any(one => one.tracks.len() > 20), grid(
    columns: (label-width, 1fr), pad(top: 0.2mm, right: 1mm, copy-label(copy, style)),
    stack(spacing: 0.7mm, ..boxes.map(one => tracks(one, style + (width: style.width - label-width, compact: true)))),
  ))
}

#let digest(part, style) = {
  let style = style + (font-size: 7pt)
  let label-width = calc.min(37mm, style.width * 0.25)
  set text(size: style.font-size)
  let content = {
    block(sticky: true, width: 100%, inset: (bottom: 0.9mm), stroke: (bottom: 0.9pt + style.dark), below: 1mm, {
      text(size: 10pt, weight: 800, fill: style.dark, user-text(part.title))
      h(2mm) + text(size: min-font-size, fill: style.faint, user-text(part.subtitle))
    })
    if part.panels.len() > 0 { block(sticky: true, figures(part.panels, style)) }
    if part.blocks.len() > 0 { block(above: 1.3mm, below: 1.3mm, shared-blocks(part.blocks, style)) }
    for roll in part.copies.at(0, default: (tracks: ())).tracks {
      if roll.roll and roll.tracks.len() > 0 { roll-calls(part.copies, roll, label-width, style) }
    }
    for copy in part.copies { copy-tracks(copy, label-width, style) }
  }
  // A short one stays on one page, so that the figures are beside the tracks.
  context block(above: 3.4mm, width: 100%, breakable: not part.is_short and measure(content, width: style.width).height > 80mm, content)
}
