/** Keeps the engine at work on the position that is studied. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Limit, Move, Report, Settings } from "../../engine/requests";
import { thinker } from "../library";
import { mode } from "./mode";
import { engineFailed } from "./notices";
import { saved, savedChoice } from "./saved";
import { position } from "./study";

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

/** What is stored of a report. */
interface Trial {
  depth: number;
  nodes: number;
  lines: [{ moves: Move[]; score: { discs: number; exact: boolean } }];
}

/** The latest result of each setting that was tried on one position. */
export const trials = saved<{ position: string; byLabel: Record<string, Trial> }>(
  "trials",
  { position: "", byLabel: {} },
  ({ byLabel }) => Object.values(byLabel).every(({ lines }) => lines.length > 0),
);

export const trialLabel = computed((): string => {
  const search =
    method.value === "alphabeta" ? `${confidence.value}%` : METHODS[method.value].label;
  return `${search} · ${LIMITS[limit.value].label.toLowerCase()}`;
});

const subject = computed((): string | null => {
  const isStudying = mode.value === "analyse" || mode.value === "review";
  return isStudying && isEngineOn.value && !position.value.over ? position.value.text : null;
});

effect(() => {
  const text = subject.value;
  report.value = null;
  isThinking.value = text !== null;
  if (text === null) return;

  const label = trialLabel.value;
  const settings = { ...METHODS[method.value].settings, confidence: String(confidence.value) };
  const request = { position: text, settings, limit: LIMITS[limit.value].limit };
  return thinker.start("analyse", request, {
    news(news): void {
      const known = report.value;
      const latest = "moves" in news ? news : known && { ...known, ...news };
      if (!latest) return;
      const tried = trials.value.position === text ? trials.value.byLabel : {};
      const { depth, nodes, pv, score, exact } = latest;
      const trial: Trial = { depth, nodes, lines: [{ moves: pv, score: { discs: score, exact } }] };
      const rows = Object.entries({ ...tried, [label]: trial }).slice(-MOST_TRIALS);
      batch(() => {
        report.value = latest;
        trials.value = { position: text, byLabel: Object.fromEntries(rows) };
      });
    },
    done(): void {
      isThinking.value = false;
    },
    failed(cause: string): void {
      isThinking.value = false;
      engineFailed(cause);
    },
  });
});
