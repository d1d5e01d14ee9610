// The settings of a new game. Only those that suit the others are offered, so none can contradict.

import { field, select } from "./dom.js";
import { remember, remembered } from "./memory.js";
import { count, duration } from "./words.js";

const yesNo = (no, yes) => [[false, "No", no], [true, "Yes", yes]];
const CLASSIC_VALUES = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 10];
const withChips = (rules) => rules.scoring === "chips";
const drawsFirst = (rules) => rules.draw === "start";

// A choice is its value, its label, and what it means if `help` does not say. The first is the classic game's.
const RULES = [
  { name: "preset", label: "Version", help: "It sets the draw, what you must play, and the rules for kings.",
    choices: [["classic", "Classic"], ["pagat", "Pagat"]] },
  { name: "undo", label: "Undo", choices: yesNo("A move cannot be taken back.", "You may take back the moves of your own turn, but not a draw.") },
  { name: "scoring", label: "Scoring",
    choices: [["points", "Points", "The cards left in your hand add to your points."], ["chips", "Chips", "A turn in which you move no card costs a chip. Whoever goes out takes the pot."]] },
  { name: "target_score", label: "Play to", help: "The game ends when someone has this many points.", when: (rules) => !withChips(rules),
    choices: [[undefined, "No target", "Only the number of rounds ends the game."], ...[25, 50, 100, 250].map((n) => [n, count(n, "point")])] },
  { name: "max_rounds", label: "Rounds", help: "The game ends after this many at the latest.",
    choices: [1, 3, 5, 10, 100].map((n) => [n, String(n)]) },
  { name: "penalties", label: "Card values", help: "What the cards left in your hand count, from ace to king.",
    choices: [
      [CLASSIC_VALUES, "1 each, kings 10"],
      [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10], "Face value, courts 10"],
      [[20, 5, 5, 5, 5, 5, 5, 5, 10, 10, 10, 10, 10], "Low 5, high 10, aces 20"],
    ] },
  { name: "chip_ante", label: "Ante", help: "Everyone pays this into the pot at each deal.", when: withChips,
    choices: [[0, "None", "A deal costs nothing."], ...[1, 2, 3, 4, 5].map((n) => [n, count(n, "chip")])] },
  { name: "chip_payout", label: "Payout", help: "What each player pays to the one who goes out.", when: withChips,
    choices: [["per_player", "One chip"], ["per_card", "One for each card"]] },
  { name: "draw", label: "Draw",
    choices: [["start", "First", "First draw a card, while the stock lasts."], ["end", "Last", "Ending your turn draws a card, while the stock lasts."]] },
  { name: "auto_draw", label: "Draw for me", when: drawsFirst,
    choices: yesNo("You tap the stock yourself.", "Your turn begins with a card drawn for you, while the stock lasts.") },
  { name: "missed_draw", label: "Forgetting to draw", help: "What happens if you play before you draw.", when: (rules) => drawsFirst(rules) && !rules.auto_draw,
    choices: [["refuse", "You are reminded"], ["lose_turn", "You lose the turn"], ["penalty_card", "Lost turn and a card"]] },
  { name: "must_play", label: "Must play",
    choices: [
      ["all", "Every card", "You cannot end your turn while a card in your hand can be played."],
      ["kings", "Kings", "You may keep any card, except a king that can be played."],
      ["none", "Nothing", "You may keep any card, even if it fits."],
    ] },
  { name: "drawn_king", label: "A drawn king", help: "Where a king from the stock goes.",
    choices: [["corner", "To a corner"], ["hand", "To your hand"]] },
  { name: "kings_on_sides", label: "Kings on sides", choices: yesNo("Kings go only in the corners.", "A king may lie on a side, and move to a corner later.") },
  { name: "tuck", label: "Tucking", choices: yesNo("No card goes under a pile.", "After moving a pile, you may slide a card under a side pile.") },
  { name: "first_player", label: "Who starts", help: "In the first round.",
    choices: [["left_of_dealer", "Left of the dealer"], ["high_card", "The highest cut"]] },
  { name: "next_dealer", label: "Who deals", help: "After the first round, and in a rematch.",
    choices: [["left", "The next player"], ["loser", "Whoever is losing"]] },
];
const PAGAT = { draw: "end", must_play: "none", drawn_king: "hand", kings_on_sides: true };

const TABLE = [
  { name: "bots", label: "Bots", help: "How many you play against.", choices: [1, 2, 3, 4, 5].map((n) => [n, String(n)]) },
  { name: "level", label: "Their skill", help: "Easy moves at random, and hard counts cards.",
    choices: [["medium", "Medium"], ["easy", "Easy"], ["hard", "Hard"]] },
  { name: "max_players", label: "Seats", help: "In a game with friends.", choices: [4, 2, 3, 5, 6].map((n) => [n, String(n)]) },
  { name: "listed", label: "Open to anyone",
    choices: yesNo("Only those with the link can join a game with friends.", "Strangers can find a game with friends, and join it.") },
  { name: "turn_seconds", label: "Clock", help: "The time for each turn.",
    choices: [[undefined, "None"], ...[30, 60, 300, 86_400].map((n) => [n, duration(n)])] },
  { name: "bank_seconds", label: "Time bank", help: "Extra time for each player, to spend over the whole game.", when: (all) => all.turn_seconds,
    choices: [[undefined, "None"], ...[60, 300, 86_400].map((n) => [n, duration(n)])] },
];

const chosen = JSON.parse(remembered("settings") || "{}");
const firstChoices = (options) => Object.fromEntries(options.map(({ name, choices }) => [name, choices[0][0]]));
const suited = (all, options = RULES) => options.filter(({ when }) => !when || when(all));
const picked = (choices, value) => choices.find(([each]) => String(each) === String(value));

/** Every setting: what was chosen, or else what the service would choose, but with undo on and the draw made. */
function current() {
  const preset = chosen.preset === "pagat" && PAGAT;
  const max_rounds = withChips(chosen) ? 10 : chosen.target_score ? 100 : 1;
  const auto_draw = (chosen.missed_draw ?? "refuse") === "refuse";
  return { ...firstChoices([...TABLE, ...RULES]), ...preset, undo: true, auto_draw, max_rounds, ...chosen };
}

export function settings() {
  const all = current();
  const values = (options) => Object.fromEntries(suited(all, options).map(({ name }) => [name, all[name]]));
  return { ...values(TABLE), rules: values(RULES) };
}

export function settingFields(onChange) {
  const all = current();
  return suited(all, [...TABLE, ...RULES]).map(({ name, label, help, choices }) => {
    const choose = (value) => {
      if (name === "preset") for (const option of Object.keys(PAGAT)) delete chosen[option];
      chosen[name] = value;
      remember("settings", JSON.stringify(chosen));
      onChange();
    };
    return field(label, select(choices, all[name], choose), picked(choices, all[name])?.[2] ?? help);
  });
}

/** A game's rules as {name, label, value, help, isClassic}. */
export function described(rules) {
  return suited(rules).map(({ name, label, help, choices }) => {
    const choice = picked(choices, rules[name]);
    return { name, label, help: choice?.[2] ?? help, value: choice?.[1] ?? [rules[name]].flat().join(", "), isClassic: choice === choices[0] };
  });
}

/** A game's clock and house rules in one line. */
export function summary(game) {
  const unusual = described(game.rules).filter((rule) => !rule.isClassic);
  const bank = game.bank_seconds ? `, and ${duration(game.bank_seconds)} in the bank` : "";
  const clock = game.turn_seconds ? `${duration(game.turn_seconds)} a turn${bank}` : "No clock";
  const rules = unusual.map(({ label, value }) => `${label}: ${value.toLowerCase()}`);
  return [clock, ...(rules.length ? rules : ["Classic rules"])].join(" · ");
}
