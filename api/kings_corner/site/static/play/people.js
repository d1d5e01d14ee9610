// An opponent's menu: our record against each other, Block and Report.

import { ifRefused, request } from "./api.js";
import { button, h } from "./dom.js";
import { guestToken } from "./seats.js";
import { question } from "./sheets.js";
import { count } from "./words.js";

const REASONS = { name: "An offensive name", harassment: "Harassment", stalling: "Stalling", other: "Something else" };

export const asMe = async (method, path, body) => request(method, path, { token: await guestToken(), body });
export const blockPath = (userId) => `/me/blocks/${encodeURIComponent(userId)}`;

/** Open the menu of a game's `player` on `page`, which has `update`, and perhaps `refresh` and a seat's `token`. */
export function openPerson(page, gameId, player) {
  const { name, user_id } = player;
  const known = {};
  const show = () => page.update({ sheet: menu });

  async function act(work, done) {
    known.message = await work().then(() => done, ifRefused((problem) => problem.message));
    await Promise.all([load(), page.refresh?.()]);
    show();
  }

  async function load() {
    if (!user_id) return;
    const [user, { blocks }] = await Promise.all([asMe("GET", `/users/${encodeURIComponent(user_id)}`), asMe("GET", "/me/blocks")]);
    Object.assign(known, user, { isBlocked: blocks.some((each) => each.user_id === user_id) });
  }

  const report = async (reason) =>
    request("POST", `/games/${gameId}/players/${player.id}/report`, { token: page.token ?? (await guestToken()), body: { reason } });
  const reasons = () => ({
    title: `Report ${name} for`,
    body: h("div", { class: "menu" }, Object.entries(REASONS).map(([reason, label]) => button(label, () => act(() => report(reason), "Your report has been sent.")))),
    actions: button("Cancel", show),
  });
  const blocking = question(`Block ${name}?`, "You will not be seated together again, and they are not told. A game that you are both in goes on.", "Block",
    () => act(() => asMe("PUT", blockPath(user_id)), `${name} is blocked.`));
  const unblock = () => act(() => asMe("DELETE", blockPath(user_id)), `${name} is no longer blocked.`);

  function menu(_, close) {
    const { versus, message, isBlocked } = known;
    const body = [
      h("p", { "data-key": "record" }, versus ? record(versus) : user_id ? "Looking up your record…" : "No record is kept between you and this player."),
      message && h("p", { class: "notice", role: "status" }, message),
      h("div", { class: "menu" },
        user_id && (isBlocked ? button("Unblock", unblock) : button("Block", () => page.update({ sheet: blocking }))),
        button("Report", () => page.update({ sheet: reasons })),
      ),
    ];
    return { title: name, body, actions: button("Close", close) };
  }

  show();
  load().then(() => page.update({}), ifRefused());
}

const record = ({ played, won, lost }) =>
  played ? `You have finished ${count(played, "game")} together. You won ${won}, and they won ${lost}.` : "You have not finished a game together.";
