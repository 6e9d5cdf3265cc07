// One bar for each row of odds, split by outcome.
#import "/style.typ": *

#let data = json("data.json")
#let colors = data.colors.map(rgb)
#show: base-style
#set page(width: 200mm, height: auto, margin: 9mm, fill: white)
#set text(size: 9.5pt)

#let bar(chances) = stack(dir: ltr, ..chances.zip(colors).map(((chance, fill)) => box(
  width: chance * 100%, height: 5.4mm, fill: fill,
  if chance >= 0.055 {
    let dark = oklab(fill).components().first() < 65%
    align(center + horizon, text(size: 8pt, weight: 600, fill: if dark { white } else { luma(30) })[#calc.round(chance * 100)%])
  },
)))

#par(text(size: 15pt, weight: 800, user-text(data.title)))
#block(above: 4mm, below: 3mm, data.outcomes.zip(colors).map(((name, fill)) => {
  box(width: 3.2mm, height: 3.2mm, fill: fill, baseline: 0.4mm) + h(1.2mm) + name
}).join(h(5mm)))
#let keys = data.rows.first().labels.len()
#grid(
  columns: (..(auto,) * keys, 118mm), align: horizon,
  inset: (x, y) => (right: if x < keys { 2.5mm } else { 0mm }, top: if data.rows.at(y).labels.slice(0, -1).any(word => word != "") { 2.6mm } else { 0.7mm }),
  ..data.rows.map(row => (
    ..row.labels.enumerate().map(((n, word)) => text(weight: if n == 0 { 700 } else { 400 }, user-text(word))),
    bar(row.chances),
  )).flatten(),
)
#if data.turns != () {
  block(above: 6mm, below: 3mm, text(weight: 700)[Out of action, by turn])
  grid(
    columns: data.turns.len() * (9mm,), align: center + bottom, row-gutter: 1.5mm,
    ..data.turns.map(chance => stack(
      spacing: 1mm, text(size: 8pt)[#calc.round(chance * 100)%],
      rect(width: 7.5mm, height: 0.2mm + chance * 24mm, fill: colors.last()),
    )),
    ..range(data.turns.len()).map(turn => [#(turn + 1)]),
  )
}
#v(2mm)
#for note in data.notes { block(above: 2mm, text(size: 8pt, fill: luma(80), user-text(note))) }
