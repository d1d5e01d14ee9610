// A round looked back on: the turn that mattered, a chart of chances, and the replay with every hand open.

import { ifRefused, request } from "./api.js";
import { stillBoard } from "./board.js";
import { cardName, highToLow, picture } from "./cards.js";
import { button, field, h, linkButton, select, show } from "./dom.js";
import { showGone } from "./game.js";
import { asMe } from "./people.js";
import { link, reviewLink, tokenFor } from "./seats.js";
import { capital, count, describe, list, who } from "./words.js";

const VERDICTS = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder", not_played: "lost to the clock, a missed draw or a stand-in" };
const percent = (chance) => `${Math.round(100 * chance)}%`;
const loss = (turn) => turn.best_win_chance - turn.win_chance;
const isWorse = (turn) => percent(turn.best_win_chance) !== percent(turn.win_chance) && loss(turn) > 0;

export async function showReview(typedId, round) {
  const [id, token] = [encodeURIComponent(typedId), await tokenFor(typedId)];
  const get = (what, number) => request("GET", `/games/${id}${what}${number ? `?round=${encodeURIComponent(number)}` : ""}`, { token });
  show(h("div", { class: "page" }, h("h1", {}, "Review"), h("p", { role: "status" }, "Going through the round…")));
  try {
    const replay = await get("/replay", round);
    const [review, game] = await Promise.all([get("/review", replay.round), get("").catch(ifRefused())]);
    const kept = game ?? (await asMe("GET", "/me/results?limit=100")).results.find((result) => result.game_id === typedId);
    new Review(typedId, replay, review, game, kept?.your_seat).choose(kept?.your_seat ?? 0);
  } catch (error) {
    ifRefused((problem) => showGone(problem.message))(error);
  }
}

class Review {
  constructor(id, replay, review, game, me) {
    Object.assign(this, { id, replay, review, game, me });
    document.title = "Review · Kings in the Corner";
  }

  choose(seat) {
    this.seat = seat;
    this.turns = this.review.seats[seat].turns;
    this.worst = this.turns.filter(isWorse).sort((one, other) => loss(other) - loss(one))[0];
    this.goTo(this.worst?.frame ?? 0);
  }

  goTo(frame) {
    this.frame = Math.max(0, Math.min(frame, this.replay.frames.length - 1));
    const { replay, game } = this;
    const players = replay.players.map(({ seat }) => [seat, who(replay, seat, this.me)]);
    const latest = game ? game.round.number - (game.status === "playing") : replay.round;
    const rounds = [replay.round - 1, replay.round + 1].filter((number) => number > 0 && number <= latest);
    show(
      h("div", { class: "page review" },
        h("h1", {}, replay.rules.max_rounds > 1 ? `Review of round ${replay.round}` : "Review"),
        this.#mattered(),
        this.turns.length > 0 && this.#chart(),
        this.#table(),
        field("Whose turns", select(players, this.seat, (seat) => this.choose(seat))),
        rounds.length > 0 && h("div", { class: "actions", "data-key": "rounds" }, rounds.map((number) => linkButton(`Round ${number}`, reviewLink(this.id, number)))),
        h("div", { class: "actions" }, linkButton("Home", "/play"), game && linkButton("Back to the game", link(game.id))),
      ),
    );
  }

  get #name() {
    return who(this.replay, this.seat, this.me);
  }

  #mattered() {
    const turn = this.worst;
    const none = this.turns.length ? "No better line was found for any turn." : `${this.#name} finished no turn in this round.`;
    const verdict = turn && (VERDICTS[turn.verdict] ?? "a little short of the best");
    const line = (title, moves, chance) =>
      h("div", {}, h("h3", {}, title), h("p", { class: "urgent" }, `${percent(chance)} to win`), h("ol", {}, moves.map((move) => h("li", {}, capital(describe(move))))));
    return h("section", { "data-key": "mattered" },
      h("h2", {}, "The turn that mattered"),
      h("p", {}, turn ? `Turn ${this.turns.indexOf(turn) + 1} was ${verdict}.${turn.could_go_out ? ` ${this.#name} could have gone out.` : ""}` : none),
      turn && h("div", { class: "lines" }, line(`${this.#name} played`, turn.moves, turn.win_chance), line("Better", turn.best_moves, turn.best_win_chance)),
      turn && button("Show it on the table", () => {
        this.goTo(turn.frame);
        document.querySelector(".steps").scrollIntoView();
      }),
    );
  }

  #chart() {
    const { turns } = this;
    const x = (place) => 44 + (turns.length > 1 ? (246 * place) / (turns.length - 1) : 123);
    const y = (chance) => 88 - 80 * chance;
    const points = (name) => turns.map((turn, place) => `${x(place)},${y(turn[name])}`).join(" ");
    const rule = (chance) => [h("line", { x1: 38, x2: 296, y1: y(chance), y2: y(chance) }), h("text", { x: 34, y: y(chance) + 4 }, percent(chance))];
    const spoken = `Chance of winning after each turn: ${turns.map((turn) => percent(turn.win_chance)).join(", ")}`;
    return h("section", { "data-key": "chart" },
      h("h2", {}, "Chance of winning"),
      h("svg", { class: "chart", viewBox: "0 0 300 96", role: "img", "aria-label": spoken },
        [0, 0.5, 1].flatMap(rule),
        h("polyline", { class: "best", points: points("best_win_chance") }),
        h("polyline", { points: points("win_chance") }),
        turns.map((turn, place) => h("circle", { cx: x(place), cy: y(turn.win_chance), r: turn === this.worst ? 5 : 2.5 })),
      ),
      h("small", {}, `After each of ${count(turns.length, "turn")}; dashed, with the best line. An estimate, from what could be seen at the time.`),
    );
  }

  #table() {
    const { replay, frame: number } = this;
    const [frame, last] = [replay.frames[number], replay.frames.length - 1];
    const drew = frame.drawn ? ` (the ${cardName(frame.drawn)})` : "";
    const step = (label, by) => button(label, null, { on: { click: () => this.goTo(this.frame + by) }, "aria-disabled": String(!replay.frames[number + by]) });
    const hand = ({ seat, cards }) =>
      h("li", {}, h("b", {}, who(replay, seat, this.me)), h("span", {}, count(cards.length, "card")),
        cards.length > 0 && h("span", { class: "left-over", role: "img", "aria-label": list(cards.map(cardName)) }, highToLow(cards).map(picture)));
    return h("section", { class: "steps", "data-key": "steps" },
      h("h2", {}, "Step by step"),
      h("div", { class: "actions" }, step("Back", -1), step("Next", 1)),
      h("input", { type: "range", min: 0, max: last, value: number, "aria-label": "Move", on: { input: (event) => this.goTo(Number(event.target.value)) } }),
      h("p", { class: "caption", role: "status" }, frame.move ? `${number} of ${last}. ${who(replay, frame.seat, this.me)}: ${describe(frame.move)}${drew}` : "As dealt"),
      stillBoard(frame, frame.move),
      h("ul", { class: "result" }, frame.hands.map(hand)),
    );
  }
}
