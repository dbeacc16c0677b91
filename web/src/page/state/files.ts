/** Games that come from outside, pasted, in a file or in a link, and those that go there. */

import { batch, effect, signal } from "@preact/signals";
import type { Entry, Format, Move, Recorded } from "../../engine/requests";
import { mainLineOf, startsWith } from "../games";
import { ask, Helper } from "../library";
import { titleOf } from "../words";
import { fetchFrom, putIn, withDatabase } from "./database";
import { dialog } from "./mode";
import { inform, warn } from "./notices";
import { saved } from "./saved";
import { studies } from "./studies";
import { add, open, startAnew } from "./study";

const LARGEST_FILE_MB = 64;

/** The records of an input that had several. Its key is a digest, a space and its name. */
interface Collection {
  key: string;
  entries: Entry[];
}

export const draftText = saved("draft", "");
/** Of all that are stored, and of the one that is listed. */
export const fileKeys = signal<string[]>([]);
export const fileKey = saved("file", "");
export const collection = signal<Collection | null>(null);
/** How many records have been read of an input, while that goes on. */
export const recordsRead = signal<number | null>(null);
export const problem = signal("");

/** Those that the database has refused. */
const unstored = new Map<string, Entry[]>();

export const nameOf = (key: string): string => key.slice(key.indexOf(" ") + 1);

/** FNV-1a, with the length. It tells a text that was seen before. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return `${(hash >>> 0).toString(36)}-${text.length}`;
}

effect(() => {
  if (dialog.value !== "Open") problem.value = "";
});

export async function listFiles(): Promise<void> {
  const stored = await withDatabase((database) => database.getAllKeys("files")).catch(() => []);
  fileKeys.value = [...new Set([...stored.map(String), ...unstored.keys()])];
}

// A large file is read from the database only when it is looked at.
export async function loadFile(key: string): Promise<void> {
  if (collection.peek()?.key === key) return;
  const entries = unstored.get(key) ?? (await fetchFrom<Entry[]>("files", key));
  if (fileKey.peek() === key) collection.value = entries ? { key, entries } : null;
}

/** Says whether it is stored. */
export async function addFile(source: string, entries: Entry[]): Promise<boolean> {
  const key = `${digest(JSON.stringify(entries))} ${source}`;
  unstored.set(key, entries);
  batch(() => {
    [collection.value, fileKey.value] = [{ key, entries }, key];
    fileKeys.value = [...new Set([...fileKeys.value, key])];
  });
  return (await putIn("files", key, entries)) && unstored.delete(key);
}

export async function forgetFile(key: string): Promise<void> {
  unstored.delete(key);
  await putIn("files", key);
  await listFiles();
  fileKey.value = fileKeys.value[0] ?? "";
}

function refuse(source: string, cause: string): void {
  const text = `Could not read ${source}: ${cause}.`;
  recordsRead.value = null;
  if (dialog.value === "Open") problem.value = text;
  else warn(text);
}

type Place = (game: Move[]) => Move[];

/** Opens the one record of `input`, or offers a choice of them. Says whether it had any. */
async function read(input: Blob, source: string, place?: Place): Promise<boolean> {
  const entries: Entry[] = [];
  const news = (more: Entry[]): void => {
    recordsRead.value = entries.push(...more);
  };
  [problem.value, recordsRead.value] = ["", 0];
  // Each input has a helper of its own, so that none calls off another.
  const reader = new Helper();
  const fault = await new Promise<string | undefined>((end) => {
    if (input.size > LARGEST_FILE_MB << 20) end(`it is larger than ${LARGEST_FILE_MB} MB`);
    else reader.start("read", {}, { news, done: (): void => end(undefined), failed: end }, input);
  });
  reader.dismiss();

  const good = entries.find((entry) => "record" in entry);
  if (fault || !good) {
    const cause = fault ?? entries.find((entry) => "problem" in entry)?.problem ?? "it is empty";
    // The library's advice is for the command line.
    refuse(source, cause.replace(/^it is not text;.*/, "it is not a file of games"));
    return false;
  }
  batch(() => {
    recordsRead.value = null;
    if (entries.length === 1) return choose(good, place);
    void addFile(source, entries);
    dialog.value = "Open";
  });
  return true;
}

/** Each file by itself, but WTHOR's names go in front of each file of its games. */
export async function openFiles(files: File[]): Promise<void> {
  const names = files.filter(({ name }) => /\.(jou|trn)$/i.test(name));
  const games = files.filter((file) => !names.includes(file));
  recordsRead.value = 0;
  for (const file of games.length > 0 ? games : names) {
    const isReadable = await file
      .slice(0, 1)
      .arrayBuffer()
      .then(Boolean, () => false);
    if (!isReadable) refuse(file.name, "it is a folder, or has gone; choose the files in it");
    else if (file.type.startsWith("image/")) refuse(file.name, "it is a picture, not a game");
    else await read(new Blob(/\.wtb$/i.test(file.name) ? [...names, file] : [file]), file.name);
  }
}

/** `text` has records, or is a link of this page's. */
export function openText(text: string, source: string, whenRead?: () => void): void {
  const fields = new URLSearchParams(
    /^\s*(?:\S+:\/\/\S*?)?#(\S*game=.*)$/s.exec(text)?.[1]?.trim(),
  );
  const [game, ply, at] = ["game", "ply", "at"].map((name) => fields.get(name));
  const place: Place = (moves) =>
    at?.match(/pass|[a-h][1-8]/g) ??
    (/^\d+$/.test(ply ?? "") ? moves.slice(0, Number(ply)) : moves);
  if (game === "") startAnew();
  else
    void read(new Blob([game ?? text]), game ? "the link" : source, place).then(
      (isRead) => isRead && whenRead?.(),
    );
}

export function openLink(): void {
  const { hash } = location;
  if (!new URLSearchParams(hash.slice(1)).has("game")) return;
  // It stays in the address until it is a study, and no longer, or a reload would open it again.
  const forget = (): void => {
    if (location.hash === hash) history.replaceState(null, "", location.pathname + location.search);
  };
  if (/^#game=(&|$)/.test(hash)) forget();
  openText(hash, "the link", forget);
}

export function choose(entry: Recorded & { remark?: string }, place?: Place): void {
  const { moves } = mainLineOf(entry.heading);
  batch(() => {
    for (const id of add([entry])) open(id, place?.(moves) ?? moves);
    const remark = entry.remark ? ` (${entry.remark})` : "";
    inform(`${moves.length > 0 ? "Game" : "Position"} opened${remark}.`);
  });
}

/** The study travels after the `#`, which browsers do not send to the server. */
export function linkTo({ record, heading }: Recorded, path: Move[]): string {
  const { text } = ask("write", { record, formats: ["transcript", "sgf", "pgn", "json"] });
  const fields = new URLSearchParams({ game: text });
  const { moves } = mainLineOf(heading);
  if (!startsWith(moves, path)) fields.set("at", path.join(""));
  else if (path.length < moves.length) fields.set("ply", String(path.length));
  return new URL(`#${fields}`, location.href).href;
}

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // Some browsers ask where to save it before they read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

export function fileName({ heading }: Recorded, format: Format): string {
  const words = titleOf(heading).match(/[\p{L}\p{N}]+/gu) ?? ["study"];
  return `${words.join("-").slice(0, 80)}.${format === "transcript" ? "txt" : format}`;
}

/** In the best known format that holds all of it. */
export function saveFile(study: Recorded): void {
  const { text, format } = ask("write", { record: study.record, formats: ["sgf", "pgn", "json"] });
  download(fileName(study, format), `${text}\n`);
}

export function exportAll(): void {
  const kept = [...studies.value.values()].filter(({ isInBin }) => !isInBin);
  download("outflank-studies.jsonl", kept.map(({ record }) => `${record}\n`).join(""));
}
