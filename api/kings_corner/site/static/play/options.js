// The settings of a new game. Only those that suit the others are offered, so none can contradict.

/** @import { BotLevel, Game, RuleOptions, Rules } from "../client/api.js" */

import { field, select } from "./dom.js";
import { remember, remembered } from "./memory.js";
import { words } from "./words.js";

/** @typedef {Record<string, any>} Values */
/** @typedef {{ name: string, values: unknown[], when?: (all: Values) => unknown }} Option The first value is the classic game's. */

/** @param {Values} rules */
const withChips = (rules) => rules.scoring === "chips";
const NO_YES = [false, true];

/** @type {Option[]} */
const RULES = [
  { name: "preset", values: ["classic", "pagat"] },
  { name: "undo", values: NO_YES },
  { name: "scoring", values: ["points", "chips"] },
  {
    name: "target_score",
    values: [undefined, 25, 50, 100, 250],
    when: (rules) => !withChips(rules),
  },
  { name: "max_rounds", values: [1, 3, 5, 10, 100] },
  {
    name: "penalties",
    values: [
      [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 10],
      [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10],
      [20, 5, 5, 5, 5, 5, 5, 5, 10, 10, 10, 10, 10],
    ],
  },
  { name: "chip_ante", values: [0, 1, 2, 3, 4, 5], when: withChips },
  { name: "chip_payout", values: ["per_player", "per_card"], when: withChips },
  { name: "draw", values: ["start", "end"] },
  { name: "auto_draw", values: NO_YES, when: (rules) => rules.draw === "start" },
  {
    name: "missed_draw",
    values: ["refuse", "lose_turn", "penalty_card"],
    when: (rules) => rules.draw === "start" && !rules.auto_draw,
  },
  { name: "must_play", values: ["all", "kings", "none"] },
  { name: "drawn_king", values: ["corner", "hand"] },
  { name: "kings_on_sides", values: NO_YES },
  { name: "tuck", values: NO_YES },
  { name: "hints", values: [true, false] },
  { name: "first_player", values: ["left_of_dealer", "high_card"] },
  { name: "next_dealer", values: ["left", "loser"] },
];
const PAGAT = { draw: "end", must_play: "none", drawn_king: "hand", kings_on_sides: true };

/** @type {Option[]} */
const TABLE = [
  { name: "bots", values: [1, 2, 3, 4, 5] },
  { name: "level", values: ["medium", "easy", "hard"] },
  { name: "max_players", values: [4, 2, 3, 5, 6] },
  { name: "listed", values: NO_YES },
  { name: "turn_seconds", values: [undefined, 30, 60, 300, 86_400] },
  { name: "bank_seconds", values: [undefined, 60, 300, 86_400], when: (all) => all.turn_seconds },
];

/** @type {Values} */
const chosen = JSON.parse(remembered("settings") || "{}");

/** @type {(options: Option[], all: Values) => Option[]} */
const suited = (options, all) => options.filter(({ when }) => !when || when(all));

/**
 * Every setting: what was chosen, or else what the service would choose, but with undo on and the draw made.
 * @returns {Values}
 */
function current() {
  const classic = Object.fromEntries(
    [...TABLE, ...RULES].map(({ name, values }) => [name, values[0]]),
  );
  const max_rounds = withChips(chosen) ? 10 : chosen.target_score ? 100 : 1;
  const auto_draw = (chosen.missed_draw ?? "refuse") === "refuse";
  return {
    ...classic,
    ...(chosen.preset === "pagat" && PAGAT),
    undo: true,
    auto_draw,
    max_rounds,
    ...chosen,
  };
}

/** @returns {{ rules: RuleOptions, bots: number, level: BotLevel, max_players: number, listed: boolean, turn_seconds?: number, bank_seconds?: number }} */
export function settings() {
  const all = current();
  /** @type {(options: Option[]) => any} */
  const values = (options) =>
    Object.fromEntries(suited(options, all).map(({ name }) => [name, all[name]]));
  return { ...values(TABLE), rules: values(RULES) };
}

/** @param {() => void} onChange */
export function settingFields(onChange) {
  const all = current();
  return suited([...TABLE, ...RULES], all).map(({ name, values }) => {
    /** @param {unknown} value */
    const choose = (value) => {
      if (name === "preset") for (const option of Object.keys(PAGAT)) delete chosen[option];
      chosen[name] = value;
      remember("settings", JSON.stringify(chosen));
      onChange();
    };
    const { label, help } = words.option(name, all[name]);
    return field(
      label,
      select(
        values.map((value) => [value, words.option(name, value).value]),
        all[name],
        choose,
      ),
      help,
    );
  });
}

/** @param {Rules & Values} rules */
export function described(rules) {
  return suited(RULES, rules).map(({ name, values }) => ({
    name,
    ...words.option(name, rules[name]),
    isClassic: String(rules[name]) === String(values[0]),
  }));
}

/**
 * A game's clock and house rules in one line.
 * @param {Game} game
 */
export const summary = (game) =>
  words.summary(
    game,
    described(game.rules).filter((rule) => !rule.isClassic),
  );
