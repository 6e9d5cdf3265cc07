// Where a card's blocks and its picture go, under its heading.
// A card's `style` also has the `gap` between its blocks, and the `depth` of its page inside the margins.
#import "style.typ": *
#import "arcs.typ": arcs, arcs-width
#import "blocks.typ": drawers
#import "ornaments.typ": inked
#import "tables.typ": best-table-plan
#import "tracks.typ": grown, lined-plan, lined-tracks

// The most of a picture that may be cropped, and the share of a card that makes it a good size.
#let max-crop = 0.12
#let good-share = 0.055
// The shares of a card's width that a picture may take, and the most that a panel may grow beside it.
#let shares = (0.5, 0.43, 0.36, 0.3, 0.24, 0.18, 0.12)
#let max-extra-height = 5mm

// One block under another, but with the arcs beside the words before them, to save height.
#let stack-blocks(blocks, style) = while blocks.len() > 0 {
  let part = blocks.remove(0)
  let body = drawers.at(part.type)(part, style)
  if part.type == "Prose" and blocks.len() > 0 and blocks.first().type == "Arcs" {
    let width = arcs-width(blocks.first().arcs.len(), style.font-size, style.roominess)
    if width < style.width * 0.5 {
      body = stack(dir: ltr, spacing: 2mm, block(width: 100% - width - 2mm, body), block(width: width, arcs(blocks.remove(0), style)))
    }
  }
  block(above: style.gap, width: 100%, body)
}

// Lines to write on, in what room is left.
#let writing-lines(height, style) = {
  let count = calc.floor((height - 1mm) / 5mm)
  if count > 0 {
    curve(stroke: 0.25pt + style.rule.lighten(35%), ..for n in range(count) {
      let y = (n + 1) * (height - 1mm) / count
      (curve.move((0pt, y)), curve.line((style.width, y)))
    })
  }
}

// A block that takes the room that is left, and holds what `draw` makes of its height.
// Typst first tries it as deep as the whole page, and throws that away.
#let spare-room(depth, above, draw) = block(above: above, height: 1fr, width: 100%, layout(size => {
  if size.height < depth - 0.01mm { draw(size.height) }
}))

#let fill-with-lines(style) = spare-room(style.depth, 0pt, height => writing-lines(height, style))

#let height-of(blocks, style) = if blocks.len() == 0 { 0pt } else { measure(stack-blocks(blocks, style), width: style.width).height }

// The tracks, in the room that is left. Ammunition takes what it can, and the rest is to write on.
// It needs a context.
#let foot-blocks(blocks, is-back, pages, style) = {
  let last = blocks.at(-1, default: (type: none))
  if last.type != "Tracks" or not last.lined or style.compact {
    if not is-back { fill-with-lines(style) }
    stack-blocks(blocks, style)
  } else {
    stack-blocks(blocks.slice(0, -1), style)
    let plan = lined-plan(last, style)
    // Only a block of `1fr` learns what is spare, and it cannot overflow. So it draws the tracks,
    // and their empty shape after it keeps their room, or shows that they need another card.
    if pages > 1 { block(above: style.gap, height: 0pt) } else {
      spare-room(style.depth, style.gap, height => {
        let plan = grown(plan, height)
        place(block(width: style.width, height: style.depth, lined-tracks(last, plan, style) + writing-lines(plan.spare, style)))
      })
    }
    lined-tracks(last, plan, style, is-drawn: pages > 1)
  }
}

#let silhouette(picture, style) = {
  let ink = if style.solid == none { style.dark.lighten(55%) } else { style.dark }
  inked(picture.svg, ink, style.paper, width: picture.width * 1mm, height: picture.height * 1mm)
}

// The silhouette stands beside some of the blocks. Its place and size are given, so nothing is measured.
#let with-silhouette(blocks, picture, style) = {
  let (beside, width) = (blocks.slice(picture.start, picture.end), picture.width * 1mm)
  let narrow = style + (width: style.width - width - 2.5mm)
  let (words, under, is-cramped) = ((), (), false)
  for part in beside {
    if picture.has_arcs and part.type == "Arcs" { under.push(arcs(part, style)) } else { words.push(part) }
    if part.type == "Grid" and best-table-plan(part, narrow).is-cramped { is-cramped = true }
  }
  // It must not make a table's type smaller.
  if is-cramped { stack-blocks(blocks, style) } else {
    let words = if beside.len() == 0 { writing-lines(picture.height * 1mm + 1mm, narrow) } else { stack-blocks(words, narrow) }
    stack-blocks(blocks.slice(0, picture.start), style)
    block(above: style.gap, breakable: false, stack(
      dir: ltr, spacing: 2.5mm, block(width: narrow.width, words),
      block(width: width, align(center, stack(spacing: 1mm, silhouette(picture, style), ..under))),
    ))
    stack-blocks(blocks.slice(picture.end), style)
  }
}

// How to make `blocks` as tall as `height`: with taller panels, and then with empty space.
#let stretch-to(blocks, height, style) = {
  let natural = height-of(blocks, style)
  let rows = calc.round((height-of(blocks, style + (extra-height: 1mm)) - natural) / 1mm)
  let extra = calc.max(0pt, height - natural)
  let extra-height = if rows == 0 { 0pt } else { calc.min(extra / rows, max-extra-height) }
  (extra-height: extra-height, remaining: extra - extra-height * rows)
}

#let beside-picture(width, style) = style + (width: style.width - width - style.gap)

// The best size for a picture beside `blocks` in `room`, or none if no size scores over `min-score`.
// Its score is its area, less `waste` times what it leaves over beside it.
#let fit-beside(blocks, aspect, room, min-score, waste, style) = {
  let full-height = calc.min(room, style.width / aspect)
  if blocks.len() == 0 and full-height * aspect / style.width >= 1 - max-crop {
    return (width: style.width, height: full-height, score: style.width.mm() * full-height.mm())
  }
  let has-table = blocks.any(part => part.type not in ("Panels", "Facts", "Prose", "Arcs"))
  let best = none
  for width in shares.map(share => calc.min(style.width * share, room * aspect)).dedup() {
    if width.mm() * width.mm() / aspect / (1 - max-crop) <= min-score { break }
    if has-table and style.width - width < 30 * style.font-size { continue }
    let narrow = beside-picture(width, style)
    let needed = height-of(blocks, narrow)
    if needed > room or width < needed * aspect * (1 - max-crop) { continue }
    let height = calc.max(needed, width / aspect)
    let stretch = stretch-to(blocks, height, narrow)
    let score = width.mm() * height.mm() - waste * narrow.width.mm() * stretch.remaining.mm()
    if score > min-score { (min-score, best) = (score, (width: width, height: height, score: score, ..stretch)) }
  }
  best
}

#let picture-row(blocks, file, size, style) = {
  let picture = block(radius: style.radius, clip: true, stroke: 0.4pt + style.rule, image(file, width: size.width, height: size.height, fit: "cover"))
  block(above: style.gap, width: 100%, breakable: false, if "extra-height" not in size { align(center, picture) } else {
    let narrow = beside-picture(size.width, style) + (extra-height: size.extra-height)
    let beside = stack-blocks(blocks, narrow) + block(height: size.remaining, writing-lines(size.remaining, narrow))
    grid(columns: (1fr, size.width), column-gutter: style.gap, beside, picture)
  })
}

#let aspect-of(file) = {
  let shape = measure(image(file, width: 10cm))
  shape.width / shape.height
}

// The picture stands beside the first blocks or the last, wherever it can be largest.
// The most crowded card may have no place for it, and then this gives none.
#let body-with-picture(main, foot, face, style, room, area) = {
  let aspect = aspect-of(face.image)
  let count = main.len()
  let below = if foot.len() > 0 { height-of(foot, style) + style.gap } else { 0pt }
  let first-prose = count
  while first-prose > 0 and main.at(first-prose - 1).type in ("Prose", "Arcs") { first-prose -= 1 }
  let spans = (..range(1, calc.min(count, 3) + 1).map(end => (0, end)), (0, count), (first-prose, count), (count, count)).dedup()
  let largest(room) = {
    let best = (score: 0)
    for (start, end) in spans {
      let others = (main.slice(0, start), main.slice(end)).map(blocks => if blocks.len() > 0 { height-of(blocks, style) + style.gap } else { 0pt })
      let remaining = room - others.sum() - style.gap - 0.2mm
      // Beside the first blocks it looks best, so another place must be much better.
      let min-score = best.score * if start > 0 { 1.25 } else { 1 }
      // After the last block come lines to write on. Anywhere else, what is left over is a hole.
      let waste = if end == count { 0.3 } else { 4 }
      let size = if remaining > 6mm { fit-beside(main.slice(start, end), aspect, remaining, min-score, waste, style) }
      if size != none and size.score > min-score { best = size + (start: start, end: end) }
    }
    best
  }
  // With no room for a good one, the tracks overflow, and then the picture itself.
  // So the card is set smaller, or continues.
  let good = area * good-share * if face.compact { 0.5 } else { 1 }
  let best = largest(room - below)
  if best.score < good { best = largest(room) }
  if best.score < good {
    if face.compact { return none }
    let height = calc.min(room * 0.55, style.width / aspect)
    best = (width: height * aspect, height: height, start: count, end: count)
  }
  stack-blocks(main.slice(0, best.start), style)
  picture-row(main.slice(best.start, best.end), face.image, best, style)
  stack-blocks(main.slice(best.end), style)
}
