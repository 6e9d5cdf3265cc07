// The tables of weapons and other parts, and the rules that many cards share.
#import "/book_style.typ": *
#import "/book_units.typ": note

#let parts-table(section, style) = {
  let heads = section.headings
  let size = 8.3pt
  let columns = heads.enumerate().map(((n, head)) => {
    let cells = section.rows.map(row => row.cells.at(n))
    if head.wide { (calc.clamp(calc.max(..cells.map(str.len)), 12, if head.key == "effect" or heads.len() < 5 { 90 } else { 30 }) + 4) * 1fr } else {
      calc.min(calc.max(estimated-width(head.label, size), estimated-max-width(cells, size)), 30mm) + if heads.len() > 9 { 2.6mm } else { 8mm }
    }
  })
  // Each row is a block of its own, so that a page never ends between a row and its notes.
  let line(cells) = grid(columns: columns, inset: (x: 1.3mm), align: heads.map(head => if head.wide or head.left { left } else { center }), ..cells)
  let is-long(rows) = rows.map(row => row.cells + row.notes + row.lore).flatten().map(str.len).sum() > 1200
  set text(size: size)
  let rows = section.rows.enumerate().map(((number, row)) => {
    grid.cell(x: 0, y: number + 1, breakable: is-long((row,)), fill: if calc.odd(number) { style.zebra }, {
      anchor(row.anchor)
      line(heads.zip(row.cells).enumerate().map(((n, (head, words))) => {
        text(weight: if head.strong { 600 } else { 400 }, user-text(words, blank: 1.1em) + if n == 0 { row.dagger })
      }))
      for words in row.notes { pad(top: 1.5mm, left: 5mm, right: 1.3mm, text(size: 7.6pt, fill: style.faint, user-text(words, long: 34))) }
      if row.lore != () { pad(top: 2.2mm, bottom: 0.6mm, left: 5mm, right: 1.3mm, lore(row.lore, style)) }
    })
  })
  // A cell of no width holds the last rows together, so that none is alone on a page.
  let last = calc.min(3, rows.len())
  let tie = grid.cell(x: 1, y: rows.len() - last + 1, rowspan: last, breakable: is-long(section.rows.slice(-last)), [])
  grid(
    columns: (1fr, 0pt), inset: (y: 1.45mm), stroke: (_, y) => (bottom: if y == 0 { 0.6pt + style.dark } else { 0.25pt + style.rule }),
    grid.header(grid.cell(colspan: 2, fill: style.head, text(weight: 700, fill: style.on-head, line(heads.map(head => head.label))))),
    ..rows, tie,
  )
  for words in section.remarks { block(above: 1.8mm, text(size: 7.3pt, fill: style.faint, user-text(words, long: 34))) }
}

#let tables(part, style) = {
  banner(part, style)
  for section in part.sections {
    v(8mm, weak: true)
    require-space(35mm)
    section-head(section, style)
    if section.type == "PartsTable" { parts-table(section, style) } else {
      let notes = section.notes.map(one => note(one, column-width(style.width, 2), style, size: 8.3pt))
      balanced-columns(notes, 2, style.width, style.height - 20mm)
    }
  }
}
