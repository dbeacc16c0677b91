/** A review's mistakes, to be tried again. */

import { batch, effect, signal } from "@preact/signals";
import type { Judgement, Move, Puzzle, Verdict } from "../../engine/requests";
import { Helper } from "../library";
import { exercise } from "./mode";
import { engineFailed, retries } from "./notices";
import { care, mistakes, showMistake } from "./review";

/** A reply that came at once would hide what the person's own move turned. */
export const LEAST_THINKING_MS = 500;

interface Attempt {
  mistake: Judgement;
  /** Null where no one move is plainly best: any that is not blamed will do then. */
  puzzle?: Puzzle | null;
  /** From the mistake's position. */
  moves: Move[];
  /** The person's move, while it is judged. */
  choice?: Move;
  verdict?: Verdict["verdict"] | "shown";
  /** Of the last try, if it was wrong. */
  judgement?: Judgement;
  /** How many of `moves` are right. */
  right: number;
}

export const attempt = signal<Attempt | null>(null);
/** For each ply that was tried, whether it was solved at the first try. */
export const scores = signal<Record<number, boolean>>({});

const judge = new Helper();

export function tryAgain(mistake: Judgement | undefined): void {
  if (!mistake) return;
  batch(() => {
    if (exercise.value !== "puzzles") scores.value = {};
    showMistake(mistake);
    attempt.value = { mistake, moves: [], right: 0 };
    exercise.value = "puzzles";
  });
}

export function nextMistake(): Judgement | undefined {
  return mistakes.value.find(({ ply }) => ply > (attempt.value?.mistake.ply ?? 0));
}

function go(changes: Partial<Attempt>): void {
  const next = attempt.value && { ...attempt.value, choice: undefined, ...changes };
  attempt.value = next;
  if (next?.verdict && next.verdict !== "right") {
    scores.value = { [next.mistake.ply]: next.verdict === "solved", ...scores.value };
  }
}

export function answer(choice: Move): void {
  go({ choice });
}

export function takeBack(): void {
  go({ moves: attempt.value?.moves.slice(0, attempt.value.right), verdict: undefined });
}

export function giveUp(): void {
  go({ moves: attempt.value?.moves.slice(0, attempt.value.right), verdict: "shown" });
}

effect(() => {
  void retries.value;
  if (exercise.value !== "puzzles" || !attempt.value) return;
  const { mistake, puzzle, moves, choice, right } = attempt.value;
  const settings = { level: care.value };
  if (puzzle === undefined) {
    const news = (puzzle: Puzzle | null): void => go({ puzzle, choice });
    return judge.start("puzzle", { mistake, settings }, { news, failed: engineFailed });
  }
  if (!choice) return;

  const due = performance.now() + LEAST_THINKING_MS;
  let timer: number | undefined;
  const news = ({ verdict, reply, judgement }: Verdict): void => {
    const line = [...moves, choice, ...reply];
    const changes = {
      verdict,
      judgement,
      moves: line,
      right: verdict === "wrong" ? right : line.length,
    };
    timer = setTimeout(() => go(changes), reply.length > 0 ? due - performance.now() : 0);
  };
  const request = { mistake, puzzle, moves, choice, settings };
  const callOff = judge.start("answer", request, { news, failed: engineFailed });
  return (): void => {
    callOff();
    clearTimeout(timer);
  };
});
