import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Colour, Move } from "../../engine/requests";
import { isTurned } from "../state/mode";

const COLUMNS = [..."abcdefgh"];
const ROWS = [..."12345678"];
export const SQUARES: Move[] = ROWS.flatMap((row) => COLUMNS.map((column) => column + row));

const DISCS: Record<string, Colour> = { X: "black", O: "white" };
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-7, 0],
  End: [7, 0],
};

/** What a square says. */
export interface Mark {
  text: string;
  /** For a screen reader. */
  words: string;
  tone: "best" | "good" | "poor" | "blamed";
  /** In small print below the text. */
  note?: string;
  /** Whether the card is about this square. */
  isLit?: boolean;
}

export type Marks = Map<Move, Mark>;

interface BoardProps {
  /** As in a position's text. */
  cells: string;
  legal: Move[];
  mover: Colour;
  last?: Move;
  marks?: Marks;
  /** Of the moves that placed the discs. */
  numbers?: Map<Move, number>;
  onPick: (square: Move) => void;
}

export function Board({ cells, legal, mover, last, marks, numbers, onPick }: BoardProps): VNode {
  const seen = <T,>(all: T[]): T[] => (isTurned.value ? all.toReversed() : all);
  const [cursor, setCursor] = useState(SQUARES.indexOf("d3"));
  const table = useRef<HTMLTableElement>(null);

  const moveCursor = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const within = (line: number): number => Math.max(0, Math.min(line, 7));
    const index = 8 * within((cursor >> 3) + step[1]) + within((cursor % 8) + step[0]);
    table.current?.querySelectorAll("button")[index]?.focus();
  };

  const cell = (square: Move): VNode => {
    const index = SQUARES.indexOf(square);
    const place = isTurned.value ? SQUARES.length - 1 - index : index;
    const disc = DISCS[cells.charAt(index)];
    const isLegal = legal.includes(square);
    const mark = marks?.get(square);
    const words = [
      square,
      disc ?? (isLegal ? "legal move" : "empty"),
      square === last && "last move",
      mark?.words,
    ];
    return (
      <td key={square}>
        <button
          type="button"
          class={`${isLegal ? "legal" : ""} ${mark?.isLit ? "lit" : ""}`}
          aria-label={words.filter(Boolean).join(", ")}
          tabIndex={place === cursor ? 0 : -1}
          onFocus={() => setCursor(place)}
          // After a click the arrow keys should still step through the game.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(square)}
        >
          {disc && (
            <span class={`disc ${disc}${square === last ? " last" : ""}`}>
              {numbers?.get(square)}
            </span>
          )}
          {(mark?.text || mark?.note) && (
            <span class={`mark ${mark.tone}`} data-length={mark.text.length}>
              {mark.text}
              {mark.note && <small>{mark.note}</small>}
            </span>
          )}
        </button>
      </td>
    );
  };

  return (
    <div class={`board ${mover}-moves`}>
      <div class="columns" aria-hidden="true">
        {seen(COLUMNS).map((name) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      <div class="rows" aria-hidden="true">
        {seen(ROWS).map((name) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: this is ARIA's grid pattern */}
      <table ref={table} role="grid" aria-label="Board" onKeyDown={moveCursor}>
        <tbody>
          {seen(ROWS).map((row) => (
            <tr key={row}>{seen(COLUMNS).map((column) => cell(column + row))}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
