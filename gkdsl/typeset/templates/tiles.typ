// A sheet of sides in rows and columns, for a game that cuts one picture into cards.

// Stands in for `page`, for a side that is known to need only one.
#let tile(cell, width: none, height: none, fill: none, margin: none, background: none, body) = {
  let whole = block.with(width: width, height: height, breakable: false)
  cell(fill: fill, place(whole(background)) + place(whole(inset: margin, body)))
}

// `draw` sets a face in the frame that it is given.
#let tiled(faces, sheet, draw) = {
  let (width, height) = sheet.cell.map(side => side * 1pt)
  let cell = block.with(width: width, height: height)
  page(width: width * sheet.columns, height: height * sheet.rows, margin: 0pt, {
    for number in range(sheet.columns * sheet.rows) {
      let face = faces.at(number, default: none)
      let drawn = if face == none { cell(fill: rgb(sheet.fill)) } else if "drawn" in face {
        image(face.drawn, width: width, height: height, fit: "stretch")
      } else {
        // Clipping is slow. A card can spill only to the right and down, where later cells cover it.
        draw(face, tile.with(cell.with(clip: face.type != "Card")))
      }
      place(dx: calc.rem(number, sheet.columns) * width, dy: calc.quo(number, sheet.columns) * height, drawn)
    }
  })
}
