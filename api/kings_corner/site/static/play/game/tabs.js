// A browser has six connections for all its tabs, so only the tab that was used last has a stream.

/** @import { Follower } from "../../client/follower.js" */

import { remember, remembered } from "../memory.js";

const TAB = String(Math.random());

/** @param {Follower} follower */
export function shareConnection(follower) {
  function takeStream() {
    if (document.hidden) return follower.stopListening();
    remember("streaming-tab", TAB);
    follower.listen();
  }

  // Phones drop connections in the background without saying so.
  function comeBack() {
    follower.isIdle = document.hidden;
    if (!document.hidden) follower.read();
  }

  addEventListener(
    "storage",
    () => remembered("streaming-tab") === TAB || follower.stopListening(),
  );
  for (const type of ["focus", "pointerdown"]) addEventListener(type, takeStream);
  for (const type of ["visibilitychange", "online"]) addEventListener(type, comeBack);
  takeStream();
}
