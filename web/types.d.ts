// What the pages draw. The types of the session are in `app/rust.d.ts`.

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
  /** Of several on one cell, the last is shown, with the last label. */
  badges?: Badge[];
  /** The only cells that may be chosen. */
  allowed?: string[] | null;
  /** The stone that follows the pointer. */
  aim?: Colour | null;
}

interface Badge {
  cell: string;
  kind: "best" | "good" | "label" | "next" | "offer" | "excluded" | "won" | "lost";
  text: string;
  /** For a screen reader. */
  spoken: string;
  /** A label that is a number of games has a colour of its own. */
  isCount?: boolean;
}

/** How some games came out. Those with no known result count only in `games`. */
type Tally = Record<"games" | "black" | "white" | "draws", number>;

interface ReviewedMove {
  colour: Colour;
  move: string;
  win_chance: number;
  best: string;
  best_win_chance: number;
  verdict: string | null;
  /** A review that an earlier version stored has none. */
  kind?: string | null;
  why: { sentence: string; stones: string[]; line: string[] } | null;
}

interface Review {
  moves: ReviewedMove[];
  given: number;
  worst: number | null;
}

/** A job that is running. After `stop`, its result comes at once. */
interface Thought {
  result: Promise<Rust.Report>;
  stop(): void;
}

/** The server, or WebAssembly. A call fails if that cannot be reached. A new job stops the one before. */
interface Backend {
  ask(request: Rust.Request): Promise<Rust.Reply>;
  think(job: Rust.Job, onProgress: (progress: Rust.Found) => void): Thought;
  /** The file that the page was started with, or one game of a tournament. */
  given(
    game: string | null,
  ): Promise<{ name: string; base64: string; checksum: number; can_save: boolean } | { error: string } | null>;
  /** Writes the session over that file. With `force` it does so even if someone else has changed the file. */
  saveGiven(force: boolean): Promise<Rust.Reply>;
}

/** A game's row in the browser's store, in format `version` 2. Its source and its steps are kept apart. */
interface KeptGame {
  version: number;
  id: string;
  updated: number;
  /** How many steps it has, and how many of them the summary has taken in. */
  length: number;
  described: number;
  summary: Rust.Summary;
  cursor?: Rust.Cursor;
  picture?: Pick<Rust.BoardView, "width" | "height" | "flipped" | "stones">;
}

/** A tab of the page. Only the open one is asked. */
interface Tab {
  /** With `hasMoved`, the position or the tab is another, and any job has been abandoned. */
  update(view: Rust.View, hasMoved: boolean): void;
  leave?(): void;
  point(cell: string): void;
  /** A click that closes a line is also a move. */
  playsThroughLines?: boolean;
  /** True if it takes the step itself, so that the game stays where it is. */
  step?(by: number): boolean;
  /** What it adds to the board. */
  scene(view: Rust.View): Partial<Scene>;
}
