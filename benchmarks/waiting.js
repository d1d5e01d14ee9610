// node waiting.js URL hint|random|undoing GAMES LATENCY_MS
//
// Plays seeded games against a medium bot with the loop of docs/apps.md, and prints counts as JSON.
// The service is real, but time is simulated: a tap takes 300 ms, and an answer the given latency.
// A turn has waited if, after any tap, the moves that could follow were not yet known.

import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

const TAP_MS = 300;
const [url, player, games, latency] = process.argv.slice(2);
const guide = readFileSync(new URL("../docs/apps.md", import.meta.url), "utf8");
const loop = new Function(
  "tap",
  "post",
  `return ${guide.match(/async function takeTurn[^]*?\n}\n/)}`,
);
const counts = { finished: 0, turns: 0, waited: 0, beyond: 0, requests: 0 };

async function call(token, path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const request = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(`${url}/v1/${path}`, request);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const movesOf = (steps) => steps.map((step) => step.move);

let chance = 1;
function anyOf(steps) {
  chance = (chance * 48271) % 2147483647;
  return steps[chance % steps.length];
}

async function playTurn(token, game) {
  const hint = player === "hint" && (await call(token, `games/${game.id}/hint`)).moves;
  const [onTheirWay, moves] = [[], []];
  let [now, hasWaited, first] = [0, false, game.you.lookahead[0]];
  let offer, sent;

  const tap = (steps) => new Promise((choose) => (offer = { steps, choose }));

  function post(path, body) {
    counts.requests++;
    if (path.includes("/moves")) return (sent = call(token, path, body));
    return new Promise((resolve, reject) => {
      onTheirWay.push({
        due: now + Number(latency),
        deliver: () => call(token, path, body).then(resolve, reject),
      });
    });
  }

  const turn = loop(tap, post)(game);
  // Each round begins once the loop has done all that it can, and then lets time pass.
  for (await setImmediate(); !sent; await setImmediate()) {
    hasWaited ||= !offer;
    now = offer ? now + TAP_MS : onTheirWay.at(-1).due;
    const offered = offer;
    offer = undefined;
    while (onTheirWay[0]?.due <= now) await onTheirWay.shift().deliver();
    if (!offered) continue;
    await setImmediate();
    const { steps, choose } = offered;
    if (player === "undoing") {
      // It checks each position against the service, since an undo must drop answers on their way.
      const { lookahead } = await call(token, `games/${game.id}/preview`, { moves });
      deepStrictEqual(movesOf(steps), movesOf(lookahead[0].steps));
      if (moves.length > 0 && anyOf([true, false, false])) {
        moves.pop();
        choose("undo");
        continue;
      }
    }
    const wanted = hint && hint.shift();
    const step = hint ? steps.find(({ move }) => isDeepStrictEqual(move, wanted)) : anyOf(steps);
    const inFirst = first?.steps[steps.indexOf(step)];
    counts.beyond += Boolean(inFirst?.more);
    first = game.you.lookahead[inFirst?.next];
    moves.push(step.move);
    choose(steps.indexOf(step));
  }
  counts.turns++;
  counts.waited += hasWaited;
  return turn;
}

for (let seed = 1; seed <= Number(games); seed++) {
  const options = { max_players: 2, auto_deal: true, seed: String(seed) };
  const rules = { undo: true, auto_draw: true };
  const created = await call("", "games?lookahead=true", {
    players: [{}, { bot: "medium" }],
    rules,
    ...options,
  });
  let { game } = created;
  while (game.status === "playing") game = await playTurn(created.tokens[0].token, game);
  counts.finished += game.status === "finished";
}
console.log(JSON.stringify(counts));
