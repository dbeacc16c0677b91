/** Puts discs on the board by hand. */

import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import type { Colour, Move } from "../../engine/requests";
import { endOf } from "../games";
import { draftBoard } from "../state/mode";
import { warn } from "../state/notices";
import { begin } from "../state/study";
import { NAMES } from "../words";
import { Board, SQUARES } from "./board";
import { Card, Segments } from "./controls";

const BRUSHES = { X: "Black", O: "White", "-": "Empty" } as const;

export function Setup({ text }: { text: string }): VNode {
  const cells = text.slice(0, SQUARES.length);
  const brush = useSignal<keyof typeof BRUSHES>("X");
  const mover = useSignal<Colour>(text.endsWith("X") ? "black" : "white");
  const usual = endOf({ start: null, moves: [] }).text;

  const show = (cells: string): void => {
    draftBoard.value = `${cells.slice(0, SQUARES.length)} ${mover.value === "black" ? "X" : "O"}`;
  };
  useSignalEffect(() => show(draftBoard.peek() ?? cells));

  const paint = (square: Move): void => {
    const index = SQUARES.indexOf(square);
    show([...cells].with(index, cells[index] === brush.value ? "-" : brush.value).join(""));
  };
  const finish = (): void => {
    if (endOf({ start: text, moves: [] }).over) warn("Neither side has a move in this position.");
    else begin({ start: text === usual ? null : text, moves: [] }, null, "Position set up.");
  };
  const cancel = (): void => {
    draftBoard.value = null;
  };
  return (
    <>
      <section class="table" aria-label="Position">
        <p class="players quiet">Pick a square to put a disc there, or to take it away.</p>
        <Board cells={cells} legal={[]} mover={mover.value} onPick={paint} />
      </section>
      <div class="panel">
        <Card title="Set up a position">
          <Segments label="Put on the board" choices={BRUSHES} value={brush} />
          <Segments label="To move" choices={NAMES} value={mover} />
          <div class="buttons">
            <button type="button" onClick={() => show(usual)}>
              Usual start
            </button>
            <button type="button" onClick={() => show("-".repeat(SQUARES.length))}>
              Clear
            </button>
          </div>
          <div class="buttons">
            <button type="button" class="primary" onClick={finish}>
              Use this position
            </button>
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          </div>
        </Card>
      </div>
    </>
  );
}
