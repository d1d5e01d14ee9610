// Sessions that share a store, as a browser's tabs do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "../../../api/kings_corner/site/static/client/index.js";
import { through } from "./helpers.js";
import { DRAW, END, holding, play, start, UNDO } from "./table.js";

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

test("a session that opens on an older game than the stored moves' loses none", async (t) => {
  const { session, open, made, heard } = await start(t);
  const held = holding(t, "/events");
  const opening = open();
  const release = await held;
  for (const move of [DRAW, play("8S")]) await session.move(move);
  release();
  const second = await opening;
  await second.move(END);
  await second.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", "card_played", "turn_ended"], []]);
});

for (const undoer of [0, 1]) {
  test(`a move that session ${undoer} takes back is not made by the other`, async (t) => {
    const { session, open, made, heard } = await start(t, { drawn: true });
    await session.move(play("8S"));
    const both = [session, await open()];
    await both[undoer].move(UNDO);
    await both[1 - undoer].move(END);
    await both[1 - undoer].flush();
    assert.deepEqual([await made(), heard], [["turn_ended"], []]);
  });
}

test("an undo takes back a move that the other session is sending", async (t) => {
  const { session, open, made, heard } = await start(t, { drawn: true });
  await session.move(play("8S"));
  const second = await open();
  const held = holding(t, "/moves", { arrives: false });
  const flushed = second.flush();
  const release = await held;
  await session.move(UNDO);
  release();
  await flushed;
  assert.deepEqual([await made(), heard], [["card_played", "move_undone"], []]);
});

test("a turn is one turn, whichever session each tap is made in", async (t) => {
  const { session, open, made, heard } = await start(t);
  const both = [session, await open()];
  for (const [n, move] of [DRAW, play("8S"), play("7H"), UNDO, END].entries())
    both[n % 2].move(move);
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", "card_played", "turn_ended"], []]);
});

test("a session that closes leaves alone the moves that another has taken over", async (t) => {
  const { me, session, open, made } = await start(t, { drawn: true });
  await session.move(play("8S"));
  await (await open()).move(UNDO);
  me.settings.isClosing = () => true;
  await session.flush();
  assert.deepEqual(await made(), []);
});

test("another seat and a spectator take none of a player's moves", async (t) => {
  const { me, next, session, open, made, heard } = await start(t);
  const held = holding(t, "/draw", { arrives: false });
  for (const move of [DRAW, play("8S")]) session.move(move);
  const release = await held;
  for (const token of [next.settings.token, undefined])
    await (await open({}, new Client({ ...me.settings, token }))).flush();
  release();
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", "card_played"], []]);
});

test("a request that is answered does not wipe a later one from the store", async (t) => {
  const { me } = await start(t);
  const held = holding(t, "/me");
  const first = me.call("getMe", {}, { saveAs: "home" });
  const release = await held;
  const heldToo = holding(t, "/puzzles");
  me.call("getDailyPuzzle", {}, { saveAs: "home" });
  await heldToo;
  release();
  await first;
  assert.ok(await me.resume("home"));
});

test("a session does not open on a game that is deleted while it finishes a request", async (t) => {
  const { me, next, session, open, resign } = await start(t);
  const game_id = session.game.id;
  const held = holding(t, "/draw", { arrives: false });
  session.call("draw");
  await held;
  const heldAgain = holding(t, "/draw");
  const opening = open();
  const release = await heldAgain;
  await Promise.all([resign(), next.call("resign", { game_id })]);
  await me.call("deleteGame", { game_id }).then(release);
  await assert.rejects(opening, { code: "game_not_found" });
});

test(
  "moves that are due are sent although the session that took them over has gone",
  { timeout: 15_000 },
  async (t) => {
    const { session, open, made } = await start(t, { drawn: true });
    const held = holding(t, "/moves");
    session.move(play("8S"));
    session.flush();
    const release = await held;
    await session.move(END);
    (await open()).stop();
    release();
    while (session.isBusy) await sleep(50, null, { signal: t.signal });
    assert.deepEqual(await made(), ["card_played", "turn_ended"]);
  },
);

test(
  "two sessions do not take a slow draw from each other for ever",
  { timeout: 25_000 },
  async (t) => {
    const { session, open, made } = await start(t);
    through(t, (send, path) => (path.includes("/draw") ? sleep(2200).then(send) : send()));
    for (const move of [DRAW, END]) session.move(move);
    await open();
    while (!(await made()).includes("turn_ended")) await sleep(200, null, { signal: t.signal });
    assert.deepEqual(await made(), ["card_drawn", "turn_ended"]);
  },
);

for (const [taps, expected] of [
  [
    [play("7H"), END],
    ["card_played", "turn_ended"],
  ],
  [[UNDO], ["move_undone"]],
]) {
  test(`a session that has not heard of the other's move goes on from it: ${expected}`, async (t) => {
    const { session, open, made, heard } = await start(t, { drawn: true });
    const second = await open();
    second.follower.stopListening();
    const held = holding(t, "/events");
    second.follower.read(); // its answer will be out of date
    const release = await held;
    await session.move(play("8S"));
    await session.flush();
    for (const move of taps) second.move(move);
    await sleep(0).then(release);
    await second.flush();
    assert.deepEqual([await made(), heard], [["card_played", ...expected], []]);
  });
}

test("a session that is taken up again shows what the other has done", async (t) => {
  const { session, open } = await start(t, { drawn: true });
  const second = await open();
  await session.move(play("8S"));
  await second.takeOver();
  assert.deepEqual(second.game.you.hand.toSorted(), ["2D", "7H"]);
  await second.move(UNDO);
  await session.takeOver();
  assert.deepEqual(session.unsent, []);
});

test("moves are not taken back from a session that is in use", async (t) => {
  const { session, open, made } = await start(t);
  const held = holding(t, "/draw");
  session.move(DRAW);
  const release = await held;
  const second = await open();
  through(t, (send, path) => (path.includes("/moves") ? sleep(2200).then(send) : send()));
  await second.move(play("8S"));
  second.flush();
  await sleep(0);
  second.move(play("7H"));
  await second.flush();
  assert.deepEqual(await made(), ["card_drawn", "card_played", "card_played"]);
  release();
});

test("the store has nothing left once the turn is over", async (t) => {
  const { me, session } = await start(t);
  const set = t.mock.method(me.settings.store, "set");
  for (const move of [DRAW, play("8S"), END]) session.move(move);
  await session.flush();
  const left = new Set(set.mock.calls.map((call) => me.settings.store.get(call.arguments[0])));
  assert.deepEqual([...left], [""]);
});

test("a session that is taken up again does not wait for an answer that it lost", async (t) => {
  const { session, open, made, heard } = await start(t, { drawn: true });
  const held = holding(t, "/moves");
  session.move(play("8S"));
  session.flush();
  const release = await held;
  const second = await open();
  await second.move(play("7H"));
  await second.flush();
  await Promise.race([session.takeOver(), sleep(5000, null, { ref: false })]);
  assert.deepEqual(session.game.you.hand, ["2D"]);
  session.move(UNDO);
  release();
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_played", "card_played", "move_undone"], []]);
});

test("a closing session sends the moves that an unused one took over", async (t) => {
  const { me, session, open, made } = await start(t, { drawn: true });
  await session.move(play("8S"));
  (await open()).stop();
  me.settings.isClosing = () => true;
  await session.flush();
  assert.deepEqual(await made(), ["card_played"]);
});

test("an undo takes back a move whose request is waiting in the other session", async (t) => {
  const { session, open, made, heard } = await start(t, { drawn: true });
  const held = holding(t, "/hint");
  session.hint();
  const release = await held;
  await session.move(play("8S"));
  const flushed = session.flush();
  await (await open()).move(UNDO);
  release();
  await flushed;
  assert.deepEqual([await made(), heard], [["card_played", "move_undone"], []]);
});
