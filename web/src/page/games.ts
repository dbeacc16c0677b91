/** Games as values. The library says what is legal. */

import type { Game, Move, Position } from "../engine/requests";
import { ask } from "./library";

/** Each position from the start on. It throws if a move is illegal. */
export function positionsOf(game: Game): [Position, ...Position[]] {
  return ask("replay", { game: { start: game.start, moves: game.moves } });
}

export function endOf(game: Game): Position {
  const positions = positionsOf(game);
  return positions.at(-1) ?? positions[0];
}

/** The game's moves, and the pass after them if one is forced. */
export function withPass(game: Game): Move[] {
  return endOf(game).legal[0] === "pass" ? [...game.moves, "pass"] : game.moves;
}

/** How many moves two lines have in common from the start. */
export function shared(one: Move[], other: Move[]): number {
  const parting = one.findIndex((move, index) => move !== other[index]);
  return parting < 0 ? one.length : parting;
}

export function lastPlaced(moves: Move[]): Move | undefined {
  return moves.findLast((move) => move !== "pass");
}

/** Each move's number, which counts the discs placed since the usual start. A pass has none. */
export function numbers(start: Position, moves: Move[]): (number | null)[] {
  const FIRST_DISCS = 4;
  let placed = Math.max(0, start.discs.black + start.discs.white - FIRST_DISCS);
  return moves.map((move) => (move === "pass" ? null : ++placed));
}
