import { defineConfig } from "@playwright/test";
import { firefoxOptions, launchOptions } from "./tests/host.mjs";

const desktop = { viewport: { width: 1280, height: 800 } };

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // These only end a test that hangs. A loaded machine must never reach them.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  // A service worker would hide requests from the tests that answer them.
  use: { reducedMotion: "reduce", serviceWorkers: "block", launchOptions },
  projects: [
    { name: "desktop", use: desktop },
    {
      name: "phone",
      grep: /@phone/,
      use: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
    },
    {
      // The system's own Firefox, over WebDriver BiDi. From 1.65 on, Playwright sends a command
      // that Firefox 153 lacks: emulation.setMediaFeaturesOverride.
      name: "firefox",
      grep: /@firefox/,
      // Playwright calls this driver experimental.
      retries: 2,
      use: {
        ...desktop,
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: firefoxOptions,
      },
    },
  ],
});
