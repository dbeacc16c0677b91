import type { VNode } from "preact";
import type { Judgement, Tally } from "../../engine/requests";
import { numbers } from "../games";
import { isChooserOpen } from "../state/files";
import { CARES, care, isReviewed, nextMistake, review } from "../state/review";
import { heading, mainGame, positions } from "../state/study";
import { amount, COLOURS, MARKS, NAMES, playerName, signed } from "../words";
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
        <Tallies />
      </Card>
      <Mistakes />
    </>
  );
}

const COLUMNS: Record<string, (tally: Tally) => string | number> = {
  "Mean loss": ({ meanLoss }) => meanLoss?.toFixed(2) ?? "–",
  Best: ({ bestMoves, moves }) => `${bestMoves}/${moves}`,
  Mistakes: ({ mistakes }) => mistakes,
  Blunders: ({ blunders }) => blunders,
};

function Tallies(): VNode {
  const { tallies } = review.value;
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
              <td key={name}>{tallies && figure(tallies[colour])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Mistakes(): VNode {
  const mistakes = review.value.judgements.filter(({ severity }) => severity);
  const numbered = numbers(positions.value[0], mainGame.value.moves);
  const chip = (judged: Judgement): VNode => {
    const { ply, side, played, loss, severity } = judged;
    const [number, [move]] = [numbered[ply - 1], played.moves];
    return (
      <li key={ply}>
        <button
          type="button"
          class={severity ?? undefined}
          aria-label={`${number} ${move} ${side} ${severity}, loses ${amount(loss)}`}
          aria-current={judged === nextMistake.value}
          onClick={() => showMistake(judged)}
        >
          <small>{number}</small> <Dot colour={side} />
          {move}
          <b>{severity && MARKS[severity]}</b>
        </button>
      </li>
    );
  };
  const prompt =
    mistakes.length > 0
      ? "Pick a mistake, here or on the graph, to see what was better."
      : isReviewed.value && "No move lost as much as a disc.";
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

function Lesson({ side, played, best, loss, severity }: Judgement): VNode {
  return (
    <>
      <p class={severity ?? undefined}>
        {NAMES[side]} played{" "}
        <b>
          {played.moves[0]}
          {severity && MARKS[severity]}
        </b>{" "}
        and lost {amount(loss)} discs. <strong>{best.moves[0]}</strong> was better.
      </p>
      {Object.entries({ Best: best, Played: played }).map(([name, { moves, score }]) => (
        <div class="alternative" key={name}>
          <span class="quiet">{name}</span>
          <strong>{signed(score)}</strong>
          <Continuation label={`${name} line`} moves={moves.slice(0, MOVES_SHOWN)} isKeptWhole />
        </div>
      ))}
    </>
  );
}
