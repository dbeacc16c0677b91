/** Settings, and where each tab stands. A person's work is in `studies.ts`. */

import { effect, type Signal, signal } from "@preact/signals";
import { STORAGE_VERSION } from "./database";

export const PREFIX = `outflank.${STORAGE_VERSION}.`;
export const OLD_PREFIX = "outflank.1.";

function storedText(key: string): string | null {
  return sessionStorage.getItem(key) ?? localStorage.getItem(key);
}

/**
 * A value that outlives the page. Each tab keeps its own, and a new tab starts from the latest.
 * A stored one is dropped unless `isSound` accepts it without throwing.
 */
export function saved<T>(name: string, initial: T, isSound?: (value: T) => boolean): Signal<T> {
  const key = PREFIX + name;
  const value = signal(initial);
  try {
    // A setting that version 1 had too has the same name and shape.
    const text = storedText(key) ?? storedText(OLD_PREFIX + name);
    const stored: T = text === null ? initial : JSON.parse(text);
    if (isSound ? isSound(stored) : typeof stored === typeof initial) value.value = stored;
  } catch (cause) {
    console.warn(`${key} was not restored:`, cause);
  }
  effect(() => {
    const text = JSON.stringify(value.value);
    try {
      sessionStorage.setItem(key, text);
      localStorage.setItem(key, text);
    } catch {
      // It holds until the page is left.
    }
  });
  return value;
}

/** One of `choices`, and at first `initial`. */
export function savedChoice<T extends string>(
  name: string,
  choices: Record<T, unknown>,
  initial: NoInfer<T>,
): Signal<T> {
  return saved<T>(name, initial, (value) => Object.hasOwn(choices, value));
}
