// Says when the service cannot be reached, and when it can again.

import { byId } from "./dom.js";
import { words } from "./words.js";

const BACK_MS = 2500;
let fading = 0;

/** @param {boolean} isOnline */
export function setOnline(isOnline) {
  const wasOnline = !document.body.classList.contains("offline");
  if (isOnline === wasOnline) return;
  document.body.classList.toggle("offline", !isOnline);
  byId("connection").textContent = isOnline ? words.backOnline : words.reconnecting;
  clearTimeout(fading);
  if (isOnline) fading = setTimeout(() => (byId("connection").textContent = ""), BACK_MS);
}

addEventListener("offline", () => setOnline(false));
