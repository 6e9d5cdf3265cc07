// One page for each side of a card. A side that overflows runs on to further pages.
#import "/style.typ": *
#import "/arranging.typ": aspect-of, gap, pictured, plain
#import "/piece.typ": piece

// The faces are kept apart, since a function is remembered with all that it can see.
#let (faces, ..data) = json("data.json")
#let bleed = data.bleed * 1mm
#let edge = 3mm
#let strip = 6.2mm // the heading of a continuation card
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

#let gold = rgb("#c9a55a")

// Which unit of a force this is.
#let tag(words, look, size) = block(
  fill: if not look.ink { rgb("#f1dfae") }, stroke: if look.ink { 0.8pt + look.deep }, radius: 1mm,
  inset: (x: 0.5 * size, y: 0.42 * size),
  par(leading: 0.35 * size, text(size: size, weight: 800, fill: luma(15), say(words))),
)

// A picture that has no other place, since it is not worth a card of its own.
#let thumbnail(file) = {
  let (aspect, most) = (aspect-of(file), (width: 13mm, height: 8mm))
  let height = calc.min(most.height, most.width / aspect)
  pad(right: 1.5mm, block(radius: 0.8mm, clip: true, image(file, width: height * aspect, height: height)))
}

#let heading-band(face, look, picture: none) = {
  let room = look.width - 8 * look.body - if picture != none { measure(picture).width } else { 0pt }
  let wanted = if face.label == "" { 0pt } else { (about(face.label, 1.3) * 0.9 + 2) * look.body }
  // A label goes beside the name if both have room, and otherwise under it.
  let beside = face.label != "" and wanted < room * 0.6 and wanted + about(face.title, look.body) < room
  let size = calc.clamp((room - if beside { wanted } else { 0pt }) / calc.max(1pt, about(face.title, look.body)), 1.15, 1.85) * look.body
  block(
    width: 100%, inset: (top: 2.6mm, bottom: 1.5mm), outset: (x: edge + bleed, top: bleed), fill: look.band,
    stroke: (bottom: if look.ink { 1.2pt + look.deep } else { 1.3pt + gold }),
    {
      grid(
        columns: (auto, 1fr, auto, auto), column-gutter: (0mm, if beside { 2mm } else { 0mm }, 2mm), align: horizon,
        picture,
        {
          set text(fill: look.on-band)
          par(leading: 0.3em, text(size: size, weight: 800, say(face.title, blank: 100%)))
          block(above: look.body * 0.55, text(size: calc.max(least, look.body * 0.88), weight: 500, say(face.subtitle, blank: 5em)))
        },
        if beside { tag(face.label, look, look.body * 1.3) },
        badge(face, look),
      )
      if face.label != "" and not beside {
        block(above: 1.1mm, tag(face.label, look, look.body * if wanted < look.width { 1.15 } else { 1 }))
      }
    },
  )
}

#let continuation(face, look, width) = context {
  let number = here().page() - face.first + 1
  if number > 1 {
    let count = text(size: 6.5pt)[continued, #number of #face.pages]
    let room = width - 2 * edge - measure(count).width - 2mm
    let named(most) = {
      let own = calc.min(face.label.clusters().len(), calc.max(int(most * 0.7), most - face.title.clusters().len()))
      box(text(size: 7.5pt, weight: 700, say(shortened(face.title, calc.max(4, most - own)), long: 999)))
      if face.label != "" { h(1.5mm) + box(baseline: 2.7pt, tag(shortened(face.label, calc.max(4, own)), look, 6.5pt)) }
    }
    let most = int(room / 1.1mm)
    while most > 8 and measure(named(most)).width > room { most = int(most * 0.85) }
    place(top, block(
      width: 100%, height: strip + bleed, fill: look.band, stroke: (bottom: 0.8pt + look.deep),
      inset: (x: edge + bleed, bottom: if face.label == "" { 1.4mm } else { 0.6mm }),
      align(bottom + left, text(fill: look.on-band, named(most) + h(1fr) + count)),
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

#let card(face) = context {
  let (width, height) = data.card.map(side => side * 1mm)
  let look = palette(face.color, data.ink) + (body: face.body * 1pt, width: width - 2 * edge, air: face.air, bare: face.bare)
  let footer = block(width: look.width, text(size: least, fill: look.faint, par(leading: 0.4em, say(face.footer))))
  // In the margin, a footer cannot be all that runs on to another card.
  let deep = if about(face.footer, least) < look.width { 1.5mm } else { measure(footer).height }
  let in-margin = deep < height / 5
  let foot = 3.4mm + if in-margin { deep } else { 1.5mm }
  let head = heading-band.with(face, look + (body: data.heading * 1pt))
  let look = look + (depth: height - strip - 1.4mm - foot)
  set text(size: look.body)
  page(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: look.paper,
    margin: (x: edge + bleed, top: strip + 1.4mm + bleed, bottom: foot + bleed),
    background: if face.pages > 1 { continuation(face, look, width) },
    {
      v(-strip - 1.4mm)
      context if face.image == "" { head() + plain(face, look) } else {
        let body = pictured(face, look, height - foot - measure(head(), width: look.width).height, width.mm() * height.mm())
        if body == none { head(picture: thumbnail(face.image)) + plain(face, look) } else { head() + body }
      }
      let mark = [#metadata(none) <mark>]
      if in-margin { place(bottom, dy: foot - 2.2mm, footer + mark) } else { block(above: gap(look), footer + mark) }
    },
  )
}

#for face in faces {
  if face.type == "Card" { card(face) } else { piece(face, data) }
}
