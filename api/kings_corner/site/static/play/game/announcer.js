// Reads each of the other players' moves to a screen reader. They are added to a log, and not put in
// one line, where the next would replace each before it had been read.

/** @import { GamePage } from "./page.js" */

import { byId, h } from "../dom.js";
import { words } from "../words.js";
import { notices } from "./notices.js";
import { justDrawn, latest, story } from "./story.js";

const KEPT = 40;

export class Announcer {
  /** @type {number | undefined} */
  #told;
  /** @type {number | undefined} */
  #pot;
  #wasMyTurn = false;

  /** @param {GamePage} page */
  tell(page) {
    const { version, pot, turn, round } = page.game;
    const [log, after] = [byId("announcements"), this.#told];
    const isMyTurn = Boolean(turn) && turn?.seat === page.me;
    const potText = pot !== undefined && pot !== this.#pot && words.results.pot(pot);
    // What is on the screen from the start is no change, so it would not be read.
    const texts =
      after === undefined
        ? [...(round ? notices(page) : []), potText, round && latest(page)]
        : [...(version > after ? sentences(page, after) : []), potText];
    for (const text of [...texts, isMyTurn && !this.#wasMyTurn && words.game.yourTurn])
      if (text) log.append(h("p", {}, text));
    while (log.childElementCount > KEPT) log.firstElementChild?.remove();
    [this.#told, this.#pot, this.#wasMyTurn] = [Math.max(after ?? 0, version), pot, isMyTurn];
  }
}

/**
 * @param {GamePage} page
 * @param {number} after
 */
function sentences(page, after) {
  return story(page)
    .filter(({ event }) => event.seq > after)
    .map(({ event, text }) => {
      const drawn = event.type === "card_drawn" && event.seat === page.me && justDrawn(page);
      return drawn ? words.game.drew(drawn) : text;
    });
}
