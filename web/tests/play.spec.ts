import { expect } from "@playwright/test";
import { button, ENDGAME, notices, openText, play, square, standing, test } from "./site";

const turn = (page) => page.getByRole("region", { name: "Your game" }).getByRole("status");

test("a game as White, with a hint, a reload and a move taken back @phone", async ({ app }) => {
  await button(app, "Play").click();
  await app.getByLabel("White", { exact: true }).check();
  await app.getByLabel("Level").fill("8");
  await button(app, "Start a game").click();
  await expect(turn(app)).toHaveText("Your move.");
  await expect(app.locator(".name")).toHaveText(["Outflank level 8", "You"]);
  await expect(app.locator(".mark")).toHaveCount(0);

  await button(app, "Hint").click();
  await app.getByRole("button", { name: /legal move, hint$/ }).click();
  await app.reload();
  await expect(app.locator(".disc")).toHaveCount(7);
  await button(app, "Take back").click();
  await expect(app.locator(".disc")).toHaveCount(5);
  await expect(turn(app)).toHaveText("Your move.");
});

test("an ending is played out and reviewed", async ({ app }) => {
  await openText(app, ENDGAME);
  await button(app, "Play").click();
  await app.getByLabel("White", { exact: true }).check();
  await app.getByLabel("Level").fill("10");
  await button(app, "Start from the analysed position").click();
  await play(app, "c7");
  for (;;) {
    await expect(turn(app)).not.toContainText("thinking");
    if ((await turn(app).textContent()) !== "Your move.") break;
    await app.locator(".legal").first().click();
  }
  await expect(turn(app)).toContainText("Outflank won.");
  await square(app, "a1").click();
  await expect(notices(app)).toContainText("The game is over.");

  await button(app, "Review this game").click();
  await app.getByRole("button", { name: /c7 white blunder, loses 22$/ }).click();
  await expect(app.locator(".lesson")).toContainText("b7 was better");
  await expect(standing(app)).toContainText("White to move");
});
