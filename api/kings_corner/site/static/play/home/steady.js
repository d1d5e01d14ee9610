// News can move a list just as the player reaches for it.

import { findAll } from "../dom.js";

const DEAF_MS = 600; // about as long as it takes to notice that something has moved
const TARGETS = "#screen :is(a, button, input, select, summary)";
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/**
 * Calls `render`, and makes whatever it moves or adds take no tap for a moment.
 * @param {() => void} render
 */
export function withoutMistaps(render) {
  const before = new Map(findAll(TARGETS).map((each) => [each, each.getBoundingClientRect().y]));
  render();
  if (before.size === 0) return;
  for (const each of findAll(TARGETS)) {
    if (Math.abs(each.getBoundingClientRect().y - (before.get(each) ?? Infinity)) < 4) continue;
    each.style.pointerEvents = "none";
    clearTimeout(timers.get(each));
    timers.set(
      each,
      setTimeout(() => (each.style.pointerEvents = ""), DEAF_MS),
    );
  }
}
