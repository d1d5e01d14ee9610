// An opponent's menu: our record against each other, Block and Report.

/** @import { UserRecord } from "../client/api.js" */
/** @import { SheetMaker } from "./dom.js" */

import { ifRefused } from "../client/index.js";
import { button, h } from "./dom.js";
import { question } from "./question.js";
import { clientFor, guest } from "./service.js";
import { words } from "./words.js";

/**
 * @param {{ open(sheet: SheetMaker): void, render(): void, refresh?(): Promise<unknown> }} page
 * @param {string} game_id A game in which both have played.
 * @param {{ id: string, name: string, user_id?: string }} player
 */
export function openPerson(page, game_id, { id: player_id, name, user_id }) {
  const say = words.person;
  /** @type {UserRecord | undefined} */
  let user;
  let [isBlocked, message] = [false, ""];
  const back = () => page.open(menu);

  async function load() {
    if (!user_id) return;
    const client = await guest();
    const [found, { blocks }] = await Promise.all([
      client.call("getUser", { user_id }),
      client.call("listBlocks"),
    ]);
    [user, isBlocked] = [found, blocks.some((each) => each.user_id === user_id)];
  }

  /** @type {(work: Promise<unknown>, done: string) => Promise<void>} */
  async function act(work, done) {
    message = await work.then(() => done, ifRefused(words.problem));
    await Promise.all([load().catch(ifRefused()), page.refresh?.()]);
    back();
  }

  /** @param {string} reason */
  const report = async (reason) =>
    act(
      (await clientFor(game_id)).call("reportPlayer", { game_id, player_id, body: { reason } }),
      say.reported,
    );
  const block = async () =>
    act((await guest()).call("blockUser", { user_id: user_id ?? "" }), say.blocked(name));
  const unblock = async () =>
    act((await guest()).call("unblockUser", { user_id: user_id ?? "" }), say.unblocked(name));

  /** @type {SheetMaker} */
  const reasons = () => ({
    title: say.reportFor(name),
    body: h(
      "div",
      { class: "menu" },
      Object.entries(say.reasons).map(([reason, label]) => button(label, () => report(reason))),
    ),
    actions: button(words.cancel, back),
  });

  /** @type {SheetMaker} */
  const menu = (close) => {
    const body = [
      h(
        "p",
        { "data-key": "record" },
        user ? say.record(user) : user_id ? say.lookingUp : say.noRecord,
      ),
      message && h("p", { class: "notice", role: "status" }, message),
      h(
        "div",
        { class: "menu" },
        user_id &&
          (isBlocked
            ? button(say.unblock, unblock)
            : button(say.block, () => page.open(question(say.blocking(name), block)))),
        button(say.report, () => page.open(reasons)),
      ),
    ];
    return { title: name, body, actions: button(words.close, close) };
  };

  back();
  load().then(() => page.render(), ifRefused());
}
