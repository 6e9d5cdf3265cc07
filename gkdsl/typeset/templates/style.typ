// Type, colour and small drawings that every page shares.

#let least = 6pt
#let blank-mark = "\u{fffc}"

#let color-mix(deep, share) = color.mix((deep, share), (rgb("#fbf8f0"), 100% - share), space: rgb)

#let palette(hex, ink) = {
  let main = rgb(hex)
  let pale = oklab(main).components().first() > 68%
  let deep = if pale { main.darken(60%) } else { main }
  (
    ink: ink,
    band: if ink { none } else { main },
    on-band: if ink or pale { luma(15) } else { white },
    deep: deep,
    head: if ink { none } else { deep },
    on-head: if ink { deep } else { white },
    paper: if ink { white } else { rgb("#fbf8f0") },
    plate: if ink { none } else { white },
    tint: if ink { none } else { color-mix(deep, 13%) },
    zebra: if ink { none } else { color-mix(deep, 7%) },
    rule: deep.lighten(45%),
    faint: luma(80),
  )
}

#let small(body) = calc.max(least, body * 0.8)

// From 0 to 3: how much room a card has to spare.
#let air(look) = look.at("air", default: 0)

#let house-style(body) = {
  set text(font: "Fira Sans", stretch: 75%, fill: luma(20), hyphenate: false, lang: "en")
  set text(top-edge: "cap-height", bottom-edge: "baseline", number-width: "tabular")
  set par(leading: 0.48em, spacing: 0.6em, linebreaks: "simple")
  set block(spacing: 0pt)
  body
}

// A word too long for its cell may break between any two letters.
#let breakable(word) = {
  let letters = word.clusters().map(box).join()
  if word.len() > 60 { letters } else { box(letters) }
}

#let write-on(width) = box(width: width, height: 0.7em, stroke: (bottom: 0.5pt + luma(165)))

// A function, so that Typst compiles each pattern once.
#let long-word(long) = regex("[^\s]{" + str(long) + ",}")

// Users' text, as text: with its blanks drawn, and its long words able to wrap.
#let say(words, blank: 1.5em, long: 18) = {
  if not words.contains(blank-mark) and words.len() < long { return words }
  let parts = words.split(blank-mark).map(part => {
    let start = 0
    for found in part.matches(long-word(long)) {
      part.slice(start, found.start)
      // A word that can break at its hyphens needs no help.
      let pieces = found.text.split(regex("-\p{L}"))
      if pieces.all(piece => piece.clusters().len() < long - 2) { found.text } else { breakable(found.text) }
      start = found.end
    }
    part.slice(start)
  })
  parts.map(part => [#part]).join(write-on(blank))
}

// Names differ most at their ends, so it is the middle that goes.
#let shortened(words, most) = {
  let letters = words.clusters()
  let half = calc.quo(most, 2)
  if letters.len() <= most { words } else { letters.slice(0, half).join() + "…" + letters.slice(1 - half).join() }
}

#let label(words, look) = text(size: small(look.body), weight: 600, fill: look.deep, say(words))

// A guess at a width, since measuring every cell is slow.
#let widest(texts, size) = {
  let most = 0
  for words in texts { most = calc.max(most, words.clusters().len() + 2 * words.matches(blank-mark).len()) }
  most * 0.52 * size
}
#let about(words, size) = widest((words,), size)
#let longest-word(words, size) = widest(words.split(" "), size)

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
    } else if name.starts-with("arrow") {
      let turn = float(name.split(":").at(1, default: "0")) * 1deg
      let arrow = shape((0.5, 0), (0.88, 0.46), (0.64, 0.46), (0.64, 1), (0.36, 1), (0.36, 0.46), (0.12, 0.46))
      rotate(turn, box(width: size, height: size, arrow))
    }
  })
}
