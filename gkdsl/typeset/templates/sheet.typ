// Whole pages, such as a roster.
#import "/style.typ": *
#import "/blocks.typ": draw, title-line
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

#let sheet(part, data) = {
  let (width, height) = data.paper.map(side => side * 1mm)
  let (margin, gutter) = (calc.max(13, data.margin) * 1mm, 6mm)
  let full-width = width - 2 * margin
  let body = if part.columns > 1 { 7.8pt } else if part.is_roomy { 10.5pt } else { 9.5pt }
  let column = (full-width - (part.columns - 1) * gutter) / part.columns
  let style = palette(part.color, data.ink, theme: data.theme) + (font-size: body, width: column, figures: 1)
  if part.is_roomy { style += (roominess: 2, extra-height: 1.5mm) }
  set text(size: body, fill: style.text)
  set columns(gutter: gutter)
  set page(
    width: width, height: height, margin: (x: margin, top: margin, bottom: calc.max(16, data.margin + 7.5) * 1mm),
    columns: part.columns, footer-descent: 4.8mm,
    footer: text(size: 6.5pt, fill: style.faint)[#data.credit #h(1fr) #context here().page()],
  )
  place(top, float: true, scope: "parent", clearance: 4mm, heading-ground(
    style, inset: (x: if style.ink { 0mm } else { 4mm }, y: 4mm), end: 4mm,
    grid(
      columns: (1fr, auto, if style.design == "slanted" { 7mm } else { 0mm }), align: horizon,
      text(fill: style.on-band, {
        par(title-text(user-text(part.title), 20pt, data.theme))
        block(above: 3mm, text(size: 9pt, user-text(part.subtitle)))
      }),
      if data.theme.logo != "" { pad(left: 3mm, small-picture(data.theme.logo, 12mm)) },
    ),
  ))
  for one in part.blocks {
    // A table is kept whole only if it is sure to fit in a column.
    let is-kept-whole = part.columns > 1 and one.type == "Grid" and one.rows.len() <= 20 and (
      (one.rows, one.notes).flatten().map(str.len).sum() < 2500
    )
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
