// What to call a player, so that no two are mistaken for each other.

import { words } from "./words.js";

/**
 * A long name keeps both its ends, since similar names often differ only in the last letters.
 * @param {string} name
 */
export function shortened(name) {
  const letters = [...name];
  return letters.length > 13 ? [...letters.slice(0, 6), "…", ...letters.slice(-5)].join("") : name;
}

/**
 * Another player's name, in quotes if they have named themselves as the page names its reader.
 * @param {string} name
 */
export function othersName(name) {
  const letters = name.normalize("NFKC").replace(/[^\p{L}]/gu, "");
  return letters.toLowerCase() === words.you.toLowerCase() ? words.quoted(name) : name;
}

/**
 * The word for the reader, or a name that no other player has, with the seat's number if need be.
 * @param {{ players: { name: string }[] }} game
 * @param {number} seat
 * @param {number} [me]
 */
export function who({ players }, seat, me) {
  if (seat === me) return words.you;
  const names = players.map((player) => othersName(shortened(player.name)));
  return names.filter((name) => name === names[seat]).length > 1
    ? `${names[seat]} (${seat + 1})`
    : names[seat];
}
