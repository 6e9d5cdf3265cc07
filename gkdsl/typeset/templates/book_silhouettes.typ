// Units' side views: the recognition chart that opens a nation, and those on the cover.
#import "/book_style.typ": *
#import "/ornaments.typ": inked

// Measuring it as an image would keep a second copy of it in memory.
#let own-size(svg) = {
  let (.., width, height) = svg.match(regex("viewBox=\"(.*?)\"")).captures.first().split(" ")
  (width: float(width) * 1pt, height: float(height) * 1pt)
}

// `scale` is a share of the drawing's own size, so that units can be compared.
#let drawn(svg, scale, ink, paper: white) = inked(svg, ink, paper, width: own-size(svg).width * scale)

#let caption(one, points, style) = {
  set align(center)
  par(leading: 0.36em, text(size: 8.3pt, weight: 700, user-text(one.title, long: 17)))
  let figures = (one.year, if one.cost != "" { one.cost + " " + points }).filter(words => words not in ("", none))
  block(above: 1.3mm, text(size: 7pt, fill: style.faint, figures.map(words => user-text(words) + " · ").join() + page-reference(one.anchor, style)))
}

// The rows of a chart with so many columns: each one's cells, its drawings' height and its own.
#let arranged(units, across, style) = {
  let width = column-width(style.width, across)
  let sizes = units.map(one => own-size(one.silhouette))
  let scale = calc.min(width / calc.max(..sizes.map(size => size.width)), 30mm / calc.max(..sizes.map(size => size.height)))
  let rows = units.zip(sizes).chunks(across).map(row => {
    let tall = calc.max(..row.map(((_, size)) => size.height)) * scale
    let lines = calc.max(..row.map(((one, _)) => calc.ceil(estimated-width(one.title, 8.3pt) / width)))
    (units: row.map(array.first), tall: tall, height: tall + 4.6mm + lines * 3.1mm)
  })
  (across: across, width: width, scale: scale, rows: rows, height: rows.map(row => row.height + 3mm).sum())
}

// It is as large as fills `room`, or leaves just enough of it for some cards, each `step` high.
#let recognition-chart(units, points, room, step, style) = {
  let spare(one) = {
    let left = room - one.height
    if left < 0mm { style.height - left } else if left < step + 9mm { left } else { calc.rem((left - 9mm) / 1mm, step / 1mm) * 1mm }
  }
  let choices = (3, 4, 5, 6).filter(n => n <= calc.max(4, units.len())).map(n => arranged(units, n, style))
  let best = choices.sorted(key: one => spare(one) + one.across * 6mm).first()
  // A chart of several pages has no height to aim at.
  if best.height > room { best = choices.at(if units.len() < 9 { 1 } else { 2 }) }
  let air = 1.5mm + if best.height > room { 0mm } else { calc.min(5mm, spare(best) / best.rows.len() / 2) }
  for row in best.rows {
    block(width: 100%, breakable: false, inset: (y: air), align(center, grid(
      columns: (best.width,) * row.units.len(), column-gutter: gutter,
      ..row.units.map(one => link(label(one.anchor), block(width: 100%, {
        block(height: row.tall, below: 1.6mm, align(bottom, drawn(one.silhouette, best.scale, style.dark)))
        caption(one, points, style)
      }))),
    )))
  }
}

// One large drawing, above a row of two and a row of three.
#let parade(svgs, room, ink, paper) = {
  let (rows, start) = ((), 0)
  for (count, share) in ((1, if svgs.len() == 1 { 0.9 } else { 0.42 }), (2, 0.24), (3, 0.2)) {
    let row = svgs.slice(calc.min(start, svgs.len()), calc.min(start + count, svgs.len()))
    if row == () { break }
    let sizes = row.map(own-size)
    let tall = calc.max(..sizes.map(size => size.height))
    let wide = (room.width - count * gutter) * row.len() / count
    let scale = calc.min(wide / sizes.map(size => size.width).sum(), room.height * share / tall)
    rows.push(grid(columns: row.len(), column-gutter: gutter, align: bottom, ..row.map(svg => drawn(svg, scale, ink, paper: paper))))
    start += count
  }
  align(center + horizon, stack(spacing: room.height * 0.06, ..rows))
}

// What is left of a nation's last page has a few of its units, drawn large.
#let tailpiece(svgs, style) = block(width: 100%, height: 1fr, layout(room => if room.height > 50mm {
  let inner = (width: room.width * 0.8, height: room.height - 20mm)
  block(width: 100%, height: room.height, parade(if room.height > 110mm { svgs } else { svgs.slice(0, 1) }, inner, style.rule, white))
}))
