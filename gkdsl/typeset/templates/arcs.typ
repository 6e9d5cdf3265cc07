// An `Arcs` of `model/card.py`: a small diagram of each fire arc.
#import "style.typ": *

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

#let diagram-side(font-size, roominess) = font-size * (2 + 0.4 * roominess)
#let arcs-width(count, font-size, roominess) = count * (diagram-side(font-size, roominess) + 2.9 * small(font-size))

#let captioned-arc(arc, side, size, inks) = box(width: side + 2.89 * size, height: side, {
  set text(size: size)
  let words = text(weight: 700, arc.label) + linebreak() + text(fill: inks.line)[#arc.degrees°]
  stack(dir: ltr, spacing: 0.6mm, arc-diagram(arc, side, inks), align(horizon, words))
})

#let arcs(part, style) = {
  let inks = (line: style.faint, fill: style.panel-fill, covered: if not style.ink { apart(style.accent.lighten(45%), white, black, least: 1.3) })
  for arc in part.arcs { captioned-arc(arc, diagram-side(style.font-size, style.roominess), small(style.font-size), inks) }
}
