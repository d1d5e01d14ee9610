// Who this browser is: one guest user, and any seat tokens that it has saved for single games.

import { request } from "./api.js";
import { namesAfter, remember, remembered } from "./memory.js";

export async function guestToken() {
  if (!remembered("guest")) {
    const { token } = await request("POST", "/guests");
    remember("guest", remembered("guest") || token); // another tab may have been quicker
  }
  return remembered("guest");
}

export const tokenFor = async (gameId) => remembered(`token:${gameId}`) || guestToken();

/** The games of the saved seat tokens. Each token is saved again under its game's and rematch's IDs. */
export async function savedGames() {
  const games = new Map();
  const visit = async (id, token) => {
    try {
      const game = await request("GET", `/games/${encodeURIComponent(id)}`, { token });
      if (id !== game.id) remember(`token:${id}`, "");
      remember(`token:${game.id}`, token);
      games.set(game.id, game);
      if (game.rematch_id) await visit(game.rematch_id, token);
    } catch (problem) {
      if (["game_not_found", "invalid_token"].includes(problem.code)) remember(`token:${id}`, "");
    }
  };
  await Promise.all(namesAfter("token:").map((id) => visit(id, remembered(`token:${id}`))));
  return [...games.values()];
}

export const reviewLink = (gameId, round) => `/play?review=${gameId}${round ? `&round=${round}` : ""}`;
export const link = (gameId) => `/play?game=${gameId}`;
