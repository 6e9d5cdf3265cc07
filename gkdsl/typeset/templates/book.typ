// A supplement: the cover, the contents, each part in turn, and the index.
#import "/book_style.typ": *
#import "/book_text.typ": chapter
#import "/book_units.typ": nation
#import "/book_tables.typ": tables
#import "/book_silhouettes.typ": parade, tailpiece

#let data = json("data.json")
#let (width, height) = data.paper.map(side => side * 1mm)
// Letter then holds three index cards and a heading.
#let margin = (inside: 17mm, outside: 13mm, top: 17mm, bottom: 14mm)
#let area = (width: width - margin.inside - margin.outside, height: height - margin.top - margin.bottom)
// Only a card that is too large for the page is scaled.
#let card = {
  let (wide, tall) = data.card.map(side => side * 1mm)
  let share = calc.min(1, area.width / wide, (area.height - 30mm) / tall)
  (wide * share, tall * share)
}
#let text-width = calc.max(127mm, calc.min(area.width - 59mm, 170mm))
#let style-of(color) = palette(if color == none { data.color } else { color }, data.ink, theme: data.theme) + area + (
  card: card, text-width: text-width, text-indent: area.width - text-width, fonts: data.fonts, phrases: data.phrases, theme: data.theme,
)
#let style = style-of(none)

#set document(title: data.title, author: if data.author == "" { () } else { data.author }, date: none)
#show: base-style
#set text(font: data.fonts, fallback: false, size: 9pt, lang: data.lang)
#set heading(outlined: false, bookmarked: true)
#show heading: none
#set footnote.entry(separator: line(length: 30mm, stroke: 0.4pt + style.rule), indent: 0mm, gap: 2mm)
#show footnote.entry: set text(size: 7.5pt, fill: style.faint)

#let fan = {
  let (wide, tall) = card
  let share = calc.min(width * 0.6 / wide, height * 0.26 / tall)
  let middle = (data.fan.len() - 1) / 2
  for (number, side) in data.fan.enumerate() {
    let turn = number - middle
    let one = box(stroke: 0.6pt + luma(90), image(side.file, page: side.number, width: wide * share, height: tall * share))
    place(center + horizon, dx: turn * width * 0.1, dy: turn * height * 0.105, rotate(-4deg + turn * 5deg, one))
  }
}

// A picture that is near the shape of its space fills it. Any other is shown whole.
#let cover-picture = layout(room => {
  let size = measure(image(data.cover))
  let shape = (size.width / size.height) / (room.width / room.height)
  image(data.cover, width: room.width, height: room.height, fit: if shape > 0.7 and shape < 1.45 { "cover" } else { "contain" })
})

#page(width: width, height: height, margin: 0mm, fill: style.band, {
  set text(fill: style.on-band)
  let letters = data.title.clusters().len()
  let size = calc.min(if letters > 50 { 30pt } else if letters > 22 { 44pt } else { 60pt }, calc.max(24pt, (width - 40mm) / calc.max(1, longest-word-width(data.title, if style.design == "band" { 1.05pt } else { 1.4pt }) / 1pt)))
  let ground = if data.ink { white } else { tinted(style.dark, 16%, paper: style.paper) }
  let stripes = if data.stripes.len() < 2 { (style.accent,) } else { data.stripes.map(rgb) }
  grid(
    columns: 1fr, rows: (auto, auto, 1fr, auto, auto),
    pad(x: 18mm, top: 22mm, bottom: 12mm, {
      if data.title != data.game { block(below: 7mm, text(size: 13pt, weight: 700, tracking: 0.22em, upper(data.game))) }
      book-title(data.title, size, style)
      block(above: 8mm, text(size: 17pt, user-text(data.subtitle, long: 40)))
    }),
    grid(columns: (1fr,) * stripes.len(), rows: if data.ink { 1mm } else { 2.5mm }, fill: (x, _) => stripes.at(x), ..stripes.map(_ => [])),
    block(width: 100%, height: 100%, clip: true, fill: ground, if data.cover != "" { cover-picture } else if data.parade == () { fan } else {
      pad(x: 16mm, y: 10mm, layout(room => block(width: 100%, height: room.height, parade(data.parade, room, style.dark, ground))))
    }),
    rect(width: 100%, height: 1mm, fill: style.accent),
    pad(x: 18mm, top: 10mm, bottom: 14mm, {
      let words = if data.author != "" { data.author } else { data.nations }
      let logo = if data.theme.logo != "" { pad(left: gutter, small-picture(data.theme.logo, 16mm)) }
      block(below: 5mm, grid(columns: (1fr, auto), align: horizon, text(size: 15pt, weight: 600, user-text(words, long: 40)), logo))
      text(size: 8.5pt)[#data.credit #h(1fr) #data.revision]
    }),
  )
})

#let truncated(words) = if words.clusters().len() > 55 { words.clusters().slice(0, 54).join() + "…" } else { words }

// The part and the section that the page's first lines belong to.
#let running-head = context {
  let number = here().page()
  let marks = query(selector(<running>).before(here())).map(mark => mark.value)
  let next = query(selector(<running>).after(here())).at(0, default: none)
  if next != none and next.location().page() == number and next.location().position().y < margin.top + 8mm {
    if next.value.level == 1 { return }
    marks.push(next.value)
  }
  let part = marks.rev().find(mark => mark.level == 1)
  if part == none { return }
  let section = if marks.last().level == 2 { text(fill: style.faint, truncated(marks.last().title)) }
  let sides = (text(weight: 700, fill: part.color, truncated(part.title)), section)
  set text(size: 8pt, tracking: 0.08em)
  block(width: 100%, inset: (bottom: 1.6mm), stroke: (bottom: 0.4pt + part.color), upper((if calc.odd(number) { sides.rev() } else { sides }).join(h(1fr))))
}

#let running-foot = context {
  let sides = (text(size: 9.5pt, weight: 700, str(here().page())), text(size: 7.5pt, fill: style.faint, truncated(data.title)))
  if calc.odd(here().page()) { align(right, sides.rev().join(h(3mm))) } else { sides.join(h(3mm)) }
}

#set page(width: width, height: height, margin: margin, header: running-head, header-ascent: 3.5mm, footer: running-foot, footer-descent: 4.5mm)

#banner((anchor: "contents", title: data.phrases.contents), style)
#{
  let all-lines = data.contents + (((anchor: "index", title: data.phrases.index, level: 1, color: none),),)
  let short = all-lines.flatten().len() <= 36
  let line(one) = block(width: 100%, breakable: false, sticky: one.level == 1, inset: (top: (4.6mm, 2.1mm, 1.8mm).at(one.level - 1), left: (one.level - 1) * 3.5mm), {
    set text(size: (11.5pt, 9.5pt, 9pt).at(one.level - 1), weight: (700, 500, 400).at(one.level - 1))
    leader(one.anchor, text(fill: if one.level == 1 { style-of(one.color).dark } else { luma(20) }, user-text(one.title)))
  })
  let groups = all-lines.map(lines => if lines.len() > 16 { lines.map(line) } else { block(breakable: false, lines.map(line).join()) }).flatten()
  v(-4mm)
  if short { pad(left: style.text-indent, groups.join()) } else { balanced-columns(groups, 2, area.width, area.height - 35mm) }
  pagebreak()
}

// A large or pictured nation starts a page. Any other part follows on if it has room for a good start.
#for (number, part) in data.parts.enumerate() {
  if part.at("starts_page", default: false) {
    let before = if number > 0 { data.parts.at(number - 1) } else { (:) }
    if before.at("tailpiece", default: ()) != () { tailpiece(before.tailpiece, style-of(before.color)) }
    pagebreak(weak: true)
  }
  v(10mm, weak: true)
  let opens-with-card = part.type == "NationPart" and part.recognition + part.overview == () and part.sections != () and part.sections.first().entries.first().cards != ()
  require-space(if opens-with-card { calc.min(area.height, card.last() + 47mm) } else { area.height * 0.38 })
  (ChapterPart: chapter, NationPart: nation, TablesPart: tables).at(part.type)(part, style-of(part.at("color", default: none)))
}

#context {
  set text(size: 8.3pt)
  let lines = data.index.map(one => block(width: 100%, breakable: false, inset: (top: 1.55mm), {
    if one.letter != "" { block(inset: (top: 2.2mm, bottom: 1.8mm), text(size: 11pt, weight: 800, fill: style.dark, one.letter)) }
    leader(one.anchor, user-text(one.title) + if one.note != "" { text(fill: style.faint)[ (#user-text(one.note))] })
  }))
  v(10mm, weak: true)
  require-space(calc.min(area.height * 0.33, 36mm + lines.len() * 2.6mm))
  banner((anchor: "index", title: data.phrases.index), style)
  v(-3mm)
  balanced-columns(lines, 3, area.width, area.height - 45mm)
}
