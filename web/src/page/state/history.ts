/** A study as a value, with its undo and redo. */

import type { Colour, Edit, Move, Recorded, Settings } from "../../engine/requests";
import { randomSeed } from "../games";
import { ask } from "../library";

const MOST_STEPS = 500;

/** What a game against the engine needs beside its record. */
export interface Match {
  person: Colour;
  opponent: Settings;
  seed: number;
  /** On the person's clock, if there is one. */
  secondsLeft?: number;
}

/** The way to another text of the record: what stands between the ends that both texts share. */
interface Step {
  head: number;
  middle: string;
  tail: number;
  /** The position to show there, as moves with spaces between them. */
  path: string;
  /** Edits in a row with the same topic, as the letters of one comment, are one step. */
  topic?: string;
}

export interface Study extends Recorded {
  id: string;
  /** Of this state and of those that it came from, newest first. */
  revisions: string[];
  /** In milliseconds since 1970. */
  changed: number;
  /** Where it was last edited. */
  path: string;
  undo: Step[];
  redo: Step[];
  match?: Match;
  isInBin?: boolean;
}

export function newId(): string {
  return randomSeed().toString(36) + randomSeed().toString(36);
}

/** `text` is one record, in any format. */
export function recorded(text: string): Recorded {
  return ask("entry", { record: text });
}

export function newStudy({ record, heading }: Recorded, id: string = newId()): Study {
  return {
    id,
    record,
    heading,
    revisions: [],
    changed: 0,
    path: heading.moves,
    undo: [],
    redo: [],
  };
}

export function edited({ record }: Recorded, edit: Edit, path: Move[] = []): Recorded {
  return ask("edit", { record, path, edit });
}

function stepBetween(from: string, to: string, path: string, topic?: string): Step {
  const most = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < most && from[head] === to[head]) head++;
  while (head + tail < most && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { head, middle: to.slice(head, to.length - tail), tail, path, topic };
}

function take({ head, middle, tail }: Step, from: string): string {
  return from.slice(0, head) + middle + from.slice(from.length - tail);
}

/** `study` with the record `next`, to which an edit has led from one path to another. */
export function revised(study: Study, next: Recorded, paths: Move[][], topic?: string): Study {
  const [before = "", path = before] = paths.map((moves) => moves.join(" "));
  const last = study.undo.at(-1);
  const goesOn = topic !== undefined && last?.topic === topic && study.redo.length === 0;
  const step = stepBetween(next.record, goesOn ? take(last, study.record) : study.record, before);
  const undo = [...study.undo.slice(-MOST_STEPS, goesOn ? -1 : undefined), { ...step, topic }];
  return { ...study, ...next, path, undo, redo: [] };
}

/** `study` a step back or forth, if there is one. */
export function travelled(study: Study, way: "undo" | "redo"): Study | undefined {
  const step = study[way].at(-1);
  if (!step) return;
  const record = take(step, study.record);
  // The other steps need this very text, and a later library may spell it otherwise.
  const next = { ...recorded(record), record };
  const back = way === "undo" ? "redo" : "undo";
  const steps = {
    [way]: study[way].slice(0, -1),
    [back]: [...study[back], stepBetween(next.record, study.record, study.path)],
  };
  return { ...study, ...next, ...steps, path: step.path };
}
