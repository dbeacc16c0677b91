import type { VNode } from "preact";
import type { Move } from "../../engine/requests";
import {
  askForHint,
  game,
  HIGHEST_LEVEL,
  hint,
  isPersonsTurn,
  lastChoice,
  level,
  match,
  play,
  players,
  position,
  reviewMatch,
  SIDES,
  side,
  startMatch,
  takeBack,
} from "../state/match";
import { position as studied, path as studiedPath, study } from "../state/study";
import { other, outcome, signed } from "../words";
import type { Mark } from "./board";
import { Card, Segments, Slider } from "./controls";
import { Table } from "./table";

export function PlayTable(): VNode {
  const marks = new Map<Move, Mark>();
  if (hint.value) {
    marks.set(hint.value.move, {
      text: signed(hint.value.score, hint.value.exact),
      words: "hint",
      tone: "best",
    });
  }
  const waiting = match.value ? "It is Outflank's turn." : "Start a game first.";
  return (
    <Table
      position={position.value}
      path={game.value.moves}
      heading={players.value}
      marks={marks}
      obstacle={isPersonsTurn.value ? undefined : waiting}
      onMove={play}
    >
      <button type="button" aria-disabled={lastChoice.value < 0} onClick={takeBack}>
        Take back
      </button>
      <button type="button" aria-disabled={!isPersonsTurn.value} onClick={askForHint}>
        Hint
      </button>
    </Table>
  );
}

function standing(): string {
  const { over, discs } = position.value;
  const person = match.value?.person ?? "black";
  const lead = discs[person] - discs[other(person)];
  if (over)
    return `${lead > 0 ? "You won! " : lead < 0 ? "Outflank won. " : ""}${outcome(position.value)}.`;
  if (hint.value) return `Try ${hint.value.move}.`;
  return isPersonsTurn.value ? "Your move." : "Outflank is thinking…";
}

/** The library's first four levels give discs away on purpose. */
function inWords(level: number): string {
  return `${level} · ${level <= 2 ? "beginner" : level <= 4 ? "casual" : level < 12 ? "strong" : "very strong"}`;
}

export function Play(): VNode {
  const { over } = position.value;
  const isUnderWay = match.value !== null && !over;
  const hasOwnPosition = (study.value.start ?? studiedPath.value[0]) && !studied.value.over;
  return (
    <>
      {match.value && (
        <Card title="Your game">
          <p class="turn" role="status" data-thinking={!over && !isPersonsTurn.value}>
            {standing()}
          </p>
          <button type="button" class={over ? "primary" : undefined} onClick={reviewMatch}>
            Review this game
          </button>
        </Card>
      )}
      <Card title="New game">
        <Segments label="Your colour" choices={SIDES} value={side} />
        <Slider label="Level" inWords={inWords} range={[1, HIGHEST_LEVEL]} value={level} />
        <div class="buttons">
          <button
            type="button"
            class={isUnderWay ? undefined : "primary"}
            onClick={() => startMatch(null)}
          >
            Start a game
          </button>
          {hasOwnPosition && (
            <button type="button" onClick={() => startMatch(studied.value.text)}>
              Start from the analysed position
            </button>
          )}
        </div>
      </Card>
    </>
  );
}
