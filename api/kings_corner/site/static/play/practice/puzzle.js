// A puzzle: today's, the next of a level, or one that somebody has shared.

/** @import { Move } from "../../client/api.js" */

import { ifRefused } from "../../client/index.js";
import { button, h, linkButton } from "../dom.js";
import { links } from "../links.js";
import { remember, remembered } from "../memory.js";
import { question } from "../question.js";
import { guest } from "../service.js";
import { shareSheet } from "../share.js";
import { words } from "../words.js";
import { Exercise } from "./exercise.js";
import { todaysPuzzle } from "./today.js";

/** @param {string} which An ID, "daily", or a level. */
export async function showPuzzle(which) {
  const [say, client, today] = [words.puzzle, await guest(), await todaysPuzzle()];
  await client.resume("puzzle", Infinity).catch(ifRefused());
  const puzzle =
    which === "daily"
      ? today
      : Object.hasOwn(words.levels, which)
        ? await client.call("getNextPuzzle", { level: which })
        : await client.call("getPuzzle", { puzzle_id: which });
  const [puzzle_id, isDaily] = [puzzle.id, puzzle.id === today.id];
  const share = () =>
    exercise.open(shareSheet(links.puzzle(puzzle_id), `/v1/puzzles/${puzzle_id}/table.png`));
  const another = () => linkButton(say.another, links.puzzle(puzzle.level), "primary");
  /** @type {Move[] | undefined} */
  let solution;
  history.replaceState(null, "", links.puzzle(puzzle_id));
  document.title = words.titled(say.title(isDaily, puzzle.level));

  /** Marks the solution's next move, for as long as the player has kept to it. */
  function showNext() {
    const { moves } = exercise.line;
    const isOnIt = moves.every(
      (move, place) => words.move(move) === words.move(solution?.[place] ?? move),
    );
    const next = isOnIt && solution?.[moves.length];
    if (!next) return;
    exercise.message = say.step(next);
    exercise.gestures.advise(next);
  }

  function restart() {
    exercise.begin();
    showNext();
  }

  async function reveal() {
    const refused = ifRefused((problem) => void (exercise.message = words.problem(problem)));
    solution = (await client.call("revealPuzzle", { puzzle_id }).catch(refused))?.moves;
    if (!solution) return exercise.render();
    remember(`revealed:${puzzle_id}`, "yes");
    restart();
  }

  /** @param {Move[]} moves A solve is kept until it is answered, so that leaving cannot lose it. */
  function ask(moves) {
    const isSolve = moves.filter((move) => move.card).length === puzzle.hand.length;
    const saveAs = isSolve ? "puzzle" : undefined;
    return client.call("tryPuzzle", { puzzle_id, body: { moves } }, { saveAs });
  }

  async function congratulate() {
    if (isDaily) remember("daily-done", puzzle_id);
    const record = (await client.call("getMe").catch(ifRefused()))?.puzzles;
    const wasShown = remembered(`revealed:${puzzle_id}`);
    exercise.open(() => ({
      title: wasShown ? say.shown : say.solved,
      body: [
        h("p", {}, wasShown ? say.notCounted : say.record(record)),
        linkButton(words.home.name, links.home),
      ],
      actions: [button(words.share.name, share), another()],
    }));
  }

  const exercise = new Exercise({
    start: puzzle,
    ask,
    goal: say.goal,
    top: () => [
      linkButton(words.home.name, links.home),
      h("h1", {}, say.title(isDaily, puzzle.level)),
      button(words.share.name, share),
    ],
    actions: () => [
      button(say.restart, restart),
      exercise.line.isOver
        ? another()
        : button(say.solution, () =>
            solution ? restart() : exercise.open(question(say.revealing, reveal)),
          ),
    ],
    onMove: showNext,
    onSolved: congratulate,
  });
  exercise.begin();
}
