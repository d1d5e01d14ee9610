// Tells a player at home that someone has gone from a game for which they were waiting.
//
// The browser remembers only how many sat at each table. Why one has gone is the service's to say.

/** @import { InboxGame } from "../../client/api.js" */
/** @import { Client } from "../../client/index.js" */

import { ifRefused } from "../../client/index.js";
import { namesAfter, remember, remembered } from "../memory.js";
import { words } from "../words.js";

/**
 * @param {Client} client
 * @param {InboxGame[]} inbox
 * @returns {Promise<string[]>}
 */
export async function departures(client, inbox) {
  /** @param {string} id */
  const seated = (id) => inbox.find((game) => game.id === id)?.players.length ?? 0;
  const smaller = namesAfter("awaited:").filter(
    (id) => seated(id) < Number(remembered(`awaited:${id}`)),
  );
  for (const id of smaller) remember(`awaited:${id}`, "");
  for (const { id, status, players } of inbox)
    remember(`awaited:${id}`, status === "waiting" && players.length > 1 ? players.length : "");
  const news = smaller.map((game_id) =>
    client.call("listEvents", { game_id }).then(
      ({ events, game }) => {
        const left = !game.round && events.findLast((event) => event.type === "player_left");
        return left && game.you ? [words.notices.gone(left.reason)] : [];
      },
      ifRefused((problem) => (problem.params.cause ? [words.problem(problem)] : [])),
    ),
  );
  return (await Promise.all(news)).flat();
}
