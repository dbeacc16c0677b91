/** What the page asks of the library. `web/engine/src/requests.rs` answers. */

export type Colour = "black" | "white";
/** A square such as `f5`, or `pass`. */
export type Move = string;
export type Format = "transcript" | "obf" | "ggf" | "sgf" | "pgn" | "json";
/** Engine options, by the names of their flags. */
export type Settings = Record<string, string>;
export type Limit = { seconds: number } | { depth: number } | "none" | "solve";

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
  /** Black's final lead, with the empty squares; null until the game is over. */
  margin: number | null;
  over: boolean;
  /** The last opening with a name on the way here. */
  opening: string | null;
}

/** From here to `Turn`, the keys are those of the program's JSON. Scores are the mover's. */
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
  /** Its `squares` are meant as they are `after` these moves. */
  reason?: { text: string; after: Move[]; squares: Move[] };
  /** Where the move was played. */
  position: string;
}

export interface MoveStats {
  moves: number;
  best_moves: number;
  mistakes: number;
  blunders: number;
  /** Of all the moves together. */
  loss: number;
  mean_loss: number | null;
}

export interface Puzzle {
  /** The solver's moves, with the replies between them. */
  solution: Move[];
}

export interface Verdict {
  verdict: "right" | "solved" | "wrong";
  reply: Move[];
  /** Of a wrong move. */
  judgement?: Judgement;
}

export interface Continuation {
  move: Move;
  score: number | null;
  exact: boolean;
  name: string | null;
  games: number;
  wins: number;
  draws: number;
  losses: number;
  players: { name: string; games: number }[];
}

export interface Drill {
  color: Colour;
  /** A transcript. */
  opening: string;
  plies: number;
  max_loss: number;
}

export interface Progress {
  lines: number;
  learned: number;
  missed: number;
}

export interface Turn {
  status: "your_move" | "done" | "slip";
  /** From the usual start, and without a slip. */
  moves: Move[];
  expected?: Move[];
  loss: number | null;
}

/** What a person may change of a heading. Text that a record lacks is empty. */
export interface Description extends Record<Colour, string> {
  title: string;
  event: string;
  date: string;
  /** How many plies the players did not choose. */
  given: number;
}

export interface Heading extends Description {
  result: string;
  start: string | null;
  /** Of the main line, with spaces between them. */
  moves: string;
  opening: string;
}

export interface Recorded {
  /** All of it, with its tags, comments and variations, in the library's JSON. */
  record: string;
  heading: Heading;
}

/** A record of a file. The reader may have a remark on it, as of text that is not UTF-8. */
export type Entry = (Recorded & { remark?: string }) | { problem: string };

export type Glyph = Blame | "!" | "!!" | "!?";

/** The first child goes on with the line. The root's move is of no use. */
export interface TreeNode {
  move: Move;
  mark: Glyph | null;
  comment: string;
  children: TreeNode[];
}

export type Edit =
  | "add"
  | "add_variation"
  | "delete"
  | "promote"
  | "game"
  | { comment: string }
  | { mark: Glyph | null }
  | { annotate: Judgement[] }
  | { describe: Description }
  | { lose: { is_black: boolean; on_time: boolean } };

type Nothing = Record<string, never>;

/** Each kind of request that is answered at once, with the news that it gives. */
interface QuickRequests {
  replay: [{ game: Game }, [Position, ...Position[]]];
  entry: [{ record: string }, Recorded];
  tree: [{ record: string }, TreeNode];
  edit: [{ record: string; path: Move[]; edit: Edit }, Recorded];
  /** In the first of `formats` that holds all of it, or else in the last. */
  write: [{ record: string; formats: Format[] }, { format: Format; text: string; dropped: string }];
  /** An even opening. */
  opening: [{ seed: number }, Move[]];
  /** The top of the dial. */
  ratings: [Nothing, number];
  overview: [
    { judgements: Judgement[] },
    Record<Colour, MoveStats> & { deciding_ply: number | null },
  ];
  /** The file after it is the book from now on. Without one, that is the built-in book. */
  book: [Nothing, null];
  /** Counts the moves of more games, after forgetting the others if these are the first. */
  count: [{ records: string[]; is_first: boolean }, null];
  continuations: [
    { position: string; filter: { player: string | null; color: Colour | null } },
    { moves: Continuation[] },
  ];
  /** Of the openings, by their transcripts. */
  names: [Nothing, Record<string, string>];
  /** Only the library reads `memory`, which is null at first. `answer` is the line so far and a move; without it a line starts. */
  drill: [
    { drill: Drill; memory: unknown; answer: [string, Move] | null; seed: number },
    { turn: Turn; memory: unknown },
  ];
  progress: [{ drill: Drill; memory: unknown }, Progress];
}

/** And those that take time. */
interface Requests extends QuickRequests {
  read: [Nothing, Entry[]];
  analyse: [{ position: string; settings: Settings; limit: Limit }, Report | Effort];
  choose: [{ position: string; settings: Settings }, Move];
  /** Of a part of a game, which has `before` plies before it and starts with `given` ones. */
  review: [{ game: Game; before: number; given: number; settings: Settings }, Judgement[]];
  puzzle: [{ mistake: Judgement; settings: Settings }, Puzzle | null];
  answer: [
    { mistake: Judgement; puzzle: Puzzle | null; moves: Move[]; choice: Move; settings: Settings },
    Verdict,
  ];
}

export type Quick = keyof QuickRequests;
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
