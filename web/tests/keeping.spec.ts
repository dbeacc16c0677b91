/** Each way in which work could be lost. */

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import {
  button,
  comment,
  downloaded,
  exported,
  line,
  listed,
  load,
  notices,
  openFile,
  openText,
  paste,
  play,
  sample,
  square,
  standing,
  test,
  variations,
} from "./site";

test("a study with its variations, comments and marks goes to a file and a link @phone @firefox", async ({
  app,
  site,
}) => {
  await openText(app, "(;GM[2]RO[2]XY[a];B[dc]C[First](;W[cc];B[cd])(;W[ec]BM[2]C[Other]))");
  await variations(app).first().click();
  await play(app, "f4");
  await comment(app).pressSequentially("Mine ]");
  await button(app, "Mark as interesting").click();
  await app.reload();
  const file = await downloaded(app, "Save");
  expect(file.text).toMatch(/RO\[2]XY\[a].*C\[First].*BM\[2]C\[Other].*Mine \\]/s);

  await button(app, "Share").click();
  await app.getByRole("radio", { name: "GGF" }).check();
  await expect(app.getByText("This format leaves out: Round, variations.")).toBeVisible();
  const link = await app.getByLabel("Link", { exact: true }).inputValue();
  await button(app, "Close").click();
  await button(app, "Delete from here").click();

  await load(app, link);
  await expect(comment(app)).toHaveValue("Mine ]");
  expect((await downloaded(app, "Save")).text).toBe(file.text);
  await button(app, "Delete from here").click();
  await load(app, site);
  await openFile(app, { name: file.name, mimeType: "text/plain", buffer: Buffer.from(file.text) });
  await expect(variations(app)).toHaveText(["2 e3??", "3 f4!?"]);
  expect((await downloaded(app, "Save")).text).toBe(file.text);
});

test("after a look at the engine's line, Share still gives the players' game @phone", async ({
  app,
}) => {
  await openText(app, '[Black "One"]\n[White "Two"]\n\nf5 f6 e6 f4 g5 g6 g7');
  await button(app, "Review").click();
  await app.getByRole("list", { name: "Mistakes" }).getByRole("button", { name: /^7 g7/ }).click();
  await line(app, "Best line").first().click();
  await expect(app.locator(".name")).toHaveText(["Black", "White"]);
  await button(app, "Back").click();
  await button(app, "Share").click();
  await expect(app.getByLabel("Text", { exact: true })).toHaveValue("f5f6e6f4g5g6g7");
  await app.getByRole("radio", { name: "PGN" }).check();
  await expect(app.getByLabel("Text", { exact: true })).toHaveValue(/"One".*4\. g7 \(4\. \w\d/s);
});

test("a second tab, a reload of an older one and Back replace nothing @phone @firefox", async ({
  app,
  site,
  context,
  browserName,
}) => {
  await play(app, "f5 d6");
  const second = await context.newPage();
  await load(second, `${site}#game=c4e3`);
  await expect(line(second, "Main line")).toHaveText(["1 c4", "2 e3"]);
  await play(second, "f6");

  await app.bringToFront();
  await app.reload();
  await expect(line(app, "Main line")).toHaveText(["1 f5", "2 d6"]);
  // Playwright loses track of a page that Firefox brings back from its cache.
  if (browserName === "chromium") {
    await app.goto(`${site}icon.svg`);
    await app.goBack();
  }
  await play(app, "c3");
  await expect.poll(() => exported(second, "moves")).toEqual(["c4e3f6", "f5d6c3"]);
});

test("two tabs on one study follow each other, and keep both edits where they cross", async ({
  app,
  site,
  context,
}) => {
  await play(app, "f5");
  const second = await context.newPage();
  await load(second, site);
  await play(app, "d6");
  await expect(line(second, "Main line")).toHaveText(["1 f5", "2 d6"]);

  // The second tab hears nothing of the next move, as when it is frozen.
  await app.evaluate(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await play(app, "c3");
  await app.waitForFunction(() => !Object.keys(localStorage).join().includes("unsaved"));
  await play(second, "f6");
  await expect(notices(second)).toContainText("yours is now a copy");
  await play(second, "e6");
  await expect.poll(() => exported(second, "moves")).toEqual(["f5d6", "f5d6c3"]);
  expect(await exported(second, "variations")).toContainEqual([{ ply: 2, moves: "f6e6" }]);
});

test("New and a paste add to the studies, whatever comes after them @phone", async ({ app }) => {
  await play(app, "f5 d6");
  await button(app, "New").click();
  await button(app, "New").click();
  await play(app, "c4");
  await paste(app, "f5f6");
  await expect(standing(app)).toContainText("White played f6");
  await play(app, "a1");
  await app.reload();
  await button(app, "Studies").click();
  await expect(listed(app)).toHaveCount(3);
  await app.getByRole("searchbox").fill("F5 d6");
  await listed(app).click();
  await expect(line(app, "Main line")).toHaveText(["1 f5", "2 d6"]);
});

test("undo and redo go edit by edit, also after a reload @phone @firefox", async ({ app }) => {
  await openText(app, "1. f5 d6 (1... f6 2. e6)");
  await variations(app).first().click();
  await button(app, "Delete from here").click();
  await button(app, "Last position").click();
  await play(app, "c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 d8 c5");
  await comment(app).pressSequentially("Long");
  await app.reload();
  await button(app, "Undo").click();
  await expect(comment(app)).toHaveValue("");
  await expect(line(app, "Main line")).toHaveCount(14);
  for (let edit = 0; edit < 13; edit++) await app.keyboard.press("Control+z");
  await expect(variations(app)).toHaveText(["2 f6", "3 e6"]);
  for (let edit = 0; edit < 14; edit++) await app.keyboard.press("Control+y");
  await expect(line(app, "Main line")).toHaveCount(14);
  await expect(comment(app)).toHaveValue("Long");
});

test("a double click deletes one variation, or one study, and the bin gives it back @phone", async ({
  app,
}) => {
  await play(app, "c4");
  await openText(app, "1. f5 d6 (1... f6) (1... f4)");
  await variations(app).first().click();
  await button(app, "Delete from here").dblclick();
  await expect(variations(app)).toHaveText(["2 f4"]);

  await button(app, "Studies").click();
  await button(app, "Move to the bin").first().dblclick();
  await app.getByRole("radio", { name: "Bin" }).check();
  await button(app, "Restore").click();
  await app.getByRole("radio", { name: "All" }).check();
  await expect(listed(app)).toHaveCount(2);

  await button(app, "Move to the bin").first().click();
  await app.getByRole("radio", { name: "Bin" }).check();
  app.once("dialog", (question) => question.accept());
  await button(app, "Empty the bin").click();
  await expect(listed(app)).toHaveCount(0);
});

test("a position that is being set up is kept when another screen is picked @phone", async ({
  app,
}) => {
  await button(app, "Set up").click();
  await play(app, "a1");
  await button(app, "Analyse").click();
  await expect(square(app, "a1")).toHaveAccessibleName("a1, black");
  await button(app, "Set up").click();
  await play(app, "h8");
  await button(app, "New").click();
  expect((await exported(app, "start")).map((text) => text[0] + text[63])).toEqual(["X-", "XX"]);
});

test("a game that is left for a new one can be taken up again @phone", async ({ app }) => {
  await button(app, "Play").click();
  await button(app, "Start a game").click();
  await play(app, "f5");
  await expect(line(app, "Main line")).toHaveCount(2);
  await button(app, "Start a game").click();
  await button(app, "Start a game").click();
  await button(app, "Studies").click();
  await listed(app).filter({ hasText: "2 moves" }).click();
  await expect(line(app, "Main line")).toHaveCount(2);
  await expect(app.getByText("Your move.")).toBeVisible();
});

test("without a database the page works, says so, and still outlives a reload @phone", async ({
  page,
  site,
}) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "indexedDB", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await load(page, site);
  await expect(notices(page)).toContainText("storage is blocked or full");
  await play(page, "f5 d6");
  await page.reload();
  await expect(line(page, "Main line")).toHaveCount(2);
  await openFile(page, sample("games.pgn"));
  await expect(line(page, "Records")).toHaveCount(6);
});

test("when all storage is full it says so, exports, and saves once there is room", async ({
  app,
}) => {
  await app.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    const refuse = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    IDBObjectStore.prototype.put = Storage.prototype.setItem = refuse;
    window.makeRoom = () => Object.assign(IDBObjectStore.prototype, { put });
  });
  await play(app, "f5");
  await expect(notices(app)).toContainText("A reload will lose your changes");
  expect((await downloaded(app, "Export all")).text).toContain('"moves":"f5"');
  await app.evaluate(() => void makeRoom());
  await play(app, "d6");
  await expect(notices(app)).toBeEmpty();
  await app.reload();
  expect(await exported(app, "moves")).toEqual(["f5d6"]);
});

test("what version 1 stored is carried over once, and what is damaged stops nothing", async ({
  page,
  site,
}) => {
  await page.goto(`${site}icon.svg`);
  const stored = await readFile(new URL("storage-1.json", import.meta.url), "utf8");
  await page.evaluate(async ({ local, session, collection }) => {
    for (const [key, value] of Object.entries(local)) localStorage[key] = JSON.stringify(value);
    for (const [key, value] of Object.entries(session)) sessionStorage[key] = JSON.stringify(value);
    sessionStorage["outflank.1.match"] = localStorage["outflank.2.unsaved.x"] = "{";
    const request = indexedDB.open("keyval-store");
    request.onupgradeneeded = () =>
      request.result.createObjectStore("keyval").put(collection, "outflank.1.collection");
    await new Promise((resolve) => request.addEventListener("success", resolve));
  }, JSON.parse(stored));
  await load(page, site);
  await expect(standing(page)).toContainText("White played f6");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(variations(page)).toHaveText(["2 f6", "3 e6"]);
  await button(page, "Back to the game").click();
  await expect(page.locator(".name")).toHaveText(["One", "Two"]);
  await button(page, "Play").click();
  await expect(page.locator(".name")).toHaveText(["Outflank level 5", "You"]);
  await expect(standing(page)).toContainText("Black played c4");
  await button(page, "Open").click();
  await expect(line(page, "Records")).toHaveText([/One – Two/]);
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue("f5 d");

  await page.reload();
  expect(await exported(page, "moves")).toEqual(["c4", "d3c3c4", "f5d6c3"]);
});

test("a thousand studies are imported, listed, filtered and exported", async ({ app }) => {
  const rows = Array.from({ length: 1000 }, (_, n) => `{"black":"No. ${n}.","moves":"f5d6c3"}`);
  const buffer = Buffer.from(rows.join("\n"));
  await openFile(app, { name: "many.jsonl", mimeType: "text/plain", buffer });
  await button(app, "Add 1,000 to my studies").click();
  await button(app, "Close").click();
  // The database takes its changes in order, so it has them all once it has this one.
  await play(app, "c4");
  await app.waitForFunction(() => !Object.keys(localStorage).join().includes("unsaved"));
  await app.reload();
  await button(app, "Studies").click();
  await expect(app.getByText("1,001 studies")).toBeVisible();
  await button(app, "Show more of the other 901").click();
  await expect(listed(app)).toHaveCount(200);
  await app.getByRole("searchbox").fill("999. f5d6c3");
  await expect(listed(app)).toHaveCount(1);

  const { name, text } = await downloaded(app, "Export all");
  await button(app, "Close").click();
  await openFile(app, { name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await button(app, "Add 1,001 to my studies").click();
  await expect(app.getByText("1,001 studies")).toBeVisible();
});
