// Where a card's blocks and its picture go, under its heading.
#import "style.typ": *
#import "blocks.typ": draw
#import "marks.typ": arcs-width

#let gap(look) = look.body * (0.5 + 0.14 * air(look))

// The most of a picture that may be cropped, and the share of a card that makes it a good size.
#let most-cropped = 0.12
#let good-share = 0.055
// The shares of a card's width that a picture may take, and the most that a panel may grow beside it.
#let shares = (0.5, 0.43, 0.36, 0.3, 0.24, 0.18, 0.12)
#let most-lift = 5mm

// Places to tick stand at the foot of the card.
#let parted(face) = {
  let blocks = face.blocks.filter(part => not (face.bare and part.type == "Arcs"))
  let foot = blocks.position(part => part.type == "Tracks" and not part.roll)
  if foot == none { (blocks, ()) } else { (blocks.slice(0, foot), blocks.slice(foot)) }
}

// Dials take little height beside the words that come before them.
#let stacked(blocks, look) = for (number, part) in blocks.enumerate() {
  let beside(n) = (
    n > 0 and n < blocks.len() and blocks.at(n).type == "Arcs" and blocks.at(n - 1).type == "Prose"
      and arcs-width(blocks.at(n), look) < look.width * 0.5
  )
  if beside(number) { continue }
  block(above: gap(look), width: 100%, if beside(number + 1) {
    let dials = blocks.at(number + 1)
    grid(columns: (1fr, arcs-width(dials, look)), column-gutter: 2mm, draw(part, look), draw(dials, look))
  } else { draw(part, look) })
}

// Lines to write on, in what room is left.
#let ruled(height, look) = {
  let count = calc.floor((height - 1mm) / 5mm)
  if count > 0 {
    curve(stroke: 0.25pt + look.rule.lighten(35%), ..for n in range(count) {
      let y = (n + 1) * (height - 1mm) / count
      (curve.move((0pt, y)), curve.line((look.width, y)))
    })
  }
}

#let spare(look) = block(height: 1fr, width: 100%, layout(size => ruled(size.height, look)))

#let height-of(blocks, look) = if blocks.len() == 0 { 0pt } else { measure(stacked(blocks, look), width: look.width).height }

// A few tracks are kept together, so that a card never continues with the last line of them.
#let at-foot(blocks, look) = if blocks.len() > 0 {
  let lines = blocks.map(part => if part.type == "Tracks" { part.tracks.map(track => 1 + calc.quo(track.boxes, 20) + calc.quo(track.label.len(), 20) + calc.quo(track.runs.len(), 4)).sum(default: 0) } else { 99 })
  // On a small card even a few may be deeper than a whole side. Measuring them is slow.
  let is-small = look.width < 100mm or look.depth < 55mm
  let whole = lines.sum() * look.body < 130pt and not (is-small and height-of(blocks, look) > look.depth)
  block(above: gap(look), width: 100%, breakable: not whole, stacked(blocks, look))
}

#let plain(face, look) = {
  let (main, foot) = parted(face)
  stacked(main, look)
  if not face.is_back { spare(look) }
  at-foot(foot, look)
}

// How to make `blocks` as deep as `height`: by taller panels, and then by what is `left`.
#let stretched(blocks, height, look) = {
  let natural = height-of(blocks, look)
  let rows = calc.round((height-of(blocks, look + (lift: 1mm)) - natural) / 1mm)
  let extra = calc.max(0pt, height - natural)
  let lift = if rows == 0 { 0pt } else { calc.min(extra / rows, most-lift) }
  (lift: lift, left: extra - lift * rows)
}

#let beside-picture(width, look) = look + (width: look.width - width - gap(look))

// The best picture of this shape to stand beside `blocks` in `room`, if its worth can pass `least`.
// Its worth is its area, less `waste` times what it leaves over beside it.
#let fit-beside(blocks, aspect, room, least, waste, look) = {
  let whole = calc.min(room, look.width / aspect)
  if blocks.len() == 0 and whole * aspect / look.width >= 1 - most-cropped {
    return (width: look.width, height: whole, worth: look.width.mm() * whole.mm())
  }
  let tabled = blocks.any(part => part.type not in ("Panels", "Facts", "Prose", "Arcs"))
  let best = none
  for width in shares.map(share => calc.min(look.width * share, room * aspect)).dedup() {
    if width.mm() * width.mm() / aspect / (1 - most-cropped) <= least { break }
    if tabled and look.width - width < 30 * look.body { continue }
    let narrow = beside-picture(width, look)
    let needed = height-of(blocks, narrow)
    if needed > room or width < needed * aspect * (1 - most-cropped) { continue }
    let height = calc.max(needed, width / aspect)
    let fill = stretched(blocks, height, narrow)
    let worth = width.mm() * height.mm() - waste * narrow.width.mm() * fill.left.mm()
    if worth > least { (least, best) = (worth, (width: width, height: height, worth: worth, ..fill)) }
  }
  best
}

#let picture-row(blocks, file, size, look) = {
  let picture = block(radius: 0.8mm, clip: true, stroke: 0.4pt + look.rule, image(file, width: size.width, height: size.height, fit: "cover"))
  block(above: gap(look), width: 100%, breakable: false, if "lift" not in size { align(center, picture) } else {
    let narrow = beside-picture(size.width, look) + (lift: size.lift)
    let beside = stacked(blocks, narrow) + block(height: size.left, ruled(size.left, narrow))
    grid(columns: (1fr, size.width), column-gutter: gap(look), beside, picture)
  })
}

#let aspect-of(file) = {
  let shape = measure(image(file, width: 10cm))
  shape.width / shape.height
}

// The picture stands beside the first blocks or the last, wherever it can be largest.
// The most crowded card may have no place for it, and then this gives none.
#let pictured(face, look, room, area) = {
  let (main, foot) = parted(face)
  let aspect = aspect-of(face.image)
  let count = main.len()
  let below = if foot.len() > 0 { height-of(foot, look) + gap(look) } else { 0pt }
  let words = count
  while words > 0 and main.at(words - 1).type in ("Prose", "Arcs") { words -= 1 }
  let spans = (..range(1, calc.min(count, 3) + 1).map(end => (0, end)), (0, count), (words, count), (count, count)).dedup()
  let largest(room) = {
    let best = (worth: 0)
    for (start, end) in spans {
      let others = (main.slice(0, start), main.slice(end)).map(blocks => if blocks.len() > 0 { height-of(blocks, look) + gap(look) } else { 0pt })
      let left = room - others.sum() - gap(look) - 0.2mm
      // Beside the first blocks it looks best, so another place must be much better.
      let least = best.worth * if start > 0 { 1.25 } else { 1 }
      // After the last block come lines to write on. Anywhere else, what is left over is a hole.
      let waste = if end == count { 0.3 } else { 4 }
      let size = if left > 6mm { fit-beside(main.slice(start, end), aspect, left, least, waste, look) }
      if size != none and size.worth > least { best = size + (start: start, end: end) }
    }
    best
  }
  // With no room for a good one, the tracks overflow, and then the picture itself.
  // So the card is set smaller, or continues.
  let good = area * good-share * if face.bare { 0.5 } else { 1 }
  let best = largest(room - below)
  if best.worth < good { best = largest(room) }
  if best.worth < good {
    if face.bare { return none }
    let height = calc.min(room * 0.55, look.width / aspect)
    best = (width: height * aspect, height: height, start: count, end: count)
  }
  stacked(main.slice(0, best.start), look)
  picture-row(main.slice(best.start, best.end), face.image, best, look)
  stacked(main.slice(best.end), look)
  spare(look)
  at-foot(foot, look)
}
