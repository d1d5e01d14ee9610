// The turn's clock and the time banks. A deadline includes the bank of the player on turn.

import { until } from "./api.js";
import { h } from "./dom.js";

const short = (seconds) =>
  seconds < 100 ? `${seconds} s` : seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;

export const clock = (game) =>
  h("span", { class: "clock", role: "timer", "data-deadline": game.deadline, "data-bank": game.players[game.turn?.seat]?.bank_seconds });

export function bank(game, { seat, bank_seconds }) {
  const isRunning = game.turn?.seat === seat && game.deadline;
  return h("span", { class: "bank", "data-deadline": isRunning, "data-bank": bank_seconds }, `bank ${short(bank_seconds)}`);
}

/** Bring the clocks on the page up to date. */
export function tick() {
  for (const element of document.querySelectorAll("[data-deadline]")) {
    const left = Math.max(0, Math.round(until(element.dataset.deadline) / 1000));
    const saved = Number(element.dataset.bank ?? 0);
    const showsBank = element.matches(".bank") || (saved > 0 && left <= saved);
    element.textContent = showsBank ? `bank ${short(Math.min(left, saved))}` : short(left - saved);
    element.classList.toggle("urgent", left - saved <= 10);
  }
}
