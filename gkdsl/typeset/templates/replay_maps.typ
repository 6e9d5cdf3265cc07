// The table after each turn of a replay. One side is dark and the other pale, for a grey printer.
#import "/style.typ": *

#let data = json("data.json")
#let unit = data.square * 1mm
#let (width, depth) = data.squares.map(n => n * unit)
#let (open-ground, brass) = (rgb("#f6f3e7"), rgb("#94700f"))
#show: base-style
#set page(width: auto, height: auto, margin: 5mm, fill: white)
#set text(size: 9pt)

#let at(pair) = pair.map(n => n * 1mm)
#let put((x, y), body) = place(dx: x, dy: y, place(center + horizon, body))
#let join(start, end, ..pen) = place(line(start: start, end: end, stroke: pen.named()))

// Each pattern repeats after two squares.
#let ground(hex, pattern) = {
  let (paint, ink) = (rgb(hex), rgb(hex).darken(20%))
  let mark = (
    trees: circle(radius: 1.25mm, fill: paint.darken(11%), stroke: 0.4pt + ink),
    blocks: rect(width: 2.7mm, height: 2mm, fill: paint.darken(11%), stroke: 0.4pt + ink),
    stones: polygon.regular(vertices: 3, size: 1.5mm, fill: ink),
    dots: circle(radius: 0.25mm, fill: ink),
    waves: text(size: 11pt, fill: ink, "~"),
  ).at(pattern)
  tiling(size: (8.6mm, 8.6mm), {
    place(square(size: 8.6mm, fill: paint))
    for spot in ((2, 1.8), (6.5, 2.6), (2.5, 6.7), (6.7, 6.2)) { put(at(spot), mark) }
  })
}
#let terrain = {
  for (look, runs) in data.ground {
    let outline = runs.map(((x, y, n)) => {
      let corners = ((x, y), (x + n, y), (x + n, y + 1), (x, y + 1)).map(c => c.map(n => n * unit))
      (curve.move(corners.first()), ..corners.slice(1).map(curve.line), curve.close())
    })
    place(curve(fill: rgb(look.first()), ..outline.flatten()))
    place(curve(fill: ground(..look), ..outline.flatten()))
  }
  let pen(n) = (paint: black.transparentize(if calc.rem(n, 5) == 0 { 80% } else { 94% }), thickness: 0.3pt)
  for n in range(data.squares.first()) { join((n * unit, 0mm), (n * unit, depth), ..pen(n)) }
  for n in range(data.squares.last()) { join((0mm, depth - n * unit), (width, depth - n * unit), ..pen(n)) }
}

#let objective(spot, radius) = {
  put(spot, circle(radius: radius, fill: gold.transparentize(85%), stroke: (paint: brass, thickness: 1pt, dash: "dash-dotted")))
  place(dx: spot.first(), dy: spot.last(), polygon(fill: gold, stroke: 0.7pt + brass, ..((0, 1), (0, -3), (3, -2), (0, -1)).map(at)))
}
#let shape(side, kind) = {
  let paint = (fill: side-fills.at(side), stroke: 0.7pt + side-inks.at(side))
  let corners(..points) = polygon(..paint, ..points.pos().map(at))
  (
    rect(width: 5.4mm, height: 4mm, radius: 0.4mm, ..paint),
    corners((0, 2.2), (1.4, 0), (4.6, 0), (6, 2.2), (4.6, 4.4), (1.4, 4.4)),
    circle(radius: 2.6mm, ..paint),
    corners((0, 3.2), (3.2, 0), (6.4, 3.2), (3.2, 6.4)),
  ).at(calc.rem(data.kinds.at(kind), 4))
}
#let arrowhead((x, y), angle, paint, back, long) = place(dx: x, dy: y, rotate(angle, origin: top + left, {
  place(polygon(fill: paint, stroke: 0.3pt + white, (-back, 0mm), (-back - long, long * 0.45), (-back - long, -long * 0.45)))
}))
#let facing((x, y), angle) = place(dx: x, dy: y, rotate(angle, origin: top + left, {
  let chevron = curve.with(curve.move(at((3.2, -1.3))), curve.line(at((4.2, 0))), curve.line(at((3.2, 1.3))))
  for (paint, thickness) in ((white, 2.4pt), (luma(20), 1.3pt)) { place(chevron(stroke: (paint: paint, thickness: thickness, cap: "round", join: "round"))) }
}))
#let trail(start, end, side) = if start != end {
  join(start, end, paint: side-inks.at(side).transparentize(76%), thickness: 1.5mm, cap: "round")
  put(start, circle(radius: 0.6mm, fill: white, stroke: 0.5pt + side-inks.at(side)))
}
#let shot(side, start, end, did-harm, short: 2.6mm) = {
  let (ink, angle) = (side-inks.at(side), calc.atan2(..end.zip(start).map(((b, a)) => (b - a).mm())))
  let stop = (end.first() - (short + 1mm) * calc.cos(angle), end.last() - (short + 1mm) * calc.sin(angle))
  join(start, stop, ..if did-harm { (paint: ink, thickness: 1.1pt) } else { (paint: ink.transparentize(35%), thickness: 0.45pt, dash: (2pt, 2pt)) })
  arrowhead(end, angle, ink, short, if did-harm { 2.6mm } else { 1.4mm })
}
#let wreck(spot, ink, is-new) = {
  let ray(n) = (calc.cos(n * 18deg), calc.sin(n * 18deg)).map(c => c * if calc.even(n) { 3.2mm } else { 1.8mm })
  if is-new { place(dx: spot.first(), dy: spot.last(), polygon(fill: rgb("#ffc93c"), stroke: 0.4pt + rgb("#d9731a"), ..range(20).map(ray))) }
  for turn in (45deg, -45deg) { put(spot, rotate(turn, rect(width: 3mm, height: 0.6mm, fill: ink))) }
}

#let board(map) = box(width: width, height: depth, {
  place(box(width: width, height: depth, fill: open-ground, stroke: 0.8pt + luma(60), clip: true, {
    terrain
    objective(at(data.objective), data.radius * 1mm)
    for it in map.counters { trail(at(it.from), at(it.place), it.side) }
    for (side, start, end, did-harm) in map.fire { shot(side, at(start), at(end), did-harm) }
  }))
  for n in range(0, data.squares.first() + 1, step: 5) { put((n * unit, depth + 3mm), text(size: 8pt, fill: luma(90), str(n))) }
  for n in range(0, data.squares.last() + 1, step: 5) { put((-3.2mm, depth - n * unit), text(size: 8pt, fill: luma(90), str(n))) }
  for it in map.counters {
    let (spot, ink) = (at(it.spot), side-inks.at(it.side))
    join(at(it.place), spot, paint: luma(40), thickness: 0.35pt)
    if it.is_out { wreck(at(it.place), ink, it.is_new_loss) } else { put(at(it.place), circle(radius: 0.5mm, fill: ink)) }
    if it.facing != none and not it.is_out { facing(spot, it.facing * 1rad) }
  }
  for it in map.counters {
    let (spot, ink) = (at(it.spot), side-inks.at(it.side))
    if it.is_out { put(spot, box(fill: white.transparentize(20%), inset: 0.3mm, radius: 0.4mm, text(size: 6.5pt, fill: ink, it.tag))) } else {
      put(spot, shape(it.side, it.kind))
      put(spot, text(size: (9pt, 7.5pt, 6pt).at(it.tag.len() - 2), weight: 700, fill: (white, ink).at(it.side), it.tag))
    }
  }
})

#let key = grid(columns: (auto, 1fr) * 5, column-gutter: 1.5mm, row-gutter: 3.8mm, ..{
  let (middle, left, right, ink) = (at((4, 1)), at((0.5, 1)), at((8, 1)), side-inks.first())
  let entry(name, drawing) = (box(width: 8mm, height: 2mm, drawing), user-text(name))
  for kind in data.kinds.keys() { entry(kind, put(middle, shape(0, kind))) }
  entry("facing", facing(at((0.3, 1)), 0deg))
  entry("move", trail(left, at((7.5, 1)), 0))
  entry("fire, with harm", shot(0, left, right, true, short: 0mm))
  entry("fire, no harm", shot(0, left, right, false, short: 0mm))
  entry("lost this turn", wreck(middle, ink, true))
  entry("lost earlier", wreck(middle, ink, false))
  entry("objective", objective(middle, 2.4mm))
  for (name, look) in data.ground { entry(name, put(middle, rect(width: 7.5mm, height: 4.3mm, fill: ground(..look)))) }
  entry("true place", { join(at((2, 1)), right, paint: luma(40), thickness: 0.35pt); put(at((2, 1)), circle(radius: 0.5mm, fill: ink)) })
})

#let roster(army, names, side) = {
  block(below: 2.5mm, side-heading(side, army))
  for (name, tags) in names {
    let tags = tags.map(((tag, is-out)) => if is-out { strike(text(fill: luma(110), tag)) } else { text(weight: 700, fill: side-inks.at(side), tag) })
    par(hanging-indent: 3mm, user-text(name) + h(1.5mm) + tags.join(" "))
  }
}

#let sheet(map) = block(width: calc.max(width, 130mm) + 9mm, inset: (left: 6mm, right: 3mm), {
  grid(columns: (auto, 1fr), align: (bottom, bottom + right), column-gutter: 4mm, text(size: 15pt, weight: 800, map.title), user-text(data.title + ". " + data.setting + "."))
  block(above: 4mm, below: 9mm, board(map))
  if map.outcome != "" { block(below: 5mm, text(size: 11pt, weight: 700, user-text(map.outcome))) }
  key
  block(above: 5mm, grid(columns: (1fr, 1fr), column-gutter: 6mm, ..range(2).map(n => roster(data.armies.at(n), map.rosters.at(n), n))))
})

#if data.has_pages { data.maps.map(sheet).join(pagebreak()) } else {
  grid(columns: calc.floor(calc.sqrt(data.maps.len())), gutter: 10mm, ..data.maps.map(sheet))
}
