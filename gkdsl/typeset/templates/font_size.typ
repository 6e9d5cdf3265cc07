// How much smaller a font must be set than the card font, for a card's usual words to fit.
#import "style.typ": card-font
#let width(font) = measure(text(
  font: (font, card-font), stretch: 75%, weight: 600, number-width: "tabular",
  "Armor 12/24/36 Range Overkill Maneuver ROF Damage 1945 anti-tank gun",
)).width
#context metadata(calc.round(digits: 2, calc.clamp(1.07 * width(card-font) / width(sys.inputs.font), 0.5, 1)))
