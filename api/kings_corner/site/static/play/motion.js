// Cards travel from where they were to where they are.

/** @import { GameEvent } from "../client/api.js" */

import { picture } from "./cards.js";
import { find, findAll } from "./dom.js";

const FLIGHT = { duration: 320, easing: "ease-out" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} selector */
const boxOf = (selector) => find(selector)?.getBoundingClientRect();
const cards = () => findAll("#screen [data-card]");

/**
 * Calls `render`, and sends each card that it moves on its way.
 * @param {() => void} render
 * @param {GameEvent[]} [causes] The events that it shows, which say where a hidden card comes from.
 */
export function withTravel(render, causes = []) {
  if (stillness.matches) return render();
  const before = new Map(cards().map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  render();
  for (const card of cards()) {
    const cause = causes.findLast((event) => event.card === card.dataset.card && "seat" in event);
    const origin = cause
      ? boxOf(`[data-seat="${cause.seat}"]`)
      : card.closest(".hand") && boxOf(".stock");
    travel(card, before.get(card.dataset.card) ?? origin);
  }
  for (const { seat } of causes.filter((event) => event.type === "card_drawn")) {
    const player = boxOf(`.player[data-seat="${seat}"]:not(.me)`);
    if (!player) continue;
    const back = picture();
    back.classList.add("flying");
    document.body.append(back);
    Object.assign(back.style, { left: `${player.x}px`, top: `${player.y}px` });
    travel(back, boxOf(".stock"));
    setTimeout(() => back.remove(), FLIGHT.duration);
  }
}

/**
 * @param {Element} card
 * @param {DOMRect | null | undefined} from
 */
function travel(card, from) {
  const to = card.getBoundingClientRect();
  if (!from || (from.x === to.x && from.y === to.y)) return;
  const transform = [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, "none"];
  card.animate({ transform, zIndex: [8, 8] }, FLIGHT);
}
