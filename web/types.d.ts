// What Rust hands to the pages, and what they draw.

type Colour = "black" | "white";

/** All that a board shows. Cells are names such as "h8". */
interface Scene {
  width: number;
  height: number;
  /** Row 1 is at the bottom. */
  flipped?: boolean;
  /** An imagined stone belongs to a line that is only being looked at. */
  stones: { cell: string; colour: Colour; number?: number | null; imagined?: boolean }[];
  last?: string | null;
  five?: string[];
  forbidden?: { cell: string; foul: string; lines: string[][] }[];
  foulLines?: string[][];
  /** Stones that a sentence speaks of. */
  ringed?: string[];
  /** Of several on one cell, the last is shown. */
  badges?: Badge[];
  /** The only cells that may be chosen. */
  allowed?: string[] | null;
  /** The stone that follows the pointer. */
  aim?: Colour | null;
}

interface Badge {
  cell: string;
  kind: "best" | "good" | "label" | "next" | "offer" | "excluded";
  text: string;
  /** For a screen reader. */
  spoken: string;
}

interface ReviewedMove {
  colour: Colour;
  move: string;
  win_chance: number;
  best: string;
  best_win_chance: number;
  verdict: string | null;
  why: { sentence: string; stones: string[]; line: string[] } | null;
}

interface Review {
  moves: ReviewedMove[];
  given: number;
  worst: number | null;
}

interface Place {
  game: number;
  path: number[];
  depth: number;
}

interface Step {
  at: Place;
  edit: unknown;
}

interface Branch {
  index: number;
  name: string;
  cell: string | null;
  colour: Colour | null;
  label: string;
  has_comment: boolean;
}

/** From `src/desk/view.rs`. */
interface View {
  at: Place;
  width: number;
  height: number;
  rule: string;
  flipped: boolean;
  players: [string, string];
  games: number;
  notes: string[];
  stones: Scene["stones"];
  last: string | null;
  to_move: Colour;
  ending: string | null;
  /** The game was lost on time here, which only play heeds. */
  flag: string | null;
  opening_rule: string | null;
  five: string[];
  foul_lines: string[][];
  forbidden: NonNullable<Scene["forbidden"]>;
  turn: {
    seat: number;
    black_seat: number;
    task: string | null;
    buttons: { choice: string; words: string }[];
    cells: string[] | null;
    offers: string[];
  };
  opening_name: string | null;
  comment: string;
  marks: { cell: string; text: string }[];
  next: Branch[];
  line: { number: number; own: Branch; others: Branch[]; more: number }[];
  database: { cell: string; result: string | null; text: string; comment: string | null }[] | null;
  /** Only for the thinker. */
  game: unknown;
  given: number;
  moves: string;
  is_from_empty_board: boolean;
  link: string;
}

interface Analysis {
  lines: { pv: string[]; twins: string[]; chance: number; moves_to_end: number | null }[];
  depth: number;
  nodes: number;
  millis: number;
}

/** A search that is running. After `stop`, its result comes at once. */
interface Thought {
  result: Promise<any>;
  stop(): void;
}

/** The server, or WebAssembly. A reply may hold an `error`. A new job stops the one before. */
interface Backend {
  ask(request: object): Promise<any>;
  think(job: object, onProgress: (progress: any) => void): Thought;
  /** The file that the page was started with, or one game of a tournament. */
  given(game: string | null): Promise<{ name: string; base64: string; checksum: number } | null>;
}

/** One game or file as the browser keeps it, in format `version` 1. Its first step is kept apart. */
interface Kept {
  version: number;
  id: string;
  /** Counts saves, so that two tabs never write over each other. */
  revision: number;
  /** The key of its first step. */
  source: string;
  title: string;
  updated: number;
  steps: Step[];
  at: Place;
  tab: string;
  /** `engineSeat` is null for two people, and `clock` has each seat's milliseconds. */
  play: { engineSeat: number | null; level: string; increment: number; clock: number[] | null };
  review: { at: Place; depths: number[]; found: Review } | null;
}

/** A tab of the page. Only the open one is asked. */
interface Tab {
  /** The place or the tab has changed. `isEdit` is false after merely looking around. */
  update(view: View, isEdit: boolean): void;
  leave?(): void;
  point(cell: string): void;
  /** True if it takes the step itself, so that the game stays where it is. */
  step?(by: number): boolean;
  /** What it adds to the board. */
  scene(view: View): Partial<Scene>;
}
