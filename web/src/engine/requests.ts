/** What the page asks of the library. `web/engine/src/requests.rs` answers. */

export type Colour = "black" | "white";
/** A square such as `f5`, or `pass`. */
export type Move = string;
export type Format = "transcript" | "obf" | "ggf" | "sgf" | "pgn" | "json";
/** Engine options, by the names of their flags. */
export type Settings = Record<string, string>;
export type Limit = { seconds: number } | { depth: number } | "none";

export interface Game {
  /** A position's text, or null for the usual start. */
  start: string | null;
  moves: Move[];
}

export interface Position {
  /** 64 cells of `X`, `O` and `-`, a space, and the mover's letter. */
  text: string;
  mover: Colour;
  legal: Move[];
  discs: Record<Colour, number>;
  over: boolean;
  /** The last opening with a name on the way here. */
  opening: string | null;
}

/** From here to `MoveStats`, the keys are those of the program's JSON. Scores are the mover's. */
export interface Line {
  move: Move;
  score: number;
  exact: boolean;
  pv: Move[];
  /** Under MCTS; null for a move that was not visited. */
  win_rate?: number | null;
}

export interface Effort {
  nodes: number;
  seconds: number;
}

export interface Report extends Effort, Line {
  /** Best first. */
  moves: Line[];
  depth: number;
  /** Null under MCTS. */
  confidence: number | null;
  range: [number, number];
  chances: { win: number; draw: number; loss: number };
}

export type Blame = "?!" | "?" | "??";
export type Swing = "win_to_draw" | "win_to_loss" | "draw_to_loss";

export interface Judgement {
  /** From 1. */
  ply: number;
  side: Colour;
  played: Move;
  played_score: number;
  played_line: Move[];
  best: Move;
  score: number;
  best_line: Move[];
  loss: number;
  exact: boolean;
  mark?: Blame;
  swing?: Swing;
}

export interface MoveStats {
  moves: number;
  best_moves: number;
  mistakes: number;
  blunders: number;
  mean_loss: number | null;
}

/** Text that a record lacks is empty. */
export interface Heading extends Record<Colour, string> {
  event: string;
  date: string;
  result: string;
  /** All of the record, with its tags, comments and variations, in any format that is read. */
  record: string;
}

export interface GoodEntry extends Heading {
  start: string | null;
  /** With spaces between them. */
  moves: string;
  /** What the reader has to say about it, as of text that is not UTF-8. */
  remark?: string;
}

export type Entry = GoodEntry | { problem: string };

/** Each kind of request, with the news that it gives. */
interface Requests {
  replay: [{ game: Game }, [Position, ...Position[]]];
  /** Without a format, it is the shortest that drops nothing. */
  write: [{ game: Game; record: string; format?: Format }, { text: string; dropped: string }];
  read: [Record<string, never>, Entry[]];
  analyse: [{ position: string; settings: Settings; limit: Limit }, Report | Effort];
  choose: [{ position: string; settings: Settings }, Move];
  review: [
    { game: Game; record: string; settings: Settings },
    { judgement: Judgement; stats: Record<Colour, MoveStats> },
  ];
}

export type Kind = keyof Requests;
export type Request<K extends Kind> = Requests[K][0];
export type News<K extends Kind> = Requests[K][1];
export type Answer<K extends Kind> = { news: News<K> } | { error: string };

/** From the page to a helper. Without `input` it only ends the work before it. */
export interface Order {
  id: number;
  module: WebAssembly.Module;
  input?: Blob;
}

/** From a helper. After a crash it is of no more use. */
export type Reply<K extends Kind> = { id: number } & (
  | Answer<K>
  | { done: true }
  | { crash: string }
);
