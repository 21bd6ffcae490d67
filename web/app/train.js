// Training, under the Solve tab: the attempt at one puzzle, with its verdicts and hints.
import { byId, control } from "../dom.js";
import { sentences, showStatus } from "./messages.js";

/** @implements {Tab} */
export class Trainer {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** The line that was last put on the board, so that one which has been closed stays closed. */
    this.shown = "";
    this.playsThroughLines = true;
    byId("next-puzzle").addEventListener("click", () => this.begin(session.view.training?.next));
    byId("repeat-puzzle").addEventListener("click", () => this.begin(this.attempt?.at));
    byId("puzzle-hint").addEventListener("click", () => {
      this.shown = "";
      session.edit({ train: "hint" }, this.attempt?.at);
    });
    byId("puzzle-number").addEventListener("change", async () => {
      const game = Math.floor(Number(control("puzzle-number").value)) || 1;
      byId("puzzle-number").blur();
      if (!(await session.look({ game: Math.max(1, Math.min(game, session.view.tree.games)) })))
        await this.begin(session.view.at);
    });
    byId("leave-puzzles").addEventListener("click", () => session.look({ mode: "solve" }));
  }

  get attempt() {
    return this.session.view.training?.attempt;
  }

  /** @param {Rust.Place | null | undefined} at */
  async begin(at) {
    if (at) await this.session.edit({ train: { begin: { now: Date.now() } } }, at);
    this.stage.reveal();
  }

  /** Goes on with the open game's puzzles. */
  async start() {
    if (await this.session.look({ mode: "train" })) return;
    const { attempt } = this;
    // The other tabs show the cursor's game, which may be another by now.
    if (attempt && (await this.session.look({ game: attempt.number }))) return;
    await this.begin(attempt && !attempt.is_solved ? null : this.session.view.training?.next);
  }

  leave() {
    this.shown = "";
  }

  /** @type {Tab["update"]} */
  update({ training, tree }, hasMoved) {
    if (hasMoved) this.leave();
    if (!training) return;
    const { puzzles, solved, failed, next, attempt } = training;
    const failures = failed ? `, and ${failed} will come back` : "";
    byId("puzzle-progress").textContent = sentences(
      `${solved} of ${puzzles} solved without help${failures}`,
      next ? "" : "none is due now",
    );
    Object.assign(control("next-puzzle"), {
      disabled: !next,
      textContent: attempt?.is_solved ? "Next puzzle" : "Skip",
    });
    byId("next-puzzle").classList.toggle("primary", Boolean(attempt?.is_solved));
    if (!attempt) return showStatus("");

    const { words, number, grade, source, is_repeated, is_solved, next_hint, line } = attempt;
    showStatus(words.endsWith("…") ? words : sentences(words));
    Object.assign(control("puzzle-number"), { value: number, max: tree.games });
    const about = sentences(grade ? `grade ${grade} of 5` : "", is_repeated ? "you have had it before" : "");
    byId("puzzle-about").textContent = source ? `${about} From ${source}.` : about;
    Object.assign(control("puzzle-hint"), {
      disabled: !next_hint,
      hidden: is_solved,
      textContent: next_hint ?? "Hint",
    });
    this.session.follow(attempt, attempt.at);
    if (this.shown === (this.shown = String(line))) return;
    this.stage.line = line && { cells: line, shown: line.length, isPinned: true };
  }

  /** @param {string} cell */
  point(cell) {
    this.stage.expect(cell, () => this.session.edit({ train: { try: cell } }, this.attempt?.at));
  }

  /** The record's own line is the answer, so it is not stepped through. */
  step() {
    return true;
  }

  /** @type {Tab["scene"]} */
  scene({ board }) {
    const { hinted_stones, hinted_move: cell } = this.attempt ?? {};
    return {
      ringed: hinted_stones,
      badges: cell ? [{ cell, kind: "best", text: "Hint", spoken: "hint" }] : [],
      aim: board.is_open ? board.to_move : null,
    };
  }
}
