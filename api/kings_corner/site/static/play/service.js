// Who this browser is to the service: one guest, and any seat tokens that it has for single games.

/** @import { Game } from "../client/api.js" */

import { Client, ifRefused } from "../client/index.js";
import { setOnline } from "./connection.js";
import { namesAfter, remember, remembered } from "./memory.js";

let isLeaving = false;
addEventListener("pagehide", () => (isLeaving = true));

export const anyone = new Client({
  get apiKey() {
    return remembered("api-key");
  },
  store: { get: remembered, set: remember },
  onConnection: setOnline,
  isClosing: () => isLeaving || document.hidden,
});

/** @type {Promise<unknown> | undefined} */
let checking;

/** A client with the guest's token. */
export async function guest() {
  await (checking ??= checkGuest());
  return anyone.as(remembered("guest"));
}

/**
 * Staff or another device may have changed the name, so the service's wins, unless it has been typed over.
 * @param {{ name?: string }} me
 */
export function takeName({ name = "" }) {
  if (remembered("typed-over") === JSON.stringify(name)) return;
  remember("name", name);
  remember("typed-over", "");
}

/** A token that is refused will never work again, so a new guest takes its place. */
async function checkGuest() {
  const token = remembered("guest");
  const refusal =
    token &&
    (await anyone
      .as(token)
      .call("getMe")
      .then(
        takeName,
        ifRefused((problem) => problem.code),
      ));
  if (token && refusal !== "invalid_token") return;
  const made = await anyone.call("createGuest");
  if (remembered("guest") === token) remember("guest", made.token); // another tab may have been quicker
}

/** @param {string} gameId */
export async function clientFor(gameId) {
  const token = remembered(`token:${gameId}`);
  return token ? anyone.as(token) : guest();
}

/** The games of the saved seat tokens. Each token is saved again under its game's and rematch's IDs. */
export async function savedGames() {
  /** @type {Map<string, Game>} */
  const games = new Map();
  /** @type {(id: string, token: string) => Promise<void>} */
  const visit = async (id, token) => {
    const forget = ifRefused(({ code }) => {
      if (["game_not_found", "invalid_token"].includes(code)) remember(`token:${id}`, "");
    });
    const game = await anyone.as(token).call("getGame", { game_id: id }).catch(forget);
    if (!game) return;
    if (id !== game.id) remember(`token:${id}`, "");
    remember(`token:${game.id}`, token);
    games.set(game.id, game);
    if (game.rematch_id) await visit(game.rematch_id, token);
  };
  await Promise.all(namesAfter("token:").map((id) => visit(id, remembered(`token:${id}`))));
  return [...games.values()];
}
