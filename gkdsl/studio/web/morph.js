/**
 * Makes an element's children like those of a new page, so that focus, scrolling and open
 * branches stay. What has `data-own` or `data-load` is filled by a script, and is left alone.
 *
 * @typedef {(element: Element) => "all" | "typed" | undefined} Preserve
 *   What of an element is to stay as it is: all of it, or only what has been typed in it.
 */

/** @param {ParentNode & Node} old @param {ParentNode & Node} wanted @param {Preserve} preserve */
export function morph(old, wanted, preserve = () => undefined) {
  const ids = new Set([...wanted.children].map(idOf));
  for (const child of [...old.children]) if (idOf(child) && !ids.has(idOf(child))) child.remove();
  const unmatched = [...old.childNodes];
  /** @type {Node | null} */
  let last = null;
  for (const node of [...wanted.childNodes]) {
    const at = unmatched.findIndex(
      (one) => one.nodeName === node.nodeName && idOf(one) === idOf(node),
    );
    // Moving an element would take its focus away, so what is before it goes instead.
    const passed = unmatched.splice(0, idOf(node) || at === 0 ? at + 1 : 0);
    const match = passed.pop();
    for (const one of passed) one.remove();
    if (match) update(match, node, preserve);
    else old.insertBefore(node, last ? last.nextSibling : old.firstChild);
    last = match ?? node;
  }
  for (const one of unmatched) one.remove();
}

/** Not `.id`, which in a form is its field of that name. @param {Node} node */
function idOf(node) {
  return node instanceof Element ? node.getAttribute("id") : null;
}

/** @param {Node} old @param {Node} wanted @param {Preserve} preserve */
function update(old, wanted, preserve) {
  if (!(old instanceof Element && wanted instanceof Element)) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  const kept = preserve(old);
  if (kept === "all" || (old.hasAttribute("data-own") && wanted.hasAttribute("data-own"))) return;
  // What is typed may end in a space that its saved text lacks.
  const isBeingTyped = old === document.activeElement && hasSameSavedText(old, wanted);
  const [was, now] = [controlValue(old), controlValue(wanted)];
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!old.hasAttribute("data-load")) morph(old, wanted, preserve);
  const value = kept || isBeingTyped ? was : now;
  if (value === undefined || value === controlValue(old)) return;
  Object.assign(old, typeof value === "boolean" ? { checked: value } : { value });
}

/** @param {Element} old @param {Element} wanted */
function hasSameSavedText(old, wanted) {
  return isText(old) && isText(wanted) && old.defaultValue === wanted.defaultValue;
}

/** @param {unknown} control @returns {control is HTMLInputElement | HTMLTextAreaElement} */
export function isText(control) {
  return control instanceof Element && control.matches("textarea, input:not([type])");
}

/** @param {Element} element */
function controlValue(element) {
  if (element instanceof HTMLInputElement) {
    if (["hidden", "file"].includes(element.type)) return undefined;
    return ["checkbox", "radio"].includes(element.type) ? element.checked : element.value;
  }
  const hasOne = element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;
  return hasOne ? element.value : undefined;
}
