// The blocks that are drawings: boxes to tick, and dials of arcs.
//
// They are in one grey for every nation, and hold no `place`, `grid` or `par`, which have a location.
// So Typst sets each of them once, and not once for each card.
#import "style.typ": *

#let pencil = luma(70)
#let least-side = 1.9mm

// All that a drawing needs of a look.
#let pen-of(look) = (
  side: calc.max(least-side, look.body * (0.73 + 0.16 * air(look))), fill: look.plate, faint: look.faint,
)

// Up to ten boxes, in fives. One shape for all of them is far quicker to set than one for each.
#let comb(count, marked, pen) = {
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
  range(count).chunks(10).map(ten => comb(ten.len(), calc.max(0, marked - ten.first()), pen)).join(h(pen.side * 0.4, weak: true) + sym.zws)
}

#let circles(count, marked, side, fill) = {
  let (full, empty) = (pencil, fill).map(fill => {
    box(width: side, height: side, radius: 50%, stroke: 0.4pt + pencil, fill: fill, baseline: side / 2 - 0.35em)
  })
  let all = (full,) * calc.min(marked, count) + (empty,) * calc.max(0, count - marked)
  all.chunks(5).map(five => box(five.join(h(0.3mm)))).join(h(0.8mm))
}

#let (space, apart) = ([ #h(0.45em, weak: true)], [ #h(0.8em, weak: true)])

#let run(part, note, pen) = {
  let drawn = text(fill: pen.faint, part.label) + h(0.2em) + boxes(part.boxes, part.marked, pen) + note
  if part.boxes <= 10 { box(drawn) } else { drawn }
}

// The note keeps to the last run, so that it never has a line to itself.
#let ticks(track, pen) = {
  let note = if track.note != "" { space + text(fill: pen.faint, say(track.note, blank: 2em)) }
  let parts = if track.boxes > 0 { (boxes(track.boxes, track.marked, pen),) } else { () }
  for (number, part) in track.runs.enumerate(start: 1) { parts.push(run(part, if number == track.runs.len() { note }, pen)) }
  parts.join(space) + if track.runs.len() == 0 { note }
}

// Large boxes are made smaller, if that keeps each track to one line.
#let narrowed(pen, tracks, room) = {
  let side = pen.side
  for track in tracks {
    let count = track.boxes + track.runs.map(part => part.boxes).sum(default: 0)
    let over = measure(ticks(track, pen)).width - room
    if over > 0pt and count > 0 { side = calc.min(side, pen.side - over / count) }
  }
  if side >= least-side { pen + (side: side) } else { pen }
}

#let named(words) = text(weight: 600, say(words))
#let run-on(track, pen) = named(track.label) + h(0.3em) + ticks(track, pen)
#let in-line(track, pen) = if track.boxes > 20 { run-on(track, pen) } else { box(run-on(track, pen)) }

#let roll(part, look) = {
  let side = calc.max(least-side, look.body * (0.8 + 0.13 * air(look)))
  let row = calc.max(..part.tracks.map(track => calc.min(track.boxes, 10))) * (side + 0.42mm)
  let words = calc.max(..part.tracks.map(track => about(track.label + track.note, look.body) * 0.85))
  let across = calc.clamp(calc.floor(look.width / (row + calc.min(words, look.body * if look.body > least { 10.5 } else { 7.4 }) + 2.2 * look.body)), 1, 3)
  let down = calc.ceil(part.tracks.len() / across)
  let man(n) = if n < part.tracks.len() {
    let track = part.tracks.at(n)
    let words = text(weight: 600, say(track.label, blank: 1fr, long: 13)) + [ ] + text(size: small(look.body), say(track.note, long: 13))
    (
      align(right, label(str(n + 1), look)),
      if track.is_struck { strike(words) } else { words },
      circles(track.boxes, track.marked, side, look.plate),
    )
  } else { ([], [], []) }
  let above = look.body * (0.24 + 0.06 * air(look))
  grid(
    columns: (auto, 1fr, row + 0.8mm) * across,
    align: horizon,
    inset: (x, y) => (y: above, left: if calc.rem(x, 3) == 0 and x > 0 { 0.5em } else { 0pt }, right: if calc.rem(x, 3) < 2 { 0.3em } else { 0pt }),
    stroke: (bottom: 0.25pt + look.rule),
    ..range(down).map(row => range(across).map(column => man(column * down + row))).flatten(),
  )
}

#let own-line(track, width, pen) = stack(
  dir: ltr, spacing: 0.4em,
  block(width: width, inset: (top: pen.side / 2 - 0.72mm), named(track.label)),
  block(width: 100% - width - 0.4em, ticks(track, pen)),
)

#let tracks(part, look) = if part.roll { roll(part, look) } else {
  let (little, pen) = (small(look.body), pen-of(look))
  let between = 0.6mm + 0.3mm * air(look)
  set text(size: little)
  set par(leading: between)
  let title = text(weight: 800, fill: look.deep, tracking: 0.04em, upper(part.title))
  let note = text(fill: look.faint, say(part.note))
  if look.at("bare", default: false) {
    // The most crowded card runs its tracks on, and leaves out how to use them.
    let all = for track in part.tracks {
      (if part.lined { run-on(track, pen) } else { in-line(track, pen) },)
    }
    block((title, ..all).join(apart))
  } else if part.lined {
    block(sticky: true, below: between + 0.3mm, { set par(leading: 0.4em); title + h(0.7em) + note })
    context {
      let width = calc.min(look.width * 0.26, calc.max(..part.tracks.map(track => measure(named(track.label)).width)) + 0.5mm)
      let pen = if air(look) > 0 { narrowed(pen, part.tracks, look.width - width - 0.5 * little) } else { pen }
      for track in part.tracks { block(below: between, own-line(track, width, pen)) }
    }
  } else {
    block((title, ..for track in part.tracks { (in-line(track, pen),) }).join(apart))
    if part.note != "" { block(above: between + 0.3mm, note) }
  }
}

#let dial(arc, side, ink) = {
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

#let dial-side(look) = look.body * (2 + 0.4 * air(look))
#let arcs-width(part, look) = part.arcs.len() * (dial-side(look) + 2.9 * small(look.body))

#let captioned(arc, side, size, ink) = box(width: side + 2.89 * size, height: side, {
  set text(size: size)
  let words = text(weight: 700, arc.label) + linebreak() + text(fill: pencil)[#arc.degrees°]
  stack(dir: ltr, spacing: 0.6mm, dial(arc, side, ink), align(horizon, words))
})

#let arcs(part, look) = for arc in part.arcs { captioned(arc, dial-side(look), small(look.body), look.ink) }
