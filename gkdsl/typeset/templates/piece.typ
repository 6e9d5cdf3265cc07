// A counter or a playing card: one page, of a size of its own.
#import "/style.typ": *
#import "/ornaments.typ": inked

// A counter's symbol. Any other name is an emblem that cards have too.
#let symbol(name, size, fill) = {
  let at(x, y) = (x * size, y * size)
  let pen = (paint: fill, thickness: 0.1 * size, cap: "round", join: "round")
  let shape(..points) = place(polygon(fill: fill, ..points.pos().map(p => at(..p))))
  let stroked(first, ..rest) = place(curve(stroke: pen, curve.move(at(..first)), ..rest.pos().map(p => curve.line(at(..p)))))
  let round(x, y, r, ..options) = place(dx: (x - r) * size, dy: (y - r) * size, circle(radius: r * size, ..options))
  let disc = round.with(fill: fill)
  let ring(r) = round(0.5, 0.5, r, stroke: pen)
  let polar(r, angle) = (0.5 + r * calc.sin(angle), 0.5 - r * calc.cos(angle))
  let spokes(count, from, to) = for n in range(count) { stroked(polar(from, n * 360deg / count), polar(to, n * 360deg / count)) }
  let chevrons(count, rise) = for n in range(count) {
    let y = 0.5 + (n - (count - 1) / 2) * 0.3
    stroked((0.12, y + rise), (0.5, y - rise), (0.88, y + rise))
  }
  let drawn = if name == "pace:0" { shape((0.18, 0.18), (0.82, 0.18), (0.82, 0.82), (0.18, 0.82)) }
  else if name.starts-with("pace:") { chevrons(int(name.last()), 0.14) }
  else if name == "down" { chevrons(2, -0.14) + stroked((0.05, 0.97), (0.95, 0.97)) }
  else if name == "plus" { spokes(4, 0, 0.24) + ring(0.45) }
  else if name == "sight" { ring(0.34) + spokes(4, 0.2, 0.48) + disc(0.5, 0.5, 0.05) }
  else if name == "rings" { ring(0.45) + ring(0.25) + disc(0.5, 0.5, 0.08) }
  else if name == "sun" { disc(0.5, 0.5, 0.22) + spokes(8, 0.35, 0.47) }
  else if name == "mine" { disc(0.5, 0.5, 0.32) + spokes(8, 0, 0.46) }
  else if name == "burst" { shape(..range(20).map(n => polar(if calc.even(n) { 0.53 } else { 0.26 }, n * 18deg))) }
  else if name == "tripod" { stroked((0.05, 0.25), (0.95, 0.15)) + for x in (0.2, 0.5, 0.8) { stroked((0.5, 0.25), (x, 0.93)) } }
  else if name == "shell" {
    shape((0.5, 0), (0.61, 0.14), (0.66, 0.36), (0.34, 0.36), (0.39, 0.14))
    shape((0.33, 0.42), (0.67, 0.42), (0.67, 0.9), (0.73, 0.92), (0.73, 1), (0.27, 1), (0.27, 0.92), (0.33, 0.9))
  } else if name == "cloud" {
    disc(0.16, 0.64, 0.22) + disc(0.44, 0.42, 0.3) + disc(0.8, 0.6, 0.26)
    shape((0.16, 0.55), (0.8, 0.55), (0.8, 0.86), (0.16, 0.86))
  } else if name == "flame" {
    disc(0.5, 0.68, 0.32)
    shape((0.19, 0.62), (0.22, 0.28), (0.36, 0.42), (0.52, 0), (0.64, 0.36), (0.76, 0.22), (0.82, 0.64))
  }
  if drawn == none { emblem(name, size, fill) } else { box(width: size, height: size, align(top + left, drawn)) }
}

// One line, cut short if it is too long.
#let one-line(words, width, ..options) = context {
  let count = calc.min(words.clusters().len(), 80)
  // A theme's font gives way to the narrow one before any letter is cut.
  let font = if text.font == card-font or measure(text(..options, words)).width <= width { text.font } else { card-font }
  let shown(count) = text(font: font, ..options, shortened(words, count))
  while count > 4 and measure(shown(count)).width > width { count -= 1 }
  box(shown(count))
}

// A band along the foot, which says whose it is.
#let owner-band(face, style, height, bleed, fill, ink) = place(bottom, block(
  width: 100%, height: height + bleed, fill: fill, inset: (bottom: bleed + 0.3mm),
  stroke: if fill == none { (top: 0.4pt + style.dark) },
  align(center + horizon, one-line(face.owner, face.size.first() * 1mm - 2.4mm, size: min-font-size, weight: 600, fill: ink)),
))

#let counter(face, style, bleed, frame) = {
  let (width, height) = face.size.map(side => side * 1mm)
  let fill = if style.ink { style.dark } else { style.on-band }
  let foot = if face.owner == "" { 0mm } else { 3.7mm }
  let room = width - 2.4mm
  let wraps = face.silhouette == "" and estimated-width(face.title, min-font-size) > room
  let title = if wraps or face.silhouette != "" { min-font-size } else { calc.min(room / (estimated-width(face.title, 1pt) / 1pt), if face.emblem == "" { 10pt } else { 8.5pt }) }
  let words = face.title.split(" ")
  let lines = if wraps and words.len() > 1 { (words.first(), words.slice(1).join(" ")) } else { (face.title,) }
  let parts = lines.map(line => one-line(line, room, size: title, weight: 800))
  if face.text != "" { parts.push(if face.text.contains(blank-mark) { text(size: 6.5pt, user-text(face.text)) } else { one-line(face.text, room, size: 6.5pt, weight: 500) }) }
  if face.emblem != "" { parts.insert(0, symbol(face.emblem, (height - foot) * (0.6 - 0.115 * parts.len()), fill)) }
  if face.silhouette != "" {
    let ground = if style.band == none { white } else { style.band }
    parts.insert(0, inked(face.silhouette, fill, ground, width: room, height: height - foot - 2.6mm * parts.len() - 2.4mm))
  }
  frame(width: width + 2 * bleed, height: height + 2 * bleed, margin: 0mm, fill: if style.ink { white } else { style.band }, {
    set text(fill: fill)
    if face.owner != "" { owner-band(face, style, foot, bleed, if not style.ink { if style.on-band == white { style.band.darken(35%) } else { style.band.lighten(35%) } }, fill) }
    if style.ink { place(center + horizon, rect(width: width - 1mm, height: height - 1mm, radius: 0.8mm, stroke: 0.6pt + style.dark)) }
    place(center + horizon, dy: -foot / 2, stack(spacing: 1.1mm, ..parts.map(part => align(center, part))))
  })
}

#let playing-card(face, style, bleed, frame) = {
  let (width, height) = face.size.map(side => side * 1mm)
  let unit = calc.min(width, height)
  let fill = style.dark
  let foot = if face.owner == "" { 0mm } else { 4.6mm }
  let title = calc.max(min-font-size, calc.min((width - 5mm) / (longest-word-width(face.title, 1.12pt) / 1pt), unit * if face.corner == "" { 0.15 } else { 0.115 }))
  let body = calc.max(min-font-size, unit * 0.058)
  let edge = bleed + unit * 0.06
  frame(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: style.paper,
    margin: (rest: edge, bottom: if face.owner == "" { edge } else { bleed + foot + 1.2mm }),
    background: if face.owner != "" { owner-band(face, style, foot, bleed, style.band, style.on-band) },
    {
      set text(fill: fill)
      place(rect(width: 100%, height: 100%, radius: unit * 0.05, stroke: 0.9pt + style.dark))
      if face.corner != "" {
        let corner = pad(unit * 0.05, stack(
          spacing: unit * 0.025,
          align(center, box(text(size: unit * 0.15, weight: 800, face.corner))),
          align(center, emblem(face.emblem, unit * 0.1, fill)),
        ))
        place(top + left, box(width: unit * 0.29, corner))
        place(bottom + right, rotate(180deg, box(width: unit * 0.29, corner)))
      }
      let parts = (
        if face.emblem != "" { emblem(face.emblem, unit * if face.owner == "" { 0.33 } else { 0.25 }, fill) },
        par(leading: 0.3em, text(size: if face.title.len() > 40 { body } else { title }, weight: 800, user-text(face.title))),
        if face.text != "" { text(size: body, fill: luma(30), user-text(face.text)) },
      )
      place(center + horizon, pad(x: unit * 0.04, stack(
        spacing: unit * 0.05, ..parts.filter(part => part != none).map(part => align(center, part)),
      )))
    },
  )
}

#let piece(face, data, frame) = {
  let draw = if calc.min(..face.size) < 26 { counter } else { playing-card }
  let style = palette(face.color, data.ink, theme: data.theme)
  // A counter is told by its colour, in any design.
  draw(face, style + (ink: data.ink, band: style.solid, on-band: style.on-solid), data.bleed * 1mm, frame)
}
