export { Client, freshKey, ifRefused, Problem } from "./client.js";
export { Line } from "./line.js";
export { Session } from "./session.js";
export { follow } from "./stream.js";
export { afterEvent, afterStep } from "./table.js";
