// A `Tracks` of `model/card.py`: run on in a line, with a line each, or as a roll of men.
#import "style.typ": *
#import "boxes.typ": *

// The fewest boxes of ammunition that a card shows, and those for an amount that is not known.
#let (fewest-shown, unknown-boxes) = (20, 60)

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

// The names at the start of a ladder's rows, and their width.
#let gauge-names(labels, row, pen) = {
  let width = estimated-max-width(labels, pen.size) * 0.86 + 1.1mm
  let names = for label in labels { (block(height: row, align(horizon, text(fill: pen.faint, label))),) }
  (box(width: width, height: row * labels.len(), baseline: (at: horizon, shift: -0.75mm), stack(..names)), width)
}

// A track with several figures at each step, after their names. It is cut into lines to fit `room`.
#let ladder(track, pen, room) = {
  let (steps, row) = (steps-of(track, pen), row-height(track.gauges.len(), pen))
  let (names, names-width) = gauge-names(for gauge in track.gauges { (gauge.label,) }, row, pen)
  let (count, width) = steps
  let lines = calc.ceil(count / calc.max(1, calc.floor((room - names-width) / width)))
  let across = calc.ceil(count / lines)
  (width: names-width + across * width, lines: for some in step-groups(steps, across, pen) { (box(names + some),) })
}

#let roll-call(part, style) = {
  let pen = pen-of(style)
  let side = calc.max(min-side, style.font-size * if style.font-size > min-font-size { 1.14 + 0.04 * style.roominess } else { 0.9 })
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
  let above = style.font-size * (0.24 + 0.06 * style.roominess)
  grid(
    columns: (auto, 1fr, row + 0.8mm) * across,
    align: horizon,
    inset: (x, y) => (y: above, left: if calc.rem(x, 3) == 0 and x > 0 { 0.5em } else { 0pt }, right: if calc.rem(x, 3) < 2 { 0.3em } else { 0pt }),
    stroke: (bottom: 0.25pt + style.rule),
    ..range(down).map(row => range(across).map(column => man(row * across + column))).flatten(),
  )
}

#let tracks-title(words, fill) = text(weight: 800, fill: fill, tracking: 0.04em, upper(words))

// A track's label, and its boxes. Tracks recur but for their ammunition, so it comes without that.
#let label-and-boxes(track, pen) = (text(size: pen.size, track-label(track.label)), text(size: pen.size, track-boxes(track, pen)))

// The columns of lined tracks, and each one's label and boxes with their height. It needs a context.
#let lined-columns(tracks, width, pen) = {
  let parts = for (supply, ..track) in tracks { (label-and-boxes(track, pen),) }
  let widest = for column in array.zip(..parts) { (measure(stack(..column)).width + 0.1mm,) }
  let (label, hits) = (calc.min(width * 0.2, widest.first()), calc.min(width * 0.4, widest.last()))
  let (rate, over) = (2.3 * pen.size, 2.9 * pen.size)
  let room = width - label - hits - rate - over - 1mm
  // A small card has smaller boxes for ammunition, to keep them to a line.
  let side = if pen.side >= 3mm { pen.side } else { calc.max(min-side, calc.min(room / fewest-shown / 1.045, pen.side)) }
  let across = calc.max(5, 5 * calc.floor(room / side / 5.22))
  let line = row-height(1, pen)
  let heads = for (words, boxes) in parts {
    let height = if (label, hits) == widest { line } else {
      calc.max(measure(words, width: label).height + pen.side / 2 - 0.72mm, measure(boxes, width: hits).height, line)
    }
    ((words: words, boxes: boxes, height: height),)
  }
  ((pen: pen, label: label, hits: hits, rate: rate, side: side, across: across), heads)
}

// Where the parts of lined tracks go, the least room that each needs, and the rows of ammunition
// that they could gain, in order: single shots before bursts. It needs a context.
#let lined-plan(part, style) = {
  let (columns, heads) = lined-columns(part.tracks, style.width, pen-of(style))
  let (rows, heights, wanted) = ((), (), ())
  for (n, (supply,)) in part.tracks.enumerate() {
    let least = 1
    if supply != none {
      let ((count, left), is-burst) = (supply-boxes(supply), supply.each > 1)
      least = calc.max(1, calc.ceil(calc.min(left, fewest-shown) / columns.across))
      let most = calc.min(calc.ceil(count / columns.across), if is-burst { 3 } else { 8 })
      for more in range(least + 1, most + 1) { wanted.push((int(is-burst), more, n)) }
    }
    rows.push(least)
    heights.push(calc.max(heads.at(n).height, least * columns.side))
  }
  (columns: columns, heads: heads, rows: rows, heights: heights, wanted: wanted.sorted())
}

// The plan with more rows of ammunition, as far as `spare` goes.
#let grown(plan, spare) = {
  let (rows, heights, columns) = plan
  for (_, count, n) in plan.wanted {
    let more = count * columns.side - heights.at(n)
    if more <= spare and rows.at(n) == count - 1 {
      rows.at(n) = count
      if more > 0pt {
        heights.at(n) += more
        spare -= more
      }
    }
  }
  plan + (rows: rows, heights: heights, spare: spare)
}

// Small print whose middle is this far down.
#let level(words, depth, pen) = text(fill: pen.faint, top-edge: depth + cap-height / 2, words)

// What comes before a track's ammunition.
#let line-head(head, rate, columns) = block(width: columns.label + columns.hits + columns.rate + 1.5mm, height: head.height, stack(
  dir: ltr, block(width: columns.label, inset: (top: columns.pen.side / 2 - 0.72mm), head.words), 1mm,
  block(width: columns.hits, head.boxes),
  block(width: columns.rate, align(right, level(rate, columns.side / 2, columns.pen))),
))

// Every other weapon's boxes are shaded, or two weapons would read as one grid.
#let track-line(head, supply, rows, columns, is-shaded) = {
  if supply == none { return line-head(head, "", columns) }
  let (pen, side, across) = columns
  let (count, marked, over) = supply-shown(supply, rows * across)
  let pen = pen + (side: side) + if is-shaded { (fill: pen.faint.transparentize(88%)) }
  stack(
    dir: ltr, line-head(head, burst(supply), columns),
    ..if count > 0 { (box-rows(count, marked, across, pen), 0.5mm) },
    ..if over != "" { (level(user-text(over, blank: 2em), side * (calc.max(1, calc.ceil(count / across)) - 0.5), pen),) },
  )
}

#let lined-heading(title, note, dark, faint) = close-set(tracks-title(title, dark) + h(0.7em) + text(fill: faint, user-text(note)))

// With `is-drawn` off, it only takes up its room.
#let lined-tracks(part, plan, style, is-drawn: true) = {
  let (columns, heads, rows, heights) = plan
  let between = columns.pen.gap
  set text(size: columns.pen.size)
  let heading = if is-drawn { lined-heading(part.title, part.note, style.dark, style.faint) } else { hide(lined-heading(part.title, part.note, black, black)) }
  block(sticky: true, breakable: false, below: between + 0.3mm, heading)
  for (n, height) in heights.enumerate() {
    // A card never continues with one line alone.
    block(
      above: between, height: height, breakable: false, sticky: n == heights.len() - 2,
      if is-drawn { track-line(heads.at(n), part.tracks.at(n).supply, rows.at(n), columns, calc.odd(n)) },
    )
  }
}

#let run-on-tracks(part, style) = {
  let pen = pen-of(style)
  let between = pen.gap
  set text(size: pen.size)
  set par(leading: between)
  let (ladders, others) = ((), ())
  for track in part.tracks {
    if track.gauges.len() > 1 { ladders.push(ladder(track, pen, style.width)) } else { others.push(inline-track(track, pen)) }
  }
  // A ladder's own names say what it is.
  let run-on = block((if ladders.len() == 0 { (tracks-title(part.title, style.dark),) } + others).join(wide-space))
  if ladders.len() == 1 and ladders.first().lines.len() == 1 and style.width - ladders.first().width > 19 * pen.size {
    let (width, lines) = ladders.first()
    block(breakable: false, stack(dir: ltr, lines.first(), 2mm, block(width: style.width - width - 2mm, run-on)))
  } else {
    for one in ladders { for line in one.lines { block(below: between + 0.2mm, breakable: false, line) } }
    run-on
  }
  // The most crowded card leaves out how to use its tracks.
  if part.note != "" and not style.compact { block(above: between + 0.3mm, text(fill: style.faint, user-text(part.note))) }
}

#let tracks(part, style) = if part.roll { roll-call(part, style) } else if part.lined and not style.compact {
  context lined-tracks(part, lined-plan(part, style), style)
} else { run-on-tracks(part, style) }
