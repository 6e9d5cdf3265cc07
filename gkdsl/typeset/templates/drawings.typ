// The blocks that are drawings: boxes to tick, and diagrams of arcs.
//
// They are in the same colours for every nation, and hold no `place`, `grid` or `par`, which have a location.
// So Typst sets each of them once, and not once for each card.
#import "style.typ": *

#let min-side = 1.9mm

// The fewest boxes of ammunition that a card shows, and those for an amount that is not known.
#let (fewest-shown, unknown-boxes) = (20, 60)

#let is-compact(style) = style.at("compact", default: false)

// All that a drawing needs of a style.
#let pen-of(style) = (
  side: calc.max(min-side, style.font-size * if is-compact(style) { 0.9 } else { 1.14 + 0.07 * roominess(style) }),
  size: small(style.font-size), fill: style.panel-fill, faint: style.faint,
)

// A cross, drawn three times over to make it bold.
#let cross(left, width, height) = for nudge in (-0.07, 0, 0.07) {
  let (near, far) = (left + (0.12 + nudge) * width, left + (0.88 + nudge) * width)
  (curve.move((near, 0.12 * height)), curve.line((far, 0.88 * height)), curve.move((far, 0.12 * height)), curve.line((near, 0.88 * height)))
}

// A row of boxes, in fives. One shape for all of them is far quicker to set than one for each.
#let box-strip(count, marked, pen) = {
  let side = pen.side
  box(baseline: side / 2 - 0.75mm, curve(
    fill: pen.fill, stroke: 0.35pt + pen.faint,
    ..for first in range(0, count, step: 5) {
      let (left, boxes) = (first * side * 1.044, calc.min(5, count - first))
      let right = left + boxes * side
      (curve.move((left, 0pt)), curve.line((right, 0pt)), curve.line((right, side)), curve.line((left, side)), curve.close(mode: "straight"))
      for n in range(1, boxes) { (curve.move((left + n * side, 0pt)), curve.line((left + n * side, side))) }
    },
    ..for n in range(calc.clamp(marked, 0, count)) { cross((calc.quo(n, 5) * 5 * 1.044 + calc.rem(n, 5)) * side, side, side) },
  ))
}

#let boxes(count, marked, pen) = {
  range(count).chunks(10).map(ten => box-strip(ten.len(), calc.max(0, marked - ten.first()), pen)).join(h(pen.side * 0.22, weak: true) + sym.zws)
}

#let row-height(rows, pen) = if rows == 1 { calc.max(pen.side, pen.size * 1.1) } else { calc.max(pen.side * 0.76, pen.size * 1.05) }
#let step-width(figures, pen) = calc.max(pen.side, pen.size * (0.35 + 0.49 * calc.max(..figures.map(one => one.clusters().len()))))

// One step of a track: a box with its figures, one under another. A step of a bonus has no box.
#let step(figures, width, pen, is-box, is-marked) = {
  let row = row-height(figures.len(), pen)
  let height = row * figures.len()
  box(width: width, height: height, baseline: height / 2 - 0.75mm, fill: if is-box { pen.fill }, stroke: if is-box { 0.35pt + pen.faint }, {
    set text(size: pen.size, fill: pen.faint) if not is-box
    stack(..for (number, figure) in figures.enumerate() {
      (block(width: width, height: row, align(center + horizon, text(weight: if number == 0 and figures.len() > 1 { 700 } else { 400 }, figure))),)
    }, ..if is-marked { (-height, block(height: height, curve(stroke: 0.35pt + pen.faint, ..cross(0pt, width, height)))) })
  })
}

// The figures of each step that is printed.
#let steps-of(part) = array.zip(..part.gauges.map(gauge => gauge.values)).slice(0, part.at("lead", default: 0) + part.boxes)

#let steps(all, lead, marked, pen) = {
  let width = step-width(all.flatten(), pen)
  for (number, figures) in all.enumerate(start: -lead) { step(figures, width, pen, number >= 0, number >= 0 and number < marked) }
}

#let own-boxes(part, pen) = if part.gauges.len() == 0 { boxes(part.boxes, part.marked, pen) } else {
  steps(steps-of(part), part.at("lead", default: 0), part.marked, pen)
}

#let circles(count, marked, side, pen) = {
  let (full, empty) = (pen.faint, pen.fill).map(fill => {
    box(width: side, height: side, radius: 50%, stroke: 0.4pt + pen.faint, fill: fill, baseline: side / 2 - 0.35em)
  })
  let all = (full,) * calc.min(marked, count) + (empty,) * calc.max(0, count - marked)
  all.chunks(5).map(five => box(five.join(h(0.3mm)))).join(h(0.8mm))
}

#let (space, wide-space) = ([ #h(0.45em, weak: true)], [ #h(0.8em, weak: true)])

#let run(part, pen) = box(text(fill: pen.faint, user-text(part.label)) + h(0.25em) + own-boxes(part, pen))

// A track's boxes and note, without its ammunition.
#let track-boxes(track, pen) = {
  let parts = if track.boxes > 0 { (own-boxes(track, pen),) } else { () }
  for part in track.runs { parts.push(run(part, pen)) }
  if track.note != "" { parts.push(text(fill: pen.faint, user-text(track.note, blank: 5em))) }
  parts.join(space)
}

// How many boxes a supply has, and how many of them are left.
#let supply-boxes(supply) = if supply.rounds == none { (unknown-boxes, unknown-boxes) } else {
  (supply.rounds, supply.rounds - supply.spent).map(rounds => calc.quo(rounds, supply.each))
}

// The boxes to draw in room for `most`, those that are marked, and the words for the rounds over.
// What was spent before is marked only where there is room for it.
#let supply-shown(supply, most) = {
  let (all, left) = supply-boxes(supply)
  let count = calc.min(all, most)
  let rest = if supply.rounds != none { supply.rounds - supply.spent - calc.min(count, left) * supply.each }
  let over = if rest == none { "/" + blank-mark } else if rest > 0 { "+" + str(rest) } else if all == 0 { "0" } else { "" }
  (count, calc.max(0, count - left), over)
}

#let burst(supply) = if supply.each > 1 { "×" + str(supply.each) } else { "" }

#let track-label(words) = text(weight: 600, user-text(words))
#let inline-track(track, pen) = {
  let supply = if track.supply != none {
    let (count, marked, over) = supply-shown(track.supply, fewest-shown)
    space + box(text(fill: pen.faint, burst(track.supply) + h(0.2em) + boxes(count, marked, pen) + h(0.2em) + user-text(over, blank: 2em)))
  }
  let all = track-label(track.label) + h(0.3em) + track-boxes(track, pen) + supply
  if track.boxes > 20 { all } else { box(all) }
}

// A track with several figures at each step, after their names. It is cut into lines to fit `room`.
#let ladder(track, pen, room) = {
  let (all, row) = (steps-of(track), row-height(track.gauges.len(), pen))
  let names = stack(..track.gauges.map(gauge => block(height: row, align(horizon, text(fill: pen.faint, gauge.label)))))
  let names-width = estimated-max-width(track.gauges.map(gauge => gauge.label), pen.size) * 0.86 + 1.1mm
  let width = step-width(all.flatten(), pen)
  let lines = calc.ceil(all.len() / calc.max(1, calc.floor((room - names-width) / width)))
  let across = calc.ceil(all.len() / lines)
  (width: names-width + across * width, lines: for (number, some) in all.enumerate(start: -track.lead).chunks(across).enumerate() {
    (stack(dir: ltr, block(width: names-width, names), ..for (at, figures) in some { (step(figures, width, pen, at >= 0, at >= 0 and at < track.marked),) }),)
  })
}

#let roll-call(part, style) = {
  let pen = pen-of(style)
  let side = calc.max(min-side, style.font-size * if style.font-size > min-font-size { 1.14 + 0.04 * roominess(style) } else { 0.9 })
  let row = calc.max(..part.tracks.map(track => calc.min(track.boxes, 10))) * (side + 0.42mm)
  let words = calc.max(..part.tracks.map(track => estimated-width(track.label + track.note, style.font-size) * 0.85))
  let across = calc.clamp(calc.floor(style.width / (row + calc.min(words, style.font-size * if style.font-size > min-font-size { 10.5 } else { 7.4 }) + 2.2 * style.font-size)), 1, 3)
  // Numbered along the rows, so that they stay in order if the card continues.
  let down = calc.ceil(part.tracks.len() / across)
  let man(n) = if n < part.tracks.len() {
    let track = part.tracks.at(n)
    let words = text(weight: 600, user-text(track.label, blank: 1fr, long: 13)) + [ ] + text(size: small(style.font-size), user-text(track.note, long: 13))
    (
      align(right, label-text(str(n + 1), style)),
      if track.is_struck { strike(words) } else { words },
      circles(track.boxes, track.marked, side, pen),
    )
  } else { ([], [], []) }
  let above = style.font-size * (0.24 + 0.06 * roominess(style))
  grid(
    columns: (auto, 1fr, row + 0.8mm) * across,
    align: horizon,
    inset: (x, y) => (y: above, left: if calc.rem(x, 3) == 0 and x > 0 { 0.5em } else { 0pt }, right: if calc.rem(x, 3) < 2 { 0.3em } else { 0pt }),
    stroke: (bottom: 0.25pt + style.rule),
    ..range(down).map(row => range(across).map(column => man(row * across + column))).flatten(),
  )
}

#let line-gap(style) = 0.6mm + 0.25mm * roominess(style)
#let tracks-title(part, style) = text(weight: 800, fill: style.dark, tracking: 0.04em, upper(part.title))

// The sizes of a track's label and of its boxes, in these widths. Tracks recur but for their ammunition, so they come without it.
#let track-sizes(track, pen, label: auto, hits: auto) = (
  measure(text(size: pen.size, track-label(track.label)), width: label),
  measure(text(size: pen.size, track-boxes(track, pen)), width: hits),
)

// Where the parts of lined tracks go, and the least room that each needs. It needs a context.
#let lined-plan(part, style) = {
  let pen = pen-of(style)
  let (label, hits) = (0pt, 0pt)
  for (supply, ..track) in part.tracks {
    let (words, boxes) = track-sizes(track, pen)
    label = calc.min(style.width * 0.2, calc.max(label, words.width + 0.1mm))
    hits = calc.min(style.width * 0.4, calc.max(hits, boxes.width + 0.1mm))
  }
  let (rate, over) = (2.3 * pen.size, 2.9 * pen.size)
  let room = style.width - label - hits - rate - over - 1mm
  // A small card has smaller boxes for ammunition, to keep them to a line.
  let side = if pen.side >= 3mm { pen.side } else { calc.max(min-side, calc.min(room / fewest-shown / 1.045, pen.side)) }
  let across = calc.max(5, 5 * calc.floor(room / side / 5.22))
  let (all, rows, heights) = ((), (), ())
  for (supply, ..track) in part.tracks {
    let (count, left) = if supply == none { (0, 0) } else { supply-boxes(supply) }
    let least = calc.max(1, calc.ceil(calc.min(left, fewest-shown) / across))
    let (words, boxes) = track-sizes(track, pen, label: label, hits: hits)
    let head = calc.max(words.height + pen.side / 2 - 0.72mm, boxes.height, row-height(1, pen))
    all.push(calc.ceil(count / across))
    rows.push(least)
    heights.push(calc.max(head, least * side))
  }
  (columns: (pen: pen, label: label, hits: hits, rate: rate, side: side, across: across), all: all, rows: rows, heights: heights)
}

// The plan with more rows of ammunition, as far as `spare` goes: single shots before bursts.
#let grown(plan, part, spare) = {
  for is-burst in (false, true) {
    for rows in range(2, calc.min(calc.max(..plan.all), if is-burst { 3 } else { 8 }) + 1) {
      for (n, track) in part.tracks.enumerate() {
        let more = calc.max(0pt, rows * plan.columns.side - plan.heights.at(n))
        if plan.rows.at(n) == rows - 1 and rows <= plan.all.at(n) and (track.supply.each > 1) == is-burst and more <= spare {
          plan.rows.at(n) = rows
          plan.heights.at(n) += more
          spare -= more
        }
      }
    }
  }
  plan + (spare: spare)
}

#let level(words, height) = block(height: height, align(horizon, words))

// Rows of boxes for ammunition.
#let strips(count, marked, across, pen) = stack(..for first in range(0, count, step: across) {
  (block(height: pen.side, box-strip(calc.min(across, count - first), calc.max(0, marked - first), pen)),)
})

// Every other weapon's boxes are shaded, or two weapons would read as one grid.
#let track-line(track, rows, columns, is-shaded) = {
  let ((pen, side, across), (supply, ..track)) = (columns, track)
  let ammunition = if supply != none {
    let (count, marked, over) = supply-shown(supply, rows * across)
    (
      block(width: columns.rate, align(right, level(text(fill: pen.faint, burst(supply)), side))), 0.5mm,
      ..if count > 0 { (strips(count, marked, across, pen + (side: side) + if is-shaded { (fill: pen.faint.transparentize(88%)) }), 0.5mm) },
      block(height: side * calc.max(1, calc.ceil(count / across)), align(bottom, level(text(fill: pen.faint, user-text(over, blank: 2em)), side))),
    )
  }
  stack(
    dir: ltr, block(width: columns.label, inset: (top: pen.side / 2 - 0.72mm), track-label(track.label)), 1mm,
    block(width: columns.hits, track-boxes(track, pen)), ..ammunition,
  )
}

// With `is-drawn` off, it only takes up its room.
#let lined-tracks(part, plan, style, is-drawn: true) = {
  let (columns, rows, heights) = plan
  set text(size: columns.pen.size)
  let heading = close-set(tracks-title(part, style) + h(0.7em) + text(fill: style.faint, user-text(part.note)))
  block(sticky: true, breakable: false, below: line-gap(style) + 0.3mm, if is-drawn { heading } else { hide(heading) })
  for (n, track) in part.tracks.enumerate() {
    // A card never continues with one line alone.
    block(
      above: line-gap(style) + if n == 0 { 0.3mm } else { 0mm }, height: heights.at(n), breakable: false, sticky: n == part.tracks.len() - 2,
      if is-drawn { track-line(track, rows.at(n), columns, calc.odd(n)) },
    )
  }
}

#let run-on-tracks(part, style) = {
  let (pen, between) = (pen-of(style), line-gap(style))
  set text(size: pen.size)
  set par(leading: between)
  let (ladders, others) = ((), ())
  for track in part.tracks {
    if track.gauges.len() > 1 { ladders.push(ladder(track, pen, style.width)) } else { others.push(inline-track(track, pen)) }
  }
  // A ladder's own names say what it is.
  let run-on = block((if ladders.len() == 0 { (tracks-title(part, style),) } + others).join(wide-space))
  if ladders.len() == 1 and ladders.first().lines.len() == 1 and style.width - ladders.first().width > 19 * pen.size {
    let (width, lines) = ladders.first()
    block(breakable: false, stack(dir: ltr, lines.first(), 2mm, block(width: style.width - width - 2mm, run-on)))
  } else {
    for one in ladders { for line in one.lines { block(below: between + 0.2mm, breakable: false, line) } }
    run-on
  }
  // The most crowded card leaves out how to use its tracks.
  if part.note != "" and not is-compact(style) { block(above: between + 0.3mm, text(fill: style.faint, user-text(part.note))) }
}

#let tracks(part, style) = if part.roll { roll-call(part, style) } else if part.lined and not is-compact(style) {
  context lined-tracks(part, lined-plan(part, style), style)
} else { run-on-tracks(part, style) }

#let arc-diagram(arc, side, inks) = {
  let r = side / 2
  let at(angle) = (r + r * calc.sin(angle), r - r * calc.cos(angle))
  let sweep = calc.min(arc.degrees, 360) * 1deg
  let rim = range(13).map(n => at(arc.facing * 1deg - sweep / 2 + sweep * n / 12))
  let covered = (fill: inks.covered, stroke: (paint: inks.line, thickness: if inks.covered == none { 1pt } else { 0.5pt }, join: "round"))
  // The unit, facing up.
  let hull = ((0, -0.46), (0.22, -0.18), (0.22, 0.36), (-0.22, 0.36), (-0.22, -0.18))
  let layers = (
    circle(radius: r, fill: inks.fill, stroke: 0.3pt + inks.line.lighten(45%)),
    if sweep < 360deg { polygon(..covered, (r, r), ..rim) } else { circle(radius: r, ..covered) },
    polygon(fill: inks.line, ..hull.map(((x, y)) => (r + x * r, r + y * r))),
  )
  stack(spacing: -side, ..layers.map(layer => block(width: side, height: side, layer)))
}

#let diagram-side(style) = style.font-size * (2 + 0.4 * roominess(style))
#let arcs-width(part, style) = part.arcs.len() * (diagram-side(style) + 2.9 * small(style.font-size))

#let captioned-arc(arc, side, size, inks) = box(width: side + 2.89 * size, height: side, {
  set text(size: size)
  let words = text(weight: 700, arc.label) + linebreak() + text(fill: inks.line)[#arc.degrees°]
  stack(dir: ltr, spacing: 0.6mm, arc-diagram(arc, side, inks), align(horizon, words))
})

#let arcs(part, style) = {
  let inks = (line: style.faint, fill: style.panel-fill, covered: if not style.ink { apart(style.accent.lighten(45%), white, black, least: 1.3) })
  for arc in part.arcs { captioned-arc(arc, diagram-side(style), small(style.font-size), inks) }
}
