import { expect } from "@playwright/test";
import { button, openText, test } from "./site";

const NOTED = "RO[2]XY[a];B[dc]C[First](;W[cc];B[cd])(;W[ec]BM[2]C[Other]))";

test("comments, variations and tags last through a reload, a link and Share", async ({
  app,
  browser,
}) => {
  await openText(app, `(;GM[2]${NOTED}`);
  await expect(app.getByText("Game opened.")).toBeVisible();
  await app.reload();
  await button(app, "Share").click();
  await app.getByRole("radio", { name: "GGF" }).check();
  await expect(app.getByText("This format leaves out: Round, variations.")).toBeVisible();

  const stranger = await browser.newPage();
  await stranger.goto(await app.getByLabel("Link", { exact: true }).inputValue());
  await expect(stranger.getByText("Game opened.")).toBeVisible();
  await button(stranger, "Share").click();
  await stranger.getByRole("radio", { name: "SGF" }).check();
  expect(await stranger.getByLabel("Text", { exact: true }).inputValue()).toContain(NOTED);
});

test("a game that was stored as GGF opens", async ({ app }) => {
  const record = "(;GM[Othello]PC[Club]PB[One]PW[Two]RE[?]TY[8]B[f5]W[d6];)";
  const heading = { black: "One", white: "Two", event: "Club", date: "", result: "", record };
  const study = { start: null, heading, lines: [["f5", "d6"]], line: 0, ply: 2 };
  await app.evaluate(
    (text) => sessionStorage.setItem("outflank.1.study", text),
    JSON.stringify(study),
  );
  await app.reload();
  await button(app, "Share").click();
  await app.getByRole("radio", { name: "SGF" }).check();
  await expect(app.getByLabel("Text", { exact: true })).toHaveValue(/PB\[One].*;B\[fe];W\[df]\)/);
});
