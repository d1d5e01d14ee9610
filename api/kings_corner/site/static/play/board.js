// The piles, the stock and the hand.

import { cardName, highToLow, picture } from "./cards.js";
import { classes, h, once } from "./dom.js";
import { moveTo, tapCard, tapPile } from "./gestures.js";
import { pileName } from "./words.js";

const CARDS_IN_A_ROW = 11;

export function board(page) {
  const { stock_count, piles } = page.game.round;
  const isDue = page.legalMoves[0]?.type === "draw";
  const stock = h("button",
    { type: "button", class: classes("stock", { lit: isDue }), "data-place": "draw", "data-key": "stock",
      on: { click: once(() => page.turn.move({ type: "draw" })) } },
    stockFace(stock_count, isDue ? "draw" : "stock"),
  );
  const latest = page.events.findLast((event) => event.to_pile && "seat" in event);
  return h("div", { class: "board" }, stock, piles.map((each) => pile(page, each, latest)));
}

/** A board to look at, with the piles of `move` marked. */
export function stillBoard({ piles, stock_count }, move) {
  const still = (each) => h("div", { class: classes(`pile ${each.name}`, { lit: move?.to_pile === each.name }), "data-key": each.name }, pileFace(each));
  return h("div", { class: "board" }, h("div", { class: "stock" }, stockFace(stock_count, "stock")), piles.map(still));
}

const stockFace = (size, label) => [h("span", { class: "cards" }, size > 0 && picture()), h("span", { class: "label" }, `${label} · ${size}`)];

function pileFace({ name, kind, cards }, move) {
  const ends = [...new Set([cards[0], cards.at(-1)])].filter(Boolean);
  const contents = ends.map(cardName).join(" down to ") || (kind === "corner" ? "empty, for a king" : "empty");
  const isTuck = move?.type === "tuck";
  return [
    h("span", { class: "cards", "aria-hidden": "true" }, ends.map(picture), !cards.length && h("span", { class: "gap" }, kind === "corner" && "K")),
    cards.length > 2 && h("span", { class: "between", "aria-hidden": "true", "data-key": "between" }, `+${cards.length - 2}`),
    h("span", { class: "label" }, isTuck ? "tuck under" : pileName(name)),
    h("span", { class: "unseen" }, `${isTuck ? pileName(name) : ""}: ${contents}${move ? ", fits here" : ""}`),
  ];
}

function pile(page, { name, kind, cards }, latest) {
  const move = moveTo(page, name);
  const marks = {
    lit: move,
    tuck: move?.type === "tuck",
    selected: page.selected?.from_pile === name,
    movable: !page.selected && page.legalMoves.some((each) => each.from_pile === name),
    advised: [page.advice?.to_pile, page.advice?.from_pile].includes(name),
    latest: latest?.to_pile === name,
  };
  return h("button",
    { type: "button", class: classes(`pile ${name}`, marks), "data-place": name, "data-key": name, "data-lift": kind === "side" && cards.length > 0,
      on: { click: () => tapPile(page, { name, cards }) } },
    pileFace({ name, kind, cards }, move),
  );
}

export function hand(page) {
  const cards = highToLow(page.game.you?.hand ?? []);
  const rows = Math.ceil(cards.length / CARDS_IN_A_ROW);
  const inRow = Math.ceil(cards.length / rows);
  const drawn = justDrawn(page);
  const row = (_, number) => h("div", { class: "row" }, cards.slice(number * inRow, (number + 1) * inRow).map((card) => held(page, card, drawn)));
  return h("div", { class: "hand", role: "group", "aria-label": "Your hand" }, Array.from({ length: rows }, row));
}

/** The card of the player's latest draw in this round, if this browser knows it. */
export function justDrawn(page) {
  const [at, card] = page.recall("drawn").split(" ");
  const myDraw = page.events.findLast((event) => event.type === "round_started" || (event.type === "card_drawn" && event.seat === page.me));
  return myDraw.type === "card_drawn" && (page.game.you?.drawn ?? (myDraw.at === at && card));
}

function held(page, card, drawn) {
  const marks = {
    selected: page.selected?.card === card,
    movable: page.legalMoves.some((move) => move.card === card),
    advised: page.advice?.card === card,
    drawn: drawn === card,
  };
  return h("button",
    { type: "button", class: classes("held", marks), "data-key": card, "data-lift": card, "aria-pressed": String(marks.selected),
      "aria-label": cardName(card) + (marks.drawn ? ", just drawn" : ""), on: { click: () => tapCard(page, card) } },
    picture(card),
  );
}
