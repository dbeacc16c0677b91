/** A game against the engine. It is a study like any other, with a board of its own. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Colour, Edit, Game, Line, Move, Position, Settings } from "../../engine/requests";
import { endOf, mainLineOf, movesIn, positionsOf, randomSeed } from "../games";
import { ask, thinker } from "../library";
import { other } from "../words";
import { edited, type Match, newStudy, recorded, revised, type Study } from "./history";
import { dialog, mode, tab } from "./mode";
import { engineFailed, failure, inform, retries } from "./notices";
import { LEAST_THINKING_MS } from "./puzzles";
import { saved, savedChoice } from "./saved";
import { keep, playedId, studies } from "./studies";
import { clearBoard, show } from "./study";

const HINT_DEPTH = 12;
const TICK_MS = 250;
/** A beginner can beat it. A random mover has 0. */
const FIRST_ELO = 400;
export const ELO_STEP = 50;
export const HIGHEST_ELO = ask("ratings", {});
/** One step beyond the dial, the engine plays as well as it can in a few seconds. */
const FULL_STRENGTH: Settings = { level: "18" };

export const SIDES = { black: "Black", white: "White", random: "Either" } as const;
export const OPENINGS = { usual: "Usual start", even: "Random, even" } as const;
export const CLOCKS = { "0": "None", "1": "1 minute", "5": "5 minutes", "15": "15 minutes" };
export const side = savedChoice("side", SIDES, "black");
export const opening = savedChoice("opening", OPENINGS, "usual");
export const minutes = savedChoice("clock", CLOCKS, "0");
export const elo = saved("elo", FIRST_ELO, (it) => Number.isInteger(it) && it >= 0);

export const played = computed((): (Study & { match: Match }) | undefined => {
  const study = studies.value.get(playedId.value);
  // A line that was made the main one is nobody's game, and has no names.
  const isGame = study?.match && !study.isInBin && study.heading.black + study.heading.white;
  return isGame ? (study as Study & { match: Match }) : undefined;
});
export const game = computed(
  (): Game => (played.value ? mainLineOf(played.value.heading) : { start: null, moves: [] }),
);
export const position = computed((): Position => endOf(game.value));
export const isUnderWay = computed((): boolean => played.value?.heading.result === "");
export const isPersonsTurn = computed(
  (): boolean => isUnderWay.value && played.value?.match.person === position.value.mover,
);

/** How many plies the board is behind the game, while the person looks back. */
export const lag = signal(0);
export const path = computed((): Move[] =>
  game.value.moves.slice(0, Math.max(0, game.value.moves.length - lag.value)),
);

export function step(plies: number): void {
  lag.value = Math.max(0, Math.min(lag.value - plies, game.value.moves.length));
}

/** The person's clock. It runs only while the game is on the screen. */
export const secondsLeft = signal<number | undefined>(undefined);

function store(study: Study): void {
  batch(() => {
    keep([study]);
    [playedId.value, lag.value] = [study.id, 0];
    // So Analyse and Review are about the game that was last played in.
    show(study.id);
  });
}

function change(edit: Edit, moves: Move[] = game.value.moves): void {
  const study = played.value;
  if (!study) return;
  const next = revised(study, edited(study, edit, moves), [game.value.moves, moves]);
  store({ ...next, match: { ...study.match, secondsLeft: secondsLeft.value } });
}

function begin(from: Game, person: Colour, opponent: Settings): void {
  const moves = edited(recorded(from.start ?? "startpos"), "game", from.moves);
  const name = `Outflank ${opponent.elo ?? `level ${opponent.level}`}`;
  const names = { [person]: "You", [other(person)]: name };
  // Swedish dates are ISO's, in the local time zone.
  const about = { ...names, date: new Date().toLocaleDateString("sv"), given: from.moves.length };
  const study = newStudy(edited(moves, { describe: { ...moves.heading, ...about } }));
  const secondsLeft = 60 * Number(minutes.value) || undefined;
  if (isUnderWay.value) inform("The game that you left is in Studies.");
  store({ ...study, match: { person, opponent, seed: randomSeed(), secondsLeft } });
}

/** From the position `start`, or else as the settings say. */
export function startMatch(start: string | null = null): void {
  const isDrawn = start === null && opening.value === "even";
  const moves = isDrawn ? ask("opening", { seed: randomSeed() }) : [];
  const person = side.value !== "random" ? side.value : randomSeed() % 2 ? "white" : "black";
  const opponent = elo.value > HIGHEST_ELO ? FULL_STRENGTH : { elo: String(elo.value) };
  begin({ start, moves }, person, opponent);
}

/** The same opponent and opening, with the colours changed. */
export function rematch(): void {
  if (!played.value) return;
  const { heading, match } = played.value;
  const moves = movesIn(heading.moves).slice(0, heading.given);
  begin({ start: heading.start, moves }, other(match.person), match.opponent);
}

export function resume({ id }: Study): void {
  batch(() => {
    clearBoard();
    show(id);
    [playedId.value, lag.value, tab.value] = [id, 0, "play"];
  });
}

export function play(move: Move): void {
  change("game", [...game.value.moves, move]);
}

export function lose(on_time: boolean): void {
  const is_black = played.value?.match.person === "black";
  if (isUnderWay.value) change({ lose: { is_black, on_time } });
}

/** How many plies came before the person's last move; negative if there is none to take back. */
export const lastChoice = computed((): number => {
  const { match, heading } = played.value ?? {};
  if (!match || !heading || match.secondsLeft === 0) return -1;
  const positions = positionsOf(game.value);
  const isChoice = (move: Move, ply: number): boolean =>
    move !== "pass" && ply >= heading.given && positions[ply]?.mover === match.person;
  return game.value.moves.findLastIndex(isChoice);
});

export function takeBack(): void {
  if (lastChoice.value >= 0) change("game", game.value.moves.slice(0, lastChoice.value));
}

/** The position in which a hint was asked for. */
const hinted = signal("");
export const hint = signal<Line | null>(null);

export function askForHint(): void {
  if (isPersonsTurn.value) [hinted.value, lag.value] = [position.value.text, 0];
}

const isOnScreen = computed((): boolean => mode.value === "play" && isUnderWay.value);

effect(() => {
  void retries.value;
  hint.value = null;
  if (!played.value || !isOnScreen.value) return;
  const { text } = position.value;
  if (!isPersonsTurn.value) return answer(text, played.value.match);
  if (hinted.value !== text) return;

  let best: Line | undefined;
  const request = { position: text, settings: {}, limit: { depth: HINT_DEPTH } };
  return thinker.start("analyse", request, {
    news(news): void {
      if ("moves" in news) best = news;
    },
    done(): void {
      hint.value = best ?? null;
    },
    failed: engineFailed,
  });
});

function answer(position: string, { opponent, seed }: Match): () => void {
  failure.value = null;
  const due = performance.now() + LEAST_THINKING_MS;
  const settings = { ...opponent, seed: String(seed + game.value.moves.length) };
  let timer: number | undefined;
  const news = (move: Move): void => {
    timer = setTimeout(() => play(move), due - performance.now());
  };
  const callOff = thinker.start("choose", { position, settings }, { news, failed: engineFailed });
  return (): void => {
    callOff();
    clearTimeout(timer);
  };
}

effect(() => {
  secondsLeft.value = played.value?.match.secondsLeft;
});

effect(() => {
  if (!isOnScreen.value || !isPersonsTurn.value || dialog.value) return;
  const timer = setInterval(() => {
    if (secondsLeft.value === undefined || document.hidden) return;
    secondsLeft.value = Math.max(0, secondsLeft.value - TICK_MS / 1000);
    if (secondsLeft.value === 0) lose(true);
  }, TICK_MS);
  return (): void => clearInterval(timer);
});
