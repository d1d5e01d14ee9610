// Cards travel from where they were to where they are.

import { picture } from "./cards.js";

const FLIGHT = { duration: 320, easing: "ease-out" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let shown = 0; // the seq of the last event whose cards have travelled

const boxOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();
const cards = () => [...document.querySelectorAll("#screen [data-card]")];

/** Call `render`, and send each card that it moves on its way. `events` are those shown so far. */
export function withTravel(events, render) {
  const fresh = events.slice(shown);
  const isFirst = !shown;
  shown = events.length;
  if (stillness.matches || isFirst || !fresh.length) return render();

  const before = new Map(cards().map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  render();
  for (const card of cards()) {
    const cause = fresh.findLast((event) => event.card === card.dataset.card && "seat" in event);
    const origin = cause ? `[data-seat="${cause.seat}"]` : card.closest(".hand") && ".stock";
    travel(card, before.get(card.dataset.card) ?? (origin && boxOf(origin)));
  }
  for (const { seat } of fresh.filter((event) => event.type === "card_drawn")) {
    const player = document.querySelector(`.player[data-seat="${seat}"]:not(.me)`);
    if (!player) continue;
    const back = picture();
    back.classList.add("flying");
    document.body.append(back);
    const { x, y } = player.getBoundingClientRect();
    Object.assign(back.style, { left: `${x}px`, top: `${y}px` });
    travel(back, boxOf(".stock"));
    setTimeout(() => back.remove(), FLIGHT.duration);
  }
}

function travel(card, from) {
  const to = card.getBoundingClientRect();
  if (!from || (from.x === to.x && from.y === to.y)) return;
  const transform = [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, "none"];
  card.animate({ transform, zIndex: [8, 8] }, FLIGHT);
}
