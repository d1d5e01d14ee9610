// Tells whoever waits for invited players which of them have accepted, and which have not.

import { namesAfter, remember, remembered } from "./memory.js";
import { list, shortened } from "./words.js";

export const awaitedGames = () => namesAfter("awaited:");
export const forgetAwaited = (gameId) => remember(`awaited:${gameId}`, "");

/** The news since this browser last saw the game, in full or in an inbox. No `game` means that it has gone. */
export function answers(gameId, game) {
  const awaited = JSON.parse(remembered(`awaited:${gameId}`) || "[]");
  const players = game?.players.map(({ user_id, name, ready }) => ({ id: user_id ?? name, name, ready })) ?? [];
  const isWaiting = game && players[game.your_seat]?.ready;
  const invited = isWaiting ? players.filter((player) => !player.ready) : [];
  remember(`awaited:${gameId}`, invited.length ? JSON.stringify(invited) : "");
  if (game && !isWaiting) return "";

  const now = ({ id }) => players.find((player) => player.id === id);
  const say = (some, what) => some.length > 0 && `${list(some.map(({ name }) => shortened(name)))} ${what}.`;
  const declined = awaited.filter((player) => !now(player));
  const accepted = awaited.filter((player) => now(player)?.ready);
  return [say(accepted, "accepted"), say(declined, game ? "declined" : "declined, so the game is off")].filter(Boolean).join(" ");
}

/** A player whom we remove has not declined. */
export function stopAwaiting(gameId, { user_id, name }) {
  const rest = JSON.parse(remembered(`awaited:${gameId}`) || "[]").filter(({ id }) => id !== (user_id ?? name));
  remember(`awaited:${gameId}`, rest.length ? JSON.stringify(rest) : "");
}
