// The screen for something that cannot be shown, such as a game that was called off.

/** @import { Problem } from "../client/index.js" */

import { h, linkButton, show, showSheet } from "./dom.js";
import { links } from "./links.js";
import { words } from "./words.js";

/** @param {Problem} problem */
export function showGone(problem) {
  const wasSearch = problem.params.cause === "no_opponent";
  showSheet();
  show(
    h(
      "div",
      { class: "page middle" },
      h("h1", {}, words.title),
      h("p", { role: "alert" }, words.problem(problem)),
      wasSearch && linkButton(words.search.again, links.search(false), "primary"),
      linkButton(words.home.name, links.home, wasSearch ? "" : "primary"),
    ),
  );
}

/** @param {Error} error Usually, a script did not arrive or the browser refuses to store anything. */
export function showFailure(error) {
  const isStorageOff = ["SecurityError", "QuotaExceededError"].includes(error.name);
  reportError(error);
  show(
    h(
      "div",
      { class: "page middle" },
      h("h1", {}, words.title),
      h("p", { role: "alert" }, isStorageOff ? words.storageOff : words.notLoaded),
      linkButton(words.tryAgain, location.href, "primary"),
    ),
  );
}
