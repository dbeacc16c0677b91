/** Has the main line judged when its review is looked at. */

import { computed, effect } from "@preact/signals";
import type { Colour, Judgement, MoveStats } from "../../engine/requests";
import { Helper } from "../library";
import { mode } from "./mode";
import { engineFailed } from "./notices";
import { saved, savedChoice } from "./saved";
import { heading, isOnMainLine, mainGame, study } from "./study";

export const CARES = {
  "6": { label: "Quick (level 6)" },
  "10": { label: "Normal (level 10)" },
  "16": { label: "Deep (level 16)" },
};
export const care = savedChoice("care", CARES, "10");

interface Review {
  /** The request that it answers. */
  key: string;
  judgements: Judgement[];
  stats: Record<Colour, MoveStats> | null;
}

const NOTHING: Review = { key: "", judgements: [], stats: null };
const latest = saved("review", NOTHING, (it) => it.judgements.every(({ best_line }) => best_line));
const reviewer = new Helper();

const request = computed(() => ({
  game: mainGame.value,
  record: heading.value?.record ?? "",
  settings: { level: care.value },
}));
const key = computed((): string => JSON.stringify(request.value));

/** What has been judged so far of the main line. */
export const review = computed(
  (): Review => (latest.value.key === key.value ? latest.value : NOTHING),
);
export const isReviewed = computed(
  (): boolean => review.value.judgements.length === mainGame.value.moves.length,
);

/** The mistake that the game goes on with from the position that is shown. */
export const nextMistake = computed((): Judgement | undefined => {
  const judged = review.value.judgements[study.value.ply];
  return isOnMainLine.value && judged?.mark ? judged : undefined;
});

const isWanted = computed((): boolean => mode.value === "review" && !isReviewed.value);

effect(() => {
  if (!isWanted.value) return;
  let soFar: Review = { ...NOTHING, key: key.value };
  return reviewer.start("review", request.peek(), {
    news({ judgement, stats }): void {
      soFar = { ...soFar, judgements: [...soFar.judgements, judgement], stats };
      latest.value = soFar;
    },
    failed: engineFailed,
  });
});
