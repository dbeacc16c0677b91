/** The study on the board: where in its tree this tab stands, and the edits. */

import { batch, computed } from "@preact/signals";
import type { Edit, Game, Move, Position, Recorded, TreeNode } from "../../engine/requests";
import { mainLineOf, movesIn, positionsOf, shared } from "../games";
import { ask } from "../library";
import { edited, newId, newStudy, recorded, revised, type Study, travelled } from "./history";
import { dialog, draftBoard, exercise, tab } from "./mode";
import { inform, warn } from "./notices";
import { saved } from "./saved";
import { keep, shownId, studies } from "./studies";

const BLANK = recorded("startpos");

export const study = computed(
  (): Study => studies.value.get(shownId.value) ?? newStudy(BLANK, shownId.value),
);
export const heading = computed(() => study.value.heading);
const record = computed((): string => study.value.record);
export const tree = computed((): TreeNode => {
  try {
    return ask("tree", { record: record.value });
  } catch (cause) {
    // One damaged study must not keep a person from the others.
    return { move: "", mark: null, comment: `This study is damaged: ${cause}`, children: [] };
  }
});
export const mainGame = computed((): Game => mainLineOf(heading.value));

const wanted = saved("path", "");
/** From the start to the position that is shown. An edit in another tab may cut it short. */
const nodes = computed((): TreeNode[] => {
  const found = [tree.value];
  for (const move of movesIn(wanted.value)) {
    const next = found.at(-1)?.children.find((child) => child.move === move);
    if (!next) break;
    found.push(next);
  }
  return found;
});
export const node = computed((): TreeNode => nodes.value.at(-1) ?? tree.value);
export const path = computed((): Move[] => nodes.value.slice(1).map(({ move }) => move));
export const positions = computed(() =>
  positionsOf({ start: heading.value.start, moves: path.value }),
);
export const position = computed((): Position => positions.value.at(-1) ?? positions.value[0]);
/** How many plies of `path` are the game's. */
export const fork = computed((): number => shared(path.value, mainGame.value.moves));
export const isInGame = computed((): boolean => fork.value === path.value.length);

export function goTo(moves: Move[]): void {
  wanted.value = moves.join(" ");
}

export function goToPly(ply: number): void {
  goTo(mainGame.value.moves.slice(0, Math.max(0, ply)));
}

/** The line that is lit, to its end: the game, or the variation that the board is in. */
export const line = computed((): Move[] => {
  if (isInGame.value) return mainGame.value.moves;
  const moves = [...path.value];
  for (let next = node.value.children[0]; next; next = next.children[0]) moves.push(next.move);
  return moves;
});

export function step(plies: number): void {
  goTo(line.value.slice(0, Math.max(0, path.value.length + plies)));
}

/** Goes to the next or the previous alternative to the last move. */
export function sidestep(by: number): void {
  const others = nodes.value.at(-2)?.children ?? [];
  const other = others[others.indexOf(node.value) + by];
  if (other) goTo([...path.value.slice(0, -1), other.move]);
}

export function backToGame(): void {
  goToPly(fork.value);
}

/** Makes `change` at the end of `at`, and then shows the end of `shown`. */
export function edit(change: Edit, at: Move[] = path.value, shown: Move[] = at): void {
  const topic = typeof change === "object" ? `${Object.keys(change)} ${at}` : undefined;
  try {
    const next = edited(study.value, change, at);
    batch(() => {
      if (next.record !== record.value) {
        const changed = revised(study.value, next, [path.value, shown], topic);
        keep([{ ...changed, isInBin: undefined }]);
      }
      goTo(shown);
    });
  } catch (cause) {
    warn(`That was not changed: ${(cause as Error).message}.`);
  }
}

/** Plays a person's move. Only the Play board goes on with a game against the engine. */
export function play(move: Move): void {
  const moves = [...path.value, move];
  // The pass is there only if it is forced.
  edit(study.value.match ? "add_variation" : "add", moves, [...moves, "pass"]);
}

/** Adds a line of the engine's, and shows the position after `plies` plies of it. */
export function follow(moves: Move[], plies: number): void {
  edit("add_variation", moves, moves.slice(0, plies));
}

export function deleteFromHere(): void {
  if (path.value.length > 0) edit("delete", path.value, path.value.slice(0, -1));
}

export function travel(way: "undo" | "redo"): void {
  const next = travelled(study.value, way);
  if (!next) return;
  batch(() => {
    keep([next]);
    wanted.value = next.path;
  });
}

/** Puts a study on the board, where it was last edited unless `moves` say otherwise. */
export function show(id: string, moves?: Move[]): void {
  batch(() => {
    shownId.value = id;
    wanted.value = moves?.join(" ") ?? study.value.path;
  });
}

/** Adds those of `records` that are no study yet. Gives the id of each. */
export function add(records: Recorded[]): string[] {
  const kept = [...studies.value.values()].filter(({ isInBin }) => !isInBin);
  const ids = new Map(kept.map(({ record, id }) => [record, id]));
  const fresh: Study[] = [];
  const all = records.map((it) => {
    const id = ids.get(it.record) ?? newId();
    if (!ids.has(it.record) && it.record !== BLANK.record) fresh.push(newStudy(it, id));
    ids.set(it.record, id);
    return id;
  });
  keep(fresh);
  return all;
}

/** Ends whatever has the board. A position that was being set up becomes a study. */
export function clearBoard(): void {
  const draft = draftBoard.value;
  batch(() => {
    [draftBoard.value, exercise.value, dialog.value] = [null, null, null];
    if (!draft || draft === position.value.text) return;
    for (const id of add([recorded(draft)])) show(id, []);
    inform("The position is kept as a study.");
  });
}

export function open(id: string, moves?: Move[]): void {
  batch(() => {
    clearBoard();
    show(id, moves);
    if (tab.value === "play") tab.value = "analyse";
  });
}

export function startAnew(): void {
  const isKept = studies.value.has(shownId.value);
  open(newId());
  if (isKept) inform("A new study. The last one is in Studies.");
}
