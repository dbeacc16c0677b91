import type { VNode } from "preact";
import type { Judgement, Move, MoveStats } from "../../engine/requests";
import { discNumber, endOf } from "../games";
import { isAnalysed } from "../state/analysis";
import { dialog } from "../state/mode";
import { tryAgain } from "../state/puzzles";
import {
  CARES,
  care,
  followLine,
  goToMistake,
  isReviewed,
  judgements,
  type Lesson,
  lesson,
  mistakes,
  neighbour,
  overview,
  showMistake,
  WHOSE,
  whose,
} from "../state/review";
import { edit, heading, mainGame, path } from "../state/study";
import { amount, COLOURS, GLYPHS, NAMES, playerName, SWINGS, signed } from "../words";
import { Evaluation } from "./analysis";
import type { Mark, Marks } from "./board";
import { Action, Card, Dot, Figures, IconButton, Select } from "./controls";
import { Xot } from "./details";
import { Graph } from "./graph";
import { Chip, Continuation } from "./moves";
import { engineMarks } from "./study";
import { scrollToTop } from "./table";

/** The board says what the card says: both come from the same judgement. */
export function reviewMarks(): Marks {
  if (isAnalysed.value) return engineMarks();
  const marks = new Map<Move, Mark>();
  const { mistake, since = [], lines = [] } = lesson.value ?? {};
  const judged = since.length > 0 ? undefined : judgements.value[path.value.length];
  if (judged) {
    for (const [move, score, tone] of [
      [judged.played, judged.played_score, judged.mark ? "blamed" : "good"],
      [judged.best, judged.score, "best"],
    ] as const) {
      const text = signed(score, judged.exact);
      marks.set(move, { text, tone, words: `${text}, ${tone === "best" ? tone : "played"}` });
    }
  } else {
    const next = lines[0]?.[since.length];
    if (next) marks.set(next, { text: "next", tone: "good", words: "next in this line" });
  }
  if (mistake?.reason && String(mistake.reason.after) === String(since)) {
    for (const square of mistake.reason.squares) {
      const { words, ...mark } = marks.get(square) ?? { text: "", tone: "poor" };
      marks.set(square, { ...mark, isLit: true, words: words ?? "part of the reason" });
    }
  }
  return marks;
}

function numberOf({ position }: Judgement): number {
  return discNumber(endOf({ start: position, moves: [] })) + 1;
}

export function Review(): VNode {
  const plies = mainGame.value.moves.length;
  if (plies === 0) {
    const choose = (): void => {
      dialog.value = "Open";
    };
    return (
      <Card title="Review">
        <p>
          See where a game was won and lost. Paste one anywhere on this page, or drop a file on it.
        </p>
        <Action isPrimary act={choose}>
          Open a game
        </Action>
      </Card>
    );
  }
  return (
    <>
      <LessonCard />
      {isAnalysed.value && <Evaluation />}
      <Card title="Review" aside={<Select label="Strength" choices={CARES} value={care} />}>
        <Graph />
        <Players />
        <Mistakes />
        <div class="buttons small">
          <Action isIdle={!isReviewed.value} act={() => edit({ annotate: judgements.value })}>
            Add to the study's notes
          </Action>
          <Xot />
        </div>
      </Card>
    </>
  );
}

const COLUMNS: Record<string, (stats: MoveStats) => string | number> = {
  "Discs lost": ({ loss }) => loss.toFixed(1),
  "A move": ({ mean_loss }) => mean_loss?.toFixed(2) ?? "–",
  Best: ({ best_moves, moves }) => `${best_moves}/${moves}`,
  "?": ({ mistakes }) => mistakes,
  "??": ({ blunders }) => blunders,
};

function Players(): VNode {
  return (
    <Figures label="Each player's figures" columns={["Player", ...Object.keys(COLUMNS)]}>
      {COLOURS.map((colour) => (
        <tr key={colour}>
          <th scope="row">
            <Dot colour={colour} /> <bdi>{playerName(heading.value, colour)}</bdi>
          </th>
          {Object.entries(COLUMNS).map(([name, figure]) => (
            <td key={name}>{figure(overview.value[colour])}</td>
          ))}
        </tr>
      ))}
    </Figures>
  );
}

function pick(mistake: Judgement): void {
  showMistake(mistake);
  scrollToTop();
}

function Mistakes(): VNode {
  return (
    <>
      <div class="fields pairs">
        <Select label="Whose mistakes" choices={WHOSE} value={whose} />
        <Action isIdle={mistakes.value.length === 0} act={() => tryAgain(mistakes.value[0])}>
          Solve as puzzles
        </Action>
      </div>
      <ol class="chips moves" aria-label="Mistakes">
        {mistakes.value.map((judged) => (
          <li key={judged.ply}>
            <Chip
              number={numberOf(judged)}
              colour={judged.side}
              move={judged.played}
              blamed={judged}
              isCurrent={judged === lesson.value?.mistake}
              isStop
              onClick={() => pick(judged)}
            />
          </li>
        ))}
      </ol>
    </>
  );
}

function LessonCard(): VNode {
  const shown = lesson.value;
  const buttons = (
    <div class="buttons small">
      {shown && <Action act={() => tryAgain(shown.mistake)}>Try again</Action>}
      <IconButton
        icon="back"
        label="Previous mistake"
        isIdle={!neighbour(-1)}
        onClick={() => goToMistake(-1)}
      />
      <IconButton
        icon="forward"
        label="Next mistake"
        isIdle={!neighbour(1)}
        onClick={() => goToMistake(1)}
      />
    </div>
  );
  return (
    <Card title="Mistakes" aside={buttons}>
      <div class="lesson" aria-live="polite">
        {shown ? <Teaching {...shown} /> : <Summary />}
      </div>
      {!isReviewed.value && (
        <progress
          aria-label="Moves reviewed"
          max={mainGame.value.moves.length}
          value={judgements.value.length}
        />
      )}
      <p class="unseen" role="status">
        {isReviewed.value ? "The review is done." : "Reviewing the game."}
      </p>
    </Card>
  );
}

function Summary(): VNode {
  if (!isReviewed.value) return <p class="quiet">Reviewing the game…</p>;
  const [worst] = mistakes.value.toSorted((one, other) => other.loss - one.loss);
  const deciding = judgements.value[(overview.value.deciding_ply ?? 0) - 1];
  const link = (judged: Judgement): VNode => (
    <button type="button" class="link" onClick={() => pick(judged)}>
      {NAMES[judged.side]}'s {judged.played} at move {numberOf(judged)}
    </button>
  );
  if (!worst) return <p class="quiet">No move is sure to have lost a disc.</p>;
  return (
    <>
      <p>
        The worst move was {link(worst)}, which lost {amount(worst.loss, worst.exact)} discs.
      </p>
      {deciding && (
        <p>
          The game was decided by {link(deciding)}
          {deciding.swing && `, which turned ${SWINGS[deciding.swing]}`}.
        </p>
      )}
    </>
  );
}

function Teaching({ mistake, since, lines }: Lesson): VNode {
  const { side, played, best, loss, exact, mark, swing, reason } = mistake;
  const both = [
    ["Best", mistake.score, mistake.best_line],
    ["Played", mistake.played_score, mistake.played_line],
  ] as const;
  const line = reason && both.find(([, , moves]) => moves[0] === reason.after[0])?.[2];
  return (
    <>
      <p class={mark && GLYPHS[mark]}>
        {NAMES[side]} played <b>{`${played}${mark}`}</b> and lost {amount(loss, exact)} discs
        {swing && `, which turns ${SWINGS[swing]}`}. <strong>{best}</strong> was better.{" "}
        <span class="reason">{reason?.text}</span>{" "}
        {line && (
          <button
            type="button"
            class="link"
            onClick={() => followLine(mistake, line, reason.after.length)}
          >
            Show me
          </button>
        )}
      </p>
      {both.map(([name, score, moves]) => (
        <div class="alternative" key={name}>
          <span class="quiet">{name}</span>
          <strong>{signed(score, exact)}</strong>
          <Continuation
            label={`${name} line`}
            moves={moves}
            mover={side}
            shown={lines.includes(moves) ? since.length : 0}
            onPick={(plies) => followLine(mistake, moves, plies)}
          />
        </div>
      ))}
    </>
  );
}
