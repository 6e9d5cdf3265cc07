// The blocks that are drawings: boxes to tick, and dials of arcs.
#import "style.typ": *

#let box-side(look) = calc.max(1.85mm, look.body * (0.76 + 0.17 * air(look)))

// Up to ten boxes, in fives. One shape for all of them is far quicker to set than one for each.
#let comb(count, side, fill, ink) = {
  let left(n) = n * side + calc.quo(n, 5) * side * 0.22
  box(width: left(count - 1) + side, height: side, baseline: side / 2 - 0.75mm, place(curve(
    fill: fill, stroke: 0.4pt + ink,
    ..for n in range(count) {
      let x = left(n)
      (curve.move((x, 0pt)), curve.line((x + side, 0pt)), curve.line((x + side, side)), curve.line((x, side)), curve.close(mode: "straight"))
    },
  )))
}

#let boxes(count, side, fill, ink) = {
  range(count).chunks(10).map(ten => comb(ten.len(), side, fill, ink)).join(h(side * 0.4, weak: true) + sym.zws)
}

#let circles(count, side, fill, ink) = {
  let one = box(width: side, height: side, radius: 50%, stroke: 0.45pt + ink, fill: fill, baseline: 0.07em)
  range(count).chunks(5).map(five => box(((one,) * five.len()).join(h(0.3mm)))).join(h(0.8mm))
}

#let run(part, side, fill, ink, faint) = {
  let drawn = text(fill: faint, part.label) + h(0.2em) + boxes(part.boxes, side, fill, ink)
  if part.boxes <= 10 { box(drawn) } else { drawn }
}

#let space = [ #h(0.45em, weak: true)]

#let ticks(track, look) = {
  let paint = (box-side(look), look.plate, look.deep)
  let parts = if track.boxes > 0 { (boxes(track.boxes, ..paint),) } else { () }
  for part in track.runs { parts.push(run(part, ..paint, look.faint)) }
  if track.note != "" { parts.push(box(text(fill: look.faint, say(track.note, blank: 2em)))) }
  parts.join(space)
}

#let roll(part, look) = {
  let side = calc.max(1.9mm, look.body * (0.8 + 0.13 * air(look)))
  let row = calc.max(..part.tracks.map(track => calc.min(track.boxes, 10))) * (side + 0.42mm)
  let words = calc.max(..part.tracks.map(track => about(track.label + track.note, look.body) * 0.85))
  let across = calc.clamp(calc.floor(look.width / (row + calc.min(words, look.body * if look.body > least { 10.5 } else { 7.4 }) + 2.2 * look.body)), 1, 3)
  let down = calc.ceil(part.tracks.len() / across)
  let man(n) = if n < part.tracks.len() {
    let track = part.tracks.at(n)
    (
      align(right, label(str(n + 1), look)),
      text(weight: 600, say(track.label, blank: 1fr, long: 13)) + [ ] + text(size: small(look.body), say(track.note, long: 13)),
      circles(track.boxes, side, look.plate, look.deep),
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

#let tracks(part, look) = if part.roll { roll(part, look) } else {
  let little = small(look.body)
  // Boxes stand above and below the line of their captions, and take no room of their own.
  let between = 0.55mm + 0.3mm * air(look)
  set text(size: little)
  set par(leading: between)
  let title = text(weight: 800, fill: look.deep, tracking: 0.04em, upper(part.title))
  let note = text(fill: look.faint, say(part.note))
  let named(track) = text(weight: 600, say(track.label))
  if part.lined {
    block(sticky: true, below: between + 0.3mm, par(leading: 0.4em, title + h(0.7em) + note))
    let longest = widest(part.tracks.map(track => track.label), little)
    grid(
      columns: (if longest * 0.85 > look.width * 0.26 { 26% } else { auto }, 1fr), column-gutter: 0.6em, row-gutter: between,
      ..for track in part.tracks { (pad(top: box-side(look) / 2 - 0.72mm, named(track)), ticks(track, look)) },
    )
  } else {
    let all = for track in part.tracks { (box(named(track) + h(0.3em) + ticks(track, look)),) }
    par((title, ..all).join([ #h(0.8em, weak: true)]))
    if part.note != "" { block(above: between + 0.3mm, note) }
  }
}

#let dial(arc, side, look) = box(width: side, height: side, {
  let r = side / 2
  let at(angle) = (r + r * calc.sin(angle), r - r * calc.cos(angle))
  let sweep = calc.min(arc.degrees, 360) * 1deg
  let rim = range(25).map(n => at(arc.facing * 1deg - sweep / 2 + sweep * n / 24))
  place(circle(radius: r, fill: look.plate, stroke: 0.3pt + look.rule))
  place(polygon(
    fill: if not look.ink { color-mix(look.deep, 32%) }, stroke: (paint: look.deep, thickness: if look.ink { 1pt } else { 0.5pt }, join: "round"),
    ..if sweep < 360deg { ((r, r),) }, ..rim,
  ))
  // The unit, facing up.
  let hull = ((0, -0.46), (0.22, -0.18), (0.22, 0.36), (-0.22, 0.36), (-0.22, -0.18))
  place(polygon(fill: look.deep, ..hull.map(((x, y)) => (r + x * r, r + y * r))))
})

#let dial-side(look) = look.body * (2.1 + 0.45 * air(look))
#let arcs-width(part, look) = part.arcs.len() * (dial-side(look) + 2.9 * small(look.body))

#let arcs(part, look) = par(leading: 1mm, for arc in part.arcs {
  box(width: arcs-width((arcs: (arc,)), look) - 0.01pt, grid(
    columns: 2, column-gutter: 0.6mm, align: horizon + left,
    dial(arc, dial-side(look), look),
    text(size: small(look.body), stack(spacing: 0.35em, text(weight: 700, fill: look.deep, arc.label), text(fill: look.faint)[#arc.degrees°])),
  ))
})
