/** Keeps the engine at work on the position that is studied. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Limit, Report, Settings } from "../../engine/requests";
import { thinker } from "../library";
import { mode } from "./mode";
import { engineFailed, failure, retries } from "./notices";
import { lesson } from "./review";
import { saved, savedChoice } from "./saved";
import { isInGame, position } from "./study";

export const METHODS = {
  alphabeta: { label: "Alpha-beta", settings: {} },
  playouts: { label: "MCTS, playouts", settings: { algorithm: "mcts" } },
  puct: {
    label: "MCTS, network",
    settings: { algorithm: "mcts", "mcts-policy": "puct", "mcts-leaf": "eval" },
  },
} satisfies Record<string, { label: string; settings: Settings }>;

export const LIMITS = {
  second: { label: "1 second", limit: { seconds: 1 } },
  seconds: { label: "10 seconds", limit: { seconds: 10 } },
  minute: { label: "1 minute", limit: { seconds: 60 } },
  shallow: { label: "Depth 10", limit: { depth: 10 } },
  deep: { label: "Depth 16", limit: { depth: 16 } },
  none: { label: "No limit", limit: "none" },
} satisfies Record<string, { label: string; limit: Limit }>;

const MOST_TRIALS = 8;

export const isEngineOn = saved("engine", true);
export const method = savedChoice("method", METHODS, "alphabeta");
export const limit = savedChoice("limit", LIMITS, "seconds");
export const confidence = saved("confidence", 73, (percent) => percent >= 50 && percent <= 100);

export const report = signal<Report | null>(null);
export const isThinking = signal(false);
/** The result of each setting whose search of this position ran to its end. */
export const trials = signal<Record<string, Report>>({});

export const trialLabel = computed((): string => {
  const search =
    method.value === "alphabeta" ? `${confidence.value}%` : METHODS[method.value].label;
  return `${search} · ${LIMITS[limit.value].label.toLowerCase()}`;
});

/** Where a review speaks, the engine keeps quiet: two searches may name two best moves. */
export const isAnalysed = computed(
  (): boolean =>
    mode.value === "analyse" ||
    (mode.value === "review" && !isInGame.value && !lesson.value?.lines.length),
);

const subject = computed((): string | null =>
  isAnalysed.value && isEngineOn.value && !position.value.over ? position.value.text : null,
);

let callOff = (): void => {};

export function stop(): void {
  callOff();
  isThinking.value = false;
}

function search(position: string, settings: Settings, limit: Limit, label: string): void {
  [isThinking.value, failure.value] = [true, null];
  callOff = thinker.start(
    "analyse",
    { position, settings, limit },
    {
      news(news): void {
        report.value = "moves" in news ? news : report.value && { ...report.value, ...news };
      },
      done(): void {
        const rows = Object.entries({
          ...trials.value,
          ...(report.value && { [label]: report.value }),
        });
        batch(() => {
          isThinking.value = false;
          trials.value = Object.fromEntries(rows.slice(-MOST_TRIALS));
        });
      },
      failed(cause: string): void {
        isThinking.value = false;
        engineFailed(cause);
      },
    },
  );
}

/** Searches to the end of the game, however long that takes. */
export function solve(): void {
  isEngineOn.value = true;
  if (subject.value) search(subject.value, {}, "solve", "Solve");
}

effect(() => {
  void subject.value;
  trials.value = {};
});

effect(() => {
  void retries.value;
  report.value = null;
  if (subject.value === null) return;
  const settings = { ...METHODS[method.value].settings, confidence: String(confidence.value) };
  search(subject.value, settings, LIMITS[limit.value].limit, trialLabel.value);
  return stop;
});
