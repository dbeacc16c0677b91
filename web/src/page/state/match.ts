/** A game against the engine. It is kept apart from the study, so neither replaces the other. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Colour, Game, Heading, Line, Move, Position } from "../../engine/requests";
import { endOf, positionsOf, withPass } from "../games";
import { ask, thinker } from "../library";
import { COLOURS, other } from "../words";
import { mode, tab } from "./mode";
import { engineFailed, inform } from "./notices";
import { saved, savedChoice } from "./saved";
import { begin } from "./study";

/** Beyond this a move can take minutes. */
export const HIGHEST_LEVEL = 24;
/** An answer that came at once would hide what the person's own move turned. */
const LEAST_THINKING_MS = 500;
const HINT_DEPTH = 12;

interface Match extends Game {
  person: Colour;
  level: number;
  seed: number;
}

const isLevel = (level: number): boolean =>
  Number.isInteger(level) && level >= 1 && level <= HIGHEST_LEVEL;

export const SIDES = { black: "Black", white: "White", random: "Either" } as const;
export const side = savedChoice("side", SIDES, "black");
export const level = saved("level", 3, isLevel);

export const match = saved<Match | null>(
  "match",
  null,
  (it) => it === null || (COLOURS.includes(it.person) && isLevel(it.level) && !!endOf(it)),
);
export const game = computed((): Game => match.value ?? { start: null, moves: [] });
export const position = computed((): Position => endOf(game.value));
export const isPersonsTurn = computed(
  (): boolean => match.value?.person === position.value.mover && !position.value.over,
);

export const players = computed((): Heading | null => {
  if (!match.value) return null;
  const { person, level } = match.value;
  const names = { [person]: "You", [other(person)]: `Outflank level ${level}` };
  const [black = "", white = ""] = [names.black, names.white];
  const record = `[Black "${black}"]\n[White "${white}"]\n\n*`;
  return { black, white, event: "", date: "", result: "", record };
});

export function startMatch(start: string | null): void {
  const before = match.value;
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  const person = side.value !== "random" ? side.value : seed % 2 ? "white" : "black";
  match.value = { start, moves: withPass({ start, moves: [] }), person, level: level.value, seed };
  if (before?.moves.length) {
    inform("New game started.", () => {
      match.value = before;
    });
  }
}

export function play(move: Move): void {
  const it = match.value;
  if (it) match.value = { ...it, moves: withPass({ ...it, moves: [...it.moves, move] }) };
}

/** How many plies came before the person's last move; negative if there is none. */
export const lastChoice = computed((): number => {
  const positions = positionsOf(game.value);
  const isChoice = (move: Move, ply: number): boolean =>
    move !== "pass" && positions[ply]?.mover === match.value?.person;
  return game.value.moves.findLastIndex(isChoice);
});

export function takeBack(): void {
  const it = match.value;
  if (it && lastChoice.value >= 0) {
    match.value = { ...it, moves: it.moves.slice(0, lastChoice.value) };
  }
}

export function reviewMatch(): void {
  const named = players.value;
  if (!named) return;
  const record = ask("write", { game: game.value, record: named.record, format: "json" }).text;
  batch(() => {
    begin(game.value, { ...named, record }, "Your game is on the board.");
    tab.value = "review";
  });
}

/** The match as it stood when a hint was asked for. */
const hinted = signal<Match | null>(null);
export const hint = signal<Line | null>(null);

export function askForHint(): void {
  hinted.value = match.value;
}

effect(() => {
  hint.value = null;
  const it = match.value;
  if (!it || mode.value !== "play" || position.value.over) return;
  const { text } = position.value;
  if (!isPersonsTurn.value) return answer(text, it);
  if (hinted.value !== it) return;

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

function answer(text: string, { level, seed, moves }: Match): () => void {
  const due = performance.now() + LEAST_THINKING_MS;
  const settings = { level: String(level), seed: String(seed + moves.length) };
  let timer: number | undefined;
  const callOff = thinker.start(
    "choose",
    { position: text, settings },
    {
      news(move: Move): void {
        timer = setTimeout(() => play(move), due - performance.now());
      },
      failed: engineFailed,
    },
  );
  return (): void => {
    callOff();
    clearTimeout(timer);
  };
}
