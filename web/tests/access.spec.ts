import { expect } from "@playwright/test";
import axe from "axe-core";
import { button, line, notices, openText, play, square, standing, test } from "./site";

test("the keyboard alone plays and steps", async ({ app }) => {
  const press = async (...keys) => {
    for (const key of keys) await app.keyboard.press(key);
  };
  await button(app, "Share").focus();
  await press("Tab", "ArrowDown", "ArrowLeft");
  await expect(square(app, "c4")).toBeFocused();
  await press("Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "E", "3", "Enter");
  await expect(standing(app)).toContainText("White played e3");
  await press("ArrowLeft");
  await expect(standing(app)).toContainText("Black played c4");

  await button(app, "Open").focus();
  await press("Enter");
  await expect(app.getByRole("dialog").getByRole("textbox")).toBeFocused();
  await press("Escape");
  await expect(button(app, "Open")).toBeFocused();
});

test("each view fits the screen and passes axe, light and dark @phone", async ({ app }) => {
  const check = async () => {
    for (const colorScheme of ["light", "dark"]) {
      await app.emulateMedia({ colorScheme });
      const { violations } = await app.evaluate(() =>
        window.axe.run({ resultTypes: ["violations"] }),
      );
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      ).toEqual([]);
    }
    const width = await app.evaluate(() => document.documentElement.scrollWidth);
    expect(width).toBeLessThanOrEqual(app.viewportSize().width);
  };
  await app.evaluate(axe.source);
  await openText(app, `[Black "${"Long".repeat(40)}"]\n\nf5 f6 e6 f4 g5 g6 g7`);
  await expect(app.getByText(/^Best is/)).toBeAttached();
  await check();
  await button(app, "Review").click();
  await app
    .getByLabel("Mistakes")
    .getByRole("button", { name: /g7 black blunder/ })
    .click();
  await check();
  for (const name of ["Play", "Set up", "Open"]) {
    await button(app, name).click();
    await check();
  }
});

test("loading shows progress, and a failure says why", async ({ page, site }) => {
  const asked = new Promise((resolve) => page.route("**/outflank.wasm*", resolve));
  await page.goto(site);
  await expect(page.getByRole("progressbar", { name: "Loading the engine" })).toBeVisible();
  await (await asked).fulfill({ status: 503, body: "" });
  await expect(page.getByRole("status")).toContainText("the server answered 503");
});

test("storage that is damaged or full does not stop the page", async ({ app }) => {
  await app.evaluate(() => {
    sessionStorage.setItem("outflank.1.study", '{"start":null,"lines":[["a1"]],"line":0,"ply":1}');
    sessionStorage.setItem("outflank.1.match", "{");
  });
  await app.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.reload();
  await expect(notices(app)).toContainText("a reload will lose your work");
  await play(app, "f5");
  await expect(line(app, "Main line")).toHaveText(["1 f5"]);
});

test("what the first version stored opens whole", async ({ app }) => {
  await app.evaluate(() => {
    const study =
      '{"start":null,"heading":null,"lines":[["f5","d6"],["f5","f6","e6"]],"line":1,"ply":2}';
    sessionStorage.setItem("outflank.1.study", study);
    sessionStorage.setItem(
      "outflank.1.match",
      '{"start":null,"moves":["c4"],"person":"white","level":5,"seed":1}',
    );
  });
  await app.reload();
  await expect(standing(app)).toContainText("White played f6");
  await button(app, "Play").click();
  await expect(standing(app)).toContainText("Black played c4");
});
