/** Keys, pastes, drops and links that are meant for the page as a whole. */

import type { VNode } from "preact";
import { openFiles, openLink, openText, saveFile } from "../state/files";
import * as match from "../state/match";
import {
  draftBoard,
  exercise,
  isNumbered,
  isStudying,
  isTurned,
  mode,
  THEMES,
  theme,
} from "../state/mode";
import { goToMistake } from "../state/review";
import { backToGame, clearBoard, deleteFromHere, sidestep, step, travel } from "../state/study";
import { Card, Select, Switch } from "./controls";
import { inView } from "./share";

/** Each key, with `+` before it if Ctrl or ⌘ is held. */
type Keys = Record<string, () => void>;

const stepping = (step: (plies: number) => void): Keys => ({
  ArrowLeft: (): void => step(-1),
  ArrowRight: (): void => step(1),
  Home: (): void => step(-Infinity),
  End: (): void => step(Infinity),
});

const EVERYWHERE: Keys = {
  f: (): void => {
    isTurned.value = !isTurned.value;
  },
  "+s": (): void => saveFile(inView().study),
};
const IN_PLAY: Keys = { ...stepping(match.step), Escape: (): void => match.step(Infinity) };
const IN_STUDY: Keys = {
  ...stepping(step),
  ArrowUp: (): void => sidestep(-1),
  ArrowDown: (): void => sidestep(1),
  Escape: backToGame,
  Delete: deleteFromHere,
  "+z": (): void => travel("undo"),
  "+Z": (): void => travel("redo"),
  "+y": (): void => travel("redo"),
};
const IN_REVIEW: Keys = { n: (): void => goToMistake(1), p: (): void => goToMistake(-1) };

const HELP = {
  "← → Home End": "Step through the line",
  "↑ ↓": "Another variation",
  Esc: "Back to the game",
  Delete: "Delete from here",
  "Ctrl+Z Ctrl+Y": "Undo and redo",
  "N P": "Next and previous mistake",
  F: "Turn the board",
};

export function Preferences(): VNode {
  return (
    <Card title="View" aside={<Select label="Theme" choices={THEMES} value={theme} />}>
      <Switch label="Move numbers on the discs" value={isNumbered} />
      <dl class="keys quiet">
        {Object.entries(HELP).map(([keys, effect]) => (
          <div key={keys}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <p class="quiet">
        Scores are discs for the side to move. Everything runs on your own device.
      </p>
    </Card>
  );
}

function isIn(selector: string, { target }: Event): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

const SETTINGS = "select, [type=range], [type=radio]";
const TEXTS = "textarea, input:not([type]), [type=search]";

/** A setting that was clicked does not keep the keys, as one that was reached with Tab does. */
let isFocusFromPointer = false;

function press(event: KeyboardEvent): void {
  const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
  if (key === "Tab") isFocusFromPointer = false;
  const letter = key.length > 1 ? key : shiftKey ? key.toUpperCase() : key.toLowerCase();
  const act = {
    ...EVERYWHERE,
    ...(mode.value === "play" ? IN_PLAY : isStudying.value && IN_STUDY),
    ...(mode.value === "review" && IN_REVIEW),
    ...(exercise.value && !draftBoard.value && { Escape: clearBoard }),
  }[(ctrlKey || metaKey ? "+" : "") + letter];
  const isMoveField = isIn("[name=move]:placeholder-shown", event) && key.length > 1;
  const isTaken =
    event.defaultPrevented ||
    altKey ||
    document.querySelector("dialog") ||
    (isIn(TEXTS, event) && !isMoveField && act !== EVERYWHERE["+s"]) ||
    (isIn(SETTINGS, event) && !isFocusFromPointer);
  if (!act || isTaken) return;
  event.preventDefault();
  if (isIn(SETTINGS, event)) (event.target as HTMLElement).blur();
  if (!(event.repeat && key === "Delete")) act();
}

export function listenToWindow(): void {
  addEventListener("hashchange", openLink);
  addEventListener("keydown", press);
  addEventListener("pointerdown", () => {
    isFocusFromPointer = true;
  });

  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isGame = isIn("[name=move]", event) && text.trim().length > "pass".length;
    if (isGame || !isIn(TEXTS, event)) take(event, event.clipboardData, "the pasted text");
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const isForField = isIn(TEXTS, event) && !event.dataTransfer?.files.length;
    if (!isForField) take(event, event.dataTransfer, "the dropped text");
  });
}

function take(event: Event, data: DataTransfer | null, source: string): void {
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
  event.preventDefault();
  // A spreadsheet offers its cells both as text and as a picture.
  const isCells = event.type === "paste" && text && files[0]?.type.startsWith("image/");
  if (files.length > 0 && !isCells) void openFiles(files);
  else if (text) openText(text, source);
}
