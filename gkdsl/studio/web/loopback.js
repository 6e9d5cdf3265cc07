/** The transport to `server.py`. @import { Transport } from "./transport.js" */

const STOPPED = "gkdsl has stopped. Start it again, and this page will carry on where it was.";
const OTHER = "Another project is open at this address now. Reload the page to see it.";

/** @returns {Transport} */
export function loopback() {
  let token = "";
  let project = "";

  /** @param {string} after */
  async function news(after) {
    const response = await reach(`/news?after=${after}`);
    const heard = await response.json();
    project ||= heard.project;
    // What was typed for one project must never be saved into another.
    if (heard.project !== project) throw new Error(OTHER);
    token = heard.token;
    return heard;
  }

  return {
    async send(method, address, body) {
      const once = () => reach(address, { method, body, headers: { "X-Token": token } });
      const response = await once();
      // A server that has been started again has a new token.
      return response.status === 403 ? news("").then(once) : response;
    },
    async listen(hear) {
      for (let after = ""; ; ) {
        try {
          const heard = await news(after);
          after = heard.stamp;
          hear(heard);
        } catch (error) {
          after = "";
          hear({ trouble: /** @type {Error} */ (error).message });
          await new Promise((resume) => setTimeout(resume, 500));
        }
        await inView();
      }
    },
  };
}

/** @param {string} address @param {RequestInit} [options] */
function reach(address, options) {
  return fetch(location.origin + address, options).catch(() => Promise.reject(new Error(STOPPED)));
}

/** A browser has only six connections to a server, so a hidden tab must not hold one. */
async function inView() {
  while (document.hidden) {
    await new Promise((resume) =>
      document.addEventListener("visibilitychange", resume, { once: true }),
    );
  }
}
