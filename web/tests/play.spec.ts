import { expect } from "@playwright/test";
import { button, ENDGAME, exported, line, notices, openText, play, standing, test } from "./site";

const turn = (page) => page.getByRole("region", { name: "Your game" }).getByRole("status");
const names = (page) => page.locator(".name");

test("a game as White, with a hint, a reload, a look back and a move taken back @phone @firefox", async ({
  app,
}) => {
  await button(app, "Play").click();
  await app.getByLabel("White", { exact: true }).check();
  await button(app, "Start a game").click();
  await expect(turn(app)).toHaveText("Your move.");
  await expect(names(app)).toHaveText(["Outflank 400", "You"]);
  expect(
    await names(app)
      .first()
      .evaluate((it) => it.scrollWidth - it.clientWidth),
  ).toBe(0);
  await expect(app.locator(".mark")).toHaveCount(0);

  await button(app, "Hint").click();
  await app.getByRole("button", { name: /legal move, hint$/ }).click();
  await app.reload();
  await expect(line(app, "Main line")).toHaveCount(3);
  await app.keyboard.press("ArrowLeft");
  await expect(app.locator(".disc")).toHaveCount(6);
  await button(app, "Back to the game").click();
  await expect(app.locator(".disc")).toHaveCount(7);
  await button(app, "Take back").click();
  await expect(app.locator(".disc")).toHaveCount(5);
  await expect(turn(app)).toHaveText("Your move.");
});

test("an even opening is resigned and played again, and Review is of the last game @phone", async ({
  app,
}) => {
  await button(app, "Play").click();
  await app.getByLabel("Strength").fill("800");
  await app.getByLabel("Opening", { exact: true }).selectOption("Random, even");
  await button(app, "New").click();
  await expect(line(app, "Main line")).toHaveCount(8);
  const opening = await line(app, "Main line").allTextContents();
  await button(app, "Resign").click();
  await expect(turn(app)).toHaveText("You resigned.");
  await button(app, "Review this game").click();
  await expect(app.locator(".standing")).toHaveText("White won by resignation");

  await button(app, "Play").click();
  await button(app, "Rematch").click();
  await expect(line(app, "Main line")).toHaveText([...opening, /^9/]);
  await button(app, "Review").click();
  await expect(names(app)).toHaveText(["Outflank 800", "You"]);
  expect(await exported(app, "given")).toEqual([8, 8]);
});

test("an ending is played out and reviewed, and a pass waits for the person", async ({ app }) => {
  await openText(app, ENDGAME);
  await button(app, "Play").click();
  await app.getByLabel("White", { exact: true }).check();
  await app.getByLabel("Strength").fill(await app.getByLabel("Strength").getAttribute("max"));
  await button(app, "From the analysed position").click();
  await play(app, "c7");
  for (;;) {
    await expect(turn(app)).not.toContainText("thinking");
    if ((await turn(app).textContent()).endsWith("won.")) break;
    await app.locator(".legal").or(button(app, "Pass")).first().click();
  }
  await button(app, "Review this game").click();
  await line(app, "Mistakes").first().click();
  await expect(app.locator(".lesson")).toContainText(/c7\?\? and lost 22 discs.*b7 was better/);

  await openText(app, "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X");
  await button(app, "Play").click();
  await app.getByLabel("Black", { exact: true }).check();
  await button(app, "From the analysed position").click();
  await expect(turn(app)).toHaveText("You have no move, and must pass.");
  await button(app, "Pass").click();
  await expect(standing(app)).toContainText("White played");
});

test("a clock that runs out loses the game", async ({ page, site }) => {
  await page.clock.install();
  await page.goto(site);
  await button(page, "Play").click();
  await page.getByLabel("Your clock").selectOption("1 minute");
  await button(page, "Start a game").click();
  await expect(page.getByRole("timer")).toBeVisible();
  await page.clock.runFor(61_000);
  await expect(turn(page)).toHaveText("Your time ran out.");
  expect(await exported(page, "result")).toEqual(["W+T"]);
});

test("an engine that cannot be loaded says so, and can be tried again", async ({ page, site }) => {
  await page.context().route("**/helper.js", (route) => route.abort());
  await page.goto(site);
  await button(page, "Play").click();
  await button(page, "Start a game").click();
  await play(page, "f5 d6");
  await expect(turn(page)).toHaveText("Outflank has stopped.");
  await page.context().unrouteAll();
  await button(page, "Restart it").click();
  await expect(turn(page)).toHaveText("Your move.");
  await expect(notices(page)).toBeEmpty();
});
