/** Starts the studio. @import { Transport } from "./transport.js" */

import { useEnlarging } from "../../emit/web/enlarging.js";
import { useChoices } from "./choices.js";
import { useEditors } from "./editor.js";
import { useKeys } from "./keys.js";
import { useLibrary } from "./library.js";
import { Pages } from "./pages.js";
import { usePickers } from "./picker.js";
import { takeDrops } from "./pictures.js";
import { Saving } from "./saving.js";
import { alertOf, showProgress } from "./status.js";

/** @param {Transport} transport */
export function start(transport) {
  const pages = new Pages(transport);
  const saving = new Saving(transport, pages);
  useChoices(pages);
  useEditors();
  useEnlarging();
  useKeys();
  useLibrary(transport);
  usePickers();
  takeDrops();
  let last = "";
  transport.listen(({ version, progress, trouble }) => {
    alertOf("trouble", trouble ?? "");
    if (progress !== undefined) showProgress(progress);
    if (trouble) last = "";
    if (!version) return;
    saving.retry();
    if (version !== last) pages.refresh(version);
    last = version;
  });
}
