// A new game from a position of a replay, with the player in one seat and bots in the others.

/** @import { Move, NewGame, Replay, ReplayFrame, Operations } from "../../client/api.js" */

import { freshKey, ifRefused } from "../../client/index.js";
import { remember, remembered } from "../memory.js";
import { guest } from "../service.js";

const PLAN_MS = 10 * 60_000; // after which a plan that was cut short is no longer wanted

/** @typedef {{ at: number, key: string, game: NewGame, deal: Operations["deal"]["args"]["body"], moves: Move[] }} Plan */

/**
 * Gives the new game's ID.
 * @param {Replay} replay
 * @param {number} seat
 * @param {ReplayFrame[]} frames
 * @param {number} number Of the frame to play on from.
 */
export async function playOn(replay, seat, frames, number) {
  // The next frame says whose turn it is. A line's closing "end the turn" has none, and moves no card.
  const end = Math.min(number, frames.length - 2);
  const start = replay.rules.tuck ? beforeShift(frames, end, seat) : end;
  const [{ hands, piles, stock_count }, next] = frames.slice(start);
  const drawn = next.move?.type !== "draw";
  /** @type {Plan} */
  const plan = {
    at: Date.now(),
    key: freshKey(),
    game: {
      players: replay.players.map((each) =>
        each.seat === seat ? { name: remembered("name") } : { bot: each.bot ?? "medium" },
      ),
      max_players: replay.players.length,
      rules: { ...replay.rules, max_rounds: 1, target_score: undefined, undo: true, hints: true },
      seed: String(Math.random()),
    },
    deal: { position: { hands, piles, stock_count, on_turn: next.seat, drawn } },
    moves: frames.slice(start + 1, end + 1).flatMap(({ move }) => move ?? []),
  };
  const earlier = unfinished();
  const [one, other] = [plan, earlier].map((each) => JSON.stringify([each?.deal, each?.moves]));
  if (earlier && one === other) return carryOut(earlier);
  await finishPlayingOn();
  return carryOut(plan);
}

/** Finishes a game whose page was left between its requests, or it would get an ordinary deal. */
export async function finishPlayingOn() {
  const plan = unfinished();
  if (plan) await carryOut(plan).catch(ifRefused());
}

/** @returns {Plan | undefined} */
function unfinished() {
  const plan = JSON.parse(remembered("play-on") || "{}");
  return Date.now() - plan.at < PLAN_MS ? plan : undefined;
}

/**
 * A position cannot say that its player has earned a tuck, so their shift is made again.
 * @param {ReplayFrame[]} frames
 * @param {number} end
 * @param {number} seat
 */
function beforeShift(frames, end, seat) {
  const isOnTurn = frames[end + 1].seat === seat;
  for (let at = end; isOnTurn && frames[at].seat === seat && frames[at].move?.to_pile; at--)
    if (frames[at].move?.type === "shift") return at - 1;
  return end;
}

/** @param {Plan} plan Each request has a fixed key, so the whole plan is safe to repeat. */
async function carryOut(plan) {
  const { key, game, deal, moves } = plan;
  remember("play-on", JSON.stringify(plan));
  const client = await guest();
  let game_id = "";
  try {
    game_id = (await client.call("createGame", { body: game }, { key })).game.id;
    await client.call("deal", { game_id, body: deal }, { key: `${key}-deal` });
    if (moves.length > 0)
      await client.call("makeMoves", { game_id, body: { moves } }, { key: `${key}-moves` });
    return game_id;
  } catch (error) {
    if (game_id) await client.call("deleteGame", { game_id });
    throw error;
  } finally {
    remember("play-on", "");
  }
}
