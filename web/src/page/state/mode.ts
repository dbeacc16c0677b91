/** Which screen is shown, and how. */

import { computed, signal } from "@preact/signals";
import { saved, savedChoice } from "./saved";

export const TABS = {
  analyse: "Analyse",
  review: "Review",
  openings: "Openings",
  play: "Play",
} as const;
export type Tab = keyof typeof TABS;
export const tab = savedChoice("tab", TABS, "analyse");

/** The text of the position that is being set up, if one is. */
export const draftBoard = saved<string | null>(
  "setup",
  null,
  (text) => text === null || /^[XO-]{64} [XO]$/.test(text),
);

/** It has a board of its own, and changes no study. */
export const exercise = signal<"puzzles" | "drill" | null>(null);

export const mode = computed(() => (draftBoard.value ? "setup" : (exercise.value ?? tab.value)));
/** Whether the board is the study's. */
export const isStudying = computed((): boolean =>
  ["analyse", "review", "openings"].includes(mode.value),
);

export const dialog = signal<"Studies" | "Open" | "Share" | "Details" | null>(null);

export const THEMES = { system: "System", light: "Light", dark: "Dark" } as const;
export const theme = savedChoice("theme", THEMES, "system");
export const isTurned = saved("turned", false);
export const isNumbered = saved("numbered", false);
