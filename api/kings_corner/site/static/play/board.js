// The piles, the stock and the hand.

/** @import { Move, Pile } from "../client/api.js" */
/** @import { Gestures } from "./gestures.js" */

import { highToLow, picture } from "./cards.js";
import { classes, h, once } from "./dom.js";
import { words } from "./words.js";

const CARDS_IN_A_ROW = 11;

/**
 * @param {Gestures} gestures
 * @param {{ piles: Pile[], stock_count?: number }} table A puzzle has no stock.
 * @param {string} [latest] The pile that changed last.
 */
export function board(gestures, { piles, stock_count }, latest) {
  const isDue = gestures.legalMoves[0]?.type === "draw";
  const stock =
    stock_count !== undefined &&
    h(
      "button",
      {
        type: "button",
        class: classes("stock", { lit: isDue }),
        "data-place": "draw",
        "data-key": "stock",
        on: { click: once(() => gestures.make({ type: "draw" })) },
      },
      stockFace(stock_count, isDue),
    );
  return h(
    "div",
    { class: "board" },
    stock,
    piles.map((each) => pile(gestures, each, latest)),
  );
}

/**
 * A board to look at, with the pile that `move` went to marked.
 * @param {{ piles: Pile[], stock_count: number }} table
 * @param {Move} [move]
 */
export function stillBoard({ piles, stock_count }, move) {
  const still = piles.map((each) =>
    h(
      "div",
      {
        class: classes(`pile ${each.name}`, { lit: move?.to_pile === each.name }),
        "data-key": each.name,
      },
      pileFace(each),
    ),
  );
  return h(
    "div",
    { class: "board" },
    h("div", { class: "stock" }, stockFace(stock_count, false)),
    still,
  );
}

/** @type {(size: number, isDue: boolean) => Element[]} */
const stockFace = (size, isDue) => [
  h("span", { class: "cards" }, size > 0 && picture()),
  h("span", { class: "label" }, words.board.stock(size, isDue)),
];

/**
 * @param {Pile} pile
 * @param {Move} [move] The one that would bring the selected card here.
 */
function pileFace({ name, kind, cards }, move) {
  const ends = [...new Set([...cards.slice(0, 1), ...cards.slice(-1)])];
  const isCorner = kind === "corner";
  const isTuck = move?.type === "tuck";
  return [
    h(
      "span",
      { class: "cards", "aria-hidden": "true" },
      ends.map(picture),
      !cards.length && h("span", { class: "gap" }, isCorner && words.board.king),
    ),
    cards.length > 2 &&
      h(
        "span",
        { class: "between", "aria-hidden": "true", "data-key": "between" },
        `+${cards.length - 2}`,
      ),
    h("span", { class: "label" }, isTuck ? words.board.tuck : words.pile(name)),
    h(
      "span",
      { class: "unseen" },
      isTuck && words.pile(name),
      words.board.contents(ends, isCorner, Boolean(move)),
    ),
  ];
}

/**
 * @param {Gestures} gestures
 * @param {Pile} shown
 * @param {string} [latest]
 */
function pile(gestures, shown, latest) {
  const { name, kind, cards } = shown;
  const { selected, advice, legalMoves, fitting } = gestures;
  const move = fitting.find((each) => each.to_pile === name);
  const marks = {
    lit: move,
    tuck: move?.type === "tuck",
    selected: selected?.from_pile === name,
    movable: !selected && legalMoves.some((each) => each.from_pile === name),
    advised: advice?.to_pile === name || advice?.from_pile === name,
    latest: latest === name,
  };
  return h(
    "button",
    {
      type: "button",
      class: classes(`pile ${name}`, marks),
      "data-place": name,
      "data-key": name,
      "data-lift": kind === "side" && cards.length > 0,
      on: { click: () => gestures.tapPile(shown) },
    },
    pileFace(shown, move),
  );
}

/**
 * @param {Gestures} gestures
 * @param {string[]} codes
 * @param {string} [drawn]
 */
export function hand(gestures, codes, drawn) {
  const cards = highToLow(codes).map((card) => held(gestures, card, card === drawn));
  const count = Math.ceil(cards.length / CARDS_IN_A_ROW);
  const inRow = Math.ceil(cards.length / count);
  const rows = Array.from({ length: count }, () =>
    h("div", { class: "row" }, cards.splice(0, inRow)),
  );
  return h("div", { class: "hand", role: "group", "aria-label": words.board.hand }, rows);
}

/**
 * @param {Gestures} gestures
 * @param {string} card
 * @param {boolean} drawn
 */
function held(gestures, card, drawn) {
  const selected = gestures.selected?.card === card;
  const movable = gestures.legalMoves.some((move) => move.card === card);
  return h(
    "button",
    {
      type: "button",
      class: classes("held", { selected, movable, drawn, advised: gestures.advice?.card === card }),
      "data-key": card,
      "data-lift": card,
      "aria-pressed": String(selected),
      "aria-label": words.board.held(card, drawn),
      on: { click: () => gestures.tapCard(card) },
    },
    picture(card),
  );
}

/**
 * What to do next with the cards, or nothing if none can move.
 * @param {Gestures} gestures
 */
export function instruction({ selected, fitting, legalMoves }) {
  if (selected) return words.board.selected(selected, fitting.length > 0);
  return legalMoves.some((move) => move.card) ? words.board.tapCard : "";
}

/** @type {(gestures: Gestures, canUndo: boolean) => Element} */
export const undoButton = (gestures, canUndo) =>
  h(
    "button",
    {
      type: "button",
      class: !canUndo && "muted",
      "data-key": "undo",
      "aria-keyshortcuts": "U",
      title: words.board.undoKey,
      on: { click: () => gestures.make({ type: "undo" }) },
    },
    words.board.undo,
  );
