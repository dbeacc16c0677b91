/** The browser's database. The page works without one, and then says so. */

import { type IDBPDatabase, openDB } from "idb";

/** Of all that the page stores. A format that changes takes a new number, and a migration. */
export const STORAGE_VERSION = 2;

/** Only the studies are a person's work. The others hold what was opened, reviewed and drilled. */
const STORES = ["studies", "files", "reviews", "drills"] as const;
type Store = (typeof STORES)[number];

async function connect(): Promise<IDBPDatabase> {
  const opened = await openDB("outflank", STORAGE_VERSION, {
    upgrade(fresh): void {
      for (const name of STORES) fresh.createObjectStore(name);
    },
    // A later version of the page waits for this one to let go.
    blocking: (): void => opened.close(),
  });
  return opened;
}

let connection: Promise<IDBPDatabase> | undefined;

/** Connects anew after a failure, as Safari drops the connections of a tab that has slept. */
export async function withDatabase<T>(work: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  connection ??= connect();
  const used = connection;
  try {
    return await work(await used);
  } catch (cause) {
    if (connection === used) connection = undefined;
    used.then((database) => database.close()).catch(() => {});
    throw cause;
  }
}

/** Nothing, if the database cannot be read. */
export function fetchFrom<T>(store: Store, key: string): Promise<T | undefined> {
  return withDatabase((database) => database.get(store, key)).catch(() => undefined);
}

/** Without a value, the key is deleted. Says whether that was done. */
export function putIn(store: Store, key: string, value?: unknown): Promise<boolean> {
  const write = (database: IDBPDatabase): Promise<unknown> =>
    value === undefined ? database.delete(store, key) : database.put(store, value, key);
  return withDatabase(write).then(
    () => true,
    () => false,
  );
}
