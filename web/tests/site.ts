/** The built files in `OUTFLANK_SITE`, and ways to act on the page. */

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./host.mjs";

export const SITE = process.env.OUTFLANK_SITE;
export const ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    ({}, use) => serve(SITE).then(use),
    { scope: "worker" },
  ],

  /** Every test also shows that nothing is thrown, and that nothing is asked of another host. */
  page: async ({ page, site }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(site) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },

  /** The page, loaded. Its engine thinks briefly, to leave the machine to the other tests. */
  app: async ({ page, site }, use) => {
    await page.goto(site);
    await page.getByLabel("Limit").selectOption("Depth 10");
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
  page.getByRole("list", { name, exact: true }).getByRole("button");
export const notices = (page) => page.getByLabel("Notices");

export async function play(page, moves) {
  for (const move of moves.split(" ")) await square(page, move).click();
}

export async function openText(page, text) {
  await button(page, "Open").click();
  await page.getByRole("dialog").getByRole("textbox").fill(text);
  await button(page, "Open text").click();
}

export async function openFile(page, file) {
  await button(page, "Open").click();
  await page.getByLabel("Choose a file").setInputFiles(file);
}
