/** Games as values. The library says what is legal. */

import type { Game, Heading, Move, Position } from "../engine/requests";
import { ask } from "./library";

const FIRST_DISCS = 4;

/** Each position from the start on. It throws if a move is illegal. */
export function positionsOf(game: Game): [Position, ...Position[]] {
  return ask("replay", { game });
}

export function endOf(game: Game): Position {
  const positions = positionsOf(game);
  return positions.at(-1) ?? positions[0];
}

export function movesIn(text: string): Move[] {
  return text ? text.split(" ") : [];
}

export function mainLineOf({ start, moves }: Heading): Game {
  return { start, moves: movesIn(moves) };
}

/** How many moves two lines have in common from the start. */
export function shared(one: Move[], other: Move[]): number {
  const parting = one.findIndex((move, index) => move !== other[index]);
  return parting < 0 ? one.length : parting;
}

export function startsWith(line: Move[], first: Move[]): boolean {
  return shared(first, line) === first.length;
}

/** The number of the last disc of `position`. It counts from the usual start, without passes. */
export function discNumber({ discs }: Position): number {
  return Math.max(0, discs.black + discs.white - FIRST_DISCS);
}

export function randomSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;
}
