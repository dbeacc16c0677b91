import { effect, type Signal, signal } from "@preact/signals";
import { warn } from "./notices";

/** A format that changes takes a new number, and leaves what was stored under the old one alone. */
export const PREFIX = "outflank.1.";

/**
 * A value that outlives the page. Each tab keeps its own, and a new tab starts from the latest.
 * A stored one is dropped unless `isSound` accepts it without throwing.
 */
export function saved<T>(name: string, initial: T, isSound?: (value: T) => boolean): Signal<T> {
  const key = PREFIX + name;
  const value = signal(initial);
  try {
    const text = sessionStorage.getItem(key) ?? localStorage.getItem(key);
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
      warnOfNoStorage();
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

let hasWarned = false;

export function warnOfNoStorage(): void {
  if (!hasWarned) warn("This browser does not let the page save, so a reload will lose your work.");
  hasWarned = true;
}
