/** Starts the studio. @import { Transport } from "./transport.js" */

import { useZoom } from "../../emit/web/zoom.js";
import { useChoices } from "./choices.js";
import { useEditors } from "./editor.js";
import { FormSender } from "./forms.js";
import { useKeys } from "./keys.js";
import { useLibrary } from "./library.js";
import { Pages } from "./pages.js";
import { usePickers } from "./picker.js";
import { useFileDrops } from "./pictures.js";
import { usePlaytest } from "./playtest.js";
import { setAlert, showProgress } from "./status.js";

/** @param {Transport} transport */
export function start(transport) {
  const pages = new Pages(transport);
  const forms = new FormSender(transport, pages);
  useChoices(pages);
  useEditors();
  useZoom();
  useKeys();
  useLibrary(transport);
  usePickers();
  usePlaytest(pages);
  useFileDrops();
  let lastVersion = "";
  transport.listen(({ version, progress, error }) => {
    setAlert("disconnected", error ?? "");
    if (progress !== undefined) showProgress(progress);
    if (error) lastVersion = "";
    if (!version) return;
    forms.retry();
    if (version !== lastVersion) pages.refresh(version);
    lastVersion = version;
  });
}
