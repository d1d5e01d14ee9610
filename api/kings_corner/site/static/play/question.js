// A sheet that asks before doing something that cannot be undone.

/** @import { SheetMaker } from "./dom.js" */

import { button, h } from "./dom.js";
import { words } from "./words.js";

/**
 * @param {{ title: string, text: string, yes: string }} wording
 * @param {() => unknown} action
 * @returns {SheetMaker}
 */
export function question({ title, text, yes }, action) {
  return (close) => {
    const agree = () => {
      close();
      action();
    };
    const actions = [button(words.cancel, close), button(yes, agree, { class: "primary" })];
    return { title, body: h("p", {}, text), actions };
  };
}
