// What all pages of the book share. `style` is a palette with the page's measures.
#import "/style.typ": estimated-width, tinted, base-style, title-text, longest-word-width, palette, user-text, estimated-max-width
#import "/ornaments.typ": small-picture

#let gutter = 5mm
#let dots = (paint: luma(140), thickness: 0.7pt, cap: "round", dash: (0pt, 3pt))

// A book font sets only these. Other letters come from the cards' fonts, which are the ones checked for missing glyphs.
#let latin = regex("[ -~\u{a0}-\u{17e}–—‘’‚“”„…]")
#let font-list(name, style) = ((name: name, covers: latin), ..style.fonts)
#let running-text(style, body) = {
  set text(font: font-list("Libertinus Serif", style), size: 10.5pt, stretch: 100%, number-width: auto, hyphenate: true)
  set text(costs: (hyphenation: 250%))
  set par(justify: true, leading: 0.62em, spacing: 1.15em, linebreaks: "optimized")
  body
}
#let card-font(style, size, body) = {
  set text(font: style.fonts, size: size, stretch: 75%, hyphenate: false)
  set par(justify: false, leading: 0.5em)
  body
}
#let lore(paragraphs, style, size: 10.5pt) = running-text(style, {
  set text(size: size)
  set par(leading: 0.55em, spacing: 0.95em)
  for words in paragraphs { par(user-text(words, long: 34)) }
})

// Starts a new page unless this much is left. Asking for the position would need another layout.
#let require-space(height) = block(height: height, breakable: false) + v(-height)

// Where links and a bookmark lead, and what the running heads read.
#let anchor(name) = place(top + left, [#metadata(none)#label(name)])
#let bookmark(item, level) = anchor(item.anchor) + place(top + left, heading(level: level, item.title))
#let running-head-entry(level, title, style) = place([#metadata((level: level, title: title, color: style.dark))<running>])

#let page-of(name) = context str(locate(label(name)).page())
#let page-reference(name, style, form: "short_reference") = style.phrases.at(form).split("{number}").join(page-of(name))
// The number is placed, so that nothing moves when it is known.
#let leader(name, words) = link(label(name), block(width: 100%, inset: (right: 1.7em), {
  par(hanging-indent: 0.8em, words + box(width: 1fr, outset: (left: -0.4em), stroke: (bottom: dots)))
  place(bottom + right, dx: 1.7em, page-of(name))
}))

#let small-head(words, style) = text(size: 7pt, weight: 700, tracking: 0.06em, fill: style.dark, user-text(upper(words)))

// Only titles take the theme's font, which may lack a letter.
#let book-title(words, size, style) = par(leading: 0.3 * size, text(fallback: true, title-text(user-text(words, long: 30), size, style.theme + (font_scale: 1))))

#let banner(part, style, summary: "") = block(
  width: 100%, breakable: false, sticky: true, below: 6mm, fill: style.band,
  stroke: (bottom: 2pt + if style.ink { style.dark } else { style.accent }),
  {
    bookmark(part, 1) + running-head-entry(1, part.title, style)
    if part.at("file_anchor", default: "") != "" { anchor(part.file_anchor) }
    set text(fill: style.on-band)
    let insignia = part.at("insignia", default: "")
    pad(x: if style.ink { 0mm } else { gutter }, top: 9mm, bottom: 4.5mm, grid(columns: (1fr, auto), align: horizon, {
      book-title(part.title, if part.title.len() > 60 { 16pt } else { 28pt }, style)
      if summary != "" { block(above: 3.5mm, text(size: 9pt, summary)) }
    }, if insignia != "" { pad(left: gutter, top: -4.5mm, small-picture(insignia, 17mm)) }))
  },
)

#let section-head(section, style) = block(
  width: 100%, breakable: false, sticky: true, below: 3mm, inset: (bottom: 1.6mm), stroke: (bottom: 1.2pt + style.dark),
  bookmark(section, 2) + running-head-entry(2, section.title, style) + text(size: 13pt, weight: 800, tracking: 0.05em, fill: style.dark, upper(section.title)),
)

#let heights(items, width) = items.map(item => measure(block(width: width, item)).height)
#let column-width(width, count) = (width - (count - 1) * gutter) / count

// Blocks in columns that end level. What is too long for that runs down one page after another.
#let balanced-columns(items, count, width, max-height) = context {
  let flowing = columns(count, gutter: gutter, items.join())
  // Measuring takes much memory, and no block is less than a line.
  if items.len() * 3mm / count > max-height { return flowing }
  let sizes = heights(items, column-width(width, count))
  let total = sizes.sum(default: 0pt)
  if total / count > max-height { return flowing }
  let (stacks, used) = (((),) * count, 0pt)
  let at = 0
  for (item, size) in items.zip(sizes) {
    if used > 0pt and used + size / 2 > total * (at + 1) / count + 1pt and at + 1 < count { at += 1 }
    stacks.at(at).push(item)
    used += size
  }
  grid(columns: (1fr,) * count, column-gutter: gutter, ..stacks.map(one => [#one.join()]))
}
