/** Figures and names as people read them. */

import type { Colour, Glyph, Heading, Move, Position, Swing } from "../engine/requests";

export const COLOURS: readonly Colour[] = ["black", "white"];
export const NAMES: Record<Colour, string> = { black: "Black", white: "White" };
export const GLYPHS: Record<Glyph, string> = {
  "!!": "brilliant",
  "!": "good",
  "!?": "interesting",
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

/** The score of a finished board, in which the empty squares are the winner's. */
export function outcome({ margin, discs }: Position): string {
  const lead = Math.abs(margin ?? 0);
  const score = `${32 + lead / 2}–${32 - lead / 2}`;
  const result = margin ? `${margin > 0 ? "Black" : "White"} wins ${score}` : `A draw, ${score}`;
  const empty = 64 - discs.black - discs.white;
  return empty > 0 ? `${result}, with the ${plural(empty, "empty square")}` : result;
}

export function plural(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${count === 1 ? thing : `${thing.replace(/y$/, "ie")}s`}`;
}

/** A result such as `B+R`. */
export function resultInWords(result: string): string {
  if (!result.includes("+")) return result && "A draw";
  const [winner, how = ""] = result.split("+");
  const way = { R: " by resignation", T: " on time", F: " by forfeit", "": "" }[how];
  return `${winner === "B" ? "Black" : "White"} won${way ?? ` by ${how}`}`;
}

export function titleOf(heading: Heading): string {
  const { title, black, white, event, opening, moves } = heading;
  const names = (black || white) && COLOURS.map((it) => playerName(heading, it)).join(" – ");
  return title || names || event || opening || moves.slice(0, 23) || "Position";
}

/** What else a list says of a record. */
export function detailsOf(heading: Heading): string {
  const { result, event, date, opening, moves } = heading;
  const length = plural(moves.match(/\d/g)?.length ?? 0, "move");
  const untitled = titleOf({ ...heading, title: "" });
  const details = [heading.title && untitled, result, event, date, opening, length];
  return [...new Set(details)].filter((it) => it && it !== titleOf(heading)).join(" · ");
}

/** Whether each word of `filter` is in `text`. Moves may be written with spaces or without. */
export function matches(filter: string, text: string, moves: string): boolean {
  const all = `${text} ${moves.replaceAll(/ |pass/g, "")}`.toLowerCase();
  const words = filter.toLowerCase().replaceAll(/([a-h][1-8])\s+(?=[a-h][1-8])/g, "$1");
  return words.split(/\s+/).every((word) => all.includes(word));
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
