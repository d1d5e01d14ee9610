import { Client } from "../../../api/kings_corner/site/static/client/index.js";

export const url = process.env.KINGS_URL;

export async function newGuest(settings) {
  const anyone = new Client({ url, ...settings });
  return anyone.as((await anyone.call("createGuest")).token);
}

export function newStore() {
  const texts = new Map();
  return { get: (name) => texts.get(name) ?? "", set: (name, text) => texts.set(name, text) };
}

/** Passes the test's next requests through `network(send, path)`, and returns a list of their paths. */
export function through(t, network, times) {
  const [real, paths] = [fetch, []];
  const passing = (path, request) => {
    paths.push(path);
    return network(() => real(path, request), path);
  };
  t.mock.method(globalThis, "fetch", passing, { times });
  return paths;
}
