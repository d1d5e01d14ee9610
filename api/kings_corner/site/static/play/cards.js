// The cards' pictures and names, as the service lists them.

import { h } from "./dom.js";
import { anyone } from "./service.js";
import { words } from "./words.js";

const deck = await anyone.call("listCards");
const byCode = Object.fromEntries(deck.cards.map((card) => [card.code, card]));

for (const card of deck.cards) new Image().src = card.image; // so that none appears late

/** @param {string} [code] With none, the back of a card. */
export function picture(code) {
  const src = code ? byCode[code].image : deck.back_image;
  return h("img", {
    class: "card",
    src,
    alt: "",
    draggable: "false",
    "data-key": code,
    "data-card": code,
  });
}

/** @param {string[]} codes */
export const highToLow = (codes) => codes.toSorted((a, b) => byCode[b].rank - byCode[a].rank);

/**
 * Small cards in a row, to look at.
 * @param {string[]} codes
 */
export function openCards(codes) {
  const label = words.list(codes.map(words.card));
  return h(
    "span",
    { class: "left-over", role: "img", "aria-label": label },
    highToLow(codes).map(picture),
  );
}
