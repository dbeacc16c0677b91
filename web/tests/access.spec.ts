import { expect } from "@playwright/test";
import axe from "axe-core";
import { button, line, openText, square, standing, test } from "./site";

test("the keyboard alone plays and steps", async ({ app }) => {
  const press = async (...keys) => {
    for (const key of keys) await app.keyboard.press(key);
  };
  await button(app, "Share").focus();
  await press("Tab", "ArrowDown", "ArrowLeft");
  await expect(square(app, "c4")).toBeFocused();
  await press("Enter", ...Array(8).fill("Tab"), "E", "3", "Enter");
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
    const { scrollWidth, scrollHeight } = await app.evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return { scrollWidth, scrollHeight };
    });
    expect({ width: scrollWidth, height: scrollHeight }).toEqual(app.viewportSize());
  };
  await app.evaluate(axe.source);
  await openText(app, `[Black "${"Long".repeat(40)}"]\n\nf5 f6 (d6 {Usual}) e6 f4 g5 g6 g7`);
  await expect(app.getByText(/^Best is/)).toBeAttached();
  await check();
  await button(app, "Review").click();
  await line(app, "Mistakes").filter({ hasText: "g7" }).click();
  await check();
  for (const name of [
    "Try again",
    "Openings",
    "Start the drill",
    "Play",
    "Start a game",
    "Set up",
  ]) {
    await button(app, name).click();
    await check();
  }
  for (const name of ["Open", "Studies"]) {
    await button(app, name).click();
    await check();
    await button(app, "Close").click();
  }
});

test("the board and what is said of it are in view together, upright and sideways @phone", async ({
  app,
}) => {
  await button(app, "Play").click();
  for (const [width, height] of [
    [360, 640],
    [740, 360],
    [568, 320],
    [820, 1180],
  ]) {
    await app.setViewportSize({ width, height });
    await button(app, "Start a game").click();
    for (const part of [app.locator(".board"), app.getByText("Your move."), button(app, "Share")]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
  }
});

test("loading shows progress, and a failure says why", async ({ page, site }) => {
  const asked = new Promise((resolve) => page.route("**/outflank.wasm*", resolve));
  await page.goto(site);
  await expect(page.getByRole("progressbar", { name: "Loading the engine" })).toBeVisible();
  await (await asked).fulfill({ status: 503, body: "" });
  await expect(page.getByRole("status")).toContainText("the server answered 503");
});
