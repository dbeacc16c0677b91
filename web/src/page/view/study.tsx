/** The board of the study. */

import type { VNode } from "preact";
import type { Line, Move } from "../../engine/requests";
import { report } from "../state/analysis";
import {
  backToGame,
  heading,
  isInGame,
  line,
  path,
  play,
  step,
  study,
  travel,
} from "../state/study";
import { resultInWords, signed } from "../words";
import type { Mark, Marks } from "./board";
import { IconButton } from "./controls";
import { Steppers, Table } from "./table";

/** A move that loses less than this many discs is shown as a fair choice. */
const FAIR_LOSS = 4;

export function scoreMark(score: number, exact: boolean, top: number, isBest: boolean): Mark {
  const text = signed(score, exact);
  const tone = isBest ? "best" : top - score < FAIR_LOSS ? "good" : "poor";
  return { text, tone, words: isBest ? `${text}, best` : text };
}

export function engineMarks(): Marks {
  const found = report.value?.moves ?? [];
  const top = found[0]?.score ?? 0;
  const mark = ({ move, score, exact, win_rate }: Line, rank: number): [Move, Mark] => {
    if (win_rate === null) return [move, { text: "–", tone: "poor", words: "not visited" }];
    const scored = scoreMark(score, exact, top, rank === 0 || (exact && score === top));
    if (win_rate === undefined) return [move, scored];
    const text = `${win_rate.toFixed(0)}%`;
    return [move, { ...scored, text, words: scored.words.replace(scored.text, text) }];
  };
  return new Map(found.map(mark));
}

export function StudyTable({ marks }: { marks: Marks }): VNode {
  const isLast = path.value.length === line.value.length;
  const { undo, redo } = study.value;
  return (
    <Table
      game={{ start: heading.value.start, moves: path.value }}
      heading={isInGame.value ? heading.value : null}
      marks={marks}
      aside={isInGame.value ? undefined : { words: "Variation", back: backToGame }}
      ending={isInGame.value && isLast ? resultInWords(heading.value.result) : ""}
      onMove={play}
    >
      <Steppers step={step} isFirst={path.value.length === 0} isLast={isLast} />
      <IconButton icon="undo" label="Undo" isIdle={!undo.length} onClick={() => travel("undo")} />
      <IconButton icon="redo" label="Redo" isIdle={!redo.length} onClick={() => travel("redo")} />
    </Table>
  );
}
