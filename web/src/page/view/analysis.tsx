import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Colour, Report } from "../../engine/requests";
import {
  confidence,
  isEngineOn,
  isThinking,
  LIMITS,
  limit,
  METHODS,
  method,
  report,
  solve,
  stop,
  trialLabel,
  trials,
} from "../state/analysis";
import { follow, path, position } from "../state/study";
import { count, NAMES, outcome, signed } from "../words";
import { Action, Card, Figures, Select, Slider, Switch } from "./controls";
import { Continuation } from "./moves";

/** So many candidates have their lines shown, until all are asked for. */
const FEW_LINES = 3;

export function Evaluation(): VNode {
  const { mover, over } = position.value;
  const found = report.value;
  const stopped = isEngineOn.value ? "The engine has stopped." : "The engine is off.";
  const idle = over ? outcome(position.value) : isThinking.value ? "Thinking…" : stopped;
  const buttons = (
    <div class="buttons small">
      <Action act={solve} isIdle={over || found?.moves.every(({ exact }) => exact)}>
        Solve
      </Action>
      <Action act={stop} isIdle={!isThinking.value}>
        Stop
      </Action>
      <Switch label="Engine" value={isEngineOn} />
    </div>
  );
  return (
    <Card title="Evaluation" aside={buttons}>
      <div class="evaluation" data-thinking={isThinking.value}>
        {found ? (
          <>
            <div class="verdict">
              <strong>{signed(found.score, found.exact)}</strong>
              <p>
                for {NAMES[mover]}, with <b>{found.move}</b>
                <br />
                <span class="quiet">{found.exact ? "Solved exactly" : range(found)}</span>
              </p>
              <p class="effort quiet">
                <span>{depth(found)}</span> <span>{count(found.nodes)} nodes</span>
              </p>
            </div>
            <Chances chances={found.chances} mover={mover} />
          </>
        ) : (
          <p class="idle quiet">{idle}</p>
        )}
      </div>
      {isEngineOn.value && !over && <Candidates />}
      <p class="unseen" role="status">
        {found &&
          !isThinking.value &&
          `Best is ${found.move}, ${signed(found.score, found.exact)}.`}
      </p>
    </Card>
  );
}

function Candidates(): VNode {
  const [isAll, setAll] = useState(false);
  const lines = report.value?.moves ?? [];
  return (
    <div class={isAll ? "candidates whole" : "candidates"}>
      {lines.slice(0, isAll ? undefined : FEW_LINES).map(({ move, score, exact, pv }, rank) => (
        <div class="alternative" key={rank}>
          <strong>{signed(score, exact)}</strong>
          <Continuation
            label={rank === 0 ? "Best line" : `Line of ${move}`}
            moves={pv}
            mover={position.value.mover}
            onPick={(plies) => follow([...path.value, ...pv.slice(0, plies)], Infinity)}
          />
        </div>
      ))}
      <button type="button" class="link" aria-expanded={isAll} onClick={() => setAll(!isAll)}>
        {isAll ? "Fewer lines" : "All lines, in full"}
      </button>
    </div>
  );
}

function range(found: Report): string {
  const [low, high] = found.range.map((discs) => signed(discs, true));
  return `90% within ${low} to ${high}`;
}

function depth({ depth, confidence }: Report): string {
  return confidence === null ? `Depth ${depth}` : `Depth ${depth} at ${confidence}%`;
}

function Chances({ chances, mover }: { chances: Report["chances"]; mover: Colour }): VNode {
  const { win, draw, loss } = chances;
  const [black, white] = mover === "black" ? [win, loss] : [loss, win];
  return (
    <div class="chances">
      <div class="bar" aria-hidden="true">
        <span class="black" style={{ width: `${black}%` }} />
        <span class="white" style={{ width: `${white}%` }} />
      </div>
      <ul aria-label="Chances under perfect play">
        <li>Black wins {black.toFixed(0)}%</li>
        <li>Draw {draw.toFixed(0)}%</li>
        <li>White wins {white.toFixed(0)}%</li>
      </ul>
    </div>
  );
}

export function Pruning(): VNode {
  const isPruned = method.value === "alphabeta";
  const rows = Object.entries(trials.value);
  const inWords = (percent: number): string => (percent < 100 ? `${percent}%` : "No pruning");
  return (
    <Card title="Search">
      <div class="fields">
        <Select label="Method" choices={METHODS} value={method} />
        <Select label="Limit" choices={LIMITS} value={limit} />
        <Slider
          label="Confidence"
          inWords={inWords}
          range={[50, 100]}
          value={confidence}
          disabled={!isPruned}
        />
      </div>
      <Figures
        label="Settings tried on this position"
        columns={["Setting", "Depth", "Nodes", "Move", "Score"]}
      >
        {rows.map(([label, { depth, nodes, move, score, exact }]) => (
          <tr key={label} aria-current={label === trialLabel.value}>
            <th scope="row">{label}</th>
            <td>{depth}</td>
            <td>{count(nodes)}</td>
            <td>{move}</td>
            <td>{signed(score, exact)}</td>
          </tr>
        ))}
      </Figures>
      <p class="quiet">
        A lower confidence prunes more, so the search goes deeper but overlooks more. Each search of
        this position that runs to its end gets a row, and starts with an empty table.
      </p>
    </Card>
  );
}
