/** Puts discs on the board by hand. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Move } from "../../engine/requests";
import { endOf } from "../games";
import { draftBoard } from "../state/mode";
import { warn } from "../state/notices";
import { clearBoard } from "../state/study";
import { NAMES } from "../words";
import { Board, SQUARES } from "./board";
import { Action, Card, Segments } from "./controls";
import { Panel } from "./table";

const BRUSHES = { X: "Black", O: "White", "-": "Empty" } as const;

const MOVERS = { X: NAMES.black, O: NAMES.white } as const;

function draw(text: string | null): void {
  draftBoard.value = text;
}

export function Setup(): VNode {
  const text = draftBoard.value ?? "";
  const [cells = "", letter] = text.split(" ");
  const brush = useSignal<keyof typeof BRUSHES>("X");
  const mover = {
    get value(): keyof typeof MOVERS {
      return letter === "O" ? "O" : "X";
    },
    set value(chosen) {
      draw(`${cells} ${chosen}`);
    },
  };

  const paint = (square: Move): void => {
    const index = SQUARES.indexOf(square);
    const cell = cells[index] === brush.value ? "-" : brush.value;
    draw(`${[...cells].with(index, cell).join("")} ${letter}`);
  };
  const finish = (): void => {
    if (endOf({ start: text, moves: [] }).over) warn("Neither side has a move in this position.");
    else clearBoard();
  };
  return (
    <>
      <section class="table aside" aria-label="Position">
        <p class="players quiet">Pick a square to put a disc there, or to take it away.</p>
        <Board cells={cells} legal={[]} mover="black" onPick={paint} />
        <div class="below">
          <Action act={() => draw(null)}>Cancel</Action>
          <Action isPrimary act={finish}>
            Use this position
          </Action>
        </div>
      </section>
      <Panel>
        <Card title="Set up a position">
          <Segments label="Put on the board" choices={BRUSHES} value={brush} />
          <Segments label="To move" choices={MOVERS} value={mover} />
          <div class="buttons">
            <Action act={() => draw(endOf({ start: null, moves: [] }).text)}>Usual start</Action>
            <Action act={() => draw(`${"-".repeat(SQUARES.length)} ${letter}`)}>Clear</Action>
          </div>
        </Card>
      </Panel>
    </>
  );
}
