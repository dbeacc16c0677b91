import { batch, effect, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { exportAll, listFiles, openLink, recordsRead, saveFile } from "../state/files";
import { played, startMatch } from "../state/match";
import { migrate } from "../state/migration";
import { dialog, draftBoard, mode, TABS, type Tab, tab, theme } from "../state/mode";
import { failure, notice, retry } from "../state/notices";
import { isAnyAtRisk, isStorageFailing, loadStudies, shownId, studies } from "../state/studies";
import { clearBoard, position, show, startAnew } from "../state/study";
import { takeUpdate, update, workOffline } from "../state/updates";
import { Evaluation, Pruning } from "./analysis";
import { Chooser, Reading } from "./chooser";
import { Dialog, IconButton, once } from "./controls";
import { Details, Notes } from "./details";
import { Drill } from "./drill";
import { listenToWindow, Preferences } from "./input";
import { Studies } from "./list";
import { StudyMoves } from "./moves";
import { Openings, openingMarks } from "./openings";
import { Play } from "./play";
import { Puzzles } from "./puzzles";
import { Review, reviewMarks } from "./review";
import { Setup } from "./setup";
import { inView, Share } from "./share";
import { engineMarks, StudyTable } from "./study";
import { Panel } from "./table";

/** How long a notice stays, unless it is a warning. */
const NOTICE_MS = 4000;

/** All that comes before the first picture. */
export async function prepare(): Promise<void> {
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  const paint = (): void => {
    const system = darkness.matches ? "dark" : "light";
    document.documentElement.dataset.theme = theme.value === "system" ? system : theme.value;
  };
  darkness.addEventListener("change", paint);
  effect(paint);

  await loadStudies();
  await migrate();
  listenToWindow();
  openLink();
  void listFiles();
  void workOffline();
}

const SCREENS: Record<typeof mode.value, () => VNode | null> = {
  analyse: () => (
    <>
      <StudyTable marks={engineMarks()} />
      <Panel>
        <Evaluation />
        <StudyMoves />
        <Notes />
        <Pruning />
        <Preferences />
      </Panel>
    </>
  ),
  review: () => (
    <>
      <StudyTable marks={reviewMarks()} />
      <Panel>
        <Review />
        <StudyMoves />
        <Notes />
      </Panel>
    </>
  ),
  openings: () => (
    <>
      <StudyTable marks={openingMarks()} />
      <Panel>
        <Openings />
        <StudyMoves />
      </Panel>
    </>
  ),
  play: Play,
  puzzles: Puzzles,
  drill: Drill,
  setup: Setup,
};

const DIALOGS = { Studies, Open: Chooser, Share, Details };

export function App(): VNode {
  const Screen = SCREENS[mode.value];
  const Content = dialog.value && DIALOGS[dialog.value];
  return (
    <>
      <Header />
      <main>
        <Screen />
      </main>
      {Content && (
        <Dialog key={dialog.value} title={dialog.value ?? ""}>
          <Content />
        </Dialog>
      )}
      <Notices />
    </>
  );
}

function showDialog(name: typeof dialog.value): () => void {
  return (): void => {
    // What is saved or shared is what is on the board.
    if (draftBoard.value && name === "Share") clearBoard();
    dialog.value = name;
  };
}

const ACTIONS: Record<string, () => void> = {
  Studies: showDialog("Studies"),
  New: (): void => (mode.value === "play" ? startMatch() : startAnew()),
  Open: showDialog("Open"),
  "Set up"(): void {
    draftBoard.value ??= position.value.text;
  },
  Save(): void {
    if (draftBoard.value) clearBoard();
    saveFile(inView().study);
  },
  Share: showDialog("Share"),
};

function switchTo(chosen: Tab): void {
  batch(() => {
    const game = mode.value === "play" && chosen === "review" && played.value;
    if (game && game.id !== shownId.value) show(game.id);
    clearBoard();
    tab.value = chosen;
  });
}

function Header(): VNode {
  return (
    <header>
      <div class="top">
        <h1>
          <img src="icon.svg" alt="" width="28" height="28" /> <span>Outflank</span>
        </h1>
        <nav aria-label="Mode">
          {(Object.keys(TABS) as Tab[]).map((name) => (
            <button
              type="button"
              key={name}
              aria-current={tab.value === name && !draftBoard.value}
              onClick={() => switchTo(name)}
            >
              {TABS[name]}
            </button>
          ))}
        </nav>
      </div>
      <div class="actions">
        {Object.entries(ACTIONS).map(([name, act]) => (
          <button type="button" key={name} onClick={once(act)}>
            {name}
          </button>
        ))}
      </div>
    </header>
  );
}

interface BannerProps {
  action: string;
  act: () => void;
  isWarning?: boolean;
  children: ComponentChildren;
}

function Banner({ action, act, isWarning, children }: BannerProps): VNode | null {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <div class={isWarning ? "notice warning" : "notice"}>
      <p>{children}</p>
      <button type="button" onClick={act}>
        {action}
      </button>
      <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />
    </div>
  );
}

function Notices(): VNode {
  const shown = notice.value;
  const dismiss = (): void => {
    notice.value = null;
  };
  useSignalEffect(() => {
    if (!notice.value || notice.value.isWarning) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return (): void => clearTimeout(timer);
  });
  // Each change of a study may be the first that is at risk.
  void studies.value;
  return (
    <aside class="notices" aria-label="Notices" aria-live="polite">
      {isStorageFailing.value && (
        <Banner key={isAnyAtRisk()} action="Export all" act={exportAll} isWarning>
          The browser's storage is blocked or full.{" "}
          {isAnyAtRisk() ? "A reload will lose your changes." : "Keep your work in a file."}
        </Banner>
      )}
      {failure.value && (
        <Banner action="Restart it" act={retry} isWarning>
          The engine stopped: {failure.value}.
        </Banner>
      )}
      {update.value && (
        <Banner action="Update" act={takeUpdate}>
          A new version is ready.
        </Banner>
      )}
      {recordsRead.value !== null && dialog.value !== "Open" && (
        <div class="notice" aria-live="off">
          <Reading />
        </div>
      )}
      {shown && (
        <div class={shown.isWarning ? "notice warning" : "notice"}>
          <p>{shown.text}</p>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </aside>
  );
}
