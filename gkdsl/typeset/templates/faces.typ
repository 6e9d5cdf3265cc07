// One page for each side of a card. A side that overflows runs on to further pages.
// With a `sheet`, the sides are tiles of one page.
#import "/style.typ": *
#import "/card_body.typ": aspect-of, body-with-picture, foot-blocks, stack-blocks, with-silhouette
#import "/ornaments.typ": border, faint-picture, heading-ground, small-picture
#import "/piece.typ": piece
#import "/tiles.typ": tiled

// The faces are kept out of `data`, since Typst caches a function with all that it can see.
#let (faces, sheet, ..data) = json("data.json")
#let (width, height) = data.card.map(side => side * 1mm)
#let bleed = data.bleed * 1mm
#let edge = 3mm
#let strip-height = 6.2mm // the heading of a continuation card
#show: themed.with(data)

#let badge(stat, suit, style) = if stat != none {
  let red = suit in ("hearts", "diamonds")
  let (ground, edge, fill) = if suit != "" { (white, if style.ink { 0.8pt + style.dark }, if red { rgb("#b3202a") } else { luma(15) }) }
    else if style.design == "ruled" { (none, 1.1pt + style.stamp, style.stamp) }
    else if style.design == "slanted" and not style.ink { (style.accent, none, style.on-accent) }
    else { (white, if style.ink { 0.8pt + style.dark }, style.dark) }
  let size = style.font-size * if stat.value.len() > 9 { 1.2 } else { 2.15 }
  box(baseline: horizon, fill: ground, stroke: edge, radius: if style.design == "band" { 1mm } else { 0mm }, inset: (x: 0.55em, y: 0.48em), {
    set text(fill: fill)
    text(size: small(style.font-size), weight: 700, stat.label) + h(0.3em)
    text(size: size, weight: 800, user-text(stat.value, blank: 1.3em))
    if suit != "" { h(0.15em) + emblem(suit, size * 0.7, fill) }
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
  let mark(file) = if file != "" { small-picture(file, style.font-size * 2.8) }
  let before = if face.insignia != "" { pad(right: 1.5mm, mark(face.insignia)) }
  let after = if data.theme.logo != "" and style.width > 70mm {
    // On its own ground, since a dark logo would be lost on the band.
    let logo = small-picture(data.theme.logo, style.font-size * 2.5, widest: 3)
    pad(left: 1.5mm, box(fill: if style.band != none { style.paper }, radius: style.radius, inset: 0.4mm, logo))
  }
  let room = style.width - 8 * style.font-size
  for one in (before, picture, after) { if one != none { room -= measure(one).width } }
  let is-slanted = style.design == "slanted" and not style.ink
  if is-slanted { room -= 4mm }
  // Capitals are wider.
  let title-width = estimated-width(face.title, style.font-size) * if style.design == "band" { 1 } else { 1.2 }
  let wanted = if face.label == "" { 0pt } else { (estimated-width(face.label, 1.3) * 0.9 + 2) * style.font-size }
  // A label goes beside the name if both have room, and otherwise under it.
  let beside = face.label != "" and wanted < room * 0.6 and wanted + title-width < room
  let size = calc.clamp((room - if beside { wanted } else { 0pt }) / calc.max(1pt, title-width), 1.15, 1.85) * style.font-size
  let names = box(width: 1fr, baseline: horizon, {
    set text(fill: style.on-band)
    block(close-set(title-text(user-text(face.title, blank: 100%, long: calc.clamp(int(room / size * 1.6), 6, 18)), size, data.theme), leading: 0.3pt * face.font_size))
    block(above: style.font-size * 0.55, text(size: calc.max(min-font-size, style.font-size * 0.88), weight: 500, user-text(face.subtitle, blank: 5em)))
  })
  heading-ground(
    style, inset: if style.design == "ruled" { (top: 3mm, bottom: 0.9mm) } else { (top: 2.6mm, bottom: 1.5mm) },
    outset: (x: edge + bleed, top: bleed), end: if is-slanted { measure(badge(face.badge, face.emblem, style)).width + 0.8mm } else { 0mm },
    {
      block(width: 100%, {
        for one in (before, picture) { if one != none { box(baseline: horizon, one) } }
        names
        if beside { h(2mm) + box(baseline: horizon, label-tag(face.label, style, style.font-size * 1.3)) }
        if after != none { box(baseline: horizon, after) }
        h(if is-slanted { 6.5mm } else { 2mm }) + badge(face.badge, face.emblem, style)
      })
      if face.label != "" and not beside {
        block(above: 1.1mm, label-tag(face.label, style, style.font-size * if wanted < style.width { 1.15 } else { 1 }))
      }
    },
  )
}

#let continuation(face, style) = context {
  let number = here().page() - face.first + 1
  let is-ruled = style.design == "ruled"
  if number > 1 {
    let count = text(size: 6.5pt, data.words.continued.replace("{number}", str(number)).replace("{count}", str(face.pages)))
    let room = width - 2 * edge - measure(count).width - 2mm
    let name-line(limit) = {
      let own = calc.min(face.label.clusters().len(), calc.max(int(limit * 0.7), limit - face.title.clusters().len()))
      box(text(size: 7.5pt, weight: 700, user-text(shortened(face.title, calc.max(4, limit - own)), long: 999)))
      let label = shortened(face.label, calc.max(4, own))
      if label != "" { h(1.5mm) + if is-ruled { text(size: 7.5pt, "· " + label) } else { box(label-tag(label, style, 6.5pt)) } }
    }
    let limit = int(room / 1.1mm)
    while limit > 8 and measure(name-line(limit)).width > room { limit = int(limit * 0.85) }
    place(top, block(
      width: 100%, height: strip-height + bleed, fill: style.band, stroke: (bottom: 0.8pt + style.dark),
      outset: (x: if is-ruled { -edge - bleed } else { 0mm }),
      inset: (x: edge + bleed, bottom: if face.label == "" or is-ruled { 1.4mm } else { 0.6mm }),
      align(bottom + left, text(fill: style.on-band, name-line(limit) + h(1fr) + count)),
    ))
  }
  if number < face.pages {
    // The footer comes only at the end, so until then its short form gives the scale.
    place(bottom, dy: -bleed - 2.2mm - if is-ruled { 0.7mm } else { 0mm }, pad(x: edge + bleed, text(size: min-font-size, {
      if face.short_footer.len() < 20 { text(fill: style.faint, face.short_footer) }
      h(1fr) + text(weight: 700, fill: style.dark, data.words.continues)
    })))
  }
}

#let footer-of(words, width, fill) = block(width: width, text(size: min-font-size, fill: fill, close-set(user-text(words))))

// What is on a card, above its footer. It needs a context.
#let heading-and-body(face, blocks, tracks, silhouette, room, style) = {
  let head = heading-band.with(face, style + (font-size: data.heading_size * 1pt))
  let has-picture = face.image != "" and face.image_place != "behind"
  let body = if has-picture and face.image_place == "body" {
    body-with-picture(blocks, tracks, face, style, room - measure(head(), width: style.width).height, data.card.product())
  }
  head(picture: if has-picture and body == none { thumbnail(face.image) })
  if body != none { body } else if silhouette == none { stack-blocks(blocks, style) } else { with-silhouette(blocks, silhouette, style) }
  foot-blocks(tracks, face.is_back, face.pages, style)
}

#let card(face, frame, footer-height) = {
  let (blocks, tracks, silhouette, ..face) = face // each call hashes its arguments, and these are large
  let behind = face.image != "" and face.image_place == "behind"
  let backdrop = if behind { face.image } else if data.ink { "" } else { data.theme.background }
  let style = palette(face.color, data.ink, theme: data.theme, behind: behind)
  // In the margin, a footer cannot be all that runs on to another card.
  let in-margin = footer-height < height / 5
  let rim = if style.design == "ruled" { 0.7mm } else { 0mm } // for the border
  let foot = 3.4mm + rim + if in-margin { footer-height } else { 1.5mm }
  style += (
    font-size: face.font_size * 1pt, roominess: face.roominess, compact: face.compact, one-page: face.one_page,
    gap: face.font_size * 1pt * (0.5 + 0.14 * face.roominess),
    width: width - 2 * edge, depth: height - strip-height - 1.4mm - foot,
  )
  let footer = footer-of(face.footer, style.width, style.faint) + [#metadata(none) <face-end>]
  set text(size: style.font-size, fill: style.text)
  frame(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: style.paper,
    margin: (x: edge + bleed, top: strip-height + 1.4mm + bleed, bottom: foot + bleed),
    background: {
      if backdrop != "" { faint-picture(backdrop, style, width + 2 * bleed, height + 2 * bleed) }
      border(style, width + 2 * bleed, height + 2 * bleed, bleed)
      if face.pages > 1 { continuation(face, style) }
    },
    {
      v(-strip-height - 1.4mm)
      context heading-and-body(face, blocks, tracks, silhouette, height - foot, style)
      if in-margin { place(bottom, dy: foot - 2.2mm - rim, footer) } else { block(above: style.gap, footer) }
    },
  )
}

// `frame` is `page`, or something that takes the same arguments.
#let side(face, frame) = if face.type != "Card" { piece(face, data, frame) } else {
  let room = width - 2 * edge
  if estimated-width(face.footer, min-font-size) < room { return card(face, frame, 1.5mm) }
  context card(face, frame, measure(footer-of(face.footer, room, black)).height)
}

#if sheet == none { for face in faces { side(face, page) } } else { tiled(faces, sheet, side) }
