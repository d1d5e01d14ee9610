// What this browser remembers.

/** @param {string} name */
export const remembered = (name) => localStorage.getItem(`kings:${name}`) ?? "";

/**
 * @param {string} name
 * @param {string | number} value An empty one forgets the name.
 */
export function remember(name, value) {
  if (value) localStorage.setItem(`kings:${name}`, String(value));
  else localStorage.removeItem(`kings:${name}`);
}

/**
 * The rest of every remembered name that starts with `prefix`.
 * @param {string} prefix
 */
export function namesAfter(prefix) {
  const start = `kings:${prefix}`;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
  return keys.map((key) => key.slice(start.length));
}
