/** Starts the studio in a page that `server.py` serves. */

import { loopback } from "./loopback.js";
import { start } from "./main.js";

start(loopback());
