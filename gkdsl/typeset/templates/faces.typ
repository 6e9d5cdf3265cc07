// One page for each side of a card. A side that overflows runs on to further pages.
// With a `sheet`, the sides are tiles of one page.
#import "/style.typ": *
#import "/card_body.typ": aspect-of, gap, body-with-picture, body-without-picture
#import "/piece.typ": piece
#import "/tiles.typ": tiled

// The faces are kept out of `data`, since Typst caches a function with all that it can see.
#let (faces, sheet, ..data) = json("data.json")
#let bleed = data.bleed * 1mm
#let edge = 3mm
#let strip-height = 6.2mm // the heading of a continuation card
#show: base-style

#let badge(face, style) = if face.badge != none {
  let red = face.emblem in ("hearts", "diamonds")
  let fill = if red { rgb("#b3202a") } else if face.emblem != "" { luma(15) } else { style.dark }
  let size = style.font-size * if face.badge.value.len() > 9 { 1.2 } else { 2.15 }
  box(fill: white, stroke: if style.ink { 0.8pt + style.dark }, radius: 1mm, inset: (x: 0.55em, y: 0.48em), {
    set text(fill: fill)
    text(size: small(style.font-size), weight: 700, face.badge.label) + h(0.3em)
    text(size: size, weight: 800, user-text(face.badge.value, blank: 1.3em))
    if face.emblem != "" { h(0.15em) + emblem(face.emblem, size * 0.7, fill) }
  })
}

// Which unit of a force this is.
#let label-tag(words, style, size) = block(
  fill: if not style.ink { rgb("#f1dfae") }, stroke: if style.ink { 0.8pt + style.dark }, radius: 1mm,
  inset: (x: 0.5 * size, y: 0.42 * size),
  par(leading: 0.35 * size, text(size: size, weight: 800, fill: luma(15), user-text(words))),
)

// A small picture for the heading of a card that has no other room for it.
#let thumbnail(file) = {
  let (aspect, limit) = (aspect-of(file), (width: 13mm, height: 8mm))
  let height = calc.min(limit.height, limit.width / aspect)
  pad(right: 1.5mm, block(radius: 0.8mm, clip: true, image(file, width: height * aspect, height: height)))
}

#let heading-band(face, style, picture: none) = {
  let room = style.width - 8 * style.font-size - if picture != none { measure(picture).width } else { 0pt }
  let wanted = if face.label == "" { 0pt } else { (estimated-width(face.label, 1.3) * 0.9 + 2) * style.font-size }
  // A label goes beside the name if both have room, and otherwise under it.
  let beside = face.label != "" and wanted < room * 0.6 and wanted + estimated-width(face.title, style.font-size) < room
  let size = calc.clamp((room - if beside { wanted } else { 0pt }) / calc.max(1pt, estimated-width(face.title, style.font-size)), 1.15, 1.85) * style.font-size
  block(
    width: 100%, inset: (top: 2.6mm, bottom: 1.5mm), outset: (x: edge + bleed, top: bleed), fill: style.band,
    stroke: (bottom: if style.ink { 1.2pt + style.dark } else { 1.3pt + gold }),
    {
      grid(
        columns: (auto, 1fr, auto, auto), column-gutter: (0mm, if beside { 2mm } else { 0mm }, 2mm), align: horizon,
        picture,
        {
          set text(fill: style.on-band)
          par(leading: 0.3em, text(size: size, weight: 800, user-text(face.title, blank: 100%)))
          block(above: style.font-size * 0.55, text(size: calc.max(min-font-size, style.font-size * 0.88), weight: 500, user-text(face.subtitle, blank: 5em)))
        },
        if beside { label-tag(face.label, style, style.font-size * 1.3) },
        badge(face, style),
      )
      if face.label != "" and not beside {
        block(above: 1.1mm, label-tag(face.label, style, style.font-size * if wanted < style.width { 1.15 } else { 1 }))
      }
    },
  )
}

#let continuation(face, style, width) = context {
  let number = here().page() - face.first + 1
  if number > 1 {
    let count = text(size: 6.5pt)[continued, #number of #face.pages]
    let room = width - 2 * edge - measure(count).width - 2mm
    let name-line(limit) = {
      let own = calc.min(face.label.clusters().len(), calc.max(int(limit * 0.7), limit - face.title.clusters().len()))
      box(text(size: 7.5pt, weight: 700, user-text(shortened(face.title, calc.max(4, limit - own)), long: 999)))
      if face.label != "" { h(1.5mm) + box(baseline: 2.7pt, label-tag(shortened(face.label, calc.max(4, own)), style, 6.5pt)) }
    }
    let limit = int(room / 1.1mm)
    while limit > 8 and measure(name-line(limit)).width > room { limit = int(limit * 0.85) }
    place(top, block(
      width: 100%, height: strip-height + bleed, fill: style.band, stroke: (bottom: 0.8pt + style.dark),
      inset: (x: edge + bleed, bottom: if face.label == "" { 1.4mm } else { 0.6mm }),
      align(bottom + left, text(fill: style.on-band, name-line(limit) + h(1fr) + count)),
    ))
  }
  if number < face.pages {
    // The footer comes only at the end, so until then its short form gives the scale.
    place(bottom, dy: -bleed - 2.2mm, pad(x: edge + bleed, text(size: min-font-size, {
      if face.short_footer.len() < 20 { text(fill: style.faint, face.short_footer) }
      h(1fr) + text(weight: 700, fill: style.dark)[continued on the next card]
    })))
  }
}

#let card(face, frame) = context {
  let (width, height) = data.card.map(side => side * 1mm)
  let style = palette(face.color, data.ink) + (font-size: face.font_size * 1pt, width: width - 2 * edge, roominess: face.roominess, compact: face.compact)
  let footer = block(width: style.width, text(size: min-font-size, fill: style.faint, par(leading: 0.4em, user-text(face.footer))))
  // In the margin, a footer cannot be all that runs on to another card.
  let footer-height = if estimated-width(face.footer, min-font-size) < style.width { 1.5mm } else { measure(footer).height }
  let in-margin = footer-height < height / 5
  let foot = 3.4mm + if in-margin { footer-height } else { 1.5mm }
  let head = heading-band.with(face, style + (font-size: data.heading_size * 1pt))
  let style = style + (depth: height - strip-height - 1.4mm - foot)
  set text(size: style.font-size)
  frame(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: style.paper,
    margin: (x: edge + bleed, top: strip-height + 1.4mm + bleed, bottom: foot + bleed),
    background: if face.pages > 1 { continuation(face, style, width) },
    {
      v(-strip-height - 1.4mm)
      context if face.image == "" { head() + body-without-picture(face, style) } else {
        let body = body-with-picture(face, style, height - foot - measure(head(), width: style.width).height, width.mm() * height.mm())
        if body == none { head(picture: thumbnail(face.image)) + body-without-picture(face, style) } else { head() + body }
      }
      let end-marker = [#metadata(none) <face-end>]
      if in-margin { place(bottom, dy: foot - 2.2mm, footer + end-marker) } else { block(above: gap(style), footer + end-marker) }
    },
  )
}

// `frame` is `page`, or something that takes the same arguments.
#let side(face, frame) = if face.type == "Card" { card(face, frame) } else { piece(face, data, frame) }

#if sheet == none { for face in faces { side(face, page) } } else { tiled(faces, sheet, side) }
