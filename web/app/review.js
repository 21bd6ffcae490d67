// The Review tab: the game's graph, and its mistakes with their reasons.
import { byId, control, refill } from "../dom.js";
import { drawGraph } from "../graph.js";
import { mistakeList, reviewPoints } from "../mistakes.js";
import { describe } from "./analyse.js";
import { notify, showStatus } from "./session.js";

const MILLIS_A_MOVE = 200;

/** @implements {Tab} */
export class Reviewer {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** @type {Kept["review"] | undefined} The one that is listed. */
    this.listed = undefined;
    byId("start-review").addEventListener("click", () =>
      session.thought ? session.show(session.view, false) : this.start(),
    );
  }

  /** It takes the line that is shown, to its end. */
  async start() {
    const { session } = this;
    await session.go(({ path }) => ({ depth: path.length }));
    const { game, given, at, line, moves, is_from_empty_board } = session.view;
    if (!moves || !is_from_empty_board)
      return notify("only a game of moves from the empty board can be reviewed", true);
    const progress = /** @type {HTMLProgressElement} */ (byId("review-progress"));
    [progress.hidden, progress.value, byId("start-review").textContent] = [false, 0, "Stop"];
    showStatus("Reviewing the game…");
    const found = await session.think(
      { job: "review", game, given, millis: MILLIS_A_MOVE },
      ({ done, planned }) => (progress.value = done / planned),
    );
    const depths = [0, ...line.flatMap(({ own }, index) => (own.cell ? [index + 1] : []))];
    if (!found) return void (session.thought || byId("review").hidden || this.update(session.view));
    session.kept.review = { at, depths, found };
    this.goTo(found.worst ?? found.moves.length);
  }

  /** @param {number} count The moves to have on the board. */
  goTo(count) {
    const { review } = this.session.kept;
    return this.session.go(() => (review ? { ...review.at, depth: review.depths[count] } : {}));
  }

  /** @param {number} number */
  async retry(number) {
    const { session } = this;
    await this.goTo(number - 1);
    Object.assign(session.kept.play, { engineSeat: 1 - session.view.turn.seat, clock: null });
    session.kept.tab = "play";
    session.show(session.view, true);
    notify("find a better move. The game as it was played stays in the tree");
    this.stage.reveal();
  }

  /** @param {View} view */
  update(view) {
    const { review } = this.session.kept;
    byId("review-progress").hidden = true;
    byId("review-about").hidden = Boolean(review);
    byId("start-review").textContent = review ? "Review again" : "Review the game";
    byId("start-review").classList.toggle("primary", !review);
    control("start-review").disabled = view.at.path.length === 0;

    const { game, path, depth } = view.at;
    const isInGame =
      review?.at.game === game && path.slice(0, depth).every((index, at) => index === review.at.path[at]);
    const shown = isInGame ? review.depths.indexOf(depth) : -1;
    const move = review?.found.moves[shown - 1];
    showStatus(move?.verdict ? `Move ${shown}, ${move.move}: ${move.verdict}.` : describe(view));
    if (move?.why) notify(move.why.sentence.slice(0, -1));
    drawGraph(byId("graph"), review ? reviewPoints(review.found) : [], shown, (count) => this.goTo(count));
    if (this.listed !== review) this.list(review);
  }

  /** @param {Kept["review"]} review */
  list(review) {
    this.listed = review;
    const show = async (/** @type {number} */ number) => {
      await this.goTo(number);
      this.stage.reveal();
    };
    /** @type {Parameters<typeof mistakeList>[1]["line"]} */
    const line = async (number, cells, ringed, shown) => {
      await this.goTo(number - 1);
      showStatus(`A line in place of move ${number}.`);
      notify("step through it with the arrows below the board");
      this.stage.preview({ cells, ringed, shown, isPinned: true });
    };
    refill(
      byId("mistakes"),
      ...(review ? mistakeList(review.found, { show, line, retry: (number) => this.retry(number) }) : []),
    );
  }

  step() {
    if (this.session.thought) notify("the review is still running");
    return Boolean(this.session.thought);
  }

  /** @param {string} cell */
  point(cell) {
    if (this.step()) return;
    this.session.edit({ moves: [cell] });
  }

  /** @type {Tab["scene"]} */
  scene({ to_move, ending }) {
    return { aim: ending ? null : to_move };
  }
}
