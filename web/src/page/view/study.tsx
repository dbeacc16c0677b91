/** The board of the study, and its list of moves. */

import type { VNode } from "preact";
import type { Line, Move } from "../../engine/requests";
import { numbers, shared } from "../games";
import { report } from "../state/analysis";
import { mode } from "../state/mode";
import { nextMistake, review } from "../state/review";
import {
  goTo,
  heading,
  lines,
  path,
  play,
  position,
  positions,
  promote,
  removeVariation,
  shownGame,
  step,
  study,
} from "../state/study";
import { other, SEVERITIES, signed } from "../words";
import type { Mark } from "./board";
import { Card, Dot, IconButton } from "./controls";
import { Table } from "./table";

/** A move that loses less than this many discs is shown as a fair choice. */
const FAIR_LOSS = 4;

function marks(): Map<Move, Mark> {
  const found = report.value?.moves ?? [];
  const top = found[0]?.score ?? 0;
  const mark = ({ score, exact, win_rate }: Line, rank: number): Mark => {
    if (win_rate === null) return { text: "–", tone: "poor", words: "not visited" };
    const text = win_rate === undefined ? signed(score, exact) : `${win_rate.toFixed(0)}%`;
    const isBest = rank === 0 || (exact && score === top);
    const tone = isBest ? "best" : top - score < FAIR_LOSS ? "good" : "poor";
    return { text, tone, words: isBest ? `${text}, best` : text };
  };
  const all = new Map(found.map((line, rank) => [line.move, mark(line, rank)]));

  const mistake = mode.value === "review" && nextMistake.value;
  if (mistake) {
    for (const [move, score, tone] of [
      [mistake.best, mistake.score, "best"],
      [mistake.played, mistake.played_score, "played"],
    ] as const) {
      const text = all.get(move)?.text ?? signed(score, mistake.exact);
      const isRanked = tone === "best" && found.length > 0;
      if (!isRanked) all.set(move, { text, tone, words: `${text}, ${tone}` });
    }
  }
  return all;
}

export function StudyTable(): VNode {
  const [isFirst, isLast] = [0, shownGame.value.moves.length].map((end) => study.value.ply === end);
  return (
    <Table
      position={position.value}
      path={path.value}
      heading={heading.value}
      marks={marks()}
      onMove={(move) => play([move])}
    >
      <IconButton icon="first" label="First position" isIdle={isFirst} onClick={() => goTo(0)} />
      <IconButton icon="back" label="Back" isIdle={isFirst} onClick={() => step(-1)} />
      <IconButton icon="forward" label="Forward" isIdle={isLast} onClick={() => step(1)} />
      <IconButton
        icon="last"
        label="Last position"
        isIdle={isLast}
        onClick={() => goTo(Infinity)}
      />
    </Table>
  );
}

interface ContinuationProps {
  moves: Move[];
  label: string;
  /** Whether the moves after the one that is clicked are added too, to be stepped through. */
  isKeptWhole?: boolean;
}

/** A line from the position that is shown. A click plays it up to that move. */
export function Continuation({ moves, label, isKeptWhole }: ContinuationProps): VNode {
  const follow = (plies: number): void => play(isKeptWhole ? moves : moves.slice(0, plies), plies);
  const { mover } = position.value;
  return (
    <ol class="chips" aria-label={label}>
      {moves.map((move, index) => (
        <li key={index}>
          <button type="button" tabIndex={index ? -1 : 0} onClick={() => follow(index + 1)}>
            <Dot colour={index % 2 ? other(mover) : mover} />
            {move}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function MoveList(): VNode {
  const [main = [], ...variations] = lines.value;
  const { event, date, result } = heading.value ?? {};
  const about = [event, date, result].filter(Boolean).join(" · ");
  return (
    <Card title="Moves" aside={about && <bdi class="about">{about}</bdi>}>
      {main.length === 0 && <p class="quiet">Play a move on the board, or paste a game.</p>}
      {main.length > 0 && <Moves line={0} from={0} />}
      {variations.map((moves, index) => (
        <div class="variation" key={index}>
          <Moves line={index + 1} from={Math.min(shared(moves, main), moves.length - 1)} />
          <IconButton
            icon="up"
            label="Make this the main line"
            onClick={() => promote(index + 1)}
          />
          <IconButton
            icon="close"
            label="Delete this variation"
            onClick={() => removeVariation(index + 1)}
          />
        </div>
      ))}
    </Card>
  );
}

function Moves({ line, from }: { line: number; from: number }): VNode {
  const moves = lines.value[line] ?? [];
  const [start] = positions.value;
  const numbered = numbers(start, moves);
  const { ply } = study.value;
  const holdsPath = shared(path.value, moves) === ply && (line === 0 || line === study.value.line);

  const chip = (move: Move, index: number): VNode => {
    const mark = line === 0 ? review.value.judgements[index]?.mark : undefined;
    const severity = mark && SEVERITIES[mark];
    const isCurrent = holdsPath && index + 1 === ply;
    const colour = index % 2 ? other(start.mover) : start.mover;
    return (
      <li key={index}>
        <button
          type="button"
          class={severity}
          aria-label={[numbered[index], move, colour, severity].filter(Boolean).join(" ")}
          aria-current={isCurrent}
          // The arrow keys reach the others.
          tabIndex={index === from ? 0 : -1}
          onClick={() => goTo(index + 1, line)}
        >
          <small>{numbered[index]}</small> <Dot colour={colour} />
          {move}
          {mark && <b>{mark}</b>}
        </button>
      </li>
    );
  };
  return (
    <ol class="chips moves" aria-label={line ? `Variation ${line}` : "Main line"}>
      {moves.map(chip).slice(from)}
    </ol>
  );
}
