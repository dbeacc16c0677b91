/** The dialog that takes text or files, and lists their games. */

import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Entry } from "../../engine/requests";
import {
  choose,
  collection,
  draftText,
  fileKey,
  fileKeys,
  forgetFile,
  loadFile,
  nameOf,
  openFiles,
  openText,
  problem,
  recordsRead,
} from "../state/files";
import { dialog } from "../state/mode";
import { add } from "../state/study";
import { detailsOf, matches, plural, titleOf } from "../words";
import { Action, FileButton, Filter, LongList, Select, Text } from "./controls";

export function Chooser(): VNode {
  useSignalEffect(() => void loadFile(fileKey.value));
  const write = (text: string): void => {
    draftText.value = text;
  };
  const listed = collection.value?.key === fileKey.value && collection.value;
  return (
    <>
      <Text
        label="Moves, a board, a link, or GGF, SGF, PGN, OBF, JSON or CSV"
        rows={3}
        text={draftText.value}
        onText={write}
      />
      <div class="buttons">
        <Action isPrimary act={() => openText(draftText.value, "the text", () => write(""))}>
          Open text
        </Action>
        <FileButton multiple onFiles={openFiles}>
          Choose files…
        </FileButton>
      </div>
      <p class="problem" role="alert">
        {problem.value}
      </p>
      <Reading />
      {fileKeys.value.length > 0 && <Files label="Opened before" none="None" />}
      {listed && <Entries key={listed.key} entries={listed.entries} />}
    </>
  );
}

export function Files({ label, none }: { label: string; none: string }): VNode {
  const names = fileKeys.value.map((key): [string, string] => [key, nameOf(key)]);
  return (
    <Select label={label} choices={{ "": none, ...Object.fromEntries(names) }} value={fileKey} />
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

function Entries({ entries }: { entries: Entry[] }): VNode {
  const filter = useSignal("");
  const all = useMemo(
    () =>
      entries.map((entry, index) => {
        const heading = "heading" in entry ? entry.heading : undefined;
        const title = `${index + 1}. ${"problem" in entry ? entry.problem : titleOf(entry.heading)}`;
        return {
          entry,
          title,
          details: heading ? detailsOf(heading) : "",
          moves: heading?.moves ?? "",
        };
      }),
    [entries],
  );
  const found = all.filter((it) => matches(filter.value, `${it.title} ${it.details}`, it.moves));
  const good = found.flatMap(({ entry }) => ("record" in entry ? [entry] : []));
  const bad = entries.filter((entry) => "problem" in entry).length;
  const addAll = (): void => {
    add(good);
    dialog.value = "Studies";
  };
  const row = ({ entry, title, details }: (typeof all)[number]): VNode => (
    <li key={title}>
      {"problem" in entry ? (
        <p class="entry problem">{title}</p>
      ) : (
        <button type="button" class="entry" onClick={() => choose(entry)}>
          <bdi>{title}</bdi>
          <small>{details}</small>
        </button>
      )}
    </li>
  );
  const unread = bad > 0 ? `, ${bad} of them unreadable` : "";
  return (
    <>
      <Filter label={plural(entries.length, "record") + unread} value={filter} />
      <LongList label="Records" items={found} row={row} />
      <div class="buttons">
        <Action act={addAll} isIdle={good.length === 0}>
          Add {good.length.toLocaleString("en")} to my studies
        </Action>
        <Action act={() => void forgetFile(fileKey.value)}>Forget this file</Action>
      </div>
    </>
  );
}
