/** Highlights a source's problems, in a copy of its text that lies under the box it is typed in. */

import { all, make, on } from "../../emit/web/dom.js";

/** @param {Element} editor */
function boxOf(editor) {
  return /** @type {HTMLTextAreaElement} */ (editor.querySelector("textarea"));
}

/**
 * A problem's offsets. Python counts characters, but a string counts UTF-16 units.
 * @param {string} text @param {HTMLElement} problem
 */
function rangeOf(text, { dataset }) {
  const before = text.split("\n", Number(dataset.line) - 1).reduce((n, l) => n + l.length + 1, 0);
  const [column, length] = [Number(dataset.column) - 1, Math.max(1, Number(dataset.length))];
  const line = [...text.slice(before).split("\n", 1)[0]];
  const at = (/** @type {number} */ index) => before + line.slice(0, index).join("").length;
  return [at(column), at(column + length)];
}

/** @param {HTMLElement} editor @param {HTMLElement[]} problems */
function draw(editor, problems) {
  const text = boxOf(editor).value;
  const ranges = problems.map((problem) => ({ problem, range: rangeOf(text, problem) }));
  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const { problem, range } of ranges.sort((a, b) => a.range[0] - b.range[0])) {
    if (range[0] < done) continue;
    const highlight = make("mark", { className: problem.dataset.severity }, text.slice(...range));
    pieces.push(text.slice(done, range[0]), highlight);
    done = range[1];
  }
  all(editor, "pre")[0].replaceChildren(...pieces, `${text.slice(done)}\n`);
}

export function useEditors() {
  on("input", ".editor", (editor) => draw(editor, []));
  document.addEventListener("shown", () => {
    for (const editor of all(document, ".editor")) {
      // The problems of text that could not be saved stand in for those of the text on disk.
      const isUnsaved = editor.querySelector(".notes > *");
      draw(editor, all(editor, `${isUnsaved ? ".notes" : ".saved"} [data-line]`));
    }
  });
  on("click", ".editor [data-line]", (problem) => {
    const editor = /** @type {HTMLElement} */ (problem.closest(".editor"));
    const [start, end] = rangeOf(boxOf(editor).value, problem);
    boxOf(editor).setSelectionRange(start, end);
    boxOf(editor).focus();
  });
}
