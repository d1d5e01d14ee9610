// The library's requests, against the service at KINGS_URL.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, ifRefused, Problem } from "../../../api/kings_corner/site/static/client/index.js";
import { newGuest, newStore, through, url } from "./helpers.js";

test("a request whose answer is lost is repeated with its key, and done once", async (t) => {
  const seen = [];
  const me = await newGuest({ onConnection: (isOnline) => seen.push(isOnline) });
  const answers = [() => Promise.reject(new TypeError()), () => new Response("", { status: 502 })];
  through(t, async (send) => (answers.shift() ?? ((real) => real))(await send()));
  await me.call("createGame");
  assert.deepEqual(seen.slice(1), [false, false, true]);
  assert.equal((await me.call("listMyGames")).games.length, 1);
});

test("a request that a closed app never heard back from is finished by the next", async (t) => {
  const store = newStore();
  const me = await newGuest({ store });
  const hasArrived = new Promise((arrived) =>
    through(t, (send) => new Promise(() => send().then(arrived)), 1),
  );
  me.call("createGame", { body: { tag: "once" } }, { saveAs: "home" });
  await hasArrived;
  const next = new Client({ ...me.settings });
  assert.equal((await next.resume("home")).game.tag, "once");
  assert.equal(await next.resume("home"), undefined);
  assert.equal((await me.call("listMyGames")).games.length, 1);
});

test("a saved request is dropped after ten minutes", async () => {
  const store = newStore();
  const me = await newGuest({ store });
  store.set("unanswered:home", JSON.stringify({ name: "createGame", at: Date.now() - 601_000 }));
  assert.equal(await me.resume("home"), undefined);
});

test("a refusal is a Problem with its code and params, and is not repeated", async (t) => {
  const me = await newGuest();
  const sent = through(t, (send) => send());
  const problem = await me
    .call("setProfile", { body: { name: " " } })
    .catch(ifRefused((each) => each));
  assert.deepEqual(
    [problem.status, problem.code, problem.errors[0].code, sent.length],
    [422, "invalid_request", "blank", 1],
  );
  assert.match(problem.requestId, /^\w{16}$/);
  assert.throws(() => ifRefused()(new RangeError()), RangeError);
});

test("a proxy's own refusal, a lasting 500 and a long limit all end the request", async (t) => {
  let answer;
  const sent = through(t, async () => answer());
  for (const [status, headers, tries] of [
    [403, {}, 1],
    [500, {}, 3],
    [429, { "Retry-After": "3600" }, 1],
  ]) {
    answer = () => new Response("<html>", { status, headers });
    await assert.rejects(
      new Client({ url }).call("getMe"),
      (error) => error instanceof Problem && error.status === status,
    );
    assert.equal(sent.splice(0).length, tries);
  }
});

test("an ID is encoded in its path, and an empty answer is undefined", async () => {
  const me = await newGuest();
  assert.equal((await me.call("getUser", { user_id: "a/b c?" })).user_id, "a/b c?");
  assert.equal(await me.call("eraseMe"), undefined);
});

test("a deadline is counted by the service's clock", async (t) => {
  const [client, inAMinute] = [
    new Client({ url: `${url}/` }),
    new Date(Date.now() + 60_000).toISOString(),
  ];
  const real = Date.now;
  t.mock.method(Date, "now", () => real() + 3_600_000);
  await client.as("").call("createGuest");
  assert.ok(Math.abs(client.until(inAMinute) - 60_000) < 20_000);
});
