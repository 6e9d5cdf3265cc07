// The blocks that only an army's sheets have: its tree, and digests of its cards.
#import "style.typ": *
#import "blocks.typ": draw
#import "marks.typ": circles, tracks

#let tree(part, look) = {
  let deepest = calc.max(1, ..part.twigs.map(twig => twig.rails.len()))
  let step = calc.min(4.2mm, look.width * 0.2 / deepest)
  let (rail, rule) = (0.6pt + look.rule, 0.25pt + look.rule)
  // Each level has two narrow columns, and the line between them is its rail.
  let levels = 2 * (deepest - 1)
  let last = part.headings.len() - 1
  let row(twig) = {
    let fill = if not twig.is_group { none } else if twig.rails.len() == 1 { look.tint } else { look.zebra }
    let rails = twig.rails.slice(1)
    for (level, goes-on) in rails.enumerate() {
      let is-own = level == rails.len() - 1
      let elbow = place(top, rect(width: 100%, height: look.body * 0.77, stroke: (left: rail, bottom: rail)))
      (table.cell(inset: 0pt, stroke: if goes-on { (right: rail) }, []), table.cell(inset: 0pt, if is-own { elbow }))
    }
    for (n, words) in twig.cells.enumerate() {
      (table.cell(
        colspan: if n == 0 { levels - 2 * rails.len() + 1 } else { 1 }, breakable: false,
        fill: fill, stroke: (bottom: rule), align: top + if n == last { right } else { left },
        text(
          weight: if n not in (0, last) { 400 } else if twig.is_group { 800 } else { 600 },
          fill: if twig.is_group { look.deep } else { luma(20) }, say(words),
        ),
      ),)
    }
  }
  let heading(n, words) = table.cell(
    colspan: if n == 0 { levels + 1 } else { 1 }, align: if n == last { right } else { left },
    fill: look.head, stroke: (bottom: 0.6pt + look.deep),
    text(size: small(look.body), weight: 700, fill: look.on-head, words),
  )
  table(
    columns: (step / 2,) * levels + (1.5fr, 1.1fr, auto, 1fr, auto), stroke: none,
    inset: (x: look.body * 0.45, y: look.body * 0.42),
    table.header(..part.headings.enumerate().map(((n, words)) => heading(n, words))),
    ..for twig in part.twigs { row(twig) },
  )
}

// A card's large figures, run on in a line.
#let figures(panels, look) = par(leading: 0.7mm, panels.map(panel => box(
  inset: (x: 0.9mm, y: 0.8mm), radius: 0.6mm, fill: if panel.strong { look.tint }, stroke: 0.35pt + look.rule,
  {
    text(size: least, weight: 700, tracking: 0.03em, fill: look.deep, upper(panel.title))
    for stat in panel.stats {
      h(0.55em) + text(size: least, fill: look.faint, stat.label) + h(0.2em)
      text(size: look.body * 1.15, weight: 800, say(stat.value, blank: 1em))
    }
  },
)).join(h(0.8mm, weak: true) + sym.zws))

#let owner(copy, look) = par(leading: 0.42em, {
  text(weight: 700, say(copy.label))
  for fact in copy.facts { [ #h(0.3em, weak: false)] + text(size: least, label(fact.label, look) + sym.space.nobreak + say(fact.value)) }
})

// The men are named once, at the heads of columns, and each unit has a row of their circles.
#let rolls(copies, roll, aside, look) = {
  let side = 1.9mm
  let need = calc.max(13mm, calc.min(15, calc.max(..roll.tracks.map(man => man.boxes))) * (side + 0.42mm) + 1mm)
  let most = calc.max(1, calc.floor((look.width - aside) / need))
  let men = roll.tracks.enumerate()
  let across = calc.ceil(men.len() / calc.ceil(men.len() / most))
  let width = calc.min((look.width - aside) / across, 34mm)
  for some in men.chunks(across) {
    let spare = ([],) * (across - some.len() + 1)
    block(above: 0.8mm, grid(
      columns: (aside, ..(width,) * across, 1fr), inset: (y: 0.65mm), stroke: (bottom: 0.25pt + look.rule),
      grid.header([], ..some.map(((n, man)) => pad(right: 0.6mm, text(size: least, par(leading: 0.35em, {
        label(str(n + 1), look) + [ ] + text(weight: 600, say(man.label, long: 13)) + linebreak()
        text(fill: look.faint, say(man.note, long: 13))
      })))), ..spare),
      ..for copy in copies {
        (align(horizon, pad(right: 1mm, owner(copy, look))), ..some.map(((_, man)) => align(horizon, circles(man.boxes, man.marked, side, look.plate))), ..spare)
      },
    ))
  }
}

// Tables stand on the left, so that a name is near its figures, and words beside them.
#let shared(blocks, look) = {
  let column(parts, width) = stack(spacing: 1.4mm, ..parts.map(one => block(width: 100%, draw(one, look + (width: width)))))
  let (tables, words) = (blocks.filter(one => one.type == "Grid"), blocks.filter(one => one.type != "Grid"))
  if tables.len() == 0 { return column(words, look.width) }
  let width = calc.min(118mm, look.width * 0.68)
  grid(columns: (width, 1fr), column-gutter: 3mm, column(tables, width), pad(top: 0.6mm, column(words, look.width - width - 3mm)))
}

#let ticked(copy, aside, look) = {
  let marks = copy.tracks.filter(one => not one.roll)
  if marks.len() == 0 and (copy.tracks.len() > 0 or copy.label == "" and copy.facts.len() == 0) { return }
  block(width: 100%, inset: (y: 0.9mm), stroke: (top: 0.25pt + look.rule), breakable: marks.any(one => one.tracks.len() > 20), grid(
    columns: (aside, 1fr), pad(top: 0.2mm, right: 1mm, owner(copy, look)),
    stack(spacing: 0.7mm, ..marks.map(one => tracks(one + (lined: false), look + (width: look.width - aside)))),
  ))
}

#let digest(part, look) = {
  let look = look + (body: 7pt)
  let aside = calc.min(37mm, look.width * 0.25)
  set text(size: look.body)
  let whole = {
    block(sticky: true, width: 100%, inset: (bottom: 0.9mm), stroke: (bottom: 0.9pt + look.deep), below: 1mm, {
      text(size: 10pt, weight: 800, fill: look.deep, say(part.title))
      h(2mm) + text(size: least, fill: look.faint, say(part.subtitle))
    })
    if part.panels.len() > 0 { block(sticky: true, figures(part.panels, look)) }
    if part.blocks.len() > 0 { block(above: 1.3mm, below: 1.3mm, shared(part.blocks, look)) }
    for roll in part.copies.at(0, default: (tracks: ())).tracks {
      if roll.roll and roll.tracks.len() > 0 { rolls(part.copies, roll, aside, look) }
    }
    for copy in part.copies { ticked(copy, aside, look) }
  }
  // A short one stays on one page, so that the figures are beside the tracks.
  context block(above: 3.4mm, width: 100%, breakable: measure(whole, width: look.width).height > 80mm, whole)
}
