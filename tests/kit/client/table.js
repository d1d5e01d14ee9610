// A game in which a test can interrupt the first player's taps.

import { Session } from "../../../api/kings_corner/site/static/client/index.js";
import { newGuest, newStore, through } from "./helpers.js";

export const [DRAW, UNDO, END] = ["draw", "undo", "end_turn"].map((type) => ({ type }));
export const play = (card, to_pile = "north") => ({ type: "play", card, to_pile });

/** A table of three, at which the session's player can play the 8 of spades and then the 7 of hearts. */
export async function start(t, { drawn = false, rules, stock = ["3D"] } = {}) {
  const [me, ...others] = await Promise.all([{ store: newStore() }, {}, {}].map(newGuest));
  const body = { seed: "x", rules: { undo: true, must_play: "none", ...rules } };
  const game_id = (await me.call("createGame", { body })).game.id;
  for (const other of others) await other.call("joinGame", { game_id });
  const hands = [["8S", "7H", "2D"], ["QH"], ["QD"]].map((cards, seat) => ({ seat, cards }));
  const piles = Object.entries({ north: "9H", east: "AS", south: "AC", west: "AH" }).map(
    ([name, card]) => ({ name, cards: [card] }),
  );
  await me.call("deal", { game_id, body: { position: { hands, piles, stock, drawn } } });
  const heard = [];
  const listeners = {
    onRefusal: ({ code }) => heard.push(code),
    onMovesLost: () => heard.push("lost"),
  };
  const open = async (more, client = me) => {
    const session = await Session.open(client, game_id, { ...listeners, ...more });
    t.after(() => session.stop());
    return session;
  };
  const session = await open();
  const after = session.game.version;
  const made = async (wait) => {
    const { events } = await me.call("listEvents", { game_id, after, wait });
    return events.filter(({ seat }) => seat === 0).map(({ type }) => type);
  };
  const resign = () => others[1].call("resign", { game_id });
  const elsewhere = (move) =>
    move === UNDO
      ? me.call("undo", { game_id })
      : me.call("makeMoves", { game_id, body: { moves: [move] } });
  return { me, next: others[0], session, open, made, heard, resign, elsewhere };
}

/** Holds back the answer to the next request of this path. It gives a promise of the release. */
export function holding(t, part, { arrives = true } = {}) {
  let isHeld = false;
  return new Promise((held) => {
    through(t, async (send, path) => {
      if (isHeld || !path.includes(part)) return send();
      isHeld = true;
      const answer = arrives && (await send());
      await new Promise((release) => held(release));
      return answer || send();
    });
  });
}
