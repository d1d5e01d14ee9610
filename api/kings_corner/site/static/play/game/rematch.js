// What becomes of a finished game's rematch.

/** @import { Game } from "../../client/api.js" */
/** @import { GamePage } from "./page.js" */

import { ifRefused } from "../../client/index.js";
import { links } from "../links.js";
import { remember } from "../memory.js";
import { words } from "../words.js";

const LOOK_MS = 2000;
const say = words.rematch;

export class Rematch {
  /** @type {Game | undefined} The rematch, while it has a seat for this player and is not over. */
  offer;
  #page;
  #spent = ""; // the ID of one that has none
  #isWithoutMe = false;
  #calledOff = "";

  /** @param {GamePage} page */
  constructor(page) {
    this.#page = page;
    setInterval(() => this.#look(), LOOK_MS);
    setTimeout(() => this.#look());
  }

  /** Of two players, a user who resigned may play again. One who has declined is not asked again. */
  get isPossible() {
    const { you, players, your_seat = -1 } = this.#page.game;
    const mayPlay = you || (players.length === 2 && players[your_seat]?.user_id);
    return Boolean(this.offer || (mayPlay && !this.#isWithoutMe && !this.#page.recall("declined")));
  }

  /** A seat token's holder may be ready without having asked. */
  get #isAsked() {
    const { offer } = this;
    if (!offer) return false;
    return this.#page.recall("token")
      ? this.#page.recall("followed") === offer.id
      : offer.players[offer.your_seat ?? 0].ready;
  }

  get isInvited() {
    return this.offer?.status === "waiting" && !this.#isAsked;
  }

  get label() {
    return this.#isAsked ? say.go : this.offer ? say.join : say.name;
  }

  get news() {
    if (this.#isAsked) return this.offer?.status === "waiting" ? say.asked : say.begun;
    if (this.offer) return say.offered;
    if (this.#page.recall("declined")) return say.declined;
    return this.#isWithoutMe ? say.withoutYou : this.#calledOff;
  }

  async ask() {
    const game = await this.#page.session.call("rematch");
    if (game) this.#goTo(game.id);
  }

  async decline() {
    const { id = "", you } = this.offer ?? {};
    const left = this.#page.client.call("removePlayer", {
      game_id: id,
      player_id: you?.player_id ?? "",
    });
    await left.then(() => this.#page.note("declined", "yes"), ifRefused());
    await this.#look();
  }

  /** A seat without a user is never asked for its consent, so its rematch can start without it. */
  async #look() {
    const page = this.#page;
    const id = page.latest.rematch_id;
    if (!id || page.me === undefined || document.hidden) return;
    if (id === this.#spent) return page.session.follower.read(); // there may be another
    const game = await page.client.call("getGame", { game_id: id }).catch(
      ifRefused((problem) => {
        this.#calledOff = problem.params.cause ? say.off(problem.params.cause) : "";
        this.#isWithoutMe = problem.code === "invalid_token";
      }),
    );
    if (game) this.#isWithoutMe = game.your_seat === undefined;
    this.offer = game?.you && game.status !== "finished" ? game : undefined;
    if (!this.offer) this.#spent = id;
    else if (
      this.offer.status === "playing" &&
      page.recall("token") &&
      page.recall("followed") !== id
    )
      this.#goTo(id);
    page.render();
  }

  /** @param {string} id */
  #goTo(id) {
    this.#page.note("followed", id);
    remember(`token:${id}`, this.#page.recall("token"));
    location.assign(links.game(id));
  }
}
