// Turns taps, drags and keys into moves. A move that is not listed is made too, for the service to explain.

/** @import { Move, Pile, PileName } from "../client/api.js" */

import { find } from "./dom.js";

const DRAG_PIXELS = 8;

/**
 * A screen on which cards are played.
 * @typedef {object} Player
 * @property {Move[]} legalMoves
 * @property {boolean} isOnTurn It may be so while the legal moves are still on their way.
 * @property {() => boolean} catchUp Skips to the present, and says whether it was behind.
 * @property {(move: Move) => unknown} move
 * @property {string} message A refusal or a hint.
 * @property {() => void} render
 */

export class Gestures {
  /** @type {{ card?: string, from_pile?: PileName } | undefined} */
  selected;
  /** @type {Move | undefined} The move that a hint has marked. */
  advice;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    addEventListener("keydown", (event) => {
      if (find("dialog[open]") || event.altKey) return;
      const isUndo = event.key.toLowerCase() === (event.ctrlKey || event.metaKey ? "z" : "u");
      if (isUndo && find("[aria-keyshortcuts=U]")) this.make({ type: "undo" });
      if (event.key === "Escape") this.#pickUp(undefined);
    });
    addEventListener("pointerdown", (down) => {
      const source = down.target instanceof Element && down.target.closest("[data-lift]");
      if (source instanceof HTMLElement && down.isPrimary && player.isOnTurn)
        this.#drag(source, down);
    });
  }

  get legalMoves() {
    return this.#player.legalMoves;
  }

  /** The legal moves of the selected card or pile. */
  get fitting() {
    const { card, from_pile } = this.selected ?? {};
    return this.legalMoves.filter(
      (move) => move.to_pile && move.card === card && move.from_pile === from_pile,
    );
  }

  /** @param {Move} move */
  make(move) {
    if (this.#player.catchUp()) return;
    this.selected = this.advice = undefined;
    this.#player.message = "";
    this.#player.move(move);
    this.#player.render();
  }

  /**
   * Marks a move, with the focus on what starts it.
   * @param {Move} move
   */
  advise(move) {
    this.selected = undefined;
    this.advice = move;
    this.#player.render();
    find(
      move.card
        ? `.held[data-key="${move.card}"]`
        : `[data-place="${move.from_pile ?? move.type}"]`,
    )?.focus();
  }

  /** @param {string} card */
  tapCard(card) {
    this.#player.catchUp();
    this.#pickUp(this.selected?.card === card ? undefined : { card });
  }

  /** @param {Pile} pile */
  tapPile({ name, cards }) {
    if (this.#player.catchUp()) return;
    if (this.selected && this.selected.from_pile !== name) return this.#drop(name);
    const canLift = !this.selected && cards.length > 0 && this.#player.isOnTurn;
    this.#pickUp(canLift ? { from_pile: name } : undefined);
  }

  /**
   * A hint stands for as long as it is followed, and leads the focus on.
   * @param {Gestures["selected"]} selected
   */
  #pickUp(selected) {
    const { advice } = this;
    const isAdvised =
      selected &&
      advice &&
      selected.card === advice.card &&
      selected.from_pile === advice.from_pile;
    this.selected = selected;
    if (!isAdvised) [this.advice, this.#player.message] = [undefined, ""];
    this.#player.render();
    if (isAdvised) find(`[data-place="${advice.to_pile}"]`)?.focus();
  }

  /** @param {PileName} to_pile */
  #drop(to_pile) {
    const asked = { type: this.selected?.card ? "play" : "shift", ...this.selected, to_pile };
    this.make(this.fitting.find((move) => move.to_pile === to_pile) ?? asked);
  }

  /**
   * @param {HTMLElement} source
   * @param {PointerEvent} down
   */
  #drag(source, down) {
    const ending = new AbortController();
    const cards = [...source.querySelectorAll("img")];
    const from_pile = pileOf(source);
    let isDragging = false;

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!isDragging && Math.hypot(x, y) < DRAG_PIXELS) return;
      if (!isDragging) this.#pickUp(from_pile ? { from_pile } : { card: source.dataset.lift });
      isDragging = true;
      for (const card of cards)
        Object.assign(card.style, { translate: `${x}px ${y}px`, zIndex: 9 });
    };

    /** @param {PointerEvent} event */
    const release = (event) => {
      ending.abort();
      if (!isDragging) return;
      // The click that ends a drag is not a tap.
      addEventListener("click", (click) => click.stopPropagation(), {
        capture: true,
        signal: AbortSignal.timeout(50),
      });
      const target =
        event.type === "pointerup" &&
        pileOf(document.elementFromPoint(event.clientX, event.clientY));
      if (target && target !== from_pile && this.selected) this.#drop(target);
      for (const card of cards) Object.assign(card.style, { translate: "", zIndex: "" });
    };

    addEventListener("pointermove", follow, { signal: ending.signal });
    addEventListener("pointerup", release, { signal: ending.signal });
    addEventListener("pointercancel", release, { signal: ending.signal });
  }
}

/** @param {Element | null} element */
const pileOf = (element) =>
  /** @type {PileName | undefined} */ (
    element?.closest(".pile")?.getAttribute("data-place") ?? undefined
  );
