// A PDF to print. Each deck has whole sheets, such as a roster, and then pages of cards.
#import "/style.typ": *

#let data = json("data.json")
#let mm(pair) = pair.map(length => length * 1mm)
#let bleed = data.bleed * 1mm
#set document(title: data.title, date: none)
#show: themed.with(data)

#let tick(x, y, across, down) = (curve.move((x, y)), curve.line((x + across, y + down)))

// Ticks in the margin, and a cross at every corner: the crosses outlive the first cut.
#let crop-marks(part) = {
  let (width, height) = mm(part.cut)
  let corners = part.cuts.map(mm)
  let xs = corners.map(((x, y)) => (x, x + width)).flatten().dedup(key: x => calc.round(x / 1mm, digits: 2))
  let ys = corners.map(((x, y)) => (y, y + height)).flatten().dedup(key: y => calc.round(y / 1mm, digits: 2))
  let (near, length, arm) = (bleed + 0.8mm, 3mm, 1.4mm)
  for (x, y) in corners {
    if bleed == 0mm { place(dx: x, dy: y, rect(width: width, height: height, stroke: 0.2pt + luma(165))) }
    if part.folded {
      place(dx: x, dy: y + height / 2, line(length: width, stroke: (paint: luma(130), thickness: 0.3pt, dash: "dashed")))
    }
  }
  let ticks = for x in xs {
    // In a narrow margin, the ruler and its words lie where these ticks would.
    let crosses-ruler = part.ruler and ys.first() - bleed < 14mm and x > xs.first() and x < xs.first() + 85mm
    if not crosses-ruler { tick(x, calc.min(..ys) - near - length, 0mm, length) }
    tick(x, calc.max(..ys) + near, 0mm, length)
  } + for y in ys {
    tick(calc.min(..xs) - near - length, y, length, 0mm)
    tick(calc.max(..xs) + near, y, length, 0mm)
    for x in xs { tick(x - arm, y, 2 * arm, 0mm) + tick(x, y - arm, 0mm, 2 * arm) }
  }
  for stroke in (0.7pt + white, 0.25pt + black) { place(curve(stroke: stroke, ..ticks)) }
}

#let ruler(part) = {
  let corners = part.cuts.map(mm)
  let x = corners.first().first() + 3mm
  let room = corners.first().last() - bleed
  let y = room - calc.min(6mm, room * 0.3)
  place(dx: x, dy: y, line(length: 50mm, stroke: 0.4pt))
  for step in range(6) { place(dx: x + step * 10mm, dy: y - 1.4mm, line(length: 1.4mm, angle: 90deg, stroke: 0.4pt)) }
  place(dx: x + 52mm, dy: y - 1.5mm, text(size: min-font-size, data.words.ruler))
}

#let cards(part) = {
  let (placed, ..part) = part // the rest recurs from page to page, so Typst can cache its marks
  let (width, height) = mm(part.size)
  let (w, h) = mm(part.cut)
  let h = if part.folded { h / 2 } else { h }
  // The grid is the page and the paper around it is bleed, so that Typst writes its trim box.
  let (x, y) = mm(part.corner).map(length => calc.max(0mm, length))
  page(width: width - 2 * x, height: height - 2 * y, bleed: (x: x, y: y), margin: (x: -x, y: -y), {
    for one in placed {
      let (x, y) = mm(one.position)
      let face = image(one.face.file, page: one.face.number, width: w + 2 * bleed, height: h + 2 * bleed)
      // A folded card has no bleed along its fold.
      if part.folded and bleed > 0mm { face = box(width: w + 2 * bleed, height: h + bleed, clip: true, place(face)) }
      let above = if part.folded and one.upside_down { 0mm } else { bleed }
      place(dx: x - bleed, dy: y - above, if one.upside_down { rotate(180deg, face) } else { face })
    }
    if part.cuts.len() > 0 and data.crop_marks { crop-marks(part) }
    if part.ruler { ruler(part) }
  })
}

#for (number, deck) in data.decks.enumerate(start: 1) {
  for part in deck.sheets {
    import "/sheet.typ": sheet // here, since most documents have none
    sheet(part, data)
  }
  // What follows a roster starts on a new sheet of paper, and not on its back.
  if data.duplex and deck.sheets.len() > 0 and (deck.pages.len() > 0 or number < data.decks.len()) {
    set page(width: data.paper.first() * 1mm, height: data.paper.last() * 1mm)
    pagebreak(to: "odd", weak: true)
  }
  for part in deck.pages { cards(part) }
}
