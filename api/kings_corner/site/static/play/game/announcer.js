// Reads each of the other players' moves to a screen reader. They are added to a log, and not put in
// one line, where the next would replace each before it had been read.

/** @import { GamePage } from "./page.js" */

import { byId, h } from "../dom.js";
import { words } from "../words.js";
import { justDrawn, story } from "./story.js";

const KEPT = 40;

export class Announcer {
  /** @type {number | undefined} */
  #told;

  /** @param {GamePage} page */
  tell(page) {
    const [log, after] = [byId("announcements"), this.#told ?? page.game.version];
    for (const { event, text } of page.game.version > after ? story(page) : []) {
      const drawn = event.type === "card_drawn" && event.seat === page.me && justDrawn(page);
      if (event.seq > after) log.append(h("p", {}, drawn ? words.game.drew(drawn) : text));
    }
    while (log.childElementCount > KEPT) log.firstElementChild?.remove();
    this.#told = Math.max(after, page.game.version);
  }
}
