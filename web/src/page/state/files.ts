/** Games that come from outside: pasted, in a file, or in a link. */

import { batch, effect, signal } from "@preact/signals";
import { get, set } from "idb-keyval";
import type { Entry, Game, GoodEntry, Heading } from "../../engine/requests";
import { ask, Helper } from "../library";
import { warn } from "./notices";
import { PREFIX, saved, warnOfNoStorage } from "./saved";
import { begin } from "./study";

const LARGEST_FILE_MB = 16;
const COLLECTION_KEY = `${PREFIX}collection`;

/** The records of the last input that had several. */
interface Collection {
  source: string;
  entries: Entry[];
}

export const isChooserOpen = signal(false);
export const draftText = saved("draft", "");
export const collection = signal<Collection | null>(null);
/** How many records have been read of an input, while that goes on. */
export const recordsRead = signal<number | null>(null);
export const problem = signal("");

const reader = new Helper();

effect(() => {
  if (!isChooserOpen.value) problem.value = "";
});

// It can be far larger than `localStorage` allows.
get<Collection>(COLLECTION_KEY).then((stored) => {
  collection.value ??= stored ?? null;
}, warnOfNoStorage);

/** Opens the one record of `input`, or offers a choice of them. `source` names it to people. */
export function open(input: Blob, source: string, ply?: number): void {
  const refuse = (cause: string): void => {
    const text = `Could not read ${source}: ${cause}.`;
    recordsRead.value = null;
    if (isChooserOpen.value) problem.value = text;
    else warn(text);
  };
  if (input.size > LARGEST_FILE_MB << 20) {
    refuse(`it is larger than ${LARGEST_FILE_MB} MB`);
    return;
  }
  const entries: Entry[] = [];
  const done = (): void => {
    const [first] = entries;
    if (first && "problem" in first && entries.every((entry) => "problem" in entry)) {
      refuse(first.problem);
    } else if (first && "moves" in first && entries.length === 1) {
      choose(first, ply);
    } else {
      collection.value = { source, entries };
      isChooserOpen.value = true;
      set(COLLECTION_KEY, collection.value).catch(warnOfNoStorage);
    }
    recordsRead.value = null;
  };
  const news = (more: Entry[]): void => {
    recordsRead.value = entries.push(...more);
  };
  problem.value = "";
  recordsRead.value = 0;
  reader.start("read", {}, { news, done, failed: refuse }, input);
}

export function choose({ start, moves, remark, ...heading }: GoodEntry, ply?: number): void {
  const game = { start, moves: moves ? moves.split(" ") : [] };
  const news = `${moves ? "Game" : "Position"} opened${remark ? ` (${remark})` : ""}.`;
  batch(() => {
    begin(game, heading, news, ply);
    isChooserOpen.value = false;
  });
}

/** The game travels after the `#`, which browsers do not send to the server. */
export function linkTo(game: Game, heading: Heading | null, ply: number): string {
  const { text } = ask("write", { game, record: heading?.record ?? "" });
  const fields = new URLSearchParams({ game: text });
  if (ply < game.moves.length) fields.set("ply", String(ply));
  return new URL(fields.get("game") ? `#${fields}` : "#game=", location.href).href;
}

export function openLink(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [game, ply] = [fields.get("game"), fields.get("ply") ?? ""];
  if (game === null) return;
  // Or a reload would throw away what has been done since.
  history.replaceState(null, "", location.pathname + location.search);
  if (game === "") begin({ start: null, moves: [] }, null, "Position opened.");
  else open(new Blob([game]), "the link", /^\d+$/.test(ply) ? Number(ply) : undefined);
}
