// The turn's clock and the time banks. A deadline includes the bank of the player on turn.

import { findAll, h } from "./dom.js";
import { anyone } from "./service.js";
import { words } from "./words.js";

/** @type {(deadline: string, bankSeconds?: number) => Element} */
export const clock = (deadline, bankSeconds) =>
  h("span", { class: "clock", role: "timer", "data-deadline": deadline, "data-bank": bankSeconds });

/** @type {(seconds: number, deadline?: string) => Element} With a deadline, it is running. */
export const bank = (seconds, deadline) =>
  h(
    "span",
    { class: "bank", "data-deadline": deadline, "data-bank": seconds },
    words.bank(seconds),
  );

/** Brings the clocks on the page up to date. */
export function tick() {
  for (const element of findAll("[data-deadline]")) {
    const left = Math.max(0, Math.round(anyone.until(element.dataset.deadline ?? "") / 1000));
    const saved = Number(element.dataset.bank ?? 0);
    const showsBank = element.matches(".bank") || (saved > 0 && left <= saved);
    element.textContent = showsBank
      ? words.bank(Math.min(left, saved))
      : words.shortTime(left - saved);
    element.classList.toggle("urgent", left - saved <= 10);
  }
}

setInterval(tick, 500);
