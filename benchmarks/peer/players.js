// node players.js PORT GAMES AT_ONCE
//
// It seats the players of a batch and prints "seated". After a line on its input, it plays the games
// and prints the number of moves. After another line, it starts again.

import { createInterface } from "node:readline";

import { io } from "socket.io-client";

const [port, games, atOnce] = process.argv.slice(2).map(Number);
const origin = `http://127.0.0.1:${port}`;
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function lobby(path, body) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  return (await fetch(`${origin}/games/kings/${path}`, request)).json();
}

/** The second argument of the socket's next message of this kind. The first is the match's ID. */
const next = (socket, kind) =>
  new Promise((resolve) => socket.once(kind, (_, sent) => resolve(sent)));

async function newMatch() {
  const { matchID } = await lobby("create", { numPlayers: 2 });
  const players = [];
  for (const playerID of ["0", "1"]) {
    const { playerCredentials } = await lobby(`${matchID}/join`, {
      playerID,
      playerName: playerID,
    });
    const socket = io(`${origin}/kings`, {
      transports: ["websocket"],
      forceNew: true,
      reconnection: false,
    });
    socket.emit("sync", matchID, playerID, playerCredentials, 2);
    players.push({
      socket,
      credentials: playerCredentials,
      state: (await next(socket, "sync")).state,
    });
  }
  return { matchID, players };
}

/** Each move is the first legal one, and is done when both players have their new view. */
async function playOut({ matchID, players }) {
  let [states, moves] = [players.map((player) => player.state), 0];
  for (; !states[0].ctx.gameover; moves++) {
    const playerID = states[0].ctx.currentPlayer;
    const { socket, credentials } = players[playerID];
    const [type, ...args] = states[playerID].G.legalMoves[0];
    const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
    socket.emit("update", action, states[playerID]._stateID, matchID, playerID);
    states = await Promise.all(players.map((player) => next(player.socket, "update")));
  }
  return moves;
}

async function playEach(queue) {
  let moves = 0;
  for (const match of queue) moves += await playOut(match);
  return moves;
}

for (;;) {
  const matches = [];
  while (matches.length < games) matches.push(await newMatch());
  console.log("seated");
  await lines.next();
  const queue = matches.values();
  const counts = await Promise.all(Array.from({ length: atOnce }, () => playEach(queue)));
  console.log(counts.reduce((sum, count) => sum + count));
  await lines.next();
  for (const { socket } of matches.flatMap((match) => match.players)) socket.close();
}
