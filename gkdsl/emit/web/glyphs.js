/** Joins each run of letters into one path, which a browser draws several times faster. */

// Only a glyph whose steps are all relative can be moved by changing where it starts.
const GLYPH = /<symbol id="(\w+)" overflow="visible"><path d="M 0 0([^"A-Y]*)"\/><\/symbol>/g;
const LETTER = /<use xlink:href="#(\w+)" x="([^"]+)" y="([^"]+)"/g;
const RUN =
  /<use \S+ x="[^"]+" y="[^"]+"( fill="#\w+" fill-rule="nonzero")\/>(?:<use \S+ x="[^"]+" y="[^"]+"\1\/>)*/g;

/** @param {string} svg as Typst writes it */
export function joinGlyphs(svg) {
  const glyphs = new Map([...svg.matchAll(GLYPH)].map(([, id, steps]) => [id, steps]));
  const body = svg.replace(RUN, (run, paint) => {
    const letters = [...run.matchAll(LETTER)];
    if (!letters.every(([, id]) => glyphs.has(id))) return run;
    const steps = letters.map(([, id, x, y]) => `M ${x} ${y}${glyphs.get(id)}`);
    return `<path${paint} d="${steps.join("")}"/>`;
  });
  const used = new Set([...body.matchAll(/href="#(\w+)"/g)].map(([, id]) => id));
  return body.replace(GLYPH, (glyph, id) => (used.has(id) ? glyph : ""));
}
