import type { VNode } from "preact";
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
  trialLabel,
  trials,
} from "../state/analysis";
import { position } from "../state/study";
import { count, NAMES, outcome, signed } from "../words";
import { Card, Select, Slider } from "./controls";
import { Continuation } from "./study";

export function Evaluation(): VNode {
  const { mover, over } = position.value;
  const found = report.value;
  const idle = over
    ? outcome(position.value)
    : isEngineOn.value
      ? "Thinking…"
      : "The engine is off.";
  const toggle = (
    <label class="switch">
      Engine
      <input
        type="checkbox"
        checked={isEngineOn.value}
        onChange={(event) => {
          isEngineOn.value = event.currentTarget.checked;
        }}
      />
    </label>
  );
  return (
    <Card title="Evaluation" aside={toggle}>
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
            <Continuation label="Best line" moves={found.pv} />
          </>
        ) : (
          <p class="idle quiet">{idle}</p>
        )}
      </div>
      <p class="unseen" role="status">
        {found &&
          !isThinking.value &&
          `Best is ${found.move}, ${signed(found.score, found.exact)}.`}
      </p>
    </Card>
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
  const tried = trials.value.position === position.value.text ? trials.value.byLabel : {};
  const rows = Object.entries(tried);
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
      <table class="figures trials" aria-label="Settings tried on this position">
        <thead>
          <tr>
            {["Setting", "Depth", "Nodes", "Move", "Score"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(
            ([
              label,
              {
                depth,
                nodes,
                lines: [best],
              },
            ]) => (
              <tr key={label} aria-current={label === trialLabel.value}>
                <th scope="row">{label}</th>
                <td>{depth}</td>
                <td>{count(nodes)}</td>
                <td>{best.moves[0]}</td>
                <td>{signed(best.score.discs, best.score.exact)}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
      <p class="quiet">
        A lower confidence prunes more, so the search goes deeper but overlooks more. Each setting
        that you try on this position gets a row.
      </p>
    </Card>
  );
}
