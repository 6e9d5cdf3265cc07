// Price against fair price. Each place is given as a share of the axes.
#import "/style.typ": *

#let data = json("data.json")
#let side = 168mm
#let ink = (rgb("#2f5d7c"), rgb("#c4552b"), rgb("#5f7d32"))
#show: base-style
#set page(width: 200mm, height: auto, margin: 9mm, fill: white)
#set text(size: 9.5pt)

#let at(x, y) = (x * side, (1 - y) * side)
#let put((x, y), body) = place(dx: x, dy: y, place(center + horizon, body))
// A shape as well as a colour for each kind, so that it survives a grey printer.
#let marker(kind) = {
  let n = calc.rem(data.kinds.position(k => k == kind), 3)
  let paint = (fill: ink.at(n), stroke: 0.3pt + white)
  (circle(radius: 1.1mm, ..paint), polygon.regular(vertices: 3, size: 2.9mm, ..paint), square(size: 1.9mm, ..paint)).at(n)
}
#let overlap(a, b) = a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h

#par(text(size: 15pt, weight: 800)[Price against worth, within each kind])
#block(above: 4mm, below: 3mm, {
  for kind in data.kinds { box(marker(kind), baseline: -0.1mm) + h(1.2mm) + upper(kind.first()) + kind.slice(1) + h(5mm) }
  box(width: 3.2mm, height: 3.2mm, fill: rgb("#efede6"), baseline: 0.4mm) + h(1.2mm) + [Fair, to within #data.margin×]
})
#pad(left: 13mm, bottom: 11mm, box(width: side, height: side, stroke: 0.5pt + luma(150), context {
  let b = data.band
  place(polygon(fill: rgb("#efede6"), at(0, 0), at(b, 0), at(1, 1 - b), at(1, 1), at(1 - b, 1), at(0, b)))
  for (name, share) in data.ticks {
    place(line(start: at(share, 0), end: at(share, 1), stroke: 0.3pt + luma(210)))
    place(line(start: at(0, share), end: at(1, share), stroke: 0.3pt + luma(210)))
    put((share * side, side + 3mm), text(size: 8pt, name))
    put((-4mm, (1 - share) * side), text(size: 8pt, name))
  }
  place(line(start: at(0, 0), end: at(1, 1), stroke: (paint: luma(130), thickness: 0.5pt, dash: "dashed")))
  put((side / 2, side + 8.5mm), text(weight: 700)[Threat Value])
  put((-11mm, side / 2), rotate(-90deg, box(width: side, text(weight: 700)[Fair TV: what its worth usually costs in its kind])))
  place(top + left, dx: 3mm, dy: 3mm, text(size: 12pt, weight: 700, fill: luma(150))[Bargains])
  place(bottom + right, dx: -3mm, dy: -3mm, text(size: 12pt, weight: 700, fill: luma(150))[Overpriced])
  let taken = ()
  for point in data.points {
    let (x, y) = at(point.x, point.y)
    put((x, y), marker(point.kind))
    taken.push((x: x - 1.1mm, y: y - 1.1mm, w: 2.2mm, h: 2.2mm))
  }
  // A name goes on the side away from the diagonal if it can, and nowhere if there is no room.
  for point in data.points.slice(0, calc.min(data.points.len(), 150)) {
    let (x, y) = at(point.x, point.y)
    let name = text(size: 7pt, fill: luma(50), user-text(point.name))
    let w = measure(name).width
    let spots = (x + 1.8mm, x - 1.8mm - w).map(x => (x: x, y: y - 1.25mm, w: w, h: 2.5mm))
    let spot = (if point.y > point.x { spots.rev() } else { spots }).find(spot => {
      spot.x > 0mm and spot.x + w < side and not taken.any(other => overlap(spot, other))
    })
    if spot != none {
      taken.push(spot)
      put((spot.x + w / 2, y), box(width: w + 0.1mm, name))
    }
  }
}))
