/** Figures and names as people read them. */

import type { Blame, Colour, Heading, Move, Position, Swing } from "../engine/requests";

export const COLOURS: readonly Colour[] = ["black", "white"];
export const NAMES: Record<Colour, string> = { black: "Black", white: "White" };
export const SEVERITIES: Record<Blame, string> = {
  "?!": "inaccuracy",
  "?": "mistake",
  "??": "blunder",
};
export const SWINGS: Record<Swing, string> = {
  win_to_draw: "a win into a draw",
  win_to_loss: "a win into a loss",
  draw_to_loss: "a draw into a loss",
};

export function other(colour: Colour): Colour {
  return colour === "black" ? "white" : "black";
}

export function playerName(heading: Heading | null, colour: Colour): string {
  return heading?.[colour] || NAMES[colour];
}

/** Whole if it is exact. */
export function amount(discs: number, exact: boolean): string {
  return Math.abs(discs).toFixed(exact ? 0 : 1);
}

export function signed(discs: number, exact: boolean): string {
  const size = amount(discs, exact);
  return Number(size) === 0 ? size : `${discs < 0 ? "−" : "+"}${size}`;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function count(number: number): string {
  return compact.format(number);
}

export function outcome({ discs: { black, white } }: Position): string {
  if (black === white) return `A draw, ${black}–${white}`;
  return black > white ? `Black wins ${black}–${white}` : `White wins ${white}–${black}`;
}

/** For a screen reader: the moves that led here, and where the game stands. */
export function news(moves: Move[], position: Position): string {
  const last = moves.at(-1);
  const side = NAMES[other(position.mover)];
  const played =
    last === "pass"
      ? `${moves.length > 1 ? `${NAMES[position.mover]} played ${moves.at(-2)}. ` : ""}${side} passed. `
      : last && `${side} played ${last}. `;
  const { black, white } = position.discs;
  const standing = position.over
    ? outcome(position)
    : `${NAMES[position.mover]} to move. Black ${black}, White ${white}`;
  return `${played ?? ""}${standing}.`;
}
