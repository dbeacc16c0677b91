/**
 * All studies and played games, in memory and in the database.
 *
 * A change is first noted in `localStorage`, which takes it at once, so that a tab that is closed
 * before the database has it loses nothing. It replaces only a state that it came from. Where
 * another tab has been quicker, it becomes a study of its own.
 */

import { batch, signal } from "@preact/signals";
import type { IDBPDatabase } from "idb";
import { putIn, withDatabase } from "./database";
import { newId, type Study } from "./history";
import { warn } from "./notices";
import { PREFIX, saved } from "./saved";

/** A tab that is further behind the database than this makes a copy, which is safe. */
const MOST_REVISIONS = 32;
/** From so many on, the browser is asked not to clear them when it is short of space. */
const WORTH_KEEPING = 10;
const JOURNAL = `${PREFIX}unsaved.`;

export const studies = signal<ReadonlyMap<string, Study>>(new Map());
/** The studies on this tab's two boards. An id that no study has is an empty board. */
export const shownId = saved("shown", newId());
export const playedId = saved("played", "");
/** Whether the database has failed to open, or to take the last change. */
export const isStorageFailing = signal(false);

const unsaved = new Map<string, Study>();
const otherTabs = new BroadcastChannel(`${PREFIX}studies`);
let isSaving = false;
let isAllNoted = true;

function remember(changes: Iterable<[string, Study | undefined]>): void {
  const all = new Map(studies.peek());
  for (const [id, study] of changes) {
    if (study) all.set(id, study);
    else all.delete(id);
  }
  studies.value = all;
}

/** Notes `study` in place of the note of `old`. */
function note(study: Study | undefined, old: Study | undefined): void {
  try {
    if (study) localStorage.setItem(JOURNAL + study.revisions[0], JSON.stringify(study));
    if (old) localStorage.removeItem(JOURNAL + old.revisions[0]);
  } catch {
    isAllNoted = false;
  }
}

function notes(): Study[] {
  const read = (key: string): Study[] => {
    try {
      const study: Study = JSON.parse(localStorage[key]);
      return study.revisions[0] && study.heading ? [study] : [];
    } catch {
      return [];
    }
  };
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(JOURNAL) ? read(key) : []));
  } catch {
    return [];
  }
}

/** Stores each of `changed` as the next state of its study. */
export function keep(changed: Study[]): void {
  const next = changed.map((study): [string, Study] => {
    const revisions = [newId(), ...study.revisions].slice(0, MOST_REVISIONS);
    return [study.id, { ...study, revisions, changed: Date.now() }];
  });
  for (const [id, study] of next) {
    // Many come from a file, and would not fit.
    if (next.length === 1) note(study, unsaved.get(id));
    else isAllNoted = false;
    unsaved.set(id, study);
  }
  const before = studies.peek().size;
  remember(next);
  // Firefox puts the question to the person, so it is not asked of a visitor.
  if (before < WORTH_KEEPING && studies.peek().size >= WORTH_KEEPING)
    void navigator.storage?.persist();
  void save();
}

/** What is to be stored, where `study` meets `stored` under its id. */
function outcome(study: Study, stored: Study | undefined): Study {
  if (!stored || study.revisions.includes(stored.revisions[0] ?? "")) return study;
  const [revision = ""] = study.revisions;
  const isSame = stored.record === study.record && stored.isInBin === study.isInBin;
  return isSame || stored.revisions.includes(revision) ? stored : { ...study, id: revision };
}

async function write(database: IDBPDatabase, changed: Study[]): Promise<Study[]> {
  const { store, done } = database.transaction("studies", "readwrite");
  const place = async (study: Study): Promise<Study> => {
    const next = outcome(study, await store.get(study.id));
    if (next.id !== study.id) return place(next);
    await store.put(next, next.id);
    return next;
  };
  return (await Promise.all([Promise.all(changed.map(place)), done]))[0];
}

async function save(): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  try {
    while (unsaved.size > 0) {
      const changed = [...unsaved.values()];
      const written = await withDatabase((database) => write(database, changed));
      batch(() => changed.map((study, index) => settle(study, written[index] ?? study)));
      otherTabs.postMessage(written.map(({ id }) => id));
      isStorageFailing.value = false;
    }
    isAllNoted = true;
  } catch {
    isStorageFailing.value = true;
  }
  isSaving = false;
}

function settle(study: Study, written: Study): void {
  const latest = unsaved.get(study.id) ?? study;
  note(undefined, study);
  unsaved.delete(study.id);
  const next = latest === study ? written : { ...latest, id: written.id };
  if (latest !== study) unsaved.set(next.id, next);
  if (written !== study) remember([[next.id, next]]);
  if (written.id === study.id) return;

  for (const id of [shownId, playedId]) if (id.peek() === study.id) id.value = written.id;
  warn("Another tab changed this study meanwhile, so yours is now a copy. Both are in Studies.");
  void refresh([study.id]);
}

async function refresh(ids: string[]): Promise<void> {
  const found = await withDatabase((database) => {
    const { store } = database.transaction("studies");
    return Promise.all(ids.map(async (id): Promise<[string, Study]> => [id, await store.get(id)]));
  }).catch(() => []);
  remember(found.filter(([id]) => !unsaved.has(id)));
}

async function readAll(): Promise<void> {
  const stored: Study[] = await withDatabase((database) => database.getAll("studies"));
  remember(stored.filter(({ id }) => !unsaved.has(id)).map((study) => [study.id, study]));
}

/** The only way in which a study is ever lost. */
export async function emptyBin(): Promise<void> {
  const ids = [...studies.peek().values()].filter((it) => it.isInBin).map(({ id }) => id);
  for (const id of ids) {
    note(undefined, unsaved.get(id));
    unsaved.delete(id);
    void putIn("reviews", id);
  }
  remember(ids.map((id) => [id, undefined]));
  await withDatabase(async (database) => {
    const { store } = database.transaction("studies", "readwrite");
    // Another tab may just have taken it out.
    for (const id of ids) if ((await store.get(id))?.isInBin) await store.delete(id);
  }).catch(() => {});
  otherTabs.postMessage(ids);
}

/** Whether leaving the page now would lose anything. */
export function isAnyAtRisk(): boolean {
  return unsaved.size > 0 && !isAllNoted;
}

export async function loadStudies(): Promise<void> {
  otherTabs.onmessage = ({ data }: MessageEvent<string[]>): void => void refresh(data);
  // A page that comes back from the browser's history has heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && readAll().catch(() => {}));
  addEventListener("beforeunload", (event) => isAnyAtRisk() && event.preventDefault());

  await readAll().catch(() => {
    isStorageFailing.value = true;
  });
  for (const study of notes().sort((one, other) => one.changed - other.changed)) {
    const known = studies.peek().get(study.id);
    const next = outcome(study, known);
    note(undefined, next === known ? study : unsaved.get(next.id));
    if (next !== known) {
      unsaved.set(next.id, next);
      remember([[next.id, next]]);
    }
  }
  void save();
}
