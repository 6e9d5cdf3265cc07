// A TO&E: boxes and lines, a row at a time, so that a page can end after any row.
#import "/book_style.typ": *

#let lead = 2mm // above each box
#let elbow = lead + 2.8mm // where a line meets a box's side

#let unit-box(one, width, style, root: false) = {
  let filled = root and not style.ink
  let body = block(
    width: width, inset: (x: 1.8mm, y: 1.7mm), radius: 0.8mm,
    fill: if filled { style.dark } else if one.is_formation and not style.ink { style.tint } else { white },
    stroke: if one.is_formation { 0.9pt } else { 0.45pt } + style.dark,
    {
      set text(size: if root { 10.5pt } else { 8.3pt }, fill: if filled { white } else { luma(20) })
      set par(leading: 0.42em)
      set align(if root { center } else { left })
      let faint = text.with(size: 0.84em, fill: if filled { white } else { style.faint })
      let paged(words) = grid(
        columns: (1fr, auto), align: (auto, bottom),
        words, if one.anchor != "" { faint(box(width: 2.9em, align(right, page-reference(one.anchor, style)))) },
      )
      let name = par({
        if one.times > 1 { text(weight: 800, fill: style.dark)[#one.times × ] }
        text(weight: if one.is_formation { 700 } else { 500 }, user-text(one.title, long: 16))
      })
      let details = (one.cost, one.remarks).filter(words => words != "")
      if details == () { paged(name) } else { name + block(above: 1.4mm, paged(faint(user-text(details.join(" · "), long: 16)))) }
    },
  )
  if one.anchor == "" { body } else { link(label(one.anchor), body) }
}

#let chart(part, style) = context {
  let pen = (paint: style.dark, thickness: 0.6pt, cap: "square")
  let draw(from, to) = place(line(start: from, end: to, stroke: pen))
  let many = part.bands.len() > 1
  // Further bands hang from a trunk down the left.
  let trunk = if many { 4mm } else { 0mm }
  let width = calc.min(56mm + part.depth * 2mm, column-width(style.width - trunk, part.across))
  let start = (style.width + trunk - part.across * (width + gutter) + gutter) / 2
  let left-of(column) = start + column * (width + gutter)
  let middle = (start + left-of(part.across) - gutter) / 2
  let step = calc.min(3.6mm, width * 0.45 / calc.max(1, part.depth))
  let root = unit-box(part.root, 72mm, style, root: true)
  let tall = measure(root).height
  let rows = (block(width: 100%, height: tall + 3mm, {
    draw((middle, tall), (middle, tall + 3mm))
    place(dx: middle - 36mm, root)
  }),)
  let total = tall
  for (number, band) in part.bands.enumerate() {
    for (line-number, row) in band.enumerate() {
      let boxes = row.map(one => if one != none { unit-box(one, width - one.rails.len() * step, style) })
      let sizes = boxes.map(one => measure(one).height)
      let bus = if number > 0 { 4mm } else { 0mm }
      let top = if line-number == 0 { bus + 3mm } else { lead }
      let height = top + calc.max(..sizes)
      total += height
      rows.push(block(width: 100%, height: height, breakable: false, {
        if line-number == 0 {
          let xs = range(row.len()).map(column => left-of(column) + width / 2)
          draw((if many { start - trunk } else { xs.first() }, bus), (xs.last(), bus))
          for x in xs { draw((x, bus), (x, top)) }
          if many { draw((start - trunk, 0mm), (start - trunk, bus)) }
        }
        if number + 1 < part.bands.len() { draw((start - trunk, 0mm), (start - trunk, height)) }
        for (column, (one, drawn, size)) in row.zip(boxes, sizes).enumerate() {
          if one == none { continue }
          let x(level) = left-of(column) + (level + 0.5) * step
          let depth = one.rails.len()
          for (level, runs-on) in one.rails.enumerate() {
            if runs-on or level + 1 == depth { draw((x(level), 0mm), (x(level), if runs-on { height } else { elbow })) }
          }
          if depth > 0 { draw((x(depth - 1), elbow), (x(depth - 0.5), elbow)) }
          if one.is_open { draw((x(depth), top + size), (x(depth), height)) }
          place(dx: left-of(column) + depth * step, dy: top, drawn)
        }
      }))
    }
  }
  // The header comes again on each page that the chart runs on to.
  let title = pad(bottom: 2.5mm, small-head(part.title, style))
  block(above: 5mm, inset: (bottom: 2mm), breakable: total > style.height * 0.3, grid(
    columns: 1fr, grid.header(title), ..((rows.slice(0, 2).join(),) + rows.slice(2)).map(grid.cell.with(breakable: false)),
  ))
}
