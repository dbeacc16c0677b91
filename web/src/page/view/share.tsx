/** The dialog that gives the study as a link or as text. */

import type { VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Format, Move, Recorded } from "../../engine/requests";
import { mainLineOf, startsWith } from "../games";
import { ask } from "../library";
import { download, fileName, linkTo } from "../state/files";
import { edited, recorded } from "../state/history";
import * as match from "../state/match";
import { mode } from "../state/mode";
import { turn } from "../state/openings";
import { savedChoice } from "../state/saved";
import { path, study } from "../state/study";
import { Action, Segments } from "./controls";

const FORMATS: Record<Format, string> = {
  transcript: "Moves",
  obf: "Board",
  pgn: "PGN",
  sgf: "SGF",
  ggf: "GGF",
  json: "JSON",
};
const format = savedChoice("format", FORMATS, "transcript");

function bareLine(start: string | null, moves: Move[]): Recorded {
  return edited(recorded(start ?? "startpos"), "game", moves);
}

/** What is on the board, and where in it the board stands. */
export function inView(): { study: Recorded; path: Move[] } {
  if (mode.value === "play") {
    return { study: match.played.value ?? bareLine(null, []), path: match.path.value };
  }
  const drilled = mode.value === "drill" && turn.value?.moves;
  if (drilled) return { study: bareLine(null, drilled), path: drilled };
  return { study: study.value, path: path.value };
}

export function Share(): VNode {
  const { study, path } = inView();
  const { start, moves } = mainLineOf(study.heading);
  const { record } = format.value === "obf" ? bareLine(start, path) : study;
  const { text, dropped } = ask("write", { record, formats: [format.value] });
  const variation =
    !startsWith(moves, path) && format.value === "transcript" && bareLine(start, path);
  return (
    <>
      <Copyable label="Link" rows={2} text={linkTo(study, path)} />
      <Segments label="Format" choices={FORMATS} value={format} />
      <Copyable key={format.value} label="Text" rows={4} text={text}>
        <Action act={() => download(fileName(study, format.value), `${text}\n`)}>Download</Action>
      </Copyable>
      {dropped && format.value !== "obf" && <p class="quiet">This format leaves out: {dropped}.</p>}
      {variation && (
        <Copyable
          label="This variation"
          rows={2}
          text={ask("write", { record: variation.record, formats: ["transcript"] }).text}
        />
      )}
    </>
  );
}

interface CopyableProps {
  label: string;
  rows: number;
  text: string;
  children?: VNode;
}

function Copyable({ label, rows, text, children }: CopyableProps): VNode {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [news, setNews] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setNews("Copied.");
    } catch {
      // Only pages from https or localhost may use the clipboard.
      field.current?.select();
      setNews("The browser did not allow that. It is selected for you to copy.");
    }
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea id={id} ref={field} rows={rows} readOnly value={text} />
      <div class="buttons">
        <button type="button" onClick={copy}>
          Copy {label.toLowerCase()}
        </button>
        {children}
        <span role="status">{news}</span>
      </div>
    </div>
  );
}
