/** The dialog that takes text or a file, and lists its games. */

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Entry } from "../../engine/requests";
import {
  choose,
  collection,
  draftText,
  isChooserOpen,
  open,
  problem,
  recordsRead,
} from "../state/files";
import { playerName } from "../words";
import { Dialog } from "./controls";

const MOST_LISTED = 100;

export function Chooser(): VNode {
  const openFile = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0];
    if (file) open(file, file.name);
    // Or picking the same file again would do nothing.
    input.value = "";
  };
  return (
    <Dialog title="Open a game" isOpen={isChooserOpen}>
      <label class="field">
        Moves, a board, or GGF, SGF, PGN, OBF, JSON or CSV
        <textarea
          rows={4}
          placeholder="f5d6c3d3c4"
          spellcheck={false}
          value={draftText.value}
          onInput={(event) => {
            draftText.value = event.currentTarget.value;
          }}
        />
      </label>
      <div class="buttons">
        <button
          type="button"
          class="primary"
          onClick={() => open(new Blob([draftText.value]), "the text")}
        >
          Open text
        </button>
        <label class="button">
          Choose a file…
          <input type="file" class="unseen" onChange={openFile} />
        </label>
      </div>
      <p class="problem" role="alert">
        {problem.value}
      </p>
      <Reading />
      {collection.value && <Entries {...collection.value} />}
    </Dialog>
  );
}

export function Reading(): VNode | null {
  if (recordsRead.value === null) return null;
  return (
    <p class="reading">
      <progress aria-label="Reading" /> {recordsRead.value} records read
    </p>
  );
}

function title(entry: Entry): string {
  if ("problem" in entry) return entry.problem;
  const names = `${playerName(entry, "black")} – ${playerName(entry, "white")}`;
  const what = entry.black || entry.white ? names : entry.moves.slice(0, 23) || "Position";
  return [what, entry.result, entry.event, entry.date].filter(Boolean).join(" · ");
}

function Entries({ source, entries }: { source: string; entries: Entry[] }): VNode {
  const [filter, setFilter] = useState("");
  const all = useMemo(
    () => entries.map((entry, index) => ({ entry, text: `${index + 1}. ${title(entry)}` })),
    [entries],
  );
  const found = all.filter(({ text }) => text.toLowerCase().includes(filter.trim().toLowerCase()));
  const bad = entries.filter((entry) => "problem" in entry).length;
  return (
    <>
      <label class="field">
        <span>
          {entries.length} records in <bdi>{source}</bdi>
          {bad > 0 && `, ${bad} of them unreadable`}
        </span>
        <input
          type="search"
          placeholder="Filter by name, event or number"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </label>
      <ul class="entries" aria-label="Records">
        {found.slice(0, MOST_LISTED).map(({ entry, text }) => (
          <li key={text}>
            {"problem" in entry ? (
              <p class="problem">{text}</p>
            ) : (
              <button type="button" onClick={() => choose(entry)}>
                {text}
              </button>
            )}
          </li>
        ))}
      </ul>
      {found.length > MOST_LISTED && (
        <p class="quiet">Filter to see the other {found.length - MOST_LISTED}.</p>
      )}
    </>
  );
}
