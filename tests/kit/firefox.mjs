// Usage: node firefox.mjs FIREFOX URL JOURNEY. Any script error fails it. SHOTS=folder keeps pictures.

import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const [executablePath, url, journey] = process.argv.slice(2);
const [visited, errors] = [[], []];
const HAS_TURN = '.table[aria-busy="false"] [data-place="end_turn"][aria-disabled="false"]';
const IS_OVER = 'dialog[open] .primary[aria-disabled="false"]';

/** Each player has a browser, since a window in the background draws no frames. */
async function visit(address = url) {
  const [page] = await (await puppeteer.launch({ browser: "firefox", executablePath })).pages();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 320, height: 568 });
  visited.push(page);
  await page.goto(address);
  if (address === url) {
    await press(page, "Skip"); // the tutorial
    await says(page, "Play a bot");
  }
  return page;
}

// A page that has only begun to load has no body.
const says = (page, text) => page.waitForFunction((text) => document.body?.innerText.includes(text), { polling: 100 }, text);
const press = (page, label) => page.locator(`::-p-xpath((//button|//a)[.="${label}"][not(@aria-disabled="true")])`).click();
const isOnTurn = async (page) => (await page.title()).includes("Your turn") && page.$(HAS_TURN);

async function fits(page, name) {
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/firefox-${name}.png` });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
}

/** Only the left strip of a card may be in view. */
async function playOne(page) {
  if (!(await page.$(".held.movable"))) return false;
  await page.click(".held.movable", { offset: { x: 5, y: 12 } });
  await page.click(".pile.lit");
  return true;
}

/** The time limit is on each change, since a long game on a busy machine is slow but has not stalled. */
async function playOut(...pages) {
  let [shown, changedAt] = ["", Date.now()];
  while (!(await pages[0].$(IS_OVER))) {
    const text = await pages[0].evaluate(() => document.body.innerText);
    if (text !== shown) [shown, changedAt] = [text, Date.now()];
    assert.ok(Date.now() < changedAt + 30_000, "the game stalled");
    for (const page of pages) {
      if ((await isOnTurn(page)) && !(await playOne(page))) await page.click(HAS_TURN);
      await page.evaluate(() => [...document.querySelectorAll("button")].find((each) => each.textContent === "Skip")?.click());
    }
    await new Promise((wake) => setTimeout(wake, 50));
  }
  for (const page of pages) await says(page, "won the game");
}

const journeys = {
  async bot() {
    const page = await visit();
    await fits(page, "home");
    await press(page, "Play a bot");
    await page.waitForSelector(`${HAS_TURN}, ${IS_OVER}`);
    await fits(page, "table");
    await playOut(page);
    await page.click("dialog a");
    await says(page, "The turn that mattered");
    await fits(page, "review");
    await press(page, "Home");
    await says(page, "See the review");
  },

  async friends() {
    const host = await visit();
    await press(host, "Play with friends");
    await says(host, "Send your friends the link");
    const guest = await visit(host.url());
    await guest.locator("input").fill("<b>Bo");
    await press(guest, "Join");
    await says(host, "<b>Bo");
    await press(host, "Deal");
    await host.waitForSelector(HAS_TURN);
    await playOne(host);
    const hand = async () => (await host.waitForSelector(".hand")).evaluate((hand) => hand.querySelectorAll(".held").length);
    const before = await hand();
    await host.reload();
    assert.equal(await hand(), before);
    await playOut(host, guest);
    for (const page of [host, guest]) await press(page, "Continue");
    await press(host, "Rematch");
    await press(guest, "Decline");
    await says(host, "an invited player is not coming");
  },

  async strangers() {
    const [first, second] = [await visit(), await visit()];
    await press(first, "Play now");
    await says(first, "Finding an opponent");
    await press(first, "Cancel");
    await says(first, "Play a bot");
    for (const page of [first, second]) await press(page, "Play now");
    await says(first, "One round");
    await first.click(".player button");
    await press(first, "Block");
    await says(first, "You will not be seated together again");
    await first.click("dialog .primary");
    await says(first, "is blocked.");
  },
};

try {
  await journeys[journey]();
  assert.deepEqual(errors, []);
  console.log("The journey is over");
} catch (error) {
  for (const page of visited) console.error(page.url(), await page.evaluate(() => document.body?.innerText));
  throw error;
} finally {
  await Promise.all(visited.map((page) => page.browser().close()));
}
