// What all pages of the book share. `look` is a palette with the page's measures.
#import "/style.typ": about, color-mix, house-style, longest-word, palette, say, widest

#let gutter = 5mm
#let dots = (paint: luma(140), thickness: 0.7pt, cap: "round", dash: (0pt, 3pt))
#let gold = rgb("#c9a55a")

// Other letters come from the cards' fonts, which are the ones checked for missing glyphs.
#let latin = regex("[ -~\u{a0}-\u{17e}–—‘’‚“”„…]")
#let face(name, look) = ((name: name, covers: latin), ..look.fonts)
#let running-text(look, body) = {
  set text(font: face("Libertinus Serif", look), size: 10.5pt, stretch: 100%, number-width: auto, hyphenate: true)
  set text(costs: (hyphenation: 250%))
  set par(justify: true, leading: 0.62em, spacing: 1.15em, linebreaks: "optimized")
  body
}
#let card-type(look, size, body) = {
  set text(font: look.fonts, size: size, stretch: 75%, hyphenate: false)
  set par(justify: false, leading: 0.5em)
  body
}
#let lore(paragraphs, look) = running-text(look, for words in paragraphs { par(say(words, long: 34)) })

// Starts a new page unless this much is left. Asking for the position would need another layout.
#let needs(height) = block(height: height, breakable: false) + v(-height)

// Where links and a bookmark lead, and what the running heads read.
#let anchor(name) = place(top + left, [#metadata(none)#label(name)])
#let bookmark(of, level) = anchor(of.anchor) + place(top + left, heading(level: level, of.title))
#let runs-as(level, title, look) = place([#metadata((level: level, title: title, color: look.deep))<running>])

#let page-of(name) = context str(locate(label(name)).page())
// Of one width, so that the numbers move nothing when they are known.
#let folio(name) = box(width: 1.7em, align(right, page-of(name)))
#let leader(name, words) = link(label(name), grid(
  columns: (1fr, auto), align: (left, bottom),
  par(hanging-indent: 0.8em, words + box(width: 1fr, outset: (left: -0.4em), stroke: (bottom: dots))),
  folio(name),
))

#let small-head(words, look) = text(size: 7pt, weight: 700, tracking: 0.06em, fill: look.deep, say(upper(words)))

#let banner(part, look, summary: "") = block(
  width: 100%, breakable: false, sticky: true, below: 6mm, fill: look.band,
  stroke: (bottom: 2pt + if look.ink { look.deep } else { gold }),
  {
    bookmark(part, 1) + runs-as(1, part.title, look)
    if part.at("start", default: "") != "" { anchor(part.start) }
    set text(fill: look.on-band)
    pad(x: if look.ink { 0mm } else { gutter }, top: 9mm, bottom: 4.5mm, {
      par(leading: 0.3em, text(size: if part.title.len() > 60 { 16pt } else { 28pt }, weight: 800, say(part.title, long: 30)))
      if summary != "" { block(above: 3.5mm, text(size: 9pt, summary)) }
    })
  },
)

#let section-head(section, look) = block(
  width: 100%, breakable: false, sticky: true, below: 3mm, inset: (bottom: 1.6mm), stroke: (bottom: 1.2pt + look.deep),
  bookmark(section, 2) + runs-as(2, section.title, look) + text(size: 13pt, weight: 800, tracking: 0.05em, fill: look.deep, upper(section.title)),
)

#let heights(items, width) = items.map(item => measure(block(width: width, item)).height)
#let column-width(width, count) = (width - (count - 1) * gutter) / count

// Blocks in columns that end level. What is too long for that runs down one page after another.
#let level-columns(items, count, width, most) = context {
  let run-on = columns(count, gutter: gutter, items.join())
  // Measuring takes much memory, and no block is less than a line.
  if items.len() * 3mm / count > most { return run-on }
  let sizes = heights(items, column-width(width, count))
  let total = sizes.sum(default: 0pt)
  if total / count > most { return run-on }
  let (stacks, used) = (((),) * count, 0pt)
  let at = 0
  for (item, size) in items.zip(sizes) {
    if used > 0pt and used + size / 2 > total * (at + 1) / count + 1pt and at + 1 < count { at += 1 }
    stacks.at(at).push(item)
    used += size
  }
  grid(columns: (1fr,) * count, column-gutter: gutter, ..stacks.map(one => [#one.join()]))
}
