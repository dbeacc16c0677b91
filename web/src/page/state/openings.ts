/** What the book and people's games say of a position, and the drill. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Colour, Drill, Move, Recorded, Turn } from "../../engine/requests";
import { randomSeed } from "../games";
import { ask } from "../library";
import { NAMES } from "../words";
import { fetchFrom, putIn } from "./database";
import { collection, fileKey, loadFile } from "./files";
import { exercise, mode } from "./mode";
import { warn } from "./notices";
import { LEAST_THINKING_MS } from "./puzzles";
import { saved, savedChoice } from "./saved";
import { studies } from "./studies";
import { position } from "./study";

/** So many are counted between two looks at what the person does. */
const GAMES_AT_A_TIME = 200;
const LARGEST_BOOK_MB = 64;

/** Empty for the built-in book. */
export const bookName = signal("");
/** A new object whenever the library has another book, or has counted more games. */
const book = signal({});
export const counted = signal({ games: 0, isAll: true });

export const player = saved("player", "");
export const PLAYED_AS = { either: "Either", ...NAMES };
export const playedAs = savedChoice("played-as", PLAYED_AS, "either");

function setBook(name: string, bytes: Uint8Array): void {
  ask("book", {}, bytes);
  batch(() => {
    [bookName.value, book.value] = [name, {}];
  });
}

/** Without a file, it is the built-in book again. */
export async function chooseBook(file?: File): Promise<void> {
  try {
    if (file?.size === 0) throw new Error("it is empty");
    if (file && file.size > LARGEST_BOOK_MB << 20)
      throw new Error(`it is over ${LARGEST_BOOK_MB} MB`);
    const bytes = new Uint8Array((await file?.arrayBuffer()) ?? new ArrayBuffer(0));
    setBook(file?.name ?? "", bytes);
    await putIn("drills", "book", file && { name: file.name, bytes });
  } catch (cause) {
    warn(`Could not read ${file?.name}: ${(cause as Error).message}.`);
  }
}

let memory: unknown = null;
let isMemoryStored = true;
const isOpen = computed((): boolean => mode.value === "openings");

/** Another tab may have drilled meanwhile. */
async function recall(): Promise<void> {
  if (isMemoryStored) memory = (await fetchFrom("drills", "memory")) ?? memory;
}

effect(() => {
  if (!isOpen.value) return;
  const stored = fetchFrom<{ name: string; bytes: Uint8Array }>("drills", "book");
  void Promise.all([stored, recall()]).then(([file]) => {
    if (file && file.name !== bookName.peek()) setBook(file.name, file.bytes);
    else book.value = {};
  });
});

/** A line with neither players nor a result is somebody's analysis. */
const ownGames = computed((): Recorded[] =>
  [...studies.value.values()].filter(
    ({ isInBin, heading: { black, white, result } }) => !isInBin && black + white + result,
  ),
);
/** As text, so that only other games are counted anew, and not a new variation or comment. */
const source = computed(
  (): string => fileKey.value || JSON.stringify(ownGames.value.map(({ heading }) => heading)),
);
let countedSource = "";

effect(() => {
  if (!isOpen.value || source.value === countedSource) return;
  const isAtHand = !fileKey.value || collection.value?.key === fileKey.value;
  if (!isAtHand) void loadFile(fileKey.value);
  const entries = !isAtHand ? [] : fileKey.value ? collection.value?.entries : ownGames.peek();
  const records = (entries ?? []).filter((entry) => "record" in entry);
  let timer: number | undefined;
  const count = (from: number): void => {
    const some = records.slice(from, from + GAMES_AT_A_TIME).map(({ record }) => record);
    ask("count", { records: some, is_first: from === 0 });
    const games = from + some.length;
    counted.value = { games, isAll: games === records.length };
    countedSource = isAtHand && games === records.length ? source.peek() : "";
    if (games < records.length) timer = setTimeout(count, 0, games);
  };
  count(0);
  return (): void => clearTimeout(timer);
});

export const continuations = computed(() => {
  void [book.value, counted.value];
  const color = playedAs.value === "either" ? null : playedAs.value;
  const filter = { player: player.value.trim() || null, color };
  return ask("continuations", { position: position.value.text, filter });
});

export const LENGTHS = { "8": "8 moves", "12": "12 moves", "16": "16 moves", "20": "20 moves" };
export const VARIETIES = { "0": "Only the best", "2": "Lose up to 2", "4": "Lose up to 4" };
export const STARTS: Record<string, string> = { "": "Any opening", ...ask("names", {}) };
export const colour = savedChoice<Colour>("drill-colour", NAMES, "black");
export const length = savedChoice("drill-length", LENGTHS, "8");
export const variety = savedChoice("drill-variety", VARIETIES, "2");
export const start = savedChoice("drill-start", STARTS, "");

const drill = computed(
  (): Drill => ({
    color: colour.value,
    opening: start.value,
    plies: Number(length.value),
    max_loss: Number(variety.value),
  }),
);

export const turn = signal<Turn | null>(null);
/** The person's last move, until it is answered; and after a slip. */
export const tried = signal<Move | null>(null);

export const progress = computed(() => {
  void [book.value, turn.value];
  return ask("progress", { drill: drill.value, memory });
});

/** Plays `choice`, or without one starts a line. */
export async function drillOn(choice: Move | null = null): Promise<void> {
  const before = turn.value;
  tried.value = choice;
  await recall();
  const moves = choice ? (before?.moves ?? []) : [];
  const answer: [string, Move] | null = choice ? [moves.join(" "), choice] : null;
  const next = ask("drill", { drill: drill.value, memory, answer, seed: randomSeed() });
  memory = next.memory;
  isMemoryStored = await putIn("drills", "memory", memory);
  if (choice && next.turn.moves.length > moves.length + 1) {
    await new Promise((resolve) => setTimeout(resolve, LEAST_THINKING_MS));
  }
  if (turn.value !== before || (choice && exercise.value !== "drill")) return;
  batch(() => {
    [turn.value, exercise.value] = [next.turn, "drill"];
    if (next.turn.status !== "slip") tried.value = null;
  });
}
