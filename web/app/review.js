// The Review tab: the game's graph, and its mistakes with their reasons.
import { byId, control, refill } from "../dom.js";
import { drawGraph } from "../graph.js";
import { markMistake, mistakeList, reviewPoints } from "../mistakes.js";
import { describe, notify, showStatus } from "./messages.js";

/** @implements {Tab} */
export class Reviewer {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** The review whose cards are in the page, as JSON. */
    this.listed = "";
    /** The number of the move that the open line begins at. */
    this.replaced = 0;
    byId("start-review").addEventListener("click", () => {
      if (!session.thought) return this.start();
      session.abandon();
      this.update(session.view);
    });
  }

  async start() {
    const { session } = this;
    const job = session.view.review_job;
    if (job?.job !== "review") return notify("only a game of moves from the empty board can be reviewed", true);
    const bar = /** @type {HTMLProgressElement} */ (byId("review-progress"));
    bar.value = 0;
    const thinking = session.think(job, (progress) => {
      if (progress.found === "count") bar.value = progress.done / progress.planned;
    });
    this.stage.preview(null);
    this.update(session.view);
    const found = await thinking;
    if (found?.found === "edit") await session.note(found.edit, job.end);
    if (byId("review").hidden) return;
    this.update(session.view);
    const review = session.view.review?.found;
    if (found && review) await this.goTo(review.worst ?? review.moves.length);
  }

  /** @param {number} count The moves to have on the board. */
  async goTo(count) {
    const { review, cursor } = this.session.view;
    this.stage.preview(null);
    if (review) await this.session.look({ at: { ...cursor, end: review.end, depth: review.depths[count] } });
  }

  /** @param {number} number */
  async retry(number) {
    await this.goTo(number - 1);
    if (await this.session.edit("try_again")) return;
    await this.session.look({ mode: "play" });
    notify("find a better move. The game as it was played stays in the tree");
    this.stage.reveal();
  }

  /** @param {Rust.View} view */
  update(view) {
    const { review, tree } = view;
    const isRunning = Boolean(this.session.thought);
    byId("review-progress").hidden = !isRunning;
    byId("review-about").hidden = Boolean(review);
    byId("start-review").textContent = isRunning ? "Stop" : review ? "Review again" : "Review the game";
    byId("start-review").classList.toggle("primary", !review);
    control("start-review").disabled = !tree.line.length;

    const isLineOpen = Boolean(this.stage.line);
    const number = isLineOpen ? this.replaced : (review?.shown ?? -1);
    const move = review?.found.moves[number - 1];
    if (isRunning) showStatus("Reviewing the game…");
    else if (isLineOpen) showStatus(`A line from move ${number}.`);
    else showStatus(move?.verdict ? `Move ${number}, ${move.move}: ${move.verdict}.` : describe(view));
    // On a phone the cards are below the board, and so out of sight.
    const areCardsBelow = byId("panel").getBoundingClientRect().top > byId("board").getBoundingClientRect().bottom;
    if (move?.why && areCardsBelow) notify(move.why.sentence);
    drawGraph(byId("graph"), review ? reviewPoints(review.found) : [], number, (count) => this.goTo(count));
    this.list(review?.found);
    markMistake(byId("mistakes"), number, byId("review"));
  }

  /** @param {Review} [review] */
  list(review) {
    if (this.listed === (this.listed = JSON.stringify(review ?? null))) return;
    const show = async (/** @type {number} */ number) => {
      await this.goTo(number);
      this.stage.reveal();
    };
    /** @type {Parameters<typeof mistakeList>[1]["line"]} */
    const line = async (number, cells, ringed, shown) => {
      await this.goTo(number - 1);
      this.replaced = number;
      this.stage.preview({ cells, ringed, shown, isPinned: true });
      this.update(this.session.view);
    };
    const retry = (/** @type {number} */ number) => this.retry(number);
    refill(byId("mistakes"), ...(review ? mistakeList(review, { show, line, retry }) : []));
  }

  /** A step would abandon the review that is running. */
  step() {
    if (this.session.thought) notify("the review is still running");
    return Boolean(this.session.thought);
  }

  /** @param {string} cell */
  point(cell) {
    if (!this.step()) this.session.edit({ moves: [cell] });
  }

  /** @type {Tab["scene"]} */
  scene({ board }) {
    return { aim: board.is_open ? board.to_move : null };
  }
}
