import type { VNode } from "preact";
import type { Move } from "../../engine/requests";
import { answer, attempt, giveUp, nextMistake, scores, takeBack, tryAgain } from "../state/puzzles";
import { mistakes } from "../state/review";
import { clearBoard, heading, mainGame } from "../state/study";
import { amount, NAMES } from "../words";
import type { Mark } from "./board";
import { Action, Card } from "./controls";
import { Panel, Table } from "./table";

export function Puzzles(): VNode | null {
  if (!attempt.value) return null;
  const { mistake, puzzle, moves, choice, verdict, judgement } = attempt.value;
  const solution = puzzle?.solution ?? [mistake.best];
  const isEnded = verdict === "solved" || verdict === "shown";
  const marks = new Map<Move, Mark>();
  const next = solution[moves.length];
  if (verdict === "shown" && next) marks.set(next, { text: "best", tone: "best", words: "best" });

  const words = (): string => {
    if (choice) return "Let's see…";
    if (verdict === "right") return "Right. Go on.";
    if (verdict === "solved") {
      return moves[0] === mistake.best ? "Solved." : `Good enough. ${mistake.best} was the best.`;
    }
    if (verdict === "shown") return `The solution is ${solution.slice(moves.length).join(" ")}.`;
    if (verdict !== "wrong") return `${NAMES[mistake.side]} to move.`;
    const loss = judgement?.loss
      ? `${judgement.played} loses ${amount(judgement.loss, judgement.exact)} discs.`
      : "";
    return `Not quite. ${loss}`;
  };
  const task = puzzle ? "One move is plainly best." : "Find a move that loses next to nothing.";
  const results = Object.values(scores.value);
  const place = `${mistakes.value.indexOf(mistake) + 1} of ${mistakes.value.length}`;
  const before = mainGame.value.moves.slice(0, mistake.ply - 1);
  return (
    <>
      <Table
        game={{
          start: heading.value.start,
          moves: [...before, ...moves, ...(choice ? [choice] : [])],
        }}
        heading={null}
        marks={marks}
        aside={{ words: "Puzzle", back: clearBoard }}
        onMove={choice || isEnded || verdict === "wrong" ? undefined : answer}
      >
        <Action act={giveUp} isIdle={isEnded || puzzle === undefined}>
          Solution
        </Action>
        {verdict === "wrong" ? (
          <Action isPrimary act={takeBack}>
            Try again
          </Action>
        ) : (
          <Action
            isPrimary={isEnded}
            act={() => (nextMistake() ? tryAgain(nextMistake()) : clearBoard())}
          >
            {nextMistake() ? "Next puzzle" : "Finish"}
          </Action>
        )}
      </Table>
      <Panel>
        <Card title="Puzzle" aside={mistakes.value.includes(mistake) && place}>
          <p class={`turn ${verdict ?? ""}`} role="status" data-thinking={!!choice}>
            {words()}
          </p>
          {verdict === "wrong" && !choice && judgement?.reason && <p>{judgement.reason.text}</p>}
          <p>
            In the game, {mistake.played} lost {amount(mistake.loss, mistake.exact)} discs.{" "}
            {isEnded ? mistake.reason?.text : puzzle !== undefined && task}
          </p>
          {results.length > 0 && (
            <p class="quiet">
              Solved at the first try: {results.filter(Boolean).length} of {results.length}
            </p>
          )}
        </Card>
      </Panel>
    </>
  );
}
