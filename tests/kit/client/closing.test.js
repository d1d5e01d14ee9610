// What an app sends as it closes, while its first move is still unanswered.

import assert from "node:assert/strict";
import { test } from "node:test";

import { through } from "./helpers.js";
import { END, holding, play, start } from "./table.js";

/** `close()` hides the app, and waits until the service has dealt with what it then sent. */
async function withMoveUnanswered(t, { arrives }) {
  const table = await start(t, { drawn: true });
  const { me, session } = table;
  session.follower.stopListening();
  const held = holding(t, "/moves", { arrives });
  session.move(play("8S"));
  session.flush();
  const release = await held;
  const requests = [];
  through(t, (send) => (requests[requests.length] = send()));
  const close = async () => {
    me.settings.isClosing = () => true;
    session.flush();
    await new Promise(setImmediate);
    await Promise.all(requests);
    me.settings.isClosing = () => false;
  };
  return { ...table, release, close, requests };
}

for (const arrives of [true, false]) {
  test(`a move made in the same tick is sent: arrived ${arrives}`, async (t) => {
    const { session, made, close, requests } = await withMoveUnanswered(t, { arrives });
    for (const move of [play("7H"), END]) session.move(move);
    await close();
    assert.equal(requests.length, 2); // one for each case, since more could overtake each other
    assert.deepEqual(await made(), ["card_played", "card_played", "turn_ended"]);
  });

  test(`an app that is hidden twice sends every move: arrived ${arrives}`, async (t) => {
    const { session, made, close } = await withMoveUnanswered(t, { arrives });
    for (const move of [play("7H"), END]) await session.move(move).then(close);
    assert.deepEqual(await made(), ["card_played", "card_played", "turn_ended"]);
  });
}

for (const isHeard of [true, false]) {
  test(`another player's resigning does not pass for the first move: heard ${isHeard}`, async (t) => {
    const table = await withMoveUnanswered(t, { arrives: false });
    const { session, made, heard, resign, release, close } = table;
    await session.move(END);
    await resign();
    if (isHeard) await session.follower.read();
    await close();
    const both = ["card_played", "turn_ended"];
    assert.deepEqual(await made(), isHeard ? both : []);
    release();
    await session.flush();
    assert.deepEqual([await made(), heard], [both, []]);
  });
}

test("a stopped session leaves its lost moves for the next one to report", async (t) => {
  const { session, open, heard, elsewhere, close } = await withMoveUnanswered(t, { arrives: true });
  await session.move(play("7H"));
  await elsewhere(END);
  await session.follower.read();
  session.stop();
  await close();
  await (await open()).flush();
  assert.deepEqual(heard, ["lost"]);
});

test("moves that closing requests made first are not reported as refused", async (t) => {
  const table = await withMoveUnanswered(t, { arrives: false });
  const { me, session, made, heard, resign, release } = table;
  await resign();
  await session.follower.read();
  const late = [];
  through(t, async (send, path) => {
    if (me.settings.isClosing()) return new Promise(() => late.push(send));
    if (path.includes(`/moves?if_version=${session.follower.game.version}`))
      for (const deliver of late.splice(0)) await deliver();
    return send();
  });
  me.settings.isClosing = () => true;
  session.flush();
  await session.move(END);
  session.flush();
  me.settings.isClosing = () => false;
  release();
  await session.flush();
  assert.deepEqual([await made(), heard, late], [["card_played", "turn_ended"], [], []]);
});
