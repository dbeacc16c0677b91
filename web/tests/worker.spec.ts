import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ENDGAME, native, SITE, test, withoutJspi } from "./site";

/** Starts the worker as a page author would. Gives `say`, which posts and then reads up to a line. */
async function connect(page, site) {
  await page.goto(`${site}icon.svg`);
  await page.evaluate(() => {
    window.lines = [];
    window.worker = new Worker("outflank.js");
    worker.onmessage = ({ data }) => lines.push(data);
    worker.onerror = (event) => event.preventDefault();
  });
  return async (messages, last) => {
    await page.evaluate((all) => all.map((text) => worker.postMessage(text)), [messages].flat());
    const read = (pattern) => {
      const count = lines.findIndex((line) => pattern.test(line)) + 1;
      return count > 0 && lines.splice(0, count);
    };
    return (await page.waitForFunction(read, last, { polling: 10 })).jsonValue();
  };
}

test("bench visits the program's nodes, with either kernel", async ({ page, site }) => {
  const say = await connect(page, site);
  const [{ nodes }] = native("bench");
  for (const command of ["bench", "bench portable"]) {
    expect((await say(command, /nps$/))[0]).toMatch(new RegExp(`^${nodes} nodes`));
  }
});

test("it speaks UCI from the first message on", async ({ page, site }) => {
  const say = await connect(page, site);
  expect((await say("uci", /^uciok/))[0]).toMatch(/^id name Outflank/);

  // More threads are asked for than there are.
  const solve = ["setoption name Threads value 2", `position fen ${ENDGAME}`, "go solve"];
  const [info, answer] = (await say(solve, /^bestmove/)).slice(-2);
  expect([info, answer]).toEqual([expect.stringContaining("cp 0 exact"), "bestmove b7"]);

  expect(await say("position startpos moves a1", /error/)).toEqual([
    expect.stringContaining("a1 is illegal"),
  ]);
  expect(await say(7, /error/)).toEqual(["info string error: expected a string"]);
  expect((await say(["position startpos", "go movetime 5000"], /^bestmove/))[0]).toContain(
    " nodes 0 ",
  );
  await say(
    ["setoption name Book value off", "setoption name Algorithm value mcts", "go movetime 100"],
    /^bestmove (d3|c4|f5|e6)/,
  );
});

test("a search hears isready, stop and a new position, but not a script's", async ({
  page,
  site,
}) => {
  const say = await connect(page, site);
  // This would take for ever, and its later depths are minutes apart.
  await say(["setoption name Confidence value 100", "go solve"], /^info depth 12 /);
  expect((await say("isready", /^readyok/)).join()).not.toContain("bestmove");
  await say("stop", /^bestmove/);

  await say("go infinite", /^info depth 10 /);
  await say([`position fen ${ENDGAME}`, "go solve"], /^bestmove (d3|c4|f5|e6)/);
  await say([], /^bestmove b7/);

  const script = "position startpos\ngo depth 9\nposition startpos moves f5\ngo depth 9";
  expect((await say(script, /^bestmove/)).at(-2)).toMatch(/^info depth 9 /);
  expect((await say([], /^bestmove/)).at(-2)).toMatch(/^info depth 9 /);
});

test("without JSPI it says so, and still searches", async ({ page, site }) => {
  await withoutJspi(page);
  const say = await connect(page, site);
  expect((await say("go depth 4", /^bestmove/))[0]).toContain("lacks JSPI");
});

test("it tells of a module that is missing", async ({ page, site }) => {
  await page
    .context()
    .route("**/outflank.wasm*", (route) => route.fulfill({ status: 404, body: "" }));
  const say = await connect(page, site);
  expect(await say("uci", /error/)).toEqual([expect.stringContaining("404")]);
});

test("all files come to less than 5 MB, compressed", () => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5_000_000);
});
