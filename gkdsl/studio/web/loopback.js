/** The transport to `server.py`. @import { Transport } from "./transport.js" */

const STOPPED = "gkdsl has stopped. Start it again, and this page will carry on where it was.";
const OTHER_PROJECT =
  "Another project is open at this address now. To see it, use the address that gkdsl printed.";

/** @returns {Transport} */
export function loopback() {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  // While this page is not listening, anybody's program may take the port.
  let isVerified = true;

  /** @type {Transport["send"]} */
  async function send(method, address, body) {
    try {
      if (!isVerified && !(await serverHasToken(token))) throw new Error(OTHER_PROJECT);
      isVerified = true;
      const response = await fetchLocal(address, { method, body, headers: { "X-Token": token } });
      if (response.status === 403) throw new Error(OTHER_PROJECT);
      return response;
    } catch (error) {
      isVerified = false;
      throw error;
    }
  }

  return {
    send,
    async listen(onUpdate) {
      for (let after = ""; ; ) {
        try {
          const update = await (await send("GET", `/updates?after=${after}`)).json();
          after = update.stamp;
          onUpdate(update);
        } catch (error) {
          after = "";
          onUpdate({ error: /** @type {Error} */ (error).message });
          await new Promise((resume) => setTimeout(resume, 500));
        }
        // A browser has only six connections to a server, so a hidden tab must not hold one.
        while (document.hidden) {
          isVerified = false;
          await new Promise((resume) =>
            document.addEventListener("visibilitychange", resume, { once: true }),
          );
          isVerified = false;
        }
      }
    },
  };
}

/** @param {string} address @param {RequestInit} [options] */
function fetchLocal(address, options) {
  return fetch(location.origin + address, options).catch(() => Promise.reject(new Error(STOPPED)));
}

/** Asks the server to sign a random text, as `access.py` does. @param {string} token */
async function serverHasToken(token) {
  const challenge = crypto.randomUUID();
  const response = await fetchLocal("/updates", { headers: { "X-Challenge": challenge } });
  const pairs = response.headers.get("X-Proof")?.match(/../g) ?? [];
  const proof = Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16));
  const [secret, text] = [token, `challenge ${challenge}`].map((s) => new TextEncoder().encode(s));
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", secret, algorithm, false, ["verify"]);
  return crypto.subtle.verify("HMAC", key, proof, text);
}
