// Looking for an opponent.
//
// A phone can drop a page without telling it, and a seat that is left behind would be dealt in with a
// stranger. So the page never asks for a long wait. It takes a seat for the shortest wait that the
// service allows, and takes another for as long as it is open and in view.

/** @import { Game } from "../client/api.js" */
/** @import { Client } from "../client/index.js" */

import { ifRefused, Problem } from "../client/index.js";
import { picture } from "./cards.js";
import { clock, tick } from "./clocks.js";
import { button, h, linkButton, show } from "./dom.js";
import { links } from "./links.js";
import { remembered } from "./memory.js";
import { anyone, guest } from "./service.js";
import { words } from "./words.js";

const SEAT_SECONDS = 5;
const SECONDS = { casual: 20, rated: 60 }; // after which a bot steps in, or the search gives up
const RULES = { undo: true, auto_draw: true };

/** @param {boolean} isRated */
export async function showSearch(isRated) {
  const say = words.search;
  const leaving = new AbortController();
  /** @param {import("./dom.js").Child[]} parts */
  const render = (...parts) =>
    show(
      h(
        "div",
        { class: "page middle" },
        h("div", { class: "fan" }, picture(), picture(), picture()),
        ...parts,
      ),
    );
  const cancel = () => {
    leaving.abort();
    render(h("h1", {}, say.cancelling), linkButton(words.home.name, links.home));
  };
  const stopIfHidden = () => document.hidden && leaving.abort("hidden");
  addEventListener("pagehide", () => leaving.abort());
  addEventListener("visibilitychange", stopIfHidden);
  stopIfHidden();
  const [client, end] = [await guest(), Date.now() + 1000 * SECONDS[isRated ? "rated" : "casual"]];
  // The clock on the page counts down to a time of the service's.
  const deadline = new Date(end - anyone.until(new Date().toISOString())).toISOString();
  render(
    h("h1", {}, say.title(isRated)),
    h("p", { role: "status" }, say.ends(isRated), clock(deadline)),
    button(words.cancel, cancel),
  );
  tick();
  import("./game/page.js").catch(() => {}); // into the cache, since the clock runs from the deal

  let game;
  while (!game && !leaving.signal.aborted && Date.now() < end)
    game = await sitOnce(client, isRated, leaving.signal);
  if (!game && !leaving.signal.aborted && !isRated) game = await againstBot(client);
  if (game) return location.replace(links.game(game.id));
  if (leaving.signal.aborted && leaving.signal.reason !== "hidden")
    return location.replace(links.home);
  render(
    h("h1", {}, leaving.signal.aborted ? say.stopped : say.nobody),
    linkButton(say.again, links.search(isRated), "primary"),
    linkButton(words.home.name, links.home),
  );
}

/**
 * Takes a seat, and waits. It gives the game if it is dealt, even as the player was leaving.
 * @param {Client} client
 * @param {boolean} rated
 * @param {AbortSignal} signal
 * @returns {Promise<Game | undefined>}
 */
async function sitOnce(client, rated, signal) {
  const body = { name: remembered("name"), rules: RULES, wait_seconds: SEAT_SECONDS, rated };
  let { game } = await client.call("quickMatch", { body });
  const seat = { game_id: game.id, player_id: game.you?.player_id ?? "" };
  /** @type {Promise<unknown> | undefined} */
  let leaving;
  // A page that is closing runs no later code, so the request goes from the listener itself.
  const leave = () =>
    (leaving ??= client.call("removePlayer", seat).catch(ifRefused(({ code }) => code)));
  signal.addEventListener("abort", leave);
  try {
    while (!game.round && game.you) {
      ({ game } = await client.call(
        "listEvents",
        { game_id: game.id, after: game.version, wait: 10 },
        { seconds: 15, signal },
      ));
    }
    return game.you ? game : undefined;
  } catch (error) {
    if (signal.aborted) return (await leave()) === "wrong_status" ? game : undefined;
    if (error instanceof Problem && error.code === "game_not_found") return undefined; // nobody came
    throw error;
  } finally {
    signal.removeEventListener("abort", leave);
  }
}

/** @param {Client} client */
async function againstBot(client) {
  /** @type {import("../client/api.js").NewPlayer[]} */
  const players = [{ name: remembered("name") }, { bot: "medium" }];
  const body = { players, max_players: 2, auto_deal: true, rules: RULES };
  return (await client.call("createGame", { body })).game;
}
