// Taps that meet another player's change or a closing app.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { through } from "./helpers.js";
import { DRAW, END, holding, play, start, UNDO } from "./table.js";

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

test("moves behind a request that is under way are kept when the session stops", async (t) => {
  const { session, open, made } = await start(t, { drawn: true });
  const held = holding(t, "/moves", { arrives: false });
  session.move(play("8S"));
  const flushed = session.flush();
  const release = await held;
  await session.move(play("7H"));
  session.stop();
  release();
  await flushed;
  await (await open()).flush();
  assert.deepEqual(await made(), ["card_played", "card_played"]);
});

/** The 8 has been made. The 7 is on its way, with an undo behind it, when `change` overtakes it. */
async function undoBehindAStaleMove(t, change) {
  const table = await start(t, { drawn: true });
  const { session } = table;
  session.move(play("8S"));
  await session.flush();
  const held = holding(t, "/moves", { arrives: false });
  session.move(play("7H"));
  session.flush();
  const release = await held;
  session.move(UNDO);
  await change(table).then(release);
  await session.flush();
  return [await table.made(), table.heard];
}

test("an undo takes back a move that another player's resigning has made stale", async (t) => {
  assert.deepEqual(await undoBehindAStaleMove(t, ({ resign }) => resign()), [
    ["card_played", "card_played", "move_undone"],
    [],
  ]);
});

test("the undo of a lost move does not take back another", async (t) => {
  const elsewhere = async ({ me, session }) => {
    const game_id = session.game.id;
    await me.call("undo", { game_id });
    await me.call("makeMoves", { game_id, body: { moves: [play("8S")] } });
  };
  assert.deepEqual(await undoBehindAStaleMove(t, elsewhere), [
    ["card_played", "move_undone", "card_played"],
    ["lost"],
  ]);
});

test("a turn that has ended offers no undo, and no hint", async (t) => {
  const { session, heard } = await start(t, { drawn: true });
  await session.move(play("8S"));
  await session.move(END);
  assert.equal(session.game.you.can_undo, false);
  assert.deepEqual([await session.hint(), heard], [undefined, []]);
});

test("flush sends the moves again if another player's resigning made them stale", async (t) => {
  const { session, made, resign } = await start(t, { drawn: true });
  const held = holding(t, "/moves", { arrives: false });
  session.move(play("8S"));
  const flushed = session.flush();
  const release = await held;
  await resign().then(release);
  await flushed;
  assert.deepEqual(await made(), ["card_played"]);
});

for (const [where, arrives] of [
  ["the same session", true],
  ["the same session", false],
  ["another session", false],
]) {
  test(`an undo in ${where} takes back a move sent on hiding: arrived ${arrives}`, async (t) => {
    const { me, session, open, made, heard } = await start(t, { drawn: true });
    session.follower.stopListening();
    const held = holding(t, "/moves");
    session.move(play("8S"));
    session.flush();
    const release = await held;
    await session.move(play("7H"));
    const late = [];
    const delay = (send) => new Promise((answer) => late.push(() => send().then(answer)));
    through(t, (send) => (me.settings.isClosing() ? delay(send) : send()));
    const deliver = () => Promise.all(late.map((send) => send()));
    me.settings.isClosing = () => true;
    const isSame = where === "the same session";
    session.flush();
    me.settings.isClosing = () => false;
    if (arrives) await deliver();
    const undoer = isSame ? session : await open();
    const undone = undoer.move(UNDO);
    await sleep(0).then(release);
    await undone;
    if (!arrives) await deliver();
    await undoer.flush();
    assert.deepEqual([await made(), heard], [["card_played", "card_played", "move_undone"], []]);
  });
}

test("a move that is chosen after hiding is taken back without the service", async (t) => {
  const { me, session } = await start(t, { drawn: true });
  session.follower.stopListening(); // or it may hear that the 8 has been made
  const held = holding(t, "/moves");
  session.move(play("8S"));
  session.flush();
  await held;
  me.settings.isClosing = () => true;
  session.flush();
  await session.move(play("7H"));
  session.move(UNDO);
  await sleep(0);
  assert.equal(session.unsent.length, 1);
});

for (const move of [play("8S"), play("2D")]) {
  test(`a deleted game refuses nothing after onGone, and leaves the store: ${move.card}`, async (t) => {
    const { me, next, session, open, heard, resign } = await start(t, { drawn: true });
    const game_id = session.game.id;
    session.stop();
    const deaf = await open({ onGone: () => heard.push("gone") });
    deaf.follower.stopListening();
    const set = t.mock.method(me.settings.store, "set");
    const held = holding(t, move.card === "8S" ? "/moves" : "/preview", { arrives: false });
    const done = Promise.all([deaf.move(move), deaf.flush()]);
    const release = await held;
    await Promise.all([resign(), next.call("resign", { game_id })]);
    await me.call("deleteGame", { game_id });
    await deaf.follower.read().then(release);
    await done;
    const left = new Set(set.mock.calls.map((call) => me.settings.store.get(call.arguments[0])));
    assert.deepEqual([heard, [...left]], [["gone"], [""]]);
  });
}

test("a move that follows a refused request is taken back without the service", async (t) => {
  const { session, made, heard } = await start(t, { drawn: true });
  await session.move(play("8S"));
  through(t, () => Promise.resolve(new Response("", { status: 403 })), 1);
  await session.flush();
  for (const move of [play("8S"), UNDO]) await session.move(move);
  assert.deepEqual([await made(), heard], [[], ["http_error"]]);
});

test("the undo of a refused move does not take back another", async (t) => {
  const { session, made, heard } = await start(t, { drawn: true });
  session.move(play("8S"));
  await session.flush();
  await session.move(play("7H"));
  const refusal = () => sleep(0).then(() => new Response("", { status: 403 }));
  through(t, refusal, 1);
  session.flush();
  await sleep(0);
  await session.move(UNDO);
  assert.deepEqual([await made(), heard], [["card_played"], ["http_error"]]);
});

test("a move cannot be sent as a call, which could overtake the moves before it", async (t) => {
  const { session, made } = await start(t, { drawn: true });
  session.move(play("8S"));
  await assert.rejects(session.call("endTurn"), TypeError);
  assert.deepEqual(await made(), []);
});

test("a move after the game has gone leaves nothing in the store", async (t) => {
  const { me, next, session, resign } = await start(t, { drawn: true });
  const game_id = session.game.id;
  await Promise.all([resign(), next.call("resign", { game_id })]);
  await me.call("deleteGame", { game_id });
  await session.follower.read();
  const set = t.mock.method(me.settings.store, "set");
  await session.move(play("8S"));
  assert.equal(set.mock.callCount(), 0);
});

test("a sent move still counts as sent after another player resigns", async (t) => {
  const { me, session, open, made, resign } = await start(t, { drawn: true });
  const held = holding(t, "/moves", { arrives: false });
  session.move(play("8S"));
  session.flush();
  await held;
  await session.move(play("7H"));
  through(t, () => new Promise(() => {}), 2);
  me.settings.isClosing = () => true;
  session.flush();
  me.settings.isClosing = () => false;
  session.stop();
  await resign();
  await (await open()).move(UNDO);
  assert.deepEqual(await made(), ["card_played", "card_played", "move_undone"]);
});

test("a king that is drawn as the turn ends does not pass for another device's move", async (t) => {
  const { session, made, heard } = await start(t, { rules: { draw: "end" }, stock: ["KD"] });
  for (const move of [play("8S"), END]) session.move(move);
  await session.flush();
  const events = ["card_played", "card_drawn", "card_played", "turn_ended"];
  assert.deepEqual([await made(), heard], [events, []]);
});

for (const move of [DRAW, UNDO]) {
  test(`an early ${move.type} in another player's turn loses no move`, async (t) => {
    const { next, session, heard } = await start(t, { drawn: true });
    session.move(END);
    await session.flush();
    const game_id = session.game.id;
    await next.call("draw", { game_id });
    await session.follower.read();
    const held = holding(t, `/${move.type}`, { arrives: false });
    const tapped = session.move(move);
    const release = await held;
    await next.call("endTurn", { game_id }).then(release);
    await tapped;
    assert.deepEqual(heard, []);
  });
}

for (const isStopped of [true, false]) {
  test(`a session hears of a draw once, and not after it stops: stopped ${isStopped}`, async (t) => {
    const { session, open } = await start(t);
    session.stop();
    const drawn = [];
    const hearing = (name) => open({ onDraw: () => drawn.push(name) });
    const first = await hearing("first");
    const held = holding(t, "/draw");
    const tapped = first.move(DRAW);
    const release = await held;
    if (isStopped) first.stop();
    else (await open()).stop();
    await Promise.all([release(), tapped]);
    await (isStopped ? await hearing("second") : first).flush();
    assert.deepEqual(drawn, [isStopped ? "second" : "first"]);
  });
}
