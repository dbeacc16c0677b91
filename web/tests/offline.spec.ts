import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./host.mjs";
import { button, line, load, play, SCORED, SITE, square } from "./site";

base.use({ serviceWorkers: "allow" });

base(
  "it takes a new version with nothing lost, and works without its host @firefox",
  async ({ page }, info) => {
    const folder = info.outputPath("site");
    cpSync(SITE, folder, { recursive: true });
    await load(page, await serve(folder));
    await page.getByLabel("Limit").selectOption("Depth 10");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await play(page, "f5 d6");

    // An empty custom section makes it another module.
    const module = join(folder, "outflank.wasm");
    appendFileSync(module, Buffer.from([0, 2, 1, 120]));
    execFileSync("node", [fileURLToPath(new URL("../build.mjs", import.meta.url)), module, folder]);
    const script = () => page.evaluate(async () => (await fetch("page.js")).text());
    const old = await script();
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(button(page, "Update")).toBeVisible();
    await play(page, "c3");
    await Promise.all([page.waitForEvent("load"), button(page, "Update").click()]);
    await expect(line(page, "Main line")).toHaveCount(3);
    expect((await script()) === old).toBe(false);

    rmSync(folder, { recursive: true });
    await load(page);
    await play(page, "d3");
    await expect(square(page, "c4")).toHaveAccessibleName(SCORED);
  },
);

base("Chromium finds nothing against installing it", async ({ page, context }) => {
  await load(page, await serve(SITE));
  const session = await context.newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  const errors = installabilityErrors.map(({ errorId }) => errorId);
  expect(errors.filter((error) => error !== "in-incognito")).toEqual([]);
  const { errors: faults, data } = await session.send("Page.getAppManifest");
  expect([faults, JSON.parse(data).display]).toEqual([[], "standalone"]);
});
