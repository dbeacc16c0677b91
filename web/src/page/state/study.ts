/** The game that is analysed and reviewed, with its variations. */

import { batch, computed } from "@preact/signals";
import type { Game, Heading, Move, Position } from "../../engine/requests";
import { positionsOf, shared, withPass } from "../games";
import { draftBoard, tab } from "./mode";
import { inform } from "./notices";
import { saved } from "./saved";

export interface Study {
  start: string | null;
  heading: Heading | null;
  /** The main line and then the variations, each from the start. */
  lines: Move[][];
  /** The line that is shown, and how many of its plies. */
  line: number;
  ply: number;
}

export const study = saved<Study>(
  "study",
  { start: null, heading: null, lines: [[]], line: 0, ply: 0 },
  ({ start, lines, line, ply }) =>
    lines.map((moves) => positionsOf({ start, moves }))[line]?.[ply] !== undefined,
);

const start = computed((): string | null => study.value.start);
export const lines = computed((): Move[][] => study.value.lines);
export const heading = computed((): Heading | null => study.value.heading);
export const mainGame = computed((): Game => ({ start: start.value, moves: mainLine.value }));
export const shownGame = computed((): Game => ({ start: start.value, moves: shownLine.value }));
const mainLine = computed((): Move[] => lines.value[0] ?? []);
const shownLine = computed((): Move[] => lines.value[study.value.line] ?? []);

export const positions = computed(() => positionsOf(shownGame.value));
export const position = computed(
  (): Position => positions.value[study.value.ply] ?? positions.value[0],
);
/** The moves that lead to `position`. */
export const path = computed((): Move[] => shownLine.value.slice(0, study.value.ply));
export const isOnMainLine = computed(
  (): boolean => shared(path.value, mainLine.value) === path.value.length,
);

export function goTo(ply: number, line: number = study.value.line): void {
  const length = lines.value[line]?.length ?? 0;
  study.value = { ...study.value, line, ply: Math.max(0, Math.min(ply, length)) };
}

export function step(plies: number): void {
  goTo(study.value.ply + plies);
}

/** Plays `moves` from the position that is shown, and shows the position after `played` of them. */
export function play(moves: Move[], played: number = moves.length): void {
  const wanted = withPass({ start: start.value, moves: [...path.value, ...moves] });
  const end = path.value.length + played;
  const ply = wanted[end] === "pass" ? end + 1 : end;

  const all = lines.value;
  const byPreference = [study.value.line, ...all.keys()];
  const find = (fits: (line: Move[]) => boolean): number | undefined =>
    byPreference.find((index) => fits(all[index] ?? []));
  const known = find((line) => shared(line, wanted) === wanted.length);
  const line = known ?? find((line) => shared(line, wanted) === line.length) ?? all.length;
  const changed = known === undefined ? all.toSpliced(line, 1, wanted) : all;
  study.value = { ...study.value, lines: changed, line, ply };
}

export function promote(line: number): void {
  const all = lines.value;
  const [chosen = []] = all.slice(line);
  const ply = study.value.line === line ? study.value.ply : chosen.length;
  study.value = { ...study.value, lines: [chosen, ...all.toSpliced(line, 1)], line: 0, ply };
}

export function removeVariation(line: number): void {
  const before = study.value;
  const place =
    before.line === line
      ? { line: 0, ply: shared(path.value, mainLine.value) }
      : { line: before.line - Number(before.line > line) };
  change({ ...before, lines: before.lines.toSpliced(line, 1), ...place }, "Variation deleted.");
}

/** Studies `game` in place of the old one, which the notice with `text` can bring back. */
export function begin(game: Game, heading: Heading | null, text: string, ply?: number): void {
  const end = game.moves.length;
  const { start, moves } = game;
  batch(() => {
    change({ start, heading, lines: [moves], line: 0, ply: Math.min(ply ?? end, end) }, text);
    draftBoard.value = null;
    if (tab.value === "play") tab.value = "analyse";
  });
}

function change(next: Study, text: string): void {
  const before = study.value;
  const undo = (): void => {
    study.value = before;
  };
  const wasBlank = before.start === null && before.lines[0]?.length === 0;
  study.value = next;
  inform(text, wasBlank ? undefined : undo);
}
