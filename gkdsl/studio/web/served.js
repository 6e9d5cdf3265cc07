import { loopback } from "./loopback.js";
import { start } from "./main.js";

start(loopback());
