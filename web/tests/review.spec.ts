import { expect } from "@playwright/test";
import {
  button,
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
} from "./site";

test("a review finds the program's mistakes, and shows what was better @phone", async ({ app }) => {
  const rows = native(
    "review",
    sample("game.sgf"),
    "--level",
    "6",
    "--threads",
    "1",
    "--hash",
    "64",
  );
  const mistakes = rows.filter(({ mark }) => mark);
  const worst = mistakes.reduce((one, other) => (other.loss > one.loss ? other : one));

  await openFile(app, sample("game.sgf"));
  await button(app, "Review").click();
  await app.getByLabel("Strength").selectOption("6");
  await expect(app.getByText("The review is done.")).toBeAttached();
  await expect(line(app, "Mistakes")).toHaveText(mistakes.map(({ played }) => new RegExp(played)));

  await app.locator(`.pin[title^="${worst.played}"]`).click();
  await app.reload();
  await expect(app.locator(".lesson")).toContainText(`${worst.best} was better`);
  await expect(square(app, worst.played)).toHaveAccessibleName(/played$/);
  await line(app, "Best line").first().click();
  await expect(line(app, "Variation 1").first()).toContainText(worst.best);
});

test("a game is picked from a file of many, shared, and read back in each format", async ({
  app,
  browser,
}) => {
  await openFile(app, sample("games.pgn"));
  await expect(app.getByText(/records in games.pgn/)).toBeVisible();
  await app.reload();
  await button(app, "Open").click();
  await app.getByRole("searchbox").fill("B+44");
  await line(app, "Records").click();
  await expect(standing(app)).toContainText("Black wins 54–10");

  for (const format of ["PGN", "SGF", "GGF", "Moves"]) {
    await button(app, "Share").click();
    await app.getByRole("radio", { name: format }).check();
    const text = await app.getByLabel("Text", { exact: true }).inputValue();
    if (format === "Moves") break;
    await button(app, "Close").click();
    await button(app, "New").click();
    await openText(app, text);
    await expect(standing(app)).toContainText("Black wins 54–10");
    await expect(app.locator(".name")).toHaveText(["Outflank level 4", "Outflank level 3"]);
  }
  await button(app, "Close").click();

  await line(app, "Main line").nth(2).click();
  await button(app, "Share").click();
  await app.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(app, "Copy link").click();
  await expect(app.getByText("Copied.")).toBeVisible();
  const stranger = await browser.newPage();
  await stranger.goto(await app.evaluate(() => navigator.clipboard.readText()));
  await expect(standing(stranger)).toContainText("Black played d3");
  await expect(line(stranger, "Main line")).toHaveCount(61);
  await expect(stranger.locator(".name").first()).toHaveText("Outflank level 4");
  await stranger.close();
});

test("files are read as people save them", async ({ app }) => {
  const buffer = Buffer.from("\ufeffF5 D6 C3\r\n", "utf16le");
  await openFile(app, { name: "notes.txt", mimeType: "text/plain", buffer });
  await expect(line(app, "Main line")).toHaveCount(3);

  await app.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "f5f6");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(line(app, "Main line")).toHaveCount(2);
  await button(app, "Undo").click();
  await expect(line(app, "Main line")).toHaveCount(3);
});

test("bad input gets a message and leaves the game as it was @phone", async ({ app, site }) => {
  await play(app, "f5 d6 a1");
  await expect(notices(app)).toContainText("a1 is not a legal move");

  const file = (buffer) => () => openFile(app, { name: "games", mimeType: "text/plain", buffer });
  for (const [give, cause] of [
    [() => openText(app, "f5f5"), "f5 is illegal for white"],
    [() => openText(app, " "), "found no position or game"],
    [file(Buffer.from("PK\x03\x04")), "unpack it first"],
    [file(Buffer.from("f5\n".repeat(20_001))), "more than 20000 records"],
  ]) {
    await give();
    await expect(app.getByRole("alert")).toContainText(cause);
    await button(app, "Close").click();
  }
  await app.goto(`${site}#game=f5a1`);
  await expect(notices(app)).toContainText("Could not read the link");
  await expect(line(app, "Main line")).toHaveText(["1 f5", "2 d6"]);
});

test("names stay text", async ({ app }) => {
  const name = "<img src=x><b>Ann</b>";
  await openText(app, `[Black "${name}"]\n[Event "${name}"]\n\nf5 d6`);
  await button(app, "Review").click();
  await expect(app.getByText(name)).toHaveCount(3);
  await expect(app.locator("main img")).toHaveCount(0);
});
