/** The dialog that gives the game as a link or as text. */

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Format } from "../../engine/requests";
import { ask } from "../library";
import { linkTo } from "../state/files";
import { game as matchGame, players } from "../state/match";
import { mode } from "../state/mode";
import { savedChoice } from "../state/saved";
import { heading, shownGame, study } from "../state/study";
import { Dialog, Segments } from "./controls";

const FORMATS: Record<Format, string> = {
  transcript: "Moves",
  obf: "Board",
  pgn: "PGN",
  sgf: "SGF",
  ggf: "GGF",
  json: "JSON",
};
const format = savedChoice("format", FORMATS, "transcript");
export const isShareOpen = signal(false);

export function Share(): VNode {
  return (
    <Dialog title="Share" isOpen={isShareOpen}>
      <Texts />
    </Dialog>
  );
}

function Texts(): VNode {
  const [game, named, ply] =
    mode.value === "play"
      ? [matchGame.value, players.value, Infinity]
      : [shownGame.value, heading.value, study.value.ply];
  const written = format.value === "obf" ? { ...game, moves: game.moves.slice(0, ply) } : game;
  const record = named?.record ?? "";
  const { text, dropped } = ask("write", { game: written, record, format: format.value });
  return (
    <>
      <Copyable label="Link" rows={2} text={linkTo(game, named, ply)} />
      <Segments label="Format" choices={FORMATS} value={format} />
      <Copyable key={format.value} label="Text" rows={5} text={text} />
      {dropped && <p class="quiet">This format leaves out: {dropped}.</p>}
    </>
  );
}

function Copyable({ label, rows, text }: { label: string; rows: number; text: string }): VNode {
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
        <span role="status">{news}</span>
      </div>
    </div>
  );
}
