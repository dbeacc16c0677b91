import type { VNode } from "preact";
import type { Judgement } from "../../engine/requests";
import { mistakes, judgements as reviewed, showMistake } from "../state/review";
import { fork, goToPly, mainGame } from "../state/study";
import { GLYPHS } from "../words";

/** The graph reaches this far to each side, or a multiple of it. */
const DISCS_PER_STEP = 8;

/** Black's lead after each ply. The list of mistakes beside it serves keyboards and screen readers. */
export function Graph(): VNode {
  const judgements = reviewed.value;
  const plies = mainGame.value.moves.length;
  const lead = ({ side }: Judgement, discs: number): number => (side === "black" ? discs : -discs);
  const leads = [
    ...judgements.slice(0, 1).map((first) => lead(first, first.score)),
    ...judgements.map((judged) => lead(judged, judged.played_score)),
  ];
  const reach = DISCS_PER_STEP * Math.ceil(Math.max(1, ...leads.map(Math.abs)) / DISCS_PER_STEP);
  const x = (ply: number): number => (100 * ply) / plies;
  const y = (ply: number): number => 50 - (46 * (leads[ply] ?? 0)) / reach;
  const points = leads.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const area = `0,50 ${points} ${x(judgements.length)},50`;

  const jump = (event: MouseEvent & { currentTarget: Element }): void => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goToPly(Math.round(((event.clientX - left) / width) * plies));
  };
  return (
    <div class="graph" role="img" aria-label="Graph of Black's lead after each move">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true" onClick={jump}>
        <clipPath id="above">
          <rect width="100" height="50" />
        </clipPath>
        <polygon class="white" points={area} />
        <polygon class="black" points={area} clip-path="url(#above)" />
        <path class="level" d="M0 50H100" />
        <polyline points={points} />
        <path class="cursor" d={`M${x(fork.value)} 0V100`} />
      </svg>
      <span class="top">Black +{reach}</span>
      <span class="bottom">White +{reach}</span>
      {mistakes.value.map(
        (judged) =>
          judged.mark && (
            <span
              key={judged.ply}
              class={`pin ${GLYPHS[judged.mark]}`}
              title={`${judged.played}: ${GLYPHS[judged.mark]}`}
              aria-hidden="true"
              style={{ left: `${x(judged.ply)}%`, top: `${y(judged.ply)}%` }}
              onClick={() => showMistake(judged)}
            />
          ),
      )}
    </div>
  );
}
