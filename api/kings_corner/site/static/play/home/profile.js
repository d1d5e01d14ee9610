// Who I am: my record and name, who may invite me, whom I have blocked, and my data.

/** @import { Profile } from "../../client/api.js" */
/** @import { Attributes } from "../dom.js" */
/** @import { Home } from "./page.js" */

import { ifRefused } from "../../client/index.js";
import { button, field, h, linkButton, select } from "../dom.js";
import { links } from "../links.js";
import { namesAfter, remember, remembered } from "../memory.js";
import { question } from "../question.js";
import { words } from "../words.js";

const say = words.profile;

/**
 * A field whose text this browser remembers under `name`.
 * @param {string} label
 * @param {string} name
 * @param {Attributes} attributes
 */
export function textField(label, name, attributes, change = () => {}) {
  /** @param {{ target: HTMLInputElement }} event */
  const input = (event) => {
    if (name === "name" && !remembered("typed-over"))
      remember("typed-over", JSON.stringify(remembered(name)));
    remember(name, event.target.value.trim());
  };
  return field(
    label,
    h("input", { value: remembered(name), on: { input, change }, ...attributes }),
  );
}

/** @param {() => void} [change] */
export const nameField = (change) =>
  textField(
    say.name,
    "name",
    { maxlength: 40, placeholder: say.optional, autocomplete: "nickname" },
    change,
  );

/**
 * Saves the name that this browser knows, with any other `changes`.
 * @param {Home} home
 * @param {Profile} [changes]
 */
export async function saveProfile(home, changes) {
  const body = { name: remembered("name"), avatar: home.me.avatar, ...changes };
  await home.client.call("setProfile", { body }).then(
    (me) => ([home.me, home.saving] = [me, { text: say.saved }]),
    ifRefused((problem) => {
      home.saving = { text: words.problem(problem), isRefusal: true };
      remember("name", home.me.name ?? ""); // or every new game would be refused for the same reason
    }),
  );
  const isSettled = remembered("name") === body.name || home.saving?.isRefusal;
  remember("typed-over", isSettled ? "" : JSON.stringify(home.me.name ?? ""));
  home.render();
}

/** @param {Home} home */
export function record({ me: { stats, rating } }) {
  /** @type {(value: string | number, label: string) => Element} */
  const figure = (value, label) => h("li", {}, h("b", {}, String(value)), ` ${label}`);
  return h(
    "section",
    { "data-key": "record" },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, say.record),
      linkButton(words.leaderboard.name, links.leaderboard("top")),
    ),
    h(
      "ul",
      { class: "figures" },
      figure(stats.played, say.played),
      figure(stats.won, say.won),
      figure(stats.streak, say.inARow),
      figure(stats.best_streak, say.bestStreak),
      figure(rating?.value ?? "–", say.rating(rating)),
    ),
  );
}

/** @param {Home} home */
export function profile(home) {
  const { saving } = home;
  return h(
    "section",
    { class: "panel", "data-key": "profile" },
    nameField(() => saveProfile(home)),
    h("p", { class: saving?.isRefusal ? "saving notice" : "saving", role: "status" }, saving?.text),
  );
}

/** @param {Home} home */
export function privacy(home) {
  const blocked = home.blocks.map(({ user_id, name = say.unnamed }) => {
    const unblock = () =>
      home.client
        .call("unblockUser", { user_id })
        .then(() => home.refresh(), ifRefused(home.refuse));
    return h(
      "li",
      { "data-key": user_id },
      h("bdi", {}, name),
      button(words.person.unblock, unblock, { "aria-label": `${words.person.unblock} ${name}` }),
    );
  });
  const inviters = select(
    Object.entries(say.inviters),
    home.me.invitations_from,
    (invitations_from) => saveProfile(home, { invitations_from }),
  );
  return h(
    "details",
    { class: "panel", "data-key": "privacy" },
    h("summary", {}, say.privacy),
    h(
      "div",
      { class: "menu" },
      field(say.whoMayInvite, inviters),
      h("p", {}, say.blocks(blocked.length)),
      h("ul", { class: "result" }, blocked),
      button(say.download, () => download(home).catch(ifRefused(home.refuse))),
      button(say.erase, () =>
        home.open(question(say.erasing, () => erase(home).catch(ifRefused(home.refuse)))),
      ),
    ),
  );
}

/** @param {Home} home */
async function download({ client }) {
  const data = await client.call("exportMe", {}, { seconds: 30 });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }),
  );
  link.download = say.fileName;
  link.click();
}

/**
 * Seat tokens are no part of the user, so their games are left as they are.
 * @param {Home} home
 */
async function erase({ client }) {
  await client.call("eraseMe", {}, { seconds: 30 });
  for (const name of namesAfter("")) if (!/^(token:|api-key)/.test(name)) remember(name, "");
  remember("tutorial", "seen");
  sessionStorage.setItem("kings:news", say.erased);
  location.reload();
}
