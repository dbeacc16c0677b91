import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isWarning?: boolean;
  undo?: () => void;
}

export const notice = signal<Notice | null>(null);

export function inform(text: string, undo?: () => void): void {
  notice.value = { text, undo };
}

export function warn(text: string): void {
  notice.value = { text, isWarning: true };
}

export function engineFailed(cause: string): void {
  warn(`The engine stopped: ${cause}. Your game is unchanged.`);
}
