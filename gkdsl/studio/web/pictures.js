/** Files that are dropped on the page, and photos shrunk small enough for a card. */

import { on } from "../../emit/web/dom.js";

// More than a card or a book prints. A project then stays small, and quick to draw.
const MAX_PIXELS = 1e6;
const MAX_BYTES = 300_000;

/** @param {File} file @returns {Promise<Blob>} */
export async function shrinkForCard(file) {
  // Python says what is wrong with a file that the browser cannot read.
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return file;
  let scale = Math.min(1, Math.sqrt(MAX_PIXELS / (picture.width * picture.height)));
  if (scale === 1 && file.size <= MAX_BYTES && file.type === "image/png") return file;
  for (; ; scale *= 0.8) {
    const [width, height] = [picture.width, picture.height].map((n) => Math.floor(n * scale) || 1);
    const canvas = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, width, height);
    const { data } = context.getImageData(0, 0, width, height);
    const isSolid = data.every((value, index) => index % 4 < 3 || value === 255);
    const type = isSolid ? "image/jpeg" : "image/png";
    const shrunk = await canvas.convertToBlob({ type, quality: 0.85 });
    if (shrunk.size <= MAX_BYTES) return shrunk;
  }
}

/** A file that is dropped anywhere goes to the file input under it, or else the page's first. */
export function useFileDrops() {
  const input = () => document.querySelector("main [type=file]:enabled");
  on("dragover", "html", (html, event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = input() ? "copy" : "none";
    html.classList.add("dropping");
  });
  on("dragleave", "html", (html) => html.classList.remove("dropping"));
  on("drop", "html", (html, event) => {
    const zone = event.target instanceof Element ? event.target.closest(".drop") : null;
    const found = zone?.querySelector("[type=file]:enabled") ?? input();
    const files = event.dataTransfer?.files;
    html.classList.remove("dropping");
    if (!files?.length) return;
    event.preventDefault();
    if (!(found instanceof HTMLInputElement)) return;
    found.files = files;
    for (const name of ["input", "change"]) found.dispatchEvent(new Event(name, { bubbles: true }));
  });
}
