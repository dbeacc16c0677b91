import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** It stays until it is dismissed, or a move is made. */
  isWarning?: boolean;
}

export const notice = signal<Notice | null>(null);

export function inform(text: string): void {
  notice.value = { text };
}

export function warn(text: string): void {
  notice.value = { text, isWarning: true };
}

/** Why the engine has stopped, if it has. */
export const failure = signal<string | null>(null);
/** Whatever sets the engine to work reads this, and so starts again when it grows. */
export const retries = signal(0);

export function engineFailed(cause: string): void {
  failure.value = cause;
}

export function retry(): void {
  failure.value = null;
  retries.value++;
}
