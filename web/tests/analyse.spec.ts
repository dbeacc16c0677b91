import { expect } from "@playwright/test";
import {
  button,
  ENDGAME,
  line,
  native,
  notices,
  openFile,
  openText,
  play,
  SCORED,
  sample,
  square,
  standing,
  test,
  variations,
  withoutJspi,
} from "./site";

test("moves, scores and variations outlive a reload @phone @firefox", async ({ app }) => {
  await play(app, "f5 d6 c3 d3 c4");
  await expect(standing(app)).toHaveText("Black played c4. White to move. Black 6, White 3.");
  await expect(app.locator(".standing")).toHaveText("Tiger");
  const [{ moves }] = native("analyze", "f5d6c3d3c4", "--depth", "1", "--multipv", "all");
  for (const { move } of moves) await expect(square(app, move)).toHaveAccessibleName(SCORED);
  await expect(app.locator(".mark")).toHaveCount(moves.length);
  await expect(app.getByText(/90% within \S+ to \S+/)).toBeVisible();
  await expect(app.getByLabel("Chances")).toHaveText(/Black wins \d+%Draw \d+%White wins \d+%/);

  await button(app, "Back").click();
  await button(app, "Back").click();
  await play(app, "f4 f6");
  await app.reload();
  await expect(line(app, "Main line")).toHaveCount(5);
  await expect(variations(app)).toHaveText(["4 f4", "5 f6"]);
  await expect(standing(app)).toContainText("Black played f6");

  await button(app, "Make this the main line").click();
  await expect(variations(app)).toHaveText(["4 d3", "5 c4"]);
  await expect(app.getByText(/^Best is/)).toBeAttached();
  await line(app, "Best line").first().click();
  await expect(app.locator(".where")).toContainText("Variation");
  await expect(line(app, "Main line")).toHaveCount(5);
});

test("the keys follow the line that is lit, also after a setting was clicked", async ({ app }) => {
  await openText(app, "1. f5 d6 (1... f6 2. e6 (2. c4)) 2. c3");
  await app.locator(".variation .variation button").click();
  const lit = app.locator(".tree [aria-current=true]");
  await app.getByLabel("Confidence").click();
  const confidence = await app.getByLabel("Confidence").inputValue();
  for (const [key, move] of [
    ["ArrowLeft", "f6"],
    ["ArrowRight", "e6"],
    ["ArrowDown", "c4"],
    ["Escape", "f5"],
    ["ArrowRight", "d6"],
  ]) {
    await app.keyboard.press(key);
    await expect(lit).toContainText(move);
  }
  await expect(app.getByLabel("Confidence")).toHaveValue(confidence);

  await app.getByLabel("Move numbers").check();
  await expect(square(app, "d6")).toHaveText("2");
  await app.keyboard.press("f");
  await expect(app.locator(".board button").first()).toHaveAccessibleName("h8, empty");
});

test("a line that was not played has neither the players' names nor their result", async ({
  app,
}) => {
  await openText(app, "(;GM[2]PB[One]PW[Two]RE[B+R];B[fe];W[df])");
  await expect(app.locator(".standing")).toHaveText("Black won by resignation");
  await play(app, "c3");
  await expect(variations(app)).toHaveText(["3 c3"]);
  await button(app, "Make this the main line").click();
  await expect(app.locator(".name")).toHaveText(["Black", "White"]);
  await expect(app.locator(".about")).toHaveText(/^Analysis of One – Two(?!.*B\+R)/);
  await button(app, "Details").click();
  await app.getByLabel("Title").fill("Mine");
  await button(app, "Close").click();
  await expect(app.locator(".about")).toHaveText(/^Mine/);
});

test("an ending is solved, and its passes are made", async ({ app }) => {
  await openText(app, ENDGAME);
  await expect(square(app, "b7")).toHaveAccessibleName("b7, legal move, 0, best");
  await expect(square(app, "c7")).toHaveAccessibleName("c7, legal move, −22");
  await expect(app.getByLabel("Chances")).toContainText("Draw 100%");

  await openText(app, "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X");
  await button(app, "Pass").click();
  await play(app, "g5");
  await expect(standing(app)).toContainText("White played g5.");
  await openText(app, "d3c3b3d2e1d6d7e3f4");
  await expect(standing(app)).toContainText("Black wins 64–0, with the 51 empty squares");
});

test("Solve goes beyond the limit", async ({ app }) => {
  await openFile(app, sample("game.sgf"));
  await line(app, "Main line").nth(41).click();
  await button(app, "Solve").click();
  await expect(app.getByRole("row", { name: /^Solve 18 / })).toBeVisible();
  await expect(app.getByText("Solved exactly")).toBeVisible();
});

test("each setting gets a row, and pruning saves nodes @phone", async ({ app }) => {
  await play(app, "f5 d6");
  const nodes = async (percent) => {
    await app.getByLabel("Confidence").fill(percent);
    const row = app.getByRole("row", { name: `${percent}% · depth 10` }).getByRole("cell");
    await expect(row.first()).toHaveText("10");
    const text = await row.nth(1).textContent();
    return Number.parseFloat(text) * ({ K: 1e3, M: 1e6 }[text.at(-1)] ?? 1);
  };
  const pruned = await nodes("60");
  expect(pruned).toBeLessThan((await nodes("100")) / 2);

  // A search that is stopped gets no row, and leaves nothing to the next.
  await app.getByLabel("Confidence").fill("60");
  await app.getByLabel("Limit").selectOption("No limit");
  await expect(app.locator(".effort")).toContainText(/Depth (1[1-9]|[2-9]\d)/);
  await button(app, "Stop").click();
  await expect(button(app, "Stop")).toBeDisabled();
  await app.getByLabel("Limit").selectOption("Depth 10");
  await expect(app.getByText(/^Best is/)).toBeAttached();
  expect(await nodes("60")).toBe(pruned);
  await expect(app.getByRole("row", { name: "no limit" })).toHaveCount(0);

  await app.getByLabel("Method").selectOption("MCTS, playouts");
  await expect(square(app, "c3")).toHaveAccessibleName(/\d+%/);
  await expect(app.getByRole("row", { name: "MCTS, playouts" })).toBeVisible();
  await expect(app.getByRole("row", { name: "60% · depth 10" })).toBeVisible();
});

test("a position is set up by hand @phone", async ({ app }) => {
  await button(app, "Set up").click();
  await button(app, "Clear").click();
  await play(app, "b1");
  await button(app, "Use this position").click();
  await expect(notices(app)).toContainText("Neither side has a move");
  await button(app, "Dismiss").click();

  await app.reload();
  await app.getByRole("group", { name: "Put on the board" }).getByLabel("White").check();
  await play(app, "a1");
  await app.getByRole("group", { name: "To move" }).getByLabel("White").check();
  await button(app, "Use this position").click();
  await expect(square(app, "c1")).toHaveAccessibleName(/^c1, legal move, \+64/);

  await button(app, "Set up").click();
  await button(app, "Usual start").click();
  await button(app, "Use this position").click();
  await expect(standing(app)).toContainText("Black to move");
});

/** The page replaces a helper that is slow to answer, as any is on a loaded machine. */
function withPatience(page) {
  return page.addInitScript(() => {
    const wait = setTimeout;
    window.setTimeout = (act, ms, ...rest) => (ms >= 2000 ? 0 : wait(act, ms, ...rest));
  });
}

for (const [browser, prepare] of Object.entries({ with: withPatience, without: withoutJspi })) {
  test(`a move ends an endless search, ${browser} JSPI`, async ({ page, site }) => {
    let workers = 0;
    page.on("worker", () => workers++);
    await prepare(page);
    await page.goto(site);
    await page.getByLabel("Limit").selectOption("No limit");
    await expect(square(page, "f5")).toHaveAccessibleName(SCORED);
    await play(page, "f5");
    await expect(square(page, "d6")).toHaveAccessibleName(SCORED);
    expect(workers > 1).toBe(browser === "without");
  });
}
