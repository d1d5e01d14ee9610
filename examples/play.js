// Plays a whole game against a bot with the JavaScript client. docs/client.md says how to run this.

import { Client, Session } from "kings-corner-client";

const anyone = new Client({ url: process.argv[2] ?? "http://127.0.0.1:8000" });
const me = anyone.as((await anyone.call("createGuest")).token);
const created = await me.call("createGame", {
  body: {
    players: [{ name: "Ada" }, { bot: "medium" }],
    max_players: 2,
    auto_deal: true,
    rules: { auto_draw: true, max_rounds: 2 },
  },
});

// The session follows the game, shows each move at once, and sends a turn when it ends.
const session = await Session.open(me, created.game.id, {
  onRefusal: (problem) => console.log(`Refused: ${problem.message}`),
});
let game;
while ((game = await session.ready()).status !== "finished") {
  // An app would show `game` here, and wait for a tap.
  const [move] = game.you?.legal_moves ?? [];
  if (move) await session.move(move);
  else await session.call("deal", { lookahead: true });
}
session.stop();

console.log("Winner:", game.winners.map((seat) => game.players[seat].name).join(" and "));
