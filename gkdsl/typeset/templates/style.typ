// Type, colour and small drawings that every page shares.

#let card-font = "Fira Sans" // widths are estimated for it
#let cap-height = 0.689em
#let min-font-size = 6pt
#let blank-mark = "\u{fffc}"
#let gold = rgb("#c9a55a")

// For a page that has no theme. `model/theme.py` explains the keys.
#let plain-theme = (design: "band", font: card-font, color: "", accent: gold.to-hex(), paper: "#fbf8f0", text: "#141414", background: "")
// How much of a picture shows through the paper that is laid over it.
#let show-through = 18%

#let tinted(dark, share, paper: rgb(plain-theme.paper)) = color.mix((dark, share), (paper, 100% - share), space: rgb)

// The ratio that WCAG defines, from 1 to 21. Small text needs 4.5.
#let contrast(one, other) = {
  let (low, high) = (one, other).map(paint => {
    let (r, g, b, _) = color.linear-rgb(paint).components()
    (0.2126 * r + 0.7152 * g + 0.0722 * b) / 100% + 0.05
  }).sorted()
  high / low
}

// A grey as one figure. A printer needs only black ink for it, and a PDF is shorter.
#let plain-grey(paint) = {
  let (r, g, b, _) = rgb(paint).components()
  if r == g and g == b { luma(r) } else { paint }
}

// A colour, moved towards black or white until it has this contrast with another.
#let apart(paint, other, towards, least: 4.6) = {
  for step in range(26) {
    let moved = tinted(towards, step * 4%, paper: paint)
    if contrast(moved, other) >= least { return plain-grey(moved) }
  }
  towards
}

// The colours of a card or a page. With its font size and width added, it is passed on as `style`.
// Any text can be read on its ground, even where a black picture is `behind` it.
#let palette(hex, ink, theme: plain-theme, behind: false) = {
  let main = rgb(if theme.color == "" { hex } else { theme.color })
  let (ruled, slanted) = (theme.design == "ruled", theme.design == "slanted")
  let paper = if ink { white } else { apart(rgb(theme.paper), black, white, least: 16) }
  let ground = tinted(black, if behind or theme.background != "" { show-through } else { 13% }, paper: paper)
  let is-pale = contrast(main, luma(15)) > 6
  let solid = if is-pale { main } else { apart(main, white, black) }
  let on-solid = if is-pale { luma(15) } else { white }
  let dark = apart(if is-pale { main.darken(60%) } else { main }, ground, black)
  let text = apart(rgb(theme.text), ground, black, least: 7)
  let accent = if ink { dark } else { rgb(theme.accent) }
  // The ruled design is drawn in lines, as one that saves ink is.
  let lines = ink or ruled
  let tint(share) = if not lines { tinted(if slanted { accent } else { dark }, share, paper: paper) }
  (
    ink: lines,
    design: theme.design,
    even-digits: theme.font == card-font, // another font's may differ in width
    radius: if ruled or slanted { 0mm } else { 0.8mm },
    solid: if not ink { solid }, // none only if ink is being saved
    on-solid: if ink { dark } else { on-solid },
    band: if not lines { solid },
    on-band: if lines { text } else { on-solid },
    dark: dark,
    text: text,
    accent: accent,
    on-accent: if contrast(accent, black) > contrast(accent, white) { black } else { white },
    stamp: apart(accent, ground, black),
    head: if lines { none } else if slanted { text } else { dark },
    on-head: if lines { dark } else { white },
    paper: paper,
    panel-fill: if not lines { white },
    tint: tint(13%),
    zebra: tint(7%),
    rule: if ruled or slanted { text.lighten(25%) } else { dark.lighten(45%) },
    faint: apart(luma(80), ground, black),
    // These come from a card's `Fit`, which `fitting.py` explains.
    roominess: 0,
    compact: false,
    one-page: false,
  )
}

#let small(size) = calc.max(min-font-size, size * 0.8)

#let base-style(body) = {
  set text(font: card-font, stretch: 75%, fill: luma(20), hyphenate: false, lang: "en")
  set text(top-edge: "cap-height", bottom-edge: "baseline", number-width: "tabular")
  set par(leading: 0.48em, spacing: 0.6em, linebreaks: "simple")
  set block(spacing: 0pt)
  body
}

// In place of `base-style`, for a template whose data has a theme and a language.
#let themed(data, body) = base-style({
  let (font, font_scale) = data.theme
  // A book font's arrows are too long for a table.
  let own = (name: font, covers: regex("[^←-⇿]"))
  set text(font: if font == card-font { font } else { (own, card-font) }, lang: data.lang)
  if font_scale == 1 { body } else {
    show text: set text(size: font_scale * 1em)
    body
  }
})

// The name at the head of a card or a page.
#let title-text(words, size, theme) = {
  set text(font: (theme.title_font, card-font).dedup(), size: size * theme.title_scale / theme.font_scale)
  if theme.design == "ruled" { text(size: 0.86em, weight: 700, tracking: 0.05em, upper(words)) }
  else if theme.design == "slanted" { text(weight: 900, style: "italic", upper(words)) }
  else { text(weight: 800, words) }
}

// A word too long for its cell may break between any two letters.
#let break-anywhere(word) = {
  let letters = word.clusters().map(box).join()
  if word.len() > 60 { letters } else { box(letters) }
}

#let blank-line(width) = box(width: width, height: 0.7em, stroke: (bottom: 0.5pt + luma(165)))

// The pattern for a long word. It is a function so that Typst compiles each pattern once.
#let long-word(long) = regex("[^\s]{" + str(long) + ",}")

// Sets a user's text as plain text, with a line for each blank, and long words able to wrap.
#let user-text(words, blank: 1.5em, long: 18) = {
  if blank-mark not in words and (words.len() < long or calc.max(..words.split(" ").map(str.len)) < long) { return words }
  let parts = words.split(blank-mark).map(part => {
    let start = 0
    for found in part.matches(long-word(long)) {
      part.slice(start, found.start)
      // A word that can break at its hyphens needs no help.
      let pieces = found.text.split(regex("-\p{L}"))
      if pieces.all(piece => piece.clusters().len() < long - 2) { found.text } else { break-anywhere(found.text) }
      start = found.end
    }
    part.slice(start)
  })
  parts.map(part => [#part]).join(blank-line(blank))
}

// Cuts out the middle of a long name, since names differ most at their ends.
#let shortened(words, limit) = {
  let letters = words.clusters()
  let half = calc.quo(limit, 2)
  if letters.len() <= limit { words } else { letters.slice(0, half).join() + "…" + letters.slice(1 - half).join() }
}

// Lines that are close together. A `par` would have a location, and so be set anew for each card.
#let close-set(words, leading: 0.4em) = {
  set par(leading: leading)
  words
}

#let label-text(words, style) = text(size: small(style.font-size), weight: 600, fill: style.dark, user-text(words))

#let title-line(words, style) = if words != "" {
  block(sticky: true, below: 0.4em, text(weight: 700, size: style.font-size * 1.05, fill: style.dark, user-text(words)))
}

// The two sides of a playtest.
#let side-inks = (rgb("#1f4670"), rgb("#9c2f1a"))
#let side-fills = (rgb("#2f5d8a"), rgb("#fbd9c6"))
#let side-heading(side, name) = {
  box(width: 3.2mm, height: 3.2mm, baseline: 0.4mm, fill: side-fills.at(side), stroke: 0.6pt + side-inks.at(side))
  h(1.5mm) + text(weight: 700, user-text(name))
}

// Estimates from the number of letters, since measuring every cell is slow.
#let letters-in(words) = words.replace(blank-mark, "___").clusters().len()
#let most-letters(texts) = calc.max(0, ..texts.map(letters-in))
#let estimated-max-width(texts, size) = most-letters(texts) * 0.52 * size
#let estimated-width(words, size) = letters-in(words) * 0.52 * size
#let longest-word-width(words, size) = estimated-max-width(words.split(" "), size)

#let emblem(name, size, fill) = {
  let at(x, y) = (x * size, y * size)
  let shape(..points) = place(polygon(fill: fill, ..points.pos().map(p => at(..p))))
  let disc(x, y, r) = place(dx: (x - r) * size, dy: (y - r) * size, circle(radius: r * size, fill: fill))
  let heart(tip, top) = {
    let y(t) = top + (tip - top) * t
    place(curve(
      fill: fill,
      curve.move(at(0.5, y(1))),
      curve.cubic(at(0.35, y(0.74)), at(0.02, y(0.55)), at(0.02, y(0.27))),
      curve.cubic(at(0.02, y(-0.06)), at(0.43, y(-0.09)), at(0.5, y(0.24))),
      curve.cubic(at(0.57, y(-0.09)), at(0.98, y(-0.06)), at(0.98, y(0.27))),
      curve.cubic(at(0.98, y(0.55)), at(0.65, y(0.74)), at(0.5, y(1))),
    ))
  }
  let stem = shape((0.47, 0.5), (0.53, 0.5), (0.55, 0.85), (0.68, 1), (0.32, 1), (0.45, 0.85))
  box(width: size, height: size, {
    set align(top + left)
    if name == "hearts" { heart(1, 0.03) }
    else if name == "spades" { heart(0, 0.8) + stem }
    else if name == "diamonds" { shape((0.5, 0), (0.88, 0.5), (0.5, 1), (0.12, 0.5)) }
    else if name == "clubs" { disc(0.5, 0.23, 0.23) + disc(0.24, 0.58, 0.23) + disc(0.76, 0.58, 0.23) + disc(0.5, 0.5, 0.12) + stem }
    else if name == "star" {
      shape(..range(10).map(n => {
        let r = if calc.even(n) { 0.52 } else { 0.2 }
        (0.5 + r * calc.sin(n * 36deg), 0.54 - r * calc.cos(n * 36deg))
      }))
    } else if name == "arrow" { shape((0.5, 0), (0.88, 0.46), (0.64, 0.46), (0.64, 1), (0.36, 1), (0.36, 0.46), (0.12, 0.46)) }
  })
}
