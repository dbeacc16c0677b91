/** The built files in `OUTFLANK_SITE`, and ways to act on the page. */

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./host.mjs";

export const SITE = process.env.OUTFLANK_SITE;
export const ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

export const SCORED = /legal move, [+−]?\d+\.\d/;

/** Firefox logs this when a worker is terminated inside a JSPI call. No script can catch it. */
const WORKER_ENDED = "uncaught exception: undefined";

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    ({}, use) => serve(SITE).then(use),
    { scope: "worker" },
  ],

  /** Every test also shows that nothing is thrown, and that nothing is asked of another host. */
  page: async ({ page, site, browserName }, use) => {
    const faults = [];
    page.on("pageerror", (error) => {
      if (browserName !== "firefox" || String(error) !== WORKER_ENDED) faults.push(String(error));
    });
    page.on(
      "request",
      (request) =>
        request.url().startsWith(site) ||
        request.url().startsWith("blob:") ||
        faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },

  /** The page, loaded. Its engine thinks briefly, to leave the machine to the other tests. */
  app: async ({ page, site }, use) => {
    await page.context().addInitScript(() => {
      if (location.host) localStorage["outflank.2.limit"] ??= '"shallow"';
    });
    await load(page, site);
    await use(page);
  },
});

export const sample = (name) => fileURLToPath(new URL(`../../samples/${name}`, import.meta.url));

/** The rows that the native program in `OUTFLANK_PROGRAM` prints. */
export function native(...words) {
  const text = execFileSync(process.env.OUTFLANK_PROGRAM, [...words, "--json"]).toString();
  return text
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));
}

/** As in a browser that cannot suspend a module. */
export function withoutJspi(page) {
  return page.context().route("**/*.js", async (route) => {
    const script = await readFile(join(SITE, basename(route.request().url())), "utf8");
    const body = `delete WebAssembly.Suspending; delete WebAssembly.promising; ${script}`;
    await route.fulfill({ body, contentType: "text/javascript" });
  });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const square = (page, name) => page.locator(`.board button[aria-label^="${name},"]`);
export const standing = (page) =>
  page.getByRole("region", { name: "Game", exact: true }).getByRole("status");
export const line = (page, name) =>
  page.getByRole("list", { name, exact: true }).locator("> li > button");
export const variations = (page) => page.locator(".variation button");
export const listed = (page) => line(page, "Studies").and(page.locator(".entry:not(.link)"));
export const comment = (page) => page.getByLabel(/^Comment /);
export const notices = (page) => page.getByLabel("Notices");

export async function play(page, moves) {
  for (const move of moves.split(" ")) await square(page, move).click();
}

/** Goes to `address`, or without one reloads, and waits for the board. */
export async function load(page, address) {
  await (address ? page.goto(address) : page.reload());
  await page.locator(".board").waitFor();
}

/** Waits until the dialog has closed, lists the records, or says what is wrong. */
async function open(page, give) {
  await button(page, "Open").click();
  await give();
  const isRead = () => !document.querySelector(".reading");
  await page.waitForFunction(isRead);
}

export function openText(page, text) {
  return open(page, async () => {
    await page.getByRole("dialog").getByRole("textbox").fill(text);
    await button(page, "Open text").click();
  });
}

export function openFile(page, file) {
  return open(page, () => page.getByLabel("Choose files").setInputFiles(file));
}

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** The file that a click on the button `name` gives. */
export async function downloaded(page, name) {
  if (page.context().browser().browserType().name() === "firefox") {
    // Playwright hears nothing of its downloads, so the file is taken on its way there.
    await page.evaluate(() => {
      URL.createObjectURL = (blob) => Object.assign(window, { blob }) && "#";
      HTMLAnchorElement.prototype.click = function () {
        window.fileName = this.download;
      };
    });
    await button(page, name).click();
    return page.evaluate(async () => ({ name: fileName, text: await blob.text() }));
  }
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** The records of all studies, or the values of one `key` in them, sorted. */
export async function exported(page, key) {
  await page.bringToFront();
  await button(page, "Studies").click();
  const { text } = await downloaded(page, "Export all");
  await button(page, "Close").click();
  const records = text
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));
  return key ? records.map((record) => record[key]).sort() : records;
}
