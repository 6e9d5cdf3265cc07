// One page for each side of a card. A side that overflows runs on to further pages.
#import "/style.typ": *
#import "/blocks.typ": draw

#let data = json("data.json")
#let bleed = data.bleed * 1mm
#let edge = 3mm
#let strip = 6.2mm // the heading of a continuation card
#let foot = 5mm // room for one line of footer
#show: house-style

#let badge(face, look) = if face.badge != none {
  let red = face.emblem in ("hearts", "diamonds")
  let fill = if red { rgb("#b3202a") } else if face.emblem != "" { luma(15) } else { look.deep }
  let size = look.body * if face.badge.value.len() > 9 { 1.2 } else { 2.15 }
  box(fill: white, stroke: if look.ink { 0.8pt + look.deep }, radius: 1mm, inset: (x: 0.55em, y: 0.48em), {
    set text(fill: fill)
    text(size: small(look.body), weight: 700, face.badge.label) + h(0.3em)
    text(size: size, weight: 800, say(face.badge.value, blank: 1.3em))
    if face.emblem != "" { h(0.15em) + emblem(face.emblem, size * 0.7, fill) }
  })
}

#let heading-band(face, look) = {
  let room = look.width - 8 * look.body
  let size = calc.clamp(room / about(face.title, look.body), 1.15, 1.85) * look.body
  let out = edge + bleed
  v(-strip - 1.4mm)
  block(
    width: 100%, inset: (top: 2.7mm, bottom: 1.7mm), outset: (x: out, top: bleed), fill: look.band,
    stroke: (bottom: if look.ink { 1.2pt + look.deep } else { 1.3pt + rgb("#c9a55a") }),
    grid(
      columns: (1fr, auto), column-gutter: 2mm, align: horizon,
      {
        set text(fill: look.on-band)
        par(leading: 0.3em, text(size: size, weight: 800, say(face.title, blank: 100%)))
        block(above: look.body * 0.55, text(size: calc.max(least, look.body * 0.88), weight: 500, say(face.subtitle, blank: 5em)))
      },
      badge(face, look),
    ),
  )
}

#let continuation(face, look, width) = context {
  let number = here().page() - face.first + 1
  let letters = face.title.clusters()
  let most = int((width - 38mm) / 1.5mm)
  let title = if letters.len() > most { letters.slice(0, most).join() + "…" } else { face.title }
  if number > 1 {
    place(top, block(
      width: 100%, height: strip + bleed, fill: look.band, stroke: (bottom: 0.8pt + look.deep),
      inset: (x: edge + bleed, bottom: 1.4mm),
      align(bottom + left, text(fill: look.on-band, size: 7.5pt)[*#say(title)* #h(1fr) continued, #number of #face.pages]),
    ))
  }
  if number < face.pages {
    // The footer comes only at the end, and its first words say the scale.
    let scale = face.footer.split(" · ").first().split(", ").first()
    place(bottom, dy: -bleed - 2.2mm, pad(x: edge + bleed, text(size: least, {
      if scale.len() < 20 { text(fill: look.faint, scale) }
      h(1fr) + text(weight: 700, fill: look.deep)[continued on the next card]
    })))
  }
}

#let card(face) = {
  let (width, height) = data.card.map(side => side * 1mm)
  let look = palette(face.color, data.ink) + (body: face.body * 1pt, width: width - 2 * edge)
  let gap = look.body * 0.56
  set text(size: look.body)
  page(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: look.paper,
    margin: (x: edge + bleed, top: strip + 1.4mm + bleed, bottom: foot + bleed),
    background: if face.pages > 1 { continuation(face, look, width) },
    {
      // A deck looks of a piece if its headings are alike, so they shrink only on a crowded card.
      heading-band(face, look + (body: calc.min(data.heading * 1pt, look.body * 1.12)))
      let blocks = face.blocks
      if face.image != "" {
        let side = look.width * 0.27
        let beside = blocks.position(part => part.type not in ("Panels", "Facts"))
        let beside = calc.min(2, if beside == none { blocks.len() } else { beside })
        let narrow = look + (width: look.width - side - gap)
        block(above: gap, grid(
          columns: (1fr, side), column-gutter: gap,
          stack(spacing: gap, ..blocks.slice(0, beside).map(part => draw(part, narrow))),
          image(face.image, width: side, height: calc.min(side * 0.68, height * 0.35), fit: "contain"),
        ))
        blocks = blocks.slice(beside)
      }
      let pushed = false
      for part in blocks {
        // Places to tick stand at the foot of the card.
        if part.type == "Tracks" and not part.roll and not pushed {
          v(gap) + v(1fr)
          pushed = true
        }
        block(above: gap, width: 100%, draw(part, look))
      }
      let footer = text(size: least, fill: look.faint, {
        say(face.footer)
        [#metadata(none) <mark>]
      })
      // In the margin, a footer cannot be all that runs on to another card.
      if about(face.footer, least) * 0.9 < look.width { place(bottom, dy: foot - 2.2mm, footer) } else {
        if not pushed { v(gap) + v(1fr) }
        block(above: gap, footer)
      }
    },
  )
}

#let piece(face) = {
  let (width, height) = face.size.map(side => side * 1mm)
  let look = palette(face.color, data.ink)
  let unit = calc.min(width, height)
  let counter = unit < 26mm
  let fill = if counter { look.on-band } else { look.deep }
  let title = calc.max(least, calc.min((width - 5mm) / (longest-word(face.title, 1.12pt) / 1pt), unit * if face.corner == "" { 0.16 } else { 0.115 }))
  let body = calc.max(least, unit * 0.058)
  page(
    width: width + 2 * bleed, height: height + 2 * bleed, margin: bleed + unit * 0.06,
    fill: if counter and not data.ink { look.band } else { look.paper },
    {
      set text(fill: fill)
      let frame = if counter and not data.ink { none } else { 0.9pt + look.deep }
      place(rect(width: 100%, height: 100%, radius: unit * 0.05, stroke: frame))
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
        if face.emblem != "" { emblem(face.emblem, unit * 0.33, fill) },
        text(size: if face.title.len() > 40 { body } else { title }, weight: 800, say(face.title)),
        if face.text != "" { text(size: body, fill: if counter { fill } else { luma(30) }, say(face.text)) },
      )
      place(center + horizon, pad(x: if counter { 0mm } else { unit * 0.05 }, stack(
        spacing: unit * 0.06, ..parts.filter(part => part != none).map(part => align(center, part)),
      )))
    },
  )
}

#for face in data.faces {
  if face.type == "Card" { card(face) } else { piece(face) }
}
