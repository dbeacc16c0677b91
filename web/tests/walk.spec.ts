/** A seeded random walk through two tabs. Whatever it has made must be in the export at its end. */

import { expect } from "@playwright/test";
import { exported, load, paste, test } from "./site";

const ACTIONS = 500;

/** Park and Miller's generator. */
function randomFrom(seed) {
  return (below) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
}

/** Clicks without waiting for the page to be still, so the next action may come before a save. */
function click(page, selector, pick = 0) {
  return page.evaluate(
    ([selector, pick]) => {
      const all = [...document.querySelectorAll(selector.replace(/^=.*/, "button"))];
      const isNamed = (it) => `=${it.ariaLabel ?? it.textContent}` === selector;
      const found = selector.startsWith("=") ? all.filter(isNamed) : all;
      const chosen = found[pick % found.length];
      chosen?.click();
      return chosen !== undefined && chosen.ariaDisabled !== "true";
    },
    [selector, pick],
  );
}

/** Until its next reload the other tab hears nothing from this one, so their edits cross. */
function mute(page) {
  return page.evaluate(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
}

/** Each line of a record, from its start. */
function linesOf({ moves, variations = [] }) {
  const lines = [];
  for (const { parent, ply, moves: own } of variations) {
    const above = lines[parent] ?? { skipped: 0, moves };
    const skipped = above.skipped + 2 * (ply - 1);
    lines.push({ skipped, moves: above.moves.slice(0, skipped) + own });
  }
  return [moves, ...lines.map((it) => it.moves)];
}

test(`${ACTIONS} random actions in two tabs lose nothing`, async ({ app, site, context }) => {
  test.slow();
  await app.getByLabel("Engine").uncheck();
  const tabs = [app, await context.newPage()];
  await load(tabs[1], site);
  const random = randomFrom(33);
  const [lines, words] = [new Set(), []];
  const word = () => words[words.push(`word${words.length}.`) - 1];

  const move = async (page) => {
    if (!(await click(page, ".legal", random(20)))) return;
    const path = await page.evaluate(() => JSON.parse(sessionStorage["outflank.2.path"]));
    lines.add(path.replaceAll(/ |pass/g, ""));
  };
  const remark = (page) =>
    page.locator("textarea").evaluate((field, text) => {
      field.value += text;
      field.dispatchEvent(new Event("input"));
      field.dispatchEvent(new Event("blur"));
    }, word());
  const opened = async (page, open) => {
    const text = word();
    await open(`1. f5 {${text}} d6`);
    await expect(page.locator(".tree")).toContainText(text);
  };
  const weighted = [
    [30, move],
    [12, remark],
    [10, (page) => click(page, ".tree button", random(50))],
    [5, (page) => click(page, "=Back")],
    [4, (page) => click(page, "=New")],
    [4, (page) => click(page, "=Make this the main line")],
    [4, async (page) => (await click(page, "=Delete from here")) && click(page, "=Undo")],
    [4, async (page) => (await click(page, "=Undo")) && click(page, "=Redo")],
    [2, (page) => opened(page, (text) => paste(page, text))],
    [
      2,
      (page) => opened(page, (text) => page.goto(`${site}#${new URLSearchParams({ game: text })}`)),
    ],
    [3, (page) => load(page)],
    [2, mute],
    [
      10,
      async (page) => {
        await click(page, "=Studies");
        // The latest are those that the other tab has too.
        if (!(await click(page, ".entry", random(3)))) await click(page, "=Close");
      },
    ],
  ];
  const actions = weighted.flatMap(([weight, act]) => Array(weight).fill(act));
  for (let done = 0; done < ACTIONS; done++) await actions[random(actions.length)](tabs[random(2)]);

  await tabs[1].close();
  await load(app);
  const records = await exported(app);
  const [text, kept] = [JSON.stringify(records), records.flatMap(linesOf)];
  expect(words.filter((it) => !text.includes(it))).toEqual([]);
  expect([...lines].filter((it) => !kept.some((line) => line.startsWith(it)))).toEqual([]);
  expect(Math.min(words.length, lines.size)).toBeGreaterThan(40);
});
