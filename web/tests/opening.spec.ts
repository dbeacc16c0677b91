import { expect } from "@playwright/test";
import {
  button,
  exported,
  line,
  notices,
  openFile,
  openText,
  play,
  sample,
  standing,
  test,
} from "./site";

test("a game is picked from a file of many, shared, and read back in each format", async ({
  app,
  browser,
}) => {
  await openFile(app, sample("games.pgn"));
  await expect(app.getByText("6 records")).toBeVisible();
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

test("files are read as people save them", async ({ app, site }) => {
  const buffer = Buffer.from("\ufeffF5 D6 C3\r\n", "utf16le");
  await openFile(app, { name: "notes.txt", mimeType: "text/plain", buffer });
  await expect(line(app, "Main line")).toHaveCount(3);

  await openText(app, "f5f6e6f4e\n3c5");
  await expect(line(app, "Main line")).toHaveCount(6);
  await openText(app, ` ${site}#game=c4e3f6&ply=2\n`);
  await expect(standing(app)).toContainText("White played e3");
  await button(app, "Open").click();
  await expect(app.getByRole("dialog").getByRole("textbox")).toHaveValue("");
});

test("WTHOR's games get their names from the files that are chosen with them", async ({ app }) => {
  const file = (name, games, names, ...parts) => {
    const header = Buffer.of(20, 21, 1, 1, games, 0, 0, 0, names, 0, 229, 7, games && 8, 0, 0, 0);
    return {
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.concat([header, ...parts]),
    };
  };
  const padded = (length, bytes) => Buffer.concat([Buffer.from(bytes)], length);
  await openFile(app, [
    file("WTH_2021.wtb", 1, 0, padded(68, [0, 0, 1, 0, 0, 0, 32, 32, 56, 64])),
    file("WTHOR.JOU", 0, 2, padded(20, "One"), padded(20, "Two")),
    file("WTHOR.TRN", 0, 1, padded(26, "Club")),
  ]);
  await expect(app.locator(".name")).toHaveText(["Two", "One"]);
  await expect(app.locator(".about")).toContainText("Club");
});

test("the links of release 2 open", async ({ app, site }) => {
  const pgn = '[Black "One"]\n[White "Two"]\n[Result "*"]\n\n1. f5 d6 2. c3 *';
  await app.goto(`${site}#${new URLSearchParams({ game: pgn, ply: 2 })}`);
  await expect(app.locator(".name")).toHaveText(["One", "Two"]);
  await expect(standing(app)).toContainText("White played d6");
  await app.goto(`${site}#game=`);
  await expect(line(app, "Main line")).toHaveCount(0);
  expect(await exported(app, "moves")).toEqual(["f5d6c3"]);
});

test("bad input gets a message and leaves the game as it was @phone", async ({ app, site }) => {
  await play(app, "f5 d6 a1");
  await expect(notices(app)).toContainText("a1 is not a legal move");

  const file = (buffer) => () => openFile(app, { name: "games", mimeType: "text/plain", buffer });
  for (const [give, cause] of [
    [() => openText(app, "f5f5"), "f5 is illegal for white"],
    [() => openText(app, "f5f6d3g5h5h4f7h6a1"), "move 9: a1 is illegal"],
    [
      () => openFile(app, { name: "a.png", mimeType: "image/png", buffer: Buffer.of(1) }),
      "a picture",
    ],
    [file(Buffer.of(0, 1, 2)), "it is not a file of games"],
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
