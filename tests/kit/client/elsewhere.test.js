// Taps that wait while the player moves on another device.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { DRAW, END, holding, play, start, UNDO } from "./table.js";

const [PLAYED, UNDONE] = ["card_played", "move_undone"];

for (const isReopened of [false, true]) {
  test(`a waiting undo leaves another device's move: reopened ${isReopened}`, async (t) => {
    const { session, open, made, heard, elsewhere } = await start(t, { drawn: true });
    const held = holding(t, "/moves");
    session.move(play("8S"));
    session.flush();
    const release = await held;
    for (const move of [UNDO, END]) session.move(move);
    await sleep(0);
    if (isReopened) session.stop();
    await elsewhere(play("7H"));
    await session.follower.read().then(release);
    await (isReopened ? await open() : session).flush();
    assert.deepEqual([await made(), heard], [[PLAYED, PLAYED], ["lost"]]);
  });
}

test("an undo that another device has made meanwhile takes back nothing more", async (t) => {
  const { session, open, made, heard, elsewhere } = await start(t, { drawn: true });
  const held = holding(t, "/moves");
  for (const move of [play("8S"), play("7H")]) session.move(move);
  session.flush();
  await held;
  session.move(UNDO);
  await sleep(0);
  session.stop();
  await elsewhere(UNDO);
  await (await open()).flush();
  assert.deepEqual([await made(), heard], [[PLAYED, PLAYED, UNDONE], ["lost"]]);
});

test("the turn does not end behind an undo that another device has made stale", async (t) => {
  const { session, made, heard, elsewhere } = await start(t, { drawn: true });
  session.follower.stopListening();
  session.move(play("8S"));
  await session.flush();
  const held = holding(t, "/undo", { arrives: false });
  for (const move of [UNDO, END]) session.move(move);
  const release = await held;
  await elsewhere(play("7H")).then(release);
  await session.flush();
  assert.deepEqual([await made(), heard], [[PLAYED, PLAYED], ["lost"]]);
  await session.move(END);
  await session.flush();
  assert.equal((await made()).at(-1), "turn_ended");
});

for (const isAnswered of [false, true]) {
  test(`a second undo leaves a move made after the first: answered ${isAnswered}`, async (t) => {
    const { session, open, made, heard, elsewhere } = await start(t, { drawn: true });
    for (const move of [play("8S"), play("7H")]) session.move(move);
    await session.flush();
    const held = holding(t, "/undo");
    const [first] = [UNDO, UNDO].map((move) => session.move(move));
    const release = await held;
    session.stop();
    if (isAnswered) await Promise.all([release(), first]);
    await elsewhere(play("7H"));
    await (await open()).flush();
    assert.deepEqual([await made(), heard], [[PLAYED, PLAYED, UNDONE, PLAYED], ["lost"]]);
  });
}

test("a move behind a draw is made although another device drew first", async (t) => {
  const { session, made, heard, elsewhere } = await start(t);
  const held = holding(t, "/draw", { arrives: false });
  for (const move of [DRAW, play("8S")]) session.move(move);
  const release = await held;
  await elsewhere(DRAW).then(release);
  await session.flush();
  assert.deepEqual([await made(), heard], [["card_drawn", PLAYED], []]);
});

test("lost moves are reported once, although a session came and went in between", async (t) => {
  const { session, open, heard, elsewhere } = await start(t, { drawn: true });
  await session.move(play("8S"));
  session.stop();
  await elsewhere(END);
  (await open()).stop();
  for (let opened = 0; opened < 2; opened++) await (await open()).flush();
  assert.deepEqual(heard, ["lost"]);
});
