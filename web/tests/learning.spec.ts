import { fileURLToPath } from "node:url";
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
  sample,
  square,
  standing,
  test,
  variations,
} from "./site";

const said = (page, card) => page.getByRole("region", { name: card }).getByRole("status");

test("a review has the program's mistakes, and the board says what the card says @phone @firefox", async ({
  app,
}) => {
  const flags = ["--level", "6", "--threads", "1", "--hash", "64"];
  const mistakes = native("review", sample("game.sgf"), ...flags).filter(({ mark }) => mark);
  await button(app, "Review").click();
  await openText(app, "f5");
  await app.getByLabel("Strength").selectOption("6");
  await openFile(app, sample("game.sgf"));
  await expect(app.getByText("The worst move was")).toBeVisible();
  const chips = (all) => all.map(({ played }) => new RegExp(`${played}[?!]+−\\d`));
  await expect(line(app, "Mistakes")).toHaveText(chips(mistakes));

  await button(app, "First position").click();
  for (const { best, played, reason } of mistakes) {
    await app.keyboard.press("n");
    await expect(app.locator(".lesson")).toContainText(`${best} was better. ${reason?.text ?? ""}`);
    await expect(app.locator(".mark.best")).toHaveCount(1);
    await expect(square(app, best)).toHaveAccessibleName(/best$/);
    await expect(square(app, played)).toHaveAccessibleName(/played$/);
  }
  await app.getByLabel("Whose mistakes").selectOption("Black");
  const blacks = mistakes.filter(({ side }) => side === "black");
  await expect(line(app, "Mistakes")).toHaveText(chips(blacks));

  const [{ best, best_line }] = blacks;
  await line(app, "Mistakes").first().click();
  await app.reload();
  await expect(app.locator(".lesson p")).toBeInViewport({ ratio: 0.99 });
  await expect(app.locator(".board")).toBeInViewport({ ratio: 0.99 });
  await line(app, "Best line").first().click();
  await expect(variations(app)).toHaveCount(best_line.length);
  await app.keyboard.press("End");
  await expect(app.locator(".lesson")).toContainText(`${best} was better`);
  await expect(app.locator(".where")).toContainText("Variation");
  await app.keyboard.press("Escape");
  await expect(square(app, best)).toHaveAccessibleName(/best$/);
});

test("several workers share a review, and XOT's given moves are not blamed", async ({ app }) => {
  let workers = 0;
  await openText(app, "f5f6e6f4g5g6g7h8e3");
  await expect(app.getByText(/^Best is/)).toBeAttached();
  app.on("worker", () => workers++);
  await button(app, "Review").click();
  await expect(line(app, "Mistakes").filter({ hasText: "g7" })).toBeVisible();
  expect(workers).toBeGreaterThan(1);
  await button(app, "Add to the study's notes").click();
  await expect(app.locator(".tree")).toContainText("g7 loses");
  await button(app, "Undo").click();
  await app.getByLabel("The first 8 moves were given").check();
  await expect(app.getByText("The review is done.")).toBeAttached();
  await expect(line(app, "Mistakes").filter({ hasText: "g7" })).toHaveCount(0);
  await button(app, "Share").click();
  expect(await app.getByLabel("Link", { exact: true }).inputValue()).toContain("GIVEN%5B8");
});

test("a mistake is tried again, move by move @phone @firefox", async ({ app }) => {
  const [{ solution }] = native("puzzles", `${ENDGAME} c7`);
  await openText(app, `${ENDGAME} c7`);
  await button(app, "Review").click();
  await button(app, "Try again").click();
  await expect(app.getByText("One move is plainly best.")).toBeVisible();
  await expect(app.locator(".mark")).toHaveCount(0);
  await play(app, "c7");
  await expect(said(app, "Puzzle")).toContainText("c7 loses 22 discs");
  await button(app, "Try again").click();
  for (const move of solution.filter((move, ply) => ply % 2 === 0 && move !== "pass")) {
    await expect(square(app, move)).toHaveAccessibleName(/legal move/);
    await play(app, move);
  }
  await expect(said(app, "Puzzle")).toHaveText("Solved.");
  await expect(app.getByText("Solved at the first try: 0 of 1")).toBeVisible();
  await button(app, "Finish").click();
  await expect(line(app, "Main line")).toHaveCount(1);
});

test("the board has the book's values and names, and who played what @phone", async ({ app }) => {
  const game = (white, moves) => `[Black "One"]\n[White "${white}"]\n\n${moves} 1-0\n\n`;
  await openText(app, game("Two", "f5 d6") + game("Three", "c4 e3") + game("Two", "f5 f6"));
  await app.getByRole("searchbox").fill("f5f6");
  await line(app, "Records").click();
  await button(app, "Openings").click();
  await button(app, "Back").click();
  await expect(square(app, "d6")).toHaveAccessibleName(/\d\.\d.*Perpendicular.*, 2 games$/);
  await expect(app.getByRole("row", { name: /^d6/ })).toContainText("Three (1), Two (1)");
  await app.getByLabel("Player", { exact: true }).fill("three");
  await expect(square(app, "d6")).toHaveAccessibleName(/, 1 game$/);
  await expect(square(app, "f6")).not.toHaveAccessibleName(/game/);

  await app.getByLabel("Player", { exact: true }).fill("");
  await app.getByLabel("Games", { exact: true }).selectOption("My studies");
  await expect(square(app, "f6")).toHaveAccessibleName(/, 1 game$/);
  await expect(square(app, "d6")).not.toHaveAccessibleName(/game/);

  const give = (file) => app.getByLabel("Open a book").setInputFiles(file);
  await give(sample("game.sgf"));
  await expect(notices(app)).toContainText("Could not read game.sgf");
  await give(fileURLToPath(new URL("../../tests/promises/release-2/small.book", import.meta.url)));
  await expect(app.getByText("The book is small.book")).toBeVisible();
});

test("a drill stops at a slip, remembers it, and counts the lines @phone @firefox", async ({
  app,
}) => {
  await button(app, "Openings").click();
  await app.getByLabel("You play").selectOption("White");
  await app.getByLabel("Opening", { exact: true }).selectOption("Tiger");
  await expect(app.getByText(/^0 of \d+ lines? learned\.$/)).toBeVisible();
  await button(app, "Start the drill").click();
  await expect(said(app, "Drill")).toHaveText("Your move.");
  const slip = native("book", "show", "f5d6c3d3c4")[0].moves.at(-1).move;
  await play(app, slip);
  await expect(said(app, "Drill")).toContainText("The book plays");
  await expect(square(app, slip)).toHaveAccessibleName(/your slip/);
  await app.reload();
  await expect(app.getByText("1 missed move will come back sooner")).toBeVisible();

  await button(app, "Start the drill").click();
  let moves = "f5d6c3d3c4";
  for (;;) {
    await expect(said(app, "Drill")).toHaveText(/^(Your move|The line is done)/);
    if ((await said(app, "Drill").textContent()) !== "Your move.") break;
    if (moves.length > 10) moves += /played (\w\d)/.exec(await standing(app).textContent())[1];
    const [{ move }] = native("book", "show", moves)[0].moves;
    await play(app, move);
    moves += move;
    await expect(square(app, move)).not.toHaveAccessibleName(/legal/);
  }
  await button(app, "Study this line").click();
  await expect(line(app, "Main line")).toHaveCount(8);
});
