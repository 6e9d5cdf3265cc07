// Where a card's blocks and its picture go, under its heading.
#import "style.typ": *
#import "blocks.typ": draw
#import "marks.typ": arcs-width

#let gap(look) = look.body * (0.5 + 0.14 * air(look))

// The most of a picture that may be cropped, and the share of a card that makes it a good size.
#let most-cropped = 0.12
#let good-share = 0.055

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

// A few tracks are kept together, so that a card never continues with the last line of them.
#let at-foot(blocks, look) = if blocks.len() > 0 {
  let lines = blocks.map(part => if part.type == "Tracks" { part.tracks.map(track => 1 + calc.quo(track.boxes, 20) + calc.quo(track.label.len(), 20) + calc.quo(track.runs.len(), 4)).sum(default: 0) } else { 99 })
  let whole = lines.sum() * look.body < 130pt
  block(above: gap(look), width: 100%, breakable: not whole, stacked(blocks, look))
}

#let plain(face, look) = {
  let (main, foot) = parted(face)
  stacked(main, look)
  if not face.is_back { spare(look) }
  at-foot(foot, look)
}

#let height-of(blocks, look) = if blocks.len() == 0 { 0pt } else { measure(stacked(blocks, look), width: look.width).height }

// The largest picture of this shape that can stand beside `blocks` in `room`, and be as tall as they.
#let fit-beside(blocks, aspect, room, look) = {
  let shares = if blocks.len() == 0 { (1,) } else { (0.5, 0.43, 0.36, 0.3, 0.24, 0.18, 0.12) }
  let tabled = blocks.any(part => part.type not in ("Panels", "Facts", "Prose", "Arcs"))
  for share in shares {
    let width = look.width * share
    if share > 0.12 and blocks.len() > 0 and width * 0.8 > room * aspect { continue }
    width = calc.min(width, room * aspect)
    if tabled and look.width - width < 30 * look.body { continue }
    let needed = height-of(blocks, look + (width: look.width - width - gap(look)))
    let height = calc.max(needed, width / aspect)
    if needed <= room and width / (height * aspect) >= 1 - most-cropped { return (width: width, height: height) }
  }
}

// The blocks beside a picture are made as tall as it is: by taller panels, and then by lines.
#let picture-row(blocks, file, size, look) = {
  let look = look + (width: look.width - size.width - gap(look))
  let picture = block(radius: 0.8mm, clip: true, stroke: 0.4pt + look.rule, image(file, width: size.width, height: size.height, fit: "cover"))
  if look.width < 12mm { return block(above: gap(look), width: 100%, align(center, picture)) }
  let natural = height-of(blocks, look)
  let rows = calc.round((height-of(blocks, look + (lift: 1mm)) - natural) / 1mm)
  let extra = calc.max(0pt, size.height - natural)
  let lift = if rows == 0 { 0pt } else if extra / rows < 6mm { extra / rows } else { 2mm }
  block(above: gap(look), breakable: false, grid(
    columns: (1fr, size.width), column-gutter: gap(look),
    {
      stacked(blocks, look + (lift: lift))
      let left = extra - lift * rows
      block(width: 100%, height: left, ruled(left, look))
    },
    picture,
  ))
}

// The picture stands beside the first blocks or the last, wherever it can be largest.
#let pictured(face, look, room, area) = {
  let (main, foot) = parted(face)
  let shape = measure(image(face.image, width: 10cm))
  let aspect = shape.width / shape.height
  let count = main.len()
  let below = if foot.len() > 0 { height-of(foot, look) + gap(look) } else { 0pt }
  let words = count
  while words > 0 and main.at(words - 1).type in ("Prose", "Arcs") { words -= 1 }
  let spans = (..range(1, calc.min(count, 3) + 1).map(end => (0, end)), (0, count), (words, count), (count, count)).dedup()
  let largest(room-beside) = {
    let best = (share: 0)
    for (start, end) in spans {
      let left = room-beside(start, end)
      let size = if left > 6mm { fit-beside(main.slice(start, end), aspect, left, look) }
      let share = if size != none { size.width / 1mm * size.height / area } else { 0 }
      // Beside the first blocks it looks best, so another place must be much better.
      if share > best.share * if start > 0 { 1.25 } else { 1 } { best = size + (share: share, start: start, end: end) }
    }
    best
  }
  let best = largest((start, end) => {
    let others = (main.slice(0, start), main.slice(end)).map(blocks => if blocks.len() > 0 { height-of(blocks, look) + gap(look) } else { 0pt })
    room - below - others.sum() - gap(look) - 0.2mm
  })
  // With no room for a good one, the card overflows, so that it is set smaller or continues.
  if best.share < good-share * if face.bare { 0.5 } else { 1 } {
    let forced = largest((start, end) => room * 0.5)
    if forced.share > best.share { best = forced }
  }
  stacked(main.slice(0, best.start), look)
  picture-row(main.slice(best.start, best.end), face.image, best, look)
  stacked(main.slice(best.end), look)
  spare(look)
  at-foot(foot, look)
}
