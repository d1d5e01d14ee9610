// Three lessons from fixed positions. They are analysed and not played, so they leave no game behind.

/** @import { GivenPile, Move, SeenPosition } from "../../client/api.js" */
/** @import { Task } from "./exercise.js" */

import { button, h, linkButton } from "../dom.js";
import { links } from "../links.js";
import { remember } from "../memory.js";
import { anyone } from "../service.js";
import { words } from "../words.js";
import { Exercise } from "./exercise.js";

/** @type {(hand: string[], north: string[], east: string[], south: string[], west: string[]) => SeenPosition} */
const position = (hand, north, east, south, west) => ({
  hand,
  piles: /** @type {GivenPile[]} */ (
    Object.entries({ north, east, south, west }).map(([name, cards]) => ({ name, cards }))
  ),
});

const LESSONS = [
  position(["8S", "7H"], ["9H"], ["QC"], ["2D"], ["5D"]),
  position(["KD", "QS"], ["9H"], ["4C"], ["2C"], ["7H"]),
  position(["4C", "3D"], ["9H"], ["8S", "7D"], ["JC"], ["2C"]),
];

export async function showTutorial() {
  const say = words.tutorial;
  remember("tutorial", "seen");
  /** @type {(lesson: SeenPosition, moves?: Move[]) => Promise<import("../../client/api.js").Analysis>} */
  const analyse = (lesson, moves) => anyone.call("analyzePosition", { body: { ...lesson, moves } });
  const starts = await Promise.all(LESSONS.map((lesson) => analyse(lesson)));

  /** @type {(number: number) => Task} */
  const task = (number) => ({
    start: starts[number],
    ask: (moves) => analyse(LESSONS[number], moves),
    goal: say.lessons[number].goal,
    top: () => h("h1", {}, say.title(number + 1, LESSONS.length)),
    actions: () => [
      linkButton(say.skip, links.home),
      exercise.line.isOver &&
        number + 1 < LESSONS.length &&
        button(say.next, () => exercise.begin(task(number + 1)), { class: "primary" }),
    ],
    onSolved: () =>
      exercise.open(() => ({
        title: say.lessons[number].praise,
        body: h("p", {}, say.lessons[number].learnt),
        actions:
          number + 1 < LESSONS.length
            ? button(say.next, () => exercise.begin(task(number + 1)), { class: "primary" })
            : linkButton(say.done, links.home, "primary"),
      })),
  });

  const exercise = new Exercise(task(0));
  exercise.begin();
}
