/** Keys, pastes, drops and links that are meant for the page as a whole. */

import { open, openLink } from "../state/files";
import { mode } from "../state/mode";
import { goTo, step } from "../state/study";

const KEYS: Record<string, () => void> = {
  ArrowLeft: (): void => step(-1),
  ArrowRight: (): void => step(1),
  Home: (): void => goTo(0),
  End: (): void => goTo(Infinity),
};

function isIn(selector: string, { target }: Event): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

export function listenToWindow(): void {
  addEventListener("hashchange", openLink);

  addEventListener("keydown", (event) => {
    const act = KEYS[event.key];
    const isStudying = mode.value === "analyse" || mode.value === "review";
    const isTaken =
      event.defaultPrevented ||
      event.altKey ||
      event.metaKey ||
      isIn("dialog, select, input:not([type=checkbox], :placeholder-shown)", event);
    if (!act || !isStudying || isTaken) return;
    event.preventDefault();
    act();
  });

  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isOneMove = isIn("input[name=move]", event) && text.trim().length <= "pass".length;
    if (!isOneMove && !isIn("dialog", event)) take(event, event.clipboardData, "the pasted text");
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const isForField = isIn("textarea", event) && !event.dataTransfer?.files.length;
    if (!isForField) take(event, event.dataTransfer, "the dropped text");
  });
}

function take(event: Event, data: DataTransfer | null, source: string): void {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  event.preventDefault();
  // A spreadsheet offers its cells both as text and as a picture.
  if (file && !(text && file.type.startsWith("image/"))) open(file, file.name);
  else if (text) open(new Blob([text]), source);
}
