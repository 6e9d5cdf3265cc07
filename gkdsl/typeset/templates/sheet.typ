// Whole pages, such as a roster.
#import "/style.typ": *
#import "/blocks.typ": draw
#import "/ornaments.typ": heading-ground, small-picture
#import "/army_blocks.typ": digest, tree

#let ruled(part, style) = {
  title-line(part.title, style)
  table(
    columns: part.headings.map(((_, share)) => share * 1fr), rows: (auto, 8mm), align: bottom,
    inset: 1mm, stroke: 0.35pt + style.rule,
    ..part.headings.map(((words, _)) => text(size: 7pt, weight: 700, fill: style.dark, words)),
    ..([],) * (part.headings.len() * part.rows),
  )
}

// Only such a table is sure to fit in a column.
#let is-short(grid) = grid.rows.len() <= 20 and (grid.rows, grid.notes).flatten().map(str.len).sum(default: 0) < 2500

// The pieces that a column may end after, each with the space above it.
#let pieces(blocks, style) = {
  let (size, banner) = (style.font-size, none)
  for one in blocks {
    let parts = if one.type != "Prose" { (one,) } else { one.paragraphs.map(words => one + (title: "", paragraphs: (words,))) }
    for (number, part) in parts.enumerate() {
      let body = {
        set text(size: size)
        if one.type == "Prose" and number == 0 { title-line(one.title, style) }
        draw(part, style)
      }
      if one.type == "Banner" { banner = body; continue }
      let gap = if banner != none { 1.4 } else if number == 0 { 1.1 } else { 0.72 }
      ((gap * size, block(width: style.width, breakable: false, if banner == none { body } else { stack(spacing: 0.7 * size, banner, body) })),)
      banner = none
    }
  }
}

// The blocks as the columns of one page, in the largest type that fits. None if that is too small to read.
#let one-page(blocks, count, height, style) = {
  if blocks.any(one => one.type == "Grid" and (one.headings.len() > 9 or not is-short(one))) { return none }
  let filled(tenths) = {
    let (stacks, used) = (((),), 0pt)
    for (gap, body) in pieces(blocks, style + (font-size: tenths * 0.1pt)) {
      let need = measure(body).height
      if need > height { return none }
      if used + gap + need > height { stacks.push(()); used = 0pt }
      if stacks.len() > count { return none }
      if used > 0pt { stacks.last().push(gap); used += gap }
      stacks.last().push(body)
      used += need
    }
    stacks.map(bodies => stack(..bodies))
  }
  let (best, low, high) = (none, 66, 90)
  while low <= high {
    let size = calc.quo(low + high, 2)
    let found = filled(size)
    if found == none { high = size - 1 } else { (best, low) = (found, size + 1) }
  }
  best
}

#let flowing(part, style, full-width) = {
  let body = style.font-size
  for one in part.blocks {
    let is-kept-whole = part.columns > 1 and one.type == "Grid" and is-short(one)
    if one.type == "Digest" {
      digest(one, style)
    } else if one.type == "Ruled" {
      block(above: body * 1.4, ruled(one, style))
    } else if one.type == "Tree" {
      block(above: body * 1.4, tree(one, style))
    } else if is-kept-whole and one.headings.len() > 9 {
      place(auto, float: true, scope: "parent", clearance: 4mm, block(width: 100%, align(left, draw(one, style + (width: full-width)))))
    } else {
      block(above: body * 1.4, width: 100%, sticky: one.type == "Banner", breakable: not is-kept-whole, draw(one, style))
    }
  }
}

#let sheet(part, data) = {
  let (width, height) = data.paper.map(side => side * 1mm)
  let (margin, gutter) = (calc.max(13, data.margin) * 1mm, 6mm)
  let full-width = width - 2 * margin
  let body = if part.columns > 1 { 7.8pt } else if part.is_roomy { 10.5pt } else { 9.5pt }
  let column = (full-width - (part.columns - 1) * gutter) / part.columns
  let style = palette(part.color, data.ink, theme: data.theme) + (font-size: body, width: column, figures: 1)
  if part.is_roomy { style += (roominess: 2, extra-height: 1.5mm) }
  let foot = calc.max(16, data.margin + 7.5) * 1mm
  set text(size: body, fill: style.text)
  set columns(gutter: gutter)
  set page(
    width: width, height: height, margin: (x: margin, top: margin, bottom: foot),
    columns: part.columns, footer-descent: 4.8mm,
    footer: text(size: 6.5pt, fill: style.faint)[#data.credit #h(1fr) #context here().page()],
  )
  let heading = if part.title != "" or part.columns == 1 { heading-ground(
    style, inset: (x: if style.ink { 0mm } else { 4mm }, y: 4mm), end: 4mm,
    grid(
      columns: (1fr, auto, if style.design == "slanted" { 7mm } else { 0mm }), align: horizon,
      text(fill: style.on-band, {
        par(title-text(user-text(part.title), 20pt, data.theme))
        block(above: 3mm, text(size: 9pt, user-text(part.subtitle)))
      }),
      if data.theme.logo != "" { pad(left: 3mm, small-picture(data.theme.logo, 12mm)) },
    ),
  ) }
  if heading != none { place(top, float: true, scope: "parent", clearance: 4mm, heading) }
  if part.columns == 1 { flowing(part, style, full-width) } else {
    // A wide font would break a range of rolls at its dash.
    show regex("^\\d+–\\d+$"): range => context box(width: measure(range).width, range)
    context {
      let taken = if heading == none { 0mm } else { measure(heading, width: full-width).height + 4mm }
      let fitted = one-page(part.blocks, part.columns, height - margin - foot - taken - 0.5mm, style)
      if fitted == none { flowing(part, style, full-width) } else { fitted.join(colbreak()) }
    }
  }
}
