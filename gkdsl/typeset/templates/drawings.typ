// The blocks that are drawings: boxes to tick, and diagrams of arcs.
//
// They are in one grey for every nation, and hold no `place`, `grid` or `par`, which have a location.
// So Typst sets each of them once, and not once for each card.
#import "style.typ": *

#let pencil = luma(70)
#let min-side = 1.9mm

// All that a drawing needs of a style.
#let pen-of(style) = (
  side: calc.max(min-side, style.font-size * (0.73 + 0.16 * roominess(style))), fill: style.panel-fill, faint: style.faint,
)

// Up to ten boxes, in fives. One shape for all of them is far quicker to set than one for each.
#let box-strip(count, marked, pen) = {
  let side = pen.side
  box(baseline: side / 2 - 0.75mm, curve(
    fill: pen.fill, stroke: 0.35pt + pencil,
    ..for first in range(0, count, step: 5) {
      let (left, boxes) = (first * side * 1.044, calc.min(5, count - first))
      let right = left + boxes * side
      (curve.move((left, 0pt)), curve.line((right, 0pt)), curve.line((right, side)), curve.line((left, side)), curve.close(mode: "straight"))
      for n in range(1, boxes) { (curve.move((left + n * side, 0pt)), curve.line((left + n * side, side))) }
    },
    ..for n in range(calc.clamp(marked, 0, count)) {
      // A cross, drawn three times over to make it bold.
      for nudge in (-0.07, 0, 0.07) {
        let left = calc.quo(n, 5) * 5 * side * 1.044 + (calc.rem(n, 5) + nudge) * side
        let (near, far) = (0.12 * side, 0.88 * side)
        (curve.move((left + near, near)), curve.line((left + far, far)), curve.move((left + far, near)), curve.line((left + near, far)))
      }
    },
  ))
}

#let boxes(count, marked, pen) = {
  range(count).chunks(10).map(ten => box-strip(ten.len(), calc.max(0, marked - ten.first()), pen)).join(h(pen.side * 0.4, weak: true) + sym.zws)
}

#let circles(count, marked, side, fill) = {
  let (full, empty) = (pencil, fill).map(fill => {
    box(width: side, height: side, radius: 50%, stroke: 0.4pt + pencil, fill: fill, baseline: side / 2 - 0.35em)
  })
  let all = (full,) * calc.min(marked, count) + (empty,) * calc.max(0, count - marked)
  all.chunks(5).map(five => box(five.join(h(0.3mm)))).join(h(0.8mm))
}

#let (space, wide-space) = ([ #h(0.45em, weak: true)], [ #h(0.8em, weak: true)])

#let run(part, note, pen) = {
  let drawn = text(fill: pen.faint, part.label) + h(0.2em) + boxes(part.boxes, part.marked, pen) + note
  if part.boxes <= 10 { box(drawn) } else { drawn }
}

// A track's boxes and note. The note joins the last run, so it never has a line to itself.
#let track-boxes(track, pen) = {
  let note = if track.note != "" { space + text(fill: pen.faint, user-text(track.note, blank: 2em)) }
  let parts = if track.boxes > 0 { (boxes(track.boxes, track.marked, pen),) } else { () }
  for (number, part) in track.runs.enumerate(start: 1) { parts.push(run(part, if number == track.runs.len() { note }, pen)) }
  parts.join(space) + if track.runs.len() == 0 { note }
}

// Large boxes are made smaller, if that keeps each track to one line.
#let shrunk-to-fit(pen, tracks, room) = {
  let side = pen.side
  for track in tracks {
    let count = track.boxes + track.runs.map(part => part.boxes).sum(default: 0)
    let over = measure(track-boxes(track, pen)).width - room
    if over > 0pt and count > 0 { side = calc.min(side, pen.side - over / count) }
  }
  if side >= min-side { pen + (side: side) } else { pen }
}

#let track-label(words) = text(weight: 600, user-text(words))
#let inline-track(track, pen) = track-label(track.label) + h(0.3em) + track-boxes(track, pen)
#let unbroken-track(track, pen) = if track.boxes > 20 { inline-track(track, pen) } else { box(inline-track(track, pen)) }

#let roll-call(part, style) = {
  let side = calc.max(min-side, style.font-size * (0.8 + 0.13 * roominess(style)))
  let row = calc.max(..part.tracks.map(track => calc.min(track.boxes, 10))) * (side + 0.42mm)
  let words = calc.max(..part.tracks.map(track => estimated-width(track.label + track.note, style.font-size) * 0.85))
  let across = calc.clamp(calc.floor(style.width / (row + calc.min(words, style.font-size * if style.font-size > min-font-size { 10.5 } else { 7.4 }) + 2.2 * style.font-size)), 1, 3)
  let down = calc.ceil(part.tracks.len() / across)
  let man(n) = if n < part.tracks.len() {
    let track = part.tracks.at(n)
    let words = text(weight: 600, user-text(track.label, blank: 1fr, long: 13)) + [ ] + text(size: small(style.font-size), user-text(track.note, long: 13))
    (
      align(right, label-text(str(n + 1), style)),
      if track.is_struck { strike(words) } else { words },
      circles(track.boxes, track.marked, side, style.panel-fill),
    )
  } else { ([], [], []) }
  let above = style.font-size * (0.24 + 0.06 * roominess(style))
  grid(
    columns: (auto, 1fr, row + 0.8mm) * across,
    align: horizon,
    inset: (x, y) => (y: above, left: if calc.rem(x, 3) == 0 and x > 0 { 0.5em } else { 0pt }, right: if calc.rem(x, 3) < 2 { 0.3em } else { 0pt }),
    stroke: (bottom: 0.25pt + style.rule),
    ..range(down).map(row => range(across).map(column => man(column * down + row))).flatten(),
  )
}

#let track-line(track, width, pen) = stack(
  dir: ltr, spacing: 0.4em,
  block(width: width, inset: (top: pen.side / 2 - 0.72mm), track-label(track.label)),
  block(width: 100% - width - 0.4em, track-boxes(track, pen)),
)

#let tracks(part, style) = if part.roll { roll-call(part, style) } else {
  let (small-size, pen) = (small(style.font-size), pen-of(style))
  let between = 0.6mm + 0.3mm * roominess(style)
  set text(size: small-size)
  set par(leading: between)
  let title = text(weight: 800, fill: style.dark, tracking: 0.04em, upper(part.title))
  let note = text(fill: style.faint, user-text(part.note))
  if style.at("compact", default: false) {
    // The most crowded card runs its tracks on, and leaves out how to use them.
    let all = for track in part.tracks {
      (if part.lined { inline-track(track, pen) } else { unbroken-track(track, pen) },)
    }
    block((title, ..all).join(wide-space))
  } else if part.lined {
    block(sticky: true, below: between + 0.3mm, { set par(leading: 0.4em); title + h(0.7em) + note })
    context {
      let width = calc.min(style.width * 0.26, calc.max(..part.tracks.map(track => measure(track-label(track.label)).width)) + 0.5mm)
      let pen = if roominess(style) > 0 { shrunk-to-fit(pen, part.tracks, style.width - width - 0.5 * small-size) } else { pen }
      for track in part.tracks { block(below: between, track-line(track, width, pen)) }
    }
  } else {
    block((title, ..for track in part.tracks { (unbroken-track(track, pen),) }).join(wide-space))
    if part.note != "" { block(above: between + 0.3mm, note) }
  }
}

#let arc-diagram(arc, side, ink) = {
  let r = side / 2
  let at(angle) = (r + r * calc.sin(angle), r - r * calc.cos(angle))
  let sweep = calc.min(arc.degrees, 360) * 1deg
  let rim = range(13).map(n => at(arc.facing * 1deg - sweep / 2 + sweep * n / 12))
  let covered = (fill: if not ink { rgb("#e6cf94") }, stroke: (paint: pencil, thickness: if ink { 1pt } else { 0.5pt }, join: "round"))
  // The unit, facing up.
  let hull = ((0, -0.46), (0.22, -0.18), (0.22, 0.36), (-0.22, 0.36), (-0.22, -0.18))
  let layers = (
    circle(radius: r, fill: if not ink { white }, stroke: 0.3pt + luma(160)),
    if sweep < 360deg { polygon(..covered, (r, r), ..rim) } else { circle(radius: r, ..covered) },
    polygon(fill: pencil, ..hull.map(((x, y)) => (r + x * r, r + y * r))),
  )
  stack(spacing: -side, ..layers.map(layer => block(width: side, height: side, layer)))
}

#let diagram-side(style) = style.font-size * (2 + 0.4 * roominess(style))
#let arcs-width(part, style) = part.arcs.len() * (diagram-side(style) + 2.9 * small(style.font-size))

#let captioned-arc(arc, side, size, ink) = box(width: side + 2.89 * size, height: side, {
  set text(size: size)
  let words = text(weight: 700, arc.label) + linebreak() + text(fill: pencil)[#arc.degrees°]
  stack(dir: ltr, spacing: 0.6mm, arc-diagram(arc, side, ink), align(horizon, words))
})

#let arcs(part, style) = for arc in part.arcs { captioned-arc(arc, diagram-side(style), small(style.font-size), style.ink) }
