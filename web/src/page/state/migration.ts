/** Carries over what version 1 of the storage holds, which it leaves as it is. */

import { openDB } from "idb";
import type { Colour, Entry, Game, Move, Recorded } from "../../engine/requests";
import { other } from "../words";
import { addFile, digest } from "./files";
import { edited, newStudy, recorded, type Study } from "./history";
import { OLD_PREFIX, PREFIX } from "./saved";
import { isAnyAtRisk, keep, playedId, studies } from "./studies";
import { show } from "./study";

interface OldStudy {
  start: string | null;
  heading: { record: string } | null;
  /** The main line and then the variations, each from the start. */
  lines: Move[][];
  line: number;
  ply: number;
}

interface OldMatch extends Game {
  person: Colour;
  level: number;
  seed: number;
}

interface OldCollection {
  source: string;
  entries: ({ record: string } | { problem: string })[];
}

function carryStudy({ start, heading, lines, line, ply }: OldStudy, id: string): void {
  if (!start && !heading && lines.flat().length === 0) return;
  let record: Recorded = recorded(heading?.record || start || "startpos");
  for (const moves of lines) record = edited(record, "add", moves);
  // A game that people played stays the main line, whichever line had been put first.
  if (!record.heading.black && !record.heading.white) record = edited(record, "promote", lines[0]);
  keep([newStudy(record, id)]);
  show(id, lines[line]?.slice(0, ply));
}

function carryMatch({ start, moves, person, level, seed }: OldMatch, id: string): void {
  const game = edited(recorded(start ?? "startpos"), "game", moves);
  const names = { [person]: "You", [other(person)]: `Outflank level ${level}` };
  const study: Study = newStudy(edited(game, { describe: { ...game.heading, ...names } }), id);
  keep([{ ...study, match: { person, seed, opponent: { level: String(level) } } }]);
  playedId.value = id;
}

/** Does `work` once for each `text`, so that what was deleted since does not come back. */
async function once(text: string | null, work: (id: string) => unknown): Promise<void> {
  const id = digest(text ?? "");
  const key = `${PREFIX}carried.${id}`;
  if (!text || text === "null" || localStorage.getItem(key)) return;
  const isDone = studies.value.has(id) || (await work(id)) !== false;
  if (isDone && !isAnyAtRisk()) localStorage.setItem(key, "true");
}

async function carryCollection(): Promise<boolean> {
  const names = (await indexedDB.databases()).map(({ name }) => name);
  if (!names.includes("keyval-store")) return true;
  const database = await openDB("keyval-store");
  const old: OldCollection | undefined = await database.get("keyval", `${OLD_PREFIX}collection`);
  database.close();
  const entries = old?.entries.map((it): Entry => ("record" in it ? recorded(it.record) : it));
  return !old || !entries || addFile(old.source, entries);
}

export async function migrate(): Promise<void> {
  const attempt = (work: () => Promise<void>): Promise<void> =>
    Promise.resolve()
      .then(work)
      .catch((cause) => console.warn("Something of version 1 was not carried over:", cause));
  // This tab's own come last, and so are the ones that it shows.
  for (const storage of ["localStorage", "sessionStorage"] as const) {
    for (const [name, carry] of Object.entries({ study: carryStudy, match: carryMatch })) {
      await attempt(() => {
        const text = window[storage].getItem(OLD_PREFIX + name);
        return once(text, (id) => carry(JSON.parse(text ?? ""), id));
      });
    }
  }
  await attempt(() => once("collection", carryCollection));
}
