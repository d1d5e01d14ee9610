// The piles, the stock and the hand.

import { cardName, highToLow, picture } from "./cards.js";
import { h, once } from "./dom.js";
import { moveTo, tapCard, tapPile } from "./gestures.js";
import { pileName } from "./words.js";

const CARDS_IN_A_ROW = 12;

export function board(page) {
  const { stock_count, piles } = page.game.round;
  const isDue = page.legalMoves[0]?.type === "draw";
  const stock = h("button",
    { type: "button", class: classes("stock", { lit: isDue }), "data-place": "draw", "data-key": "stock",
      on: { click: once(() => page.move({ type: "draw" })) } },
    h("span", { class: "cards" }, stock_count > 0 && picture()),
    h("span", { class: "label" }, `${isDue ? "draw" : "stock"} · ${stock_count}`),
  );
  return h("div", { class: "board" }, stock, piles.map((each) => pile(page, each)));
}

function pile(page, { name, kind, cards }) {
  const move = moveTo(page, name);
  const latest = page.log.slice(0, page.game.version).findLast((event) => event.to_pile && "seat" in event);
  const ends = [...new Set([cards[0], cards.at(-1)])].filter(Boolean);
  const marks = {
    lit: move,
    tuck: move?.type === "tuck",
    selected: page.selected?.from_pile === name,
    movable: !page.selected && page.legalMoves.some((each) => each.from_pile === name),
    pending: page.pending.some((each) => [each.to_pile, each.from_pile].includes(name)),
    latest: latest?.to_pile === name,
  };
  const contents = ends.map(cardName).join(" down to ") || (kind === "corner" ? "empty, for a king" : "empty");
  return h("button",
    { type: "button", class: classes(`pile ${name}`, marks), "data-place": name, "data-key": name, "data-lift": kind === "side" && cards.length > 0,
      on: { click: () => tapPile(page, { name, cards }) } },
    h("span", { class: "cards", "aria-hidden": "true" }, ends.map(picture), !cards.length && h("span", { class: "gap" }, kind === "corner" && "K")),
    cards.length > 2 && h("span", { class: "between", "aria-hidden": "true" }, `+${cards.length - 2}`),
    h("span", { class: "label" }, marks.tuck ? "tuck under" : pileName(name)),
    h("span", { class: "unseen" }, `${marks.tuck ? pileName(name) : ""}: ${contents}${move ? ", fits here" : ""}`),
  );
}

export function hand(page) {
  const cards = highToLow(page.game.you?.hand ?? []);
  const rows = Math.ceil(cards.length / CARDS_IN_A_ROW);
  const inRow = Math.ceil(cards.length / rows);
  const row = (_, number) => h("div", { class: "row" }, cards.slice(number * inRow, (number + 1) * inRow).map((card) => held(page, card)));
  return h("div", { class: "hand", role: "group", "aria-label": "Your hand" }, Array.from({ length: rows }, row));
}

function held(page, card) {
  const [drawnAt, drawn] = page.recall("drawn").split(" ");
  const myDraw = page.log.findLast((event) => event.type === "round_started" || (event.type === "card_drawn" && event.seat === page.me));
  const marks = {
    selected: page.selected?.card === card,
    movable: page.legalMoves.some((move) => move.card === card),
    pending: page.pending.some((move) => move.card === card),
    drawn: drawn === card && myDraw.at === drawnAt,
  };
  return h("button",
    { type: "button", class: classes("held", marks), "data-key": card, "data-lift": card, "aria-pressed": String(marks.selected),
      "aria-label": cardName(card) + (marks.drawn ? ", just drawn" : ""), on: { click: () => tapCard(page, card) } },
    picture(card),
  );
}

export const classes = (base, marks) => [base, ...Object.keys(marks).filter((name) => marks[name])].join(" ");
