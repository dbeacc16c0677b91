import type { VNode } from "preact";
import type { Judgement, MoveStats } from "../../engine/requests";
import { numbers } from "../games";
import { isChooserOpen } from "../state/files";
import { CARES, care, isReviewed, nextMistake, review } from "../state/review";
import { heading, mainGame, positions } from "../state/study";
import { amount, COLOURS, NAMES, playerName, SEVERITIES, SWINGS, signed } from "../words";
import { Card, Dot, Select } from "./controls";
import { Graph, showMistake } from "./graph";
import { Continuation } from "./study";

/** As much of a line as fits on a row. */
const MOVES_SHOWN = 6;

export function Review(): VNode {
  const plies = mainGame.value.moves.length;
  const judged = review.value.judgements.length;
  if (plies === 0) {
    const choose = (): void => {
      isChooserOpen.value = true;
    };
    return (
      <Card title="Review">
        <p>
          See where a game was won and lost. Paste one anywhere on this page, or drop a file on it.
        </p>
        <button type="button" class="primary" onClick={choose}>
          Open a game
        </button>
      </Card>
    );
  }
  return (
    <>
      <Card title="Review" aside={<Select label="Strength" choices={CARES} value={care} />}>
        <Graph />
        {!isReviewed.value && <progress aria-label="Moves reviewed" max={plies} value={judged} />}
        <p class="unseen" role="status">
          {isReviewed.value ? "The review is done." : "Reviewing the game."}
        </p>
        <Figures />
      </Card>
      <Mistakes />
    </>
  );
}

const COLUMNS: Record<string, (stats: MoveStats) => string | number> = {
  "Mean loss": ({ mean_loss }) => mean_loss?.toFixed(2) ?? "–",
  Best: ({ best_moves, moves }) => `${best_moves}/${moves}`,
  Mistakes: ({ mistakes }) => mistakes,
  Blunders: ({ blunders }) => blunders,
};

function Figures(): VNode {
  const { stats } = review.value;
  return (
    <table class="figures tallies" aria-label="Each player's figures">
      <thead>
        <tr>
          {["Player", ...Object.keys(COLUMNS)].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {COLOURS.map((colour) => (
          <tr key={colour}>
            <th scope="row">
              <Dot colour={colour} /> <bdi>{playerName(heading.value, colour)}</bdi>
            </th>
            {Object.entries(COLUMNS).map(([name, figure]) => (
              <td key={name}>{stats && figure(stats[colour])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Mistakes(): VNode {
  const mistakes = review.value.judgements.filter(({ mark }) => mark);
  const numbered = numbers(positions.value[0], mainGame.value.moves);
  const chip = (judged: Judgement): VNode => {
    const { ply, side, played, loss, exact, mark } = judged;
    const [number, severity] = [numbered[ply - 1], mark && SEVERITIES[mark]];
    return (
      <li key={ply}>
        <button
          type="button"
          class={severity}
          aria-label={`${number} ${played} ${side} ${severity}, loses ${amount(loss, exact)}`}
          aria-current={judged === nextMistake.value}
          onClick={() => showMistake(judged)}
        >
          <small>{number}</small> <Dot colour={side} />
          {played}
          <b>{mark}</b>
        </button>
      </li>
    );
  };
  const prompt =
    mistakes.length > 0
      ? "Pick a mistake, here or on the graph, to see what was better."
      : isReviewed.value && "No move is sure to have lost a disc.";
  return (
    <Card title="Mistakes">
      <div class="lesson" aria-live="polite">
        {nextMistake.value ? <Lesson {...nextMistake.value} /> : <p class="idle quiet">{prompt}</p>}
      </div>
      {mistakes.length > 0 && (
        <ol class="chips moves" aria-label="Mistakes">
          {mistakes.map(chip)}
        </ol>
      )}
    </Card>
  );
}

function Lesson(judged: Judgement): VNode {
  const { side, played, best, loss, exact, mark, swing } = judged;
  const lines = [
    ["Best", judged.score, judged.best_line],
    ["Played", judged.played_score, judged.played_line],
  ] as const;
  return (
    <>
      <p class={mark && SEVERITIES[mark]}>
        {NAMES[side]} played <b>{`${played}${mark}`}</b> and lost {amount(loss, exact)} discs
        {swing && `, which turns ${SWINGS[swing]}`}. <strong>{best}</strong> was better.
      </p>
      {lines.map(([name, score, moves]) => (
        <div class="alternative" key={name}>
          <span class="quiet">{name}</span>
          <strong>{signed(score, exact)}</strong>
          <Continuation label={`${name} line`} moves={moves.slice(0, MOVES_SHOWN)} isKeptWhole />
        </div>
      ))}
    </>
  );
}
