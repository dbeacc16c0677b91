/** Has the game judged when its review is looked at, in parts that several helpers share. */

import { computed, effect, signal } from "@preact/signals";
import type { Judgement, Move, Request } from "../../engine/requests";
import { VERSION } from "../../engine/wasm";
import { positionsOf, startsWith } from "../games";
import { ask, Helper } from "../library";
import { fetchFrom, putIn } from "./database";
import { mode } from "./mode";
import { engineFailed, retries } from "./notices";
import { savedChoice } from "./saved";
import { shownId } from "./studies";
import { follow, fork, goToPly, heading, isInGame, mainGame, path } from "./study";

/** As the library shares them out among threads, so that the judgements are the program's. */
const PLIES_PER_PART = 4;
/** Each holds the network and a table. One core is left to the page. */
const HELPERS = Math.max(2, Math.min(navigator.hardwareConcurrency - 1, 4));

export const CARES = { "6": "Quick (level 6)", "10": "Normal (level 10)", "16": "Deep (level 16)" };
export const care = savedChoice("care", CARES, "10");
export const WHOSE = { both: "Both", black: "Black", white: "White" };
export const whose = savedChoice("whose", WHOSE, "both");

type Parts = Record<string, Judgement[]>;

/** The answers for this study, each under its request. A game that changes keeps most of them. */
const answers = signal<Parts>({});

/** As text, so that an edit that leaves the game alone disturbs nothing. */
const plan = computed((): string => {
  const { moves } = mainGame.value;
  const requests = positionsOf(mainGame.value).flatMap(({ text }, before) => {
    if (before % PLIES_PER_PART > 0 || before === moves.length) return [];
    const game = { start: text, moves: moves.slice(before, before + PLIES_PER_PART) };
    const given = Math.max(0, Math.min(heading.value.given - before, PLIES_PER_PART));
    return JSON.stringify({ game, before, given, settings: { level: care.value }, VERSION });
  });
  return requests.join("\n");
});
const requests = computed((): string[] => (plan.value ? plan.value.split("\n") : []));

/** From the start of the game, as far as there is no gap. */
const parts = computed((): Judgement[][] => {
  const all = requests.value.map((request) => answers.value[request]);
  const gap = all.indexOf(undefined);
  return all.slice(0, gap < 0 ? undefined : gap).filter((part) => part !== undefined);
});
export const judgements = computed(() => parts.value.flat());
export const isReviewed = computed((): boolean => parts.value.length === requests.value.length);

export const overview = computed(() => ask("overview", { judgements: judgements.value }));

export const mistakes = computed((): Judgement[] =>
  judgements.value.filter(({ mark, side }) => mark && ["both", side].includes(whose.value)),
);

const isWanted = computed((): boolean => mode.value === "review" || mode.value === "puzzles");

effect(() => {
  const [id, wanted] = [shownId.value, requests.value];
  void retries.value;
  if (!isWanted.value) return;
  const helpers = Array.from({ length: HELPERS }, () => new Helper());
  let isCalledOff = false;

  void fetchFrom<Parts>("reviews", id).then((stored) => {
    if (isCalledOff) return;
    const known = Object.entries({ ...stored, ...answers.peek() });
    // Those of the other levels are kept too.
    const game = (request: string): string => request.split('"settings"')[0] + VERSION;
    const games = wanted.map(game);
    const holds = (request: string): boolean =>
      request.includes(VERSION) && games.includes(game(request));
    answers.value = Object.fromEntries(known.filter(([request]) => holds(request)));

    const left = wanted.filter((request) => !answers.peek()[request]);
    const work = (helper: Helper): void => {
      const request = left.shift();
      if (!request) {
        helper.dismiss();
        return;
      }
      helper.start("review", JSON.parse(request) as Request<"review">, {
        news(part): void {
          answers.value = { ...answers.value, [request]: part };
          void putIn("reviews", id, answers.value);
        },
        done: (): void => work(helper),
        failed: engineFailed,
      });
    };
    helpers.forEach(work);
  });
  return (): void => {
    isCalledOff = true;
    for (const helper of helpers) helper.dismiss();
  };
});

/** The mistake whose line was last clicked, and where that led. */
const followed = signal({ ply: 0, path: "" });

export interface Lesson {
  mistake: Judgement;
  /** The moves from the mistake's position to the one that is shown. */
  since: Move[];
  /** Those of its two lines that the board is on. */
  lines: Move[][];
}

/** The mistake that is about to be made or was just made, or whose lines the board is on. */
export const lesson = computed((): Lesson | undefined => {
  const shown = path.value;
  const isFollowed = !isInGame.value || followed.value.path === String(shown);
  for (const ply of [isFollowed ? followed.value.ply : 0, fork.value + 1, shown.length]) {
    const mistake = judgements.value[ply - 1];
    if (!mistake?.mark || ply > fork.value + 1) continue;
    const since = shown.slice(ply - 1);
    const lines = [mistake.best_line, mistake.played_line].filter((it) => startsWith(it, since));
    if (lines.length > 0 || ply === fork.value + 1) return { mistake, since, lines };
  }
});

export function showMistake({ ply }: Judgement): void {
  followed.value = { ply: 0, path: "" };
  goToPly(ply - 1);
}

export function followLine({ ply }: Judgement, moves: Move[], plies: number): void {
  follow([...mainGame.value.moves.slice(0, ply - 1), ...moves], ply - 1 + plies);
  followed.value = { ply, path: String(path.value) };
}

/** The mistake after or before the one that is shown. */
export function neighbour(by: 1 | -1): Judgement | undefined {
  const here = lesson.value?.mistake.ply ?? fork.value + 0.5;
  const beyond = mistakes.value.filter(({ ply }) => by * (ply - here) > 0);
  return beyond.at(by > 0 ? 0 : -1);
}

export function goToMistake(by: 1 | -1): void {
  const mistake = neighbour(by);
  if (mistake) showMistake(mistake);
}
