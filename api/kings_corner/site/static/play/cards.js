// The cards' pictures and names, as the service lists them.

import { request } from "./api.js";
import { h } from "./dom.js";

const deck = await request("GET", "/cards");
const byCode = new Map(deck.cards.map((card) => [card.code, card]));
const RANKS = { 1: "ace", 11: "jack", 12: "queen", 13: "king" };

for (const card of deck.cards) new Image().src = card.image; // so that none appears late

export function cardName(code) {
  const { rank, suit } = byCode.get(code);
  return `${RANKS[rank] ?? rank} of ${suit}`;
}

export function picture(code) {
  const src = code ? byCode.get(code).image : deck.back_image;
  return h("img", { class: "card", src, alt: "", draggable: "false", "data-key": code, "data-card": code });
}

export function highToLow(codes) {
  return [...codes].sort((a, b) => byCode.get(b).rank - byCode.get(a).rank);
}
