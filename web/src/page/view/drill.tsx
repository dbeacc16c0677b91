import type { VNode } from "preact";
import type { Move } from "../../engine/requests";
import { choose } from "../state/files";
import { edited, recorded } from "../state/history";
import {
  colour,
  drillOn,
  LENGTHS,
  length,
  progress,
  STARTS,
  start,
  tried,
  turn,
  VARIETIES,
  variety,
} from "../state/openings";
import { clearBoard } from "../state/study";
import { amount, NAMES, plural } from "../words";
import type { Mark } from "./board";
import { Action, Card, Select } from "./controls";
import { Panel, Table } from "./table";

function standing(): string {
  const { lines, learned, missed } = progress.value;
  if (lines === 0) return "The book has no such lines.";
  const again = missed > 0 ? ` ${plural(missed, "missed move")} will come back sooner.` : "";
  return `${learned} of ${plural(lines, "line")} learned.${again}`;
}

export function DrillSettings(): VNode {
  return (
    <Card title="Drill">
      <div class="fields pairs">
        <Select label="You play" choices={NAMES} value={colour} />
        <Select label="Opening" choices={STARTS} value={start} />
        <Select label="Length" choices={LENGTHS} value={length} />
        <Select label="The other side's moves" choices={VARIETIES} value={variety} />
      </div>
      <div class="buttons">
        <Action isPrimary isIdle={progress.value.lines === 0} act={() => void drillOn()}>
          Start the drill
        </Action>
        <p class="quiet">{standing()}</p>
      </div>
    </Card>
  );
}

export function Drill(): VNode | null {
  if (!turn.value) return null;
  const { status, moves, expected = [], loss } = turn.value;
  const marks = new Map<Move, Mark>();
  const isSlip = status === "slip";
  if (isSlip && tried.value)
    marks.set(tried.value, { text: "✕", tone: "blamed", words: "your slip" });
  for (const move of isSlip ? expected : [])
    marks.set(move, { text: "✓", tone: "best", words: "expected" });

  const isWaiting = status === "your_move" && tried.value !== null;
  const slip = loss ? `loses ${amount(loss, false)} discs` : "is not in the book";
  const words = {
    your_move: isWaiting ? "…" : "Your move.",
    done: "The line is done.",
    slip: `${tried.value} ${slip}. The book plays ${expected.join(" or ")}.`,
  }[status];
  const study = (): void => choose(edited(recorded("startpos"), "game", moves));
  return (
    <>
      <Table
        game={{ start: null, moves: isWaiting && tried.value ? [...moves, tried.value] : moves }}
        heading={null}
        marks={marks}
        aside={{ words: "Drill", back: clearBoard, way: "End the drill" }}
        onMove={status === "your_move" && !isWaiting ? (move) => void drillOn(move) : undefined}
      >
        <Action act={study}>Study this line</Action>
        <Action isPrimary={status !== "your_move"} act={() => void drillOn()}>
          Next line
        </Action>
      </Table>
      <Panel>
        <Card title="Drill" aside={`You play ${NAMES[colour.value]}`}>
          <p class={`turn ${status}`} role="status">
            {words}
          </p>
          <progress
            aria-label="Lines learned"
            max={progress.value.lines}
            value={progress.value.learned}
          />
          <p class="quiet">{standing()}</p>
        </Card>
      </Panel>
    </>
  );
}
