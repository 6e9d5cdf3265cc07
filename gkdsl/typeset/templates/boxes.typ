// Boxes and circles to tick, with any figures in them.
//
// They are in the same colours for every nation, and hold no `place`, `grid` or `par`, which have a location.
// So Typst sets each of them once, and not once for each card.
#import "style.typ": *

#let min-side = 1.9mm

// All that a drawing needs of a style.
#let pen-of(style) = (
  side: calc.max(min-side, style.font-size * if style.compact { 0.9 } else { 1.14 + 0.07 * style.roominess }),
  size: small(style.font-size), gap: 0.6mm + 0.25mm * style.roominess, fill: style.panel-fill, faint: style.faint,
  even-digits: style.even-digits,
)

// A cross, drawn three times over to make it bold.
#let cross(left, top, width, height) = for nudge in (-0.07, 0, 0.07) {
  let (near, far) = (left + (0.12 + nudge) * width, left + (0.88 + nudge) * width)
  let (high, low) = (top + 0.12 * height, top + 0.88 * height)
  (curve.move((near, high)), curve.line((far, low)), curve.move((far, high)), curve.line((near, low)))
}

// The lines of some boxes that touch, for a `curve`.
#let lattice(left, top, across, down, width, height) = if across > 0 and down > 0 {
  let (right, bottom) = (left + across * width, top + down * height)
  (curve.move((left, top)), curve.line((right, top)), curve.line((right, bottom)), curve.line((left, bottom)), curve.close(mode: "straight"))
  for n in range(1, across) { (curve.move((left + n * width, top)), curve.line((left + n * width, bottom))) }
  for n in range(1, down) { (curve.move((left, top + n * height)), curve.line((right, top + n * height))) }
}

// Rows of boxes, in fives. One shape for all of them is far quicker to set than one for each.
#let box-rows(count, marked, across, pen) = {
  let (side, five) = (pen.side, 5.22 * pen.side)
  let (full, last) = (calc.quo(count, across), calc.rem(count, across))
  curve(
    fill: pen.fill, stroke: 0.35pt + pen.faint,
    ..for n in range(calc.quo(across, 5)) { lattice(n * five, 0pt, 5, full + int(5 * n + 5 <= last), side, side) },
    ..lattice(calc.quo(last, 5) * five, full * side, calc.rem(last, 5), 1, side, side),
    ..for n in range(calc.clamp(marked, 0, count)) {
      cross(calc.quo(calc.rem(n, across), 5) * five + calc.rem(n, 5) * side, calc.quo(n, across) * side, side, side)
    },
  )
}

#let boxes(count, marked, pen) = {
  let tens = for first in range(0, count, step: 10) {
    (box(baseline: pen.side / 2 - 0.75mm, box-rows(calc.min(10, count - first), marked - first, 10, pen)),)
  }
  if count > 0 { tens.join(h(pen.side * 0.22, weak: true) + sym.zws) }
}

#let row-height(rows, pen) = if rows == 1 { calc.max(pen.side, pen.size * 1.1) } else { calc.max(pen.side * 0.76, pen.size * 1.05) }

// Figures in the middle of equal cells. Those of one width are one justified line, which is quick to set.
#let spread(figures, width, height, even-digits, style) = {
  let (groups, length, pad) = ((), 0, "\u{a0}")
  for figure in figures {
    if even-digits and figure.len() == length { groups.last().push(figure) } else { groups.push((figure,)); length = figure.len() }
  }
  stack(dir: ltr, ..for some in groups {
    let words = text(spacing: 10%, kerning: false, ..style, pad + some.join(pad * 2) + pad) + linebreak(justify: true)
    (block(width: some.len() * width, height: height, align(center + horizon, words)),)
  })
}

// Some steps of a track, each with a figure from each of `rows`. The steps of a bonus have no boxes.
#let step-strip(rows, is-bonus, marked, width, pen) = {
  let (count, row) = (rows.first().len(), row-height(rows.len(), pen))
  let height = row * rows.len()
  let outline = if not is-bonus {
    let crosses = for n in range(calc.min(count, marked)) { cross(n * width, 0pt, width, height) }
    (curve(fill: pen.fill, stroke: 0.35pt + pen.faint, ..lattice(0pt, 0pt, count, 1, width, height), ..crosses), -height)
  }
  let lines = for (number, figures) in rows.enumerate() {
    (spread(figures, width, row, pen.even-digits, (weight: if number == 0 and rows.len() > 1 { 700 } else { 400 }) + if is-bonus { (fill: pen.faint) }),)
  }
  box(width: count * width, height: height, baseline: (at: horizon, shift: -0.75mm), stack(..outline, ..lines))
}

// The figures of each gauge for the steps that are printed, how many those are, and a step's width.
#let steps-of(part, pen) = {
  let lead = part.at("lead", default: 0)
  let rows = for gauge in part.gauges { (gauge.values.slice(0, lead + part.boxes),) }
  let width = calc.max(pen.side, pen.size * (0.35 + 0.49 * calc.max(..rows.map(most-letters))))
  (rows: rows, lead: lead, count: lead + part.boxes, marked: part.marked, width: width)
}

// The steps, in groups of so many.
#let step-groups(steps, across, pen) = {
  let (rows, lead, count, marked, width) = steps
  for first in range(0, count, step: across) {
    let last = calc.min(count, first + across)
    let split = calc.clamp(lead, first, last)
    (for (start, end, is-bonus) in ((first, split, true), (split, last, false)) {
      if start < end {
        step-strip(for row in rows { (row.slice(start, end),) }, is-bonus, calc.max(0, marked - calc.max(0, start - lead)), width, pen)
      }
    },)
  }
}

#let own-boxes(part, pen) = if part.gauges.len() == 0 { boxes(part.boxes, part.marked, pen) } else {
  for group in step-groups(steps-of(part, pen), 5, pen) { group }
}

#let circles(count, marked, side, pen) = {
  let (full, empty) = (pen.faint, pen.fill).map(fill => {
    box(width: side, height: side, radius: 50%, stroke: 0.4pt + pen.faint, fill: fill, baseline: side / 2 - 0.35em)
  })
  let all = (full,) * calc.min(marked, count) + (empty,) * calc.max(0, count - marked)
  all.chunks(5).map(five => box(five.join(h(0.3mm)))).join(h(0.8mm))
}
