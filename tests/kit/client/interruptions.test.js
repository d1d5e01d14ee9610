// Taps that meet another player's change, a second session or a closing app.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Session } from "../../../api/kings_corner/site/static/client/index.js";
import { newGuest, newStore, through } from "./helpers.js";

const [DRAW, UNDO, END] = ["draw", "undo", "end_turn"].map((type) => ({ type }));
const play = (card, to_pile = "north") => ({ type: "play", card, to_pile });

/** A table of three, at which the session's player can play the 8 of spades and then the 7 of hearts. */
async function start(t, { drawn = false, rules } = {}) {
  const [me, ...others] = await Promise.all([{ store: newStore() }, {}, {}].map(newGuest));
  const body = { seed: "x", rules: { undo: true, must_play: "none", ...rules } };
  const game_id = (await me.call("createGame", { body })).game.id;
  for (const other of others) await other.call("joinGame", { game_id });
  const hands = [["8S", "7H", "2D"], ["QH"], ["QD"]].map((cards, seat) => ({ seat, cards }));
  const piles = Object.entries({ north: "9H", east: "AS", south: "AC", west: "AH" }).map(
    ([name, card]) => ({ name, cards: [card] }),
  );
  await me.call("deal", { game_id, body: { position: { hands, piles, stock: ["3D"], drawn } } });
  const heard = [];
  const listeners = {
    onRefusal: ({ code }) => heard.push(code),
    onMovesLost: () => heard.push("lost"),
  };
  const open = async (more) => {
    const session = await Session.open(me, game_id, { ...listeners, ...more });
    t.after(() => session.stop());
    return session;
  };
  const session = await open();
  const after = session.game.version;
  const made = async (wait) => {
    const { events } = await me.call("listEvents", { game_id, after, wait });
    return events.filter(({ seat }) => seat === 0).map(({ type }) => type);
  };
  return { me, session, open, made, heard, resign: () => others[1].call("resign", { game_id }) };
}

/** Holds back the answer to the next request of this path. It gives a promise of the release. */
function holding(t, part, { arrives = true } = {}) {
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

test("a draw counts although another player resigns just before it", async (t) => {
  const { session, made, heard, resign } = await start(t, { rules: { missed_draw: "lose_turn" } });
  const held = holding(t, "/draw", { arrives: false });
  for (const move of [DRAW, play("8S")]) session.move(move);
  const release = await held;
  await resign().then(release);
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", "card_played"], []]);
});

test("an undo counts although another player resigns just before it", async (t) => {
  const { session, made, heard, resign } = await start(t, { drawn: true });
  session.move(play("8S"));
  await session.flush();
  const held = holding(t, "/undo", { arrives: false });
  session.move(UNDO);
  const release = await held;
  await resign().then(release);
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_played", "move_undone"], []]);
});

test("an undo is not sent again if another device has moved", async (t) => {
  const { me, session, made } = await start(t, { drawn: true });
  session.move(play("8S"));
  await session.flush();
  const held = holding(t, "/undo", { arrives: false });
  session.move(UNDO);
  const release = await held;
  await me.call("makeMoves", { game_id: session.game.id, body: { moves: [play("7H")] } });
  release();
  await session.flush();
  assert.deepEqual(await made(), ["card_played", "card_played"]);
});

for (const arrives of [true, false]) {
  test(`a draw and the moves behind it are finished an hour later: arrived ${arrives}`, async (t) => {
    const { session, open, made, heard } = await start(t);
    const held = holding(t, "/draw", { arrives });
    for (const move of [DRAW, play("8S")]) session.move(move);
    await held;
    session.stop();
    const now = Date.now;
    t.mock.method(Date, "now", () => now() + 3_600_000);
    await (await open({ onDraw: ({ drawn }) => heard.push(drawn) })).flush();
    assert.deepEqual([await made(), heard], [["card_drawn", "card_played"], ["3D"]]);
  });
}

test("a waiting undo is made once, although a second session opens", async (t) => {
  const { session, open, made, heard } = await start(t, { drawn: true });
  const held = holding(t, "/moves");
  for (const card of ["8S", "7H"]) session.move(play(card));
  session.flush();
  const release = await held;
  session.move(UNDO);
  await (await open()).flush();
  await session.follower.read();
  release();
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_played", "card_played", "move_undone"], []]);
});

test("moves that a second session has made are not reported as lost", async (t) => {
  const { session, open, made, heard } = await start(t);
  const held = holding(t, "/draw");
  for (const move of [DRAW, play("8S"), END]) session.move(move);
  const release = await held;
  await (await open()).flush();
  await session.follower.read();
  release();
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", "card_played", "turn_ended"], []]);
});

test("a closing app sends at once a turn whose request has not got through", async (t) => {
  const { me, session, made } = await start(t, { drawn: true });
  const held = holding(t, "/moves", { arrives: false });
  session.move(END);
  await held;
  me.settings.isClosing = () => true;
  session.flush();
  assert.deepEqual(await made(3), ["turn_ended"]);
});

test("a move does not overtake a call", async (t) => {
  const { session, made } = await start(t, { rules: { missed_draw: "lose_turn" } });
  session.call("draw", { lookahead: true });
  session.move(play("8S"));
  await session.flush();
  assert.deepEqual(await made(), ["card_drawn", "card_played"]);
});

for (const [wrong, code] of [
  [play("2D"), "does_not_fit"],
  [END, "must_play"],
]) {
  test(`${code} is explained without holding up the next move, while others are being sent`, async (t) => {
    const { session, heard } = await start(t, { drawn: true, rules: { must_play: "all" } });
    const held = holding(t, "/moves");
    session.move(play("8S"));
    session.flush();
    const release = await held;
    const explained = session.move(wrong);
    session.move(play("7H"));
    await sleep(0);
    assert.equal(session.unsent.length, 2);
    release();
    await explained;
    assert.deepEqual(heard, [code]);
  });
}

test("a move that cannot be stored fails alone", async (t) => {
  const { session, made } = await start(t, { drawn: true });
  await assert.rejects(session.move({ ...play("8S"), size: 1n }), TypeError);
  await session.move(play("8S"));
  await session.flush();
  assert.deepEqual(await made(), ["card_played"]);
});

test("a session opens although its onDraw throws", async (t) => {
  const reported = t.mock.method(console, "error", () => {});
  const { session, open } = await start(t);
  const held = holding(t, "/draw");
  session.call("draw");
  await held;
  await open({ onDraw: () => assert.fail("in a listener") });
  assert.equal(reported.mock.callCount(), 1);
});
