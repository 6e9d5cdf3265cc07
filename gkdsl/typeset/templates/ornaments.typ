// The shapes that tell one design from another, and the pictures that a theme adds.
#import "/style.typ": *

// An insignia or a logo, kept from being very wide.
#let small-picture(file, height, widest: 1.7) = context {
  let shape = measure(image(file, width: 10cm))
  let width = calc.min(widest * height, height * (shape.width / shape.height))
  box(image(file, width: width, height: width * (shape.height / shape.width)))
}

// A picture over the whole card, faint enough to read on.
#let faint-picture(file, style, width, height) = {
  place(top + left, image(file, width: width, height: height, fit: "cover"))
  place(top + left, rect(width: width, height: height, fill: style.paper.transparentize(show-through)))
}

// A silhouette as an image, with other colours for `INK` and `PAPER` of `model/card.py`.
#let inked(svg, ink, paper, ..size) = {
  for (old, new) in (("#000", ink), ("#fff", paper)) { svg = svg.replace(repr(old), repr(rgb(new).to-hex())) }
  image(bytes(svg), format: "svg", fit: "contain", ..size)
}

// Stripes that lean, in a row from `x`.
#let stripes(x, height, count, pitch, fill) = curve(fill: fill, ..for n in range(count) {
  let (from, lean) = (x + n * pitch, height * 0.3)
  (curve.move((from + lean, 0pt)), curve.line((from + lean + pitch / 2, 0pt)), curve.line((from + pitch / 2, height)), curve.line((from, height)), curve.close(mode: "straight"))
})

// What goes round a card. The sizes include the bleed.
#let border(style, width, height, bleed) = if style.design == "ruled" {
  for (inset, thickness) in ((bleed + 1.3mm, 1.1pt), (bleed + 1.9mm, 0.3pt)) {
    place(top + left, dx: inset, dy: inset, rect(width: width - 2 * inset, height: height - 2 * inset, stroke: thickness + style.dark))
  }
} else if style.design == "slanted" and not style.ink {
  let bar = 1.4mm + bleed
  place(bottom + left, block(width: width, height: bar, fill: style.text, stripes(0mm, bar, int((width - bar) / 4mm), 4mm, style.accent)))
}

// The ground of a heading, which reaches `outset` beyond it. `end` is the room that its badge takes.
#let heading-ground(style, body, inset: (:), outset: (x: 0mm, top: 0mm), end: 0mm) = {
  let whole = block.with(width: 100%, inset: inset)
  if style.design == "ruled" {
    block(width: 100%, inset: (bottom: 0.55mm), stroke: (bottom: 0.3pt + style.dark), whole(stroke: (bottom: 1.1pt + style.dark), body))
  } else if style.design == "slanted" and not style.ink {
    layout(room => {
      let height = measure(whole(body), width: room.width).height + outset.top
      let (far, lean) = (room.width + outset.x, calc.min(height * 0.3, 4mm))
      let near = room.width - end - lean
      let slab(from, to, to-lean, fill) = place(dy: -outset.top, polygon(fill: fill, (from + lean, 0pt), (to + to-lean, 0pt), (to, height), (from, height)))
      whole(inset: 0pt, outset: outset, fill: style.band, stroke: (bottom: 2pt + style.text), {
        slab(near, far, 0pt, style.text) + slab(near - 1.2mm, near, lean, style.accent)
        whole(body)
      })
    })
  } else {
    whole(outset: outset, fill: style.band, stroke: (bottom: 1.3pt + style.accent), body)
  }
}
