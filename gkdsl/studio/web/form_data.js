/** Encodes a form for `Request.parse`. */

import { shrinkForCard } from "./pictures.js";

/**
 * The form's values at this moment, as JSON. Its files are read afterwards.
 * @param {HTMLFormElement} form @param {HTMLElement | null} submitter @param {string} here
 * @param {string[][]} fields any more to send
 */
export async function encodeForm(form, submitter, here, fields = []) {
  const files = [];
  for (const [name, value] of [...new FormData(form, submitter)]) {
    if (typeof value === "string") fields.push([name, value]);
    else if (value.name) {
      const content = "picture" in form.dataset ? await shrinkForCard(value) : value;
      files.push([name, value.name, await base64(content)]);
    }
  }
  return JSON.stringify({ fields, files, here });
}

/** @param {Blob} content @returns {Promise<string>} */
function base64(content) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(new Error("The file cannot be read. Choose it again."));
    reader.readAsDataURL(content);
  });
}
