// What this browser remembers.

export const remembered = (name) => localStorage.getItem(`kings:${name}`) ?? "";

export function remember(name, value) {
  if (value) localStorage.setItem(`kings:${name}`, value);
  else localStorage.removeItem(`kings:${name}`);
}

/** The rest of every remembered name that starts with `prefix`. */
export function namesAfter(prefix) {
  const start = `kings:${prefix}`;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
  return keys.map((key) => key.slice(start.length));
}
