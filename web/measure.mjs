// node measure.mjs SITE PROGRAM PROBLEMS: the timed figures of docs/measurements.md. The first ten
// positions of the OBF file PROBLEMS are solved by the worker and by the native PROGRAM,
// if those are given.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "./tests/host.mjs";

const ROUNDS = 3;
const [folder, program, problemFile] = process.argv.slice(2);
const site = await serve(folder);
const browser = await chromium.launch(launchOptions);
const sum = (numbers) => numbers.reduce((total, number) => total + number);

/** Each round has a new worker, so its time includes the browser's warming up. */
async function solving() {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await solveOnce());
  const [web, native, stop] = ["web", "native", "stop"].map((key) => rounds.map((it) => it[key]));
  const all = (times) => times.map((time) => time.toFixed(2)).join(", ");
  const ratio = (Math.min(...web) / Math.min(...native)).toFixed(2);
  console.log(`solved right in ${all(web)} s; native ${all(native)} s; the best, ${ratio} times`);
  console.log(`stop answered within ${Math.max(...stop).toFixed(0)} ms`);
}

async function solveOnce() {
  const problems = readFileSync(problemFile, "utf8").split("\n").slice(0, 10);
  const flags = ["solve", "-", "--kernel", "avx2", "--threads", "1", "--hash", "128", "--json"];
  const text = execFileSync(program, flags, { input: problems.join("\n") }).toString();
  const rows = text
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row))
    .filter((row) => row.position);

  const page = await browser.newPage();
  await page.goto(`${site}icon.svg`);
  const { infos, stops } = await page.evaluate(
    async (positions) => {
      const worker = new Worker("outflank.js");
      const say = (text, last) =>
        new Promise((resolve) => {
          const lines = [];
          worker.onmessage = ({ data }) =>
            lines.push(data) && data.startsWith(last) && resolve(lines);
          worker.postMessage(text);
        });
      const [infos, stops] = [[], []];
      for (const position of positions) {
        infos.push(
          (await say(`ucinewgame\nposition fen ${position}\ngo solve`, "bestmove")).at(-2),
        );
      }
      for (let round = 0; round < 10; round++) {
        worker.postMessage("ucinewgame\ngo infinite");
        await new Promise((resolve) => setTimeout(resolve, 300));
        const began = performance.now();
        await say("stop", "bestmove");
        stops.push(performance.now() - began);
      }
      return { infos, stops };
    },
    rows.map((row) => row.position),
  );
  await page.close();

  const figure = (info, name) => Number(new RegExp(` ${name} (-?\\d+)`).exec(info)[1]);
  assert.deepEqual(
    infos.map((info) => figure(info, "cp") / 100),
    rows.map((row) => row.score),
  );
  assert(infos.every((info) => info.includes(" exact ")));
  const web = sum(infos.map((info) => figure(info, "time"))) / 1000;
  const native = sum(rows.map((row) => row.seconds));
  return { web, native, stop: Math.max(...stops) };
}

async function responding() {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    window.scored = () =>
      new Promise((resolve) => {
        const look = () =>
          document.querySelector(".mark")
            ? resolve(performance.now())
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
      });
    window.first = scored();
  });
  await page.goto(site);
  const { first, waits, gap } = await page.evaluate(async () => {
    const figures = { first: await window.first, waits: [], gap: 0 };
    let tick = performance.now();
    setInterval(() => {
      figures.gap = Math.max(figures.gap, performance.now() - tick);
      tick = performance.now();
    }, 4);
    for (let move = 0; move < 45; move++) {
      await new Promise((resolve) => setTimeout(resolve, 300));
      const began = performance.now();
      document.querySelector(".mark.best").click();
      figures.waits.push((await scored()) - began);
    }
    return figures;
  });
  console.log(`first scores after ${first.toFixed(0)} ms`);
  console.log(
    `scores after a move: mean ${(sum(waits) / waits.length).toFixed(0)} ms, at most ${Math.max(...waits).toFixed(0)} ms`,
  );
  console.log(`longest pause of the page: ${gap.toFixed(0)} ms`);
  await page.close();
}

/** A thousand games of 60 moves, each with a name of its own. */
async function listing() {
  const page = await browser.newPage();
  const game = readFileSync(new URL("../samples/game.sgf", import.meta.url), "utf8");
  const games = Array.from({ length: 1000 }, (_, number) => game.replace("PB[", `PB[${number} `));
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.goto(site);
  await page.getByLabel("Engine", { exact: true }).uncheck();
  await click("Open");
  const file = { name: "games.sgf", mimeType: "text/plain", buffer: Buffer.from(games.join("")) };
  await page.getByLabel("Choose files").setInputFiles(file);
  await click("Add 1,000 to my studies");
  await page.waitForTimeout(3000);
  await page.addInitScript(() => {
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = function (...words) {
      window.opened ??= performance.now();
      return open.apply(this, words);
    };
    window.listed = new Promise((resolve) => {
      const look = () => {
        if (document.body?.textContent.includes("1,000 studies")) return resolve(performance.now());
        document.querySelector(".actions button")?.click();
        requestAnimationFrame(look);
      };
      look();
    });
  });
  await page.reload();
  const [listed, opened] = await page.evaluate(async () => [await window.listed, window.opened]);
  console.log(
    `1,000 studies listed ${(listed - opened).toFixed(0)} ms after the database is opened, ${listed.toFixed(0)} ms after a reload`,
  );
  await page.close();
}

console.log(`Chromium ${browser.version()}`);
await responding();
await listing();
if (problemFile) await solving();
await browser.close();
