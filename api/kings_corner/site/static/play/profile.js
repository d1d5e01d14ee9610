// Who I am: my name and record, who may invite me, whom I have blocked, and erasing all of it.

import { ifRefused } from "./api.js";
import { button, field, h, select } from "./dom.js";
import { namesAfter, remember, remembered } from "./memory.js";
import { asMe, blockPath } from "./people.js";
import { question } from "./sheets.js";
import { count } from "./words.js";

const INVITERS = [["anyone", "Anyone"], ["played_with", "Past opponents"], ["nobody", "Nobody"]];

export function textField(label, name, attributes = {}, change = () => {}) {
  const input = (event) => remember(name, event.target.value.trim());
  return field(label, h("input", { value: remembered(name), on: { input, change }, ...attributes }));
}

export const nameField = (change) => textField("Your name", "name", { maxlength: 40, placeholder: "Optional", autocomplete: "nickname" }, change);

/** Save the name that this browser knows, with any other `changes`. */
export async function saveProfile(home, changes) {
  const { avatar, invitations_from } = home.me ?? (await asMe("GET", "/me"));
  await asMe("PUT", "/me/profile", { name: remembered("name"), avatar, invitations_from, ...changes }).then(
    (me) => home.update({ me, profileProblem: undefined }),
    ifRefused((profileProblem) => home.update({ profileProblem })),
  );
}

export function profile(home) {
  const stats = home.me?.stats;
  const figure = (value, label) => h("li", {}, h("b", {}, String(value)), ` ${label}`);
  return h("section", { "data-key": "profile" },
    h("h2", {}, "You"),
    nameField(() => saveProfile(home)),
    home.profileProblem && h("p", { class: "notice", role: "alert" }, home.profileProblem.message),
    stats?.played > 0 && h("ul", { class: "figures" },
      figure(stats.played, "played"), figure(stats.won, "won"), figure(stats.streak, "in a row"), figure(stats.best_streak, "best streak")),
  );
}

export function privacy(home) {
  const unblock = ({ user_id }) => asMe("DELETE", blockPath(user_id)).then(home.refresh);
  const blocked = (user) => {
    const name = user.name ?? "Unnamed player";
    return h("li", { "data-key": user.user_id }, h("bdi", {}, name), button("Unblock", () => unblock(user), { "aria-label": `Unblock ${name}` }));
  };
  const warning = "You resign every game. Your name, record and results are deleted for good.";
  return h("details", { "data-key": "privacy" },
    h("summary", {}, "Privacy and blocked players"),
    h("div", { class: "menu" },
      field("Who may invite me", select(INVITERS, home.me?.invitations_from, (invitations_from) => saveProfile(home, { invitations_from }))),
      h("p", {}, home.blocks.length ? `You have blocked ${count(home.blocks.length, "player")}.` : "You have blocked nobody."),
      h("ul", { class: "result" }, home.blocks.map(blocked)),
      button("Erase me", () => home.update({ sheet: question("Erase everything about you?", warning, "Erase", erase) })),
    ),
  );
}

/** Seat tokens are no part of the user, so their games are left as they are. */
async function erase() {
  await asMe("DELETE", "/me");
  for (const name of namesAfter("")) if (!/^(token:|api-key)/.test(name)) remember(name, "");
  sessionStorage.setItem("kings:news", "Everything about you has been erased.");
  location.reload();
}
