import { computed } from "@preact/signals";
import { saved, savedChoice } from "./saved";

export const TABS = { analyse: "Analyse", review: "Review", play: "Play" } as const;
export type Tab = keyof typeof TABS;
export const tab = savedChoice("tab", TABS, "analyse");

/** The text of the position that is being set up, if one is. */
export const draftBoard = saved<string | null>(
  "setup",
  null,
  (text) => text === null || /^[XO-]{64} [XO]$/.test(text),
);

export const mode = computed((): Tab | "setup" => (draftBoard.value ? "setup" : tab.value));

export const THEMES = { system: "System", light: "Light", dark: "Dark" } as const;
export const theme = savedChoice("theme", THEMES, "system");
