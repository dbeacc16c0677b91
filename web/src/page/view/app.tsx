import { batch, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { isChooserOpen, openLink, recordsRead } from "../state/files";
import { draftBoard, mode, TABS, type Tab, THEMES, tab, theme } from "../state/mode";
import { notice } from "../state/notices";
import { begin, position } from "../state/study";
import { Evaluation, Pruning } from "./analysis";
import { Chooser, Reading } from "./chooser";
import { IconButton, Select } from "./controls";
import { listenToWindow } from "./input";
import { Play, PlayTable } from "./play";
import { Review } from "./review";
import { Setup } from "./setup";
import { isShareOpen, Share } from "./share";
import { MoveList, StudyTable } from "./study";

/** How long a notice stays, unless it is a warning or offers to undo something. */
const NOTICE_MS = 3000;

export function App(): VNode {
  useEffect(() => {
    listenToWindow();
    openLink();
  }, []);
  useSignalEffect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
  return (
    <>
      <Header />
      <main>
        <Workspace />
      </main>
      <footer>
        <p>
          Scores are discs for the side to move. <kbd>←</kbd> <kbd>→</kbd> step through the game.
          Everything runs on your own device.
        </p>
        <Select label="Theme" choices={THEMES} value={theme} />
      </footer>
      <Chooser />
      <Share />
      <Notices />
    </>
  );
}

function Workspace(): VNode {
  if (draftBoard.value) return <Setup text={draftBoard.value} />;
  return (
    <>
      {tab.value === "play" ? <PlayTable /> : <StudyTable />}
      <div class="panel">
        {tab.value === "play" && <Play />}
        {tab.value === "review" && <Review />}
        {tab.value === "analyse" && <Evaluation />}
        {tab.value !== "play" && <MoveList />}
        {tab.value === "analyse" && <Pruning />}
      </div>
    </>
  );
}

const ACTIONS: Record<string, () => void> = {
  New: (): void => begin({ start: null, moves: [] }, null, "The board is reset."),
  Open(): void {
    isChooserOpen.value = true;
  },
  "Set up"(): void {
    draftBoard.value ??= position.value.text;
  },
  Share(): void {
    isShareOpen.value = true;
  },
};

function Header(): VNode {
  const show = (chosen: Tab): void =>
    batch(() => {
      draftBoard.value = null;
      tab.value = chosen;
    });
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="28" height="28" /> <span>Outflank</span>
      </h1>
      <nav aria-label="Mode">
        {(Object.keys(TABS) as Tab[]).map((name) => (
          <button
            type="button"
            key={name}
            aria-current={mode.value === name}
            onClick={() => show(name)}
          >
            {TABS[name]}
          </button>
        ))}
      </nav>
      <div class="actions">
        {Object.entries(ACTIONS).map(([name, act]) => (
          <button type="button" key={name} onClick={act}>
            {name}
          </button>
        ))}
      </div>
    </header>
  );
}

function Notices(): VNode {
  const shown = notice.value;
  const dismiss = (): void => {
    notice.value = null;
  };
  useSignalEffect(() => {
    if (!notice.value || notice.value.isWarning || notice.value.undo) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return (): void => clearTimeout(timer);
  });
  const undo = (): void => {
    shown?.undo?.();
    dismiss();
  };
  return (
    <aside class="notices" aria-label="Notices" aria-live="polite">
      {recordsRead.value !== null && !isChooserOpen.value && (
        <div class="notice" aria-live="off">
          <Reading />
        </div>
      )}
      {shown && (
        <div class={shown.isWarning ? "notice warning" : "notice"}>
          <p>{shown.text}</p>
          {shown.undo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </aside>
  );
}
