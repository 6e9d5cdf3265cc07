// Each side's share of the wins, with its 95% interval: in all, and in each mission.
#import "/style.typ": *

#let data = json("data.json")
#show: base-style
#set page(width: 140mm, height: auto, margin: 6mm, fill: white)
#set text(size: 10pt)

#let bar(side, (value, low, high)) = box(width: 100%, height: 5mm, {
  place(rect(width: value * 100%, height: 100%, fill: side-fills.at(side), stroke: 0.6pt + side-inks.at(side)))
  let whisker = curve.with(
    curve.move((low * 100%, 1.3mm)), curve.line((low * 100%, 3.7mm)), curve.move((low * 100%, 2.5mm)),
    curve.line((high * 100%, 2.5mm)), curve.move((high * 100%, 1.3mm)), curve.line((high * 100%, 3.7mm)),
  )
  for pen in ((paint: white, thickness: 2pt, cap: "square"), 0.8pt + luma(20)) { place(whisker(stroke: pen)) }
})
#let quarters(draw) = for n in range(5) { place(dx: n * 25%, draw(n)) }

#par(text(size: 14pt, weight: 800, user-text(data.title)))
#for (side, army) in data.armies.enumerate() { block(above: 3mm, side-heading(side, army)) }
#v(5mm)
#grid(
  columns: (auto, 1fr, auto), column-gutter: 4mm, align: horizon,
  ..data.rows.enumerate().map(((n, row)) => (
    [#text(weight: if n == 0 { 800 } else { 500 }, user-text(row.name)) \ #text(size: 8.5pt, fill: luma(90), row.games)],
    box(width: 100%, height: 15mm, {
      quarters(n => line(angle: 90deg, length: 15mm, stroke: if n == 2 { 0.6pt + luma(120) } else { 0.3pt + luma(200) }))
      place(dy: 2mm, stack(spacing: 1mm, ..row.wins.enumerate().map(it => bar(..it))))
    }),
    stack(spacing: 3.6mm, ..row.labels.map(it => text(weight: 600, it))),
  )).flatten(),
  none, box(width: 100%, height: 6mm, quarters(n => place(center, dy: 1.5mm, text(size: 8.5pt)[#(n * 25)%]))),
)
#for note in data.notes { block(above: 2mm, text(size: 8.5pt, fill: luma(80), user-text(note))) }
