// The library's sessions, against the service at KINGS_URL.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { afterEvent, Client, Session } from "../../../api/kings_corner/site/static/client/index.js";
import { newGuest, newStore, through } from "./helpers.js";

const END = { type: "end_turn" };
const UNDO = { type: "undo" };
const table = ({ round, you }) => [round.piles, you.hand.toSorted()];

/** A session of a new guest's against a bot, and a twin of the game to compare it with. */
async function start(t, { listeners, store, rules, ...options } = {}) {
  const me = await newGuest({ store });
  const body = {
    players: [{}, { bot: "medium" }],
    max_players: 2,
    auto_deal: true,
    seed: "2",
    rules: { undo: true, auto_draw: true, ...rules },
  };
  const game_id = (await me.call("createGame", { body: { ...body, ...options } })).game.id;
  const twin = (
    await me.call("createGame", { body: { ...body, ...options, turn_seconds: undefined } })
  ).game.id;
  const session = await Session.open(me, game_id, listeners);
  t.after(() => session.stop());
  const { moves } = await me.call("getHint", { game_id: twin });
  const makeInTwin = async (moves) =>
    (await me.call("makeMoves", { game_id: twin, body: { moves } })).game;
  return { me, game_id, session, moves, makeInTwin };
}

const late = (ms) => async (send) => (await Promise.all([send(), sleep(ms)]))[0];

for (const [seed, turn_seconds] of [["2"], ["7"], ["10"], ["2", 5], ["10", 60]]) {
  test(`moves made all at once on a slow network all count: seed ${seed}, clock ${turn_seconds}`, async (t) => {
    const { session, moves, makeInTwin } = await start(t, { seed, turn_seconds });
    through(t, late(100));
    for (const move of moves.slice(0, -1))
      for (const each of [move, UNDO, move]) session.move(each);
    session.move(moves.at(-1));
    assert.deepEqual(table(await session.ready()), table(await makeInTwin(moves)));
  });
}

test("a turn beyond the lookahead is one move request and a few previews", async (t) => {
  const { session, moves } = await start(t);
  const sent = through(t, (send) => send());
  for (const move of moves) await session.ready().then(() => session.move(move));
  await session.ready();
  assert.equal(sent.filter((path) => path.includes("/moves")).length, 1);
  assert.ok(sent.some((path) => path.includes("/preview")));
});

test("if previews fail, the moves are sent instead", async (t) => {
  through(t, (send, path) =>
    path.includes("/preview") ? Promise.reject(new TypeError()) : send(),
  );
  const { session, moves, makeInTwin } = await start(t);
  for (const move of moves) session.move(move);
  assert.deepEqual(table(await session.ready()), table(await makeInTwin(moves)));
});

test("each unsent move shows the table and the legal moves that the service would", async (t) => {
  const { session, moves, makeInTwin } = await start(t, { rules: { tuck: true } });
  for (const move of moves.slice(0, -1)) {
    await session.move(move);
    const [shown, real] = [await session.ready(), await makeInTwin([move])];
    assert.deepEqual(
      [table(shown), shown.you.legal_moves, shown.players[0].card_count],
      [table(real), real.you.legal_moves, real.players[0].card_count],
    );
  }
});

test("a wrong move is explained, and loses none of the moves before it", async (t) => {
  const codes = [];
  const { session, moves } = await start(t, {
    listeners: { onRefusal: ({ code }) => codes.push(code) },
  });
  session.move(moves[0]);
  await session.move({ type: "shift", from_pile: "northeast", to_pile: "north" });
  assert.deepEqual([codes, session.unsent.length], [["pile_empty"], 1]);
});

test("a second End turn does not end the next turn", async (t) => {
  const { session } = await start(t, { rules: { must_play: "none" } });
  session.move(END);
  session.move(END);
  await session.ready();
  assert.equal(
    session.follower.log.filter(({ type, seat }) => type === "turn_ended" && seat === 0).length,
    1,
  );
});

test("a double tap on the stock draws once, and the card is reported", async (t) => {
  const heard = [];
  const listeners = {
    onDraw: ({ drawn }) => heard.push(drawn),
    onRefusal: ({ code }) => heard.push(code),
  };
  const { session } = await start(t, { rules: { auto_draw: false }, listeners });
  await Promise.all([session.move({ type: "draw" }), session.move({ type: "draw" })]);
  assert.equal(heard.length, 1);
  assert.match(heard[0], /^\w\w?[SHDC]$/);
});

test("unsent moves outlive the app, however far they had gone", async (t) => {
  const { me, game_id, session, moves, makeInTwin } = await start(t, { store: newStore() });
  for (const move of moves.slice(0, -1)) await session.move(move);
  session.stop();
  const next = await Session.open(me, game_id);
  t.after(() => next.stop());
  next.move(moves.at(-1));
  assert.deepEqual(table(await next.ready()), table(await makeInTwin(moves)));
});

test("moves that another device overtakes are reported as lost", async (t) => {
  let onMovesLost;
  const lost = new Promise((resolve) => (onMovesLost = resolve));
  const { me, game_id, session, moves } = await start(t, {
    rules: { must_play: "none" },
    listeners: { onMovesLost },
  });
  await session.move(moves[0]);
  await me.call("endTurn", { game_id });
  await lost;
  assert.deepEqual(session.unsent, []);
});

test("moves survive a change that is not a move, such as a third player resigning", async (t) => {
  const [me, other] = [await newGuest(), await newGuest()];
  const body = {
    players: [{}, { bot: "easy" }],
    max_players: 3,
    auto_deal: true,
    seed: "2",
    rules: { auto_draw: true },
  };
  const game_id = (await me.call("createGame", { body })).game.id;
  await other.call("joinGame", { game_id });
  const session = await Session.open(me, game_id);
  t.after(() => session.stop());
  const [move] = session.game.you.legal_moves;
  await session.move(move);
  through(t, async (send, path) => (path.includes("/events") && (await sleep(50)), send()));
  await other.call("resign", { game_id });
  await session.flush();
  await session.flush();
  assert.ok(session.follower.log.some(({ card, seat }) => card === move.card && seat === 0));
});

test("a game that is deleted ends its session", async (t) => {
  let onGone;
  const gone = new Promise((resolve) => (onGone = resolve));
  const { me, game_id, session } = await start(t, { listeners: { onGone } });
  await me.call("deleteGame", { game_id });
  assert.equal((await gone).code, "game_not_found");
  assert.ok(session.follower.isStopped);
  await assert.rejects(Session.open(me, game_id), { code: "game_not_found" });
});

test("the events alone keep a spectator's table right through a whole game", async (t) => {
  const { me, game_id, session } = await start(t, { rules: { tuck: true }, turn_seconds: 5 });
  let shown = await me.as("").call("getGame", { game_id });
  for (let game, taps = 0; (game = await session.ready()).status === "playing"; taps++) {
    await session.move(taps % 5 === 4 && game.you.can_undo ? UNDO : game.you.legal_moves[0]);
  }
  const { log, game } = session.follower;
  assert.ok(log.some(({ type }) => type === "move_undone"));
  shown = log.slice(shown.version).reduce(afterEvent, shown);
  const counts = ({ players }) => players.map((player) => player.card_count);
  assert.deepEqual(
    [shown.round.piles, shown.round.stock_count, counts(shown)],
    [game.round.piles, game.round.stock_count, counts(game)],
  );
});

test("a mistake of the app's fails only its own call", async (t) => {
  const reported = t.mock.method(console, "error", () => {});
  const onChange = () => assert.fail("in a listener");
  const { session, moves, makeInTwin } = await start(t, { listeners: { onChange } });
  await assert.rejects(session.move(undefined), TypeError);
  await assert.rejects(session.call("getscore"), TypeError);
  for (const move of moves) session.move(move);
  assert.deepEqual(table(await session.ready()), table(await makeInTwin(moves)));
  assert.equal(reported.mock.calls[0].arguments[0].message, "in a listener");
});

test("flush and call come after the moves that were just made", async (t) => {
  const { me, game_id, session, moves, makeInTwin } = await start(t);
  for (const [place, send] of [() => session.flush(), () => session.call("getScore")].entries()) {
    session.move(moves[place]);
    await send();
    const real = await me.call("getGame", { game_id });
    assert.deepEqual(table(real), table(await makeInTwin([moves[place]])));
  }
});

test("with no network, a wrong move does not hold up those behind it", async (t) => {
  const { session, moves } = await start(t);
  through(t, () => sleep(300).then(() => Promise.reject(new TypeError())), 1);
  session.move({ type: "shift", from_pile: "northeast", to_pile: "north" });
  session.move(moves[0]);
  await sleep(0);
  assert.equal(session.unsent.length, 1);
});

test("moves that wait behind a draw outlive the app", async (t) => {
  const options = { store: newStore(), rules: { auto_draw: false } };
  const { me, game_id, session, makeInTwin } = await start(t, options);
  const draw = { type: "draw" };
  const moves = [draw, (await makeInTwin([draw])).you.legal_moves[0]];
  through(t, (send, path) => (path.includes("/draw") ? new Promise(() => {}) : send()), 1);
  for (const move of moves) session.move(move);
  await sleep(0);
  session.stop();
  const next = await Session.open(me, game_id);
  t.after(() => next.stop());
  assert.deepEqual(table(await next.ready()), table(await makeInTwin(moves.slice(1))));
});

test("moves that wait behind a draw are reported as lost if the turn is taken", async (t) => {
  const onMovesLost = t.mock.fn();
  const rules = { auto_draw: false, must_play: "none" };
  const { me, game_id, session } = await start(t, { rules, listeners: { onMovesLost } });
  const afterAnotherDevice = async (send) => {
    for (const name of ["draw", "endTurn"]) await me.call(name, { game_id });
    return send();
  };
  through(t, afterAnotherDevice, 1);
  await Promise.all([{ type: "draw" }, END, END].map((move) => session.move(move)));
  assert.equal(onMovesLost.mock.callCount(), 1);
});

for (const hasArrived of [true, false]) {
  test(`a closing app finishes its turn, with an earlier request that has ${hasArrived ? "" : "not "}arrived`, async (t) => {
    const { me, game_id, session, moves, makeInTwin } = await start(t, {
      rules: { must_play: "none" },
    });
    const after = session.game.version + Number(hasArrived);
    session.follower.stopListening();
    await session.move(moves[0]);
    const hanging = new Promise((hang) => {
      const network = async (send, path) => {
        if (!path.includes("/moves") || me.settings.isClosing) return send();
        if (hasArrived) await send();
        return new Promise(() => hang());
      };
      through(t, network);
    });
    session.flush();
    await hanging;
    await session.move(END);
    me.settings.isClosing = () => true;
    session.flush();
    session.stop();
    const wanted = await makeInTwin([moves[0], END]);
    // The closing app's request may still be on its way, and a later `after` would be refused.
    await me.call("listEvents", { game_id, after, wait: 3 });
    assert.deepEqual(table(await me.call("getGame", { game_id })), table(wanted));
  });
}

test("a client with no address fails at once", async () => {
  await assert.rejects(new Client({}).call("createGuest"), TypeError);
});
