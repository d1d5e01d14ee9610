// What becomes of a finished game's rematch.

import { ifRefused, request } from "./api.js";
import { remember } from "./memory.js";
import { link } from "./seats.js";

export class Rematch {
  offer; // the rematch, while it has a seat for this player and is not over
  #page;
  #spent; // the ID of one that has none
  #wasWithdrawn = false;

  constructor(page) {
    this.#page = page;
  }

  /** Of two players, a user who resigned may play again. */
  get isPossible() {
    const { you, players, your_seat } = this.#page.game;
    return Boolean(you || (players.length === 2 && players[your_seat]?.user_id));
  }

  /** A seat token's holder may be ready without having asked. */
  get isAsked() {
    const { id, players, your_seat } = this.offer ?? {};
    return Boolean(id) && (this.#page.recall("token") ? this.#page.recall("followed") === id : players[your_seat].ready);
  }

  get news() {
    if (!this.offer) return this.#wasWithdrawn ? "The rematch is off." : "";
    if (!this.isAsked) return "There is a rematch for you.";
    return this.offer.status === "waiting" ? "You have asked for a rematch." : "Your rematch has begun.";
  }

  async ask() {
    const game = await this.#page.send("POST", "/rematch");
    if (game) this.#goTo(game.id);
  }

  async decline() {
    const { id, you } = this.offer;
    await request("DELETE", `/games/${id}/players/${you.player_id}`, { token: this.#page.token }).catch(ifRefused());
    await this.look();
  }

  /** A seat without a user is never asked for its consent, so its rematch can start without it. */
  async look() {
    const page = this.#page;
    const id = page.follower.game.rematch_id;
    if (!id || page.me === undefined || document.hidden) return;
    if (id === this.#spent) return page.follower.read(); // there may be another
    const game = await request("GET", `/games/${id}`, { token: page.token }).catch(ifRefused());
    this.#wasWithdrawn = Boolean(this.offer) && !game;
    this.offer = game?.you && game.status !== "finished" ? game : undefined;
    if (!this.offer) this.#spent = id;
    else if (game.status === "playing" && page.recall("token") && page.recall("followed") !== id) this.#goTo(id);
    page.render();
  }

  #goTo(id) {
    this.#page.note("followed", id);
    remember(`token:${id}`, this.#page.recall("token"));
    location.assign(link(id));
  }
}
