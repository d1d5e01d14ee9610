// Two players finish a game through a generated client. docs/sdks.md says how to run this.

import {
  AnalysisApi,
  Configuration,
  EventsApi,
  GameStatus,
  GamesApi,
  LookaheadPosition,
  LookaheadStep,
  Move,
  MovesApi,
  ProblemFromJSON,
  PuzzlesApi,
  ResponseError,
} from "./kings-client";

const basePath = process.argv[2] ?? "http://127.0.0.1:8000";

/** The moves of a turn, or of as much of it as the lookahead shows. An app would wait for each tap. */
function chooseMoves(lookahead: LookaheadPosition[]): Move[] {
  const moves = [];
  for (let position: number | undefined = 0; position !== undefined; ) {
    const step: LookaheadStep = lookahead[position].steps[0];
    moves.push(step.move);
    position = step.next;
  }
  return moves;
}

async function takeTurns(gameId: string, me: Configuration): Promise<void> {
  for (let version = 0; ; ) {
    // A long poll: it answers as soon as anything has happened after `version`.
    let { game } = await new EventsApi(me).listEvents({ gameId, after: version, wait: 30, lookahead: true });
    while (game.you?.lookahead) {
      const moveList = { moves: chooseMoves(game.you.lookahead) };
      const request = { gameId, moveList, ifVersion: game.version, idempotencyKey: crypto.randomUUID() };
      ({ game } = await new MovesApi(me).makeMoves({ ...request, lookahead: true }));
    }
    if (game.status === GameStatus.Finished) return;
    version = game.version;
  }
}

async function main(): Promise<void> {
  const games = new GamesApi(new Configuration({ basePath }));
  const newGame = { players: [{ name: "North" }, { name: "South" }], rules: { autoDraw: true } };
  const { game, tokens } = await games.createGame({ newGame, idempotencyKey: crypto.randomUUID() });
  const gameId = game.id;
  const [north, south] = tokens.map(({ token }) => new Configuration({ basePath, accessToken: token }));
  await new MovesApi(north).deal({ gameId, dealOptions: {} });

  try {
    await new MovesApi(south).draw({ gameId });
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    const refusal = ProblemFromJSON(await error.response.json());
    console.log(`Refused, ${refusal.code}: ${refusal.detail}`);
  }

  await Promise.all([takeTurns(gameId, north), takeTurns(gameId, south)]);
  console.log("Winner:", (await games.getScore({ gameId })).standings[0].name);
  await solvePuzzle(new Configuration({ basePath }));
}

/** Has today's puzzle analysed, and solves it with the best line. */
async function solvePuzzle(anyone: Configuration): Promise<void> {
  const { id, hand, piles } = await new PuzzlesApi(anyone).getDailyPuzzle();
  const { bestMoves } = await new AnalysisApi(anyone).analyzePosition({ seenPosition: { hand, piles } });
  const attempt = await new PuzzlesApi(anyone).tryPuzzle({ puzzleId: id, puzzleMoves: { moves: bestMoves } });
  console.log("Puzzle:", attempt.status);
}

void main();
