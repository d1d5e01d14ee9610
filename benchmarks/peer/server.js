// node server.js REDIS_URL PORT
//
// boardgame.io ships no store for Redis, so this has the cheapest one that works: its commands are
// pipelined, and it does not check that a game is unchanged before it writes.

import { Async } from "boardgame.io/dist/cjs/internal.js";
import { Server } from "boardgame.io/dist/cjs/server.js";
import Redis from "ioredis";

import { kings } from "./rules.js";

const [url, port] = process.argv.slice(2);
const redis = new Redis(url, { enableAutoPipelining: true });

const save = (id, part, value) => redis.hset(id, part, JSON.stringify(value));

async function load(id, part) {
  if (part !== "log") return JSON.parse(await redis.hget(id, part)) ?? undefined;
  return (await redis.lrange(`${id}:log`, 0, -1)).map((entry) => JSON.parse(entry));
}

class RedisStore extends Async {
  async connect() {}

  async createMatch(id, { initialState, metadata }) {
    const parts = Object.entries({ state: initialState, initialState, metadata });
    await Promise.all(parts.map(([part, value]) => save(id, part, value)));
  }

  async setState(id, state, log = []) {
    const logged =
      log.length > 0 && redis.rpush(`${id}:log`, ...log.map((entry) => JSON.stringify(entry)));
    await Promise.all([save(id, "state", state), logged]);
  }

  async setMetadata(id, metadata) {
    await save(id, "metadata", metadata);
  }

  async fetch(id, wanted) {
    const parts = Object.keys(wanted).map(async (part) => [part, await load(id, part)]);
    return Object.fromEntries(await Promise.all(parts));
  }
}

const server = Server({ games: [kings], db: new RedisStore(), origins: ["http://127.0.0.1"] });
await server.run({ port: { host: "127.0.0.1", port: Number(port) } });
console.log("listening");
