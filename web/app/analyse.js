// The Analyse tab: the engine's best lines, the tools, and the database.
import { byId, capital, control, counted, element, percent, refill } from "../dom.js";
import { CommentBox } from "./comment.js";
import { DatabaseMoves, provenBadges } from "./database.js";
import { Explorer } from "./explorer.js";
import { describe, notify, showStatus } from "./messages.js";
import { addOptions } from "./new-game.js";
import { recall, remember } from "./settings.js";
import { SetUp } from "./setup.js";
import { Tree } from "./tree.js";

/** @typedef {Extract<Rust.Found, {found: "lines"}>} Analysis */

/** @type {Record<string, string>} */
const ADVICE = { exclude: "click the cells that the engine should leave out", label: "click a cell to write on it" };
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {Rust.Line} line */
function outlook({ chance, moves_to_end }) {
  if (moves_to_end === null) return { short: percent(chance), long: percent(chance) };
  return { short: `${chance ? "W" : "L"}${moves_to_end}`, long: `${chance ? "Win" : "Loss"} in ${moves_to_end}` };
}

/** @implements {Tab} */
export class Analyse {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   * @param {Rust.Menu} menu
   */
  constructor(session, stage, menu) {
    this.session = session;
    this.stage = stage;
    this.tree = new Tree(session, () => !byId("analyse").hidden && !session.view.set_up && !stage.line?.isPinned);
    this.comment = new CommentBox(session, () => stage.glimpse(null));
    this.database = new DatabaseMoves((cell) => this.play(cell));
    this.explorer = new Explorer(session, stage, (cell) => this.play(cell));
    this.setUp = new SetUp(session, () => stage.draw());
    /** @type {Rust.Line[]} */
    this.lines = [];
    /** @type {string[]} */
    this.excluded = [];
    /** The position that the excluded cells belong to. */
    this.position = "";
    /** The last search ended without a result, as when a click was made or the server was stopped. */
    this.isInterrupted = false;
    this.tool = "";
    this.frame = 0;

    for (const id of ["rule", "set-rule"]) addOptions(byId(id), menu.rules);
    const [isOn, count, time] = ["engine-on", "line-count", "think-for"].map(control);
    const duration = (/** @type {number} */ millis) =>
      millis < 60000 ? `${millis / 1000} s` : `${millis / 60000} min`;
    addOptions(
      count,
      menu.line_counts.map((lines) => [lines, counted(lines, "line")]),
    );
    addOptions(
      time,
      menu.analysis_millis.map((millis) => [millis, duration(millis)]),
    );
    addOptions(time, [["", "No limit"]]);
    [isOn.checked, count.value, time.value] = recall("analysis") ?? menu.analysis;
    for (const setting of [isOn, count, time]) {
      setting.addEventListener("change", () => {
        remember("analysis", [isOn.checked, count.value, time.value]);
        this.search();
      });
    }
    for (const button of byId("tools").querySelectorAll("[data-tool]")) {
      button.addEventListener("click", () => {
        this.pick(button.getAttribute("data-tool") ?? "");
        notify(ADVICE[this.tool] ?? "");
      });
    }
    byId("lines").addEventListener("pointerleave", () => stage.glimpse(null));
    // A button that is replaced between its press and its release gets no click.
    byId("lines").addEventListener("pointerdown", ({ pointerType, target }) => {
      if (pointerType === "mouse") /** @type {Element} */ (target).closest("button")?.click();
    });
    this.leave();
  }

  leave() {
    this.pick("move");
    this.comment.update(null);
  }

  /**
   * While stones are being set up, the board does not show the game.
   * @param {number} by
   */
  step(by) {
    const { set_up, cursor, tree } = this.session.view;
    if (!set_up && cursor.depth !== (by < 0 ? 0 : tree.line.length)) this.interrupt();
    return Boolean(set_up);
  }

  /** The search is about to be out of date. It takes a while to end, and its processors show the new position sooner. */
  interrupt() {
    this.isInterrupted ||= Boolean(this.session.thought);
    this.session.abandon();
    cancelAnimationFrame(this.frame);
  }

  /** @param {string} tool */
  pick(tool) {
    this.tool = tool;
    for (const button of byId("tools").querySelectorAll("[data-tool]"))
      button.ariaPressed = String(button.getAttribute("data-tool") === tool);
  }

  /** @type {Tab["update"]} */
  update(view, hasMoved) {
    if (this.position !== view.link) this.excluded = [];
    this.position = view.link;
    if (hasMoved || this.isInterrupted) this.search();
    showStatus(describe(view));
    this.setUp.update(view);
    this.comment.update(view.set_up ? null : view);
    this.tree.update(view);
    this.database.update(view);
    this.explorer.update(view);
  }

  async search() {
    const { session } = this;
    const { board, link, set_up, tree } = session.view;
    const isOn = control("engine-on").checked || tree.proof?.needs_search;
    const lines = Number(control("line-count").value);
    session.abandon();
    this.isInterrupted = false;
    byId("lines").style.setProperty("--lines", String(lines));
    byId("engine").hidden = !isOn;
    this.showLines(null, true);
    if (!board.is_open || set_up || !isOn) return;
    const millis = Number(control("think-for").value) || null;
    const found = await session.think(
      { job: "analyze", game: link, lines, millis, excluded: this.excluded },
      (progress) => this.showLines(/** @type {Analysis} */ (progress), false),
    );
    if (found?.found === "lines") this.showLines(found, true);
    this.isInterrupted = !session.isReachable;
  }

  /**
   * The first depths come faster than a screen can show them.
   * @param {Analysis | null} analysis
   * @param {boolean} isDone
   */
  showLines(analysis, isDone) {
    const isFirst = !this.lines.length;
    this.lines = analysis?.lines ?? [];
    cancelAnimationFrame(this.frame);
    if (isFirst || isDone) this.drawLines(analysis, isDone);
    else this.frame = requestAnimationFrame(() => this.drawLines(analysis, isDone));
  }

  /**
   * @param {Analysis | null} analysis
   * @param {boolean} isDone
   */
  drawLines(analysis, isDone) {
    const { view } = this.session;
    if (byId("analyse").hidden || view.set_up) return;
    const row = (/** @type {Rust.Line} */ line, /** @type {number} */ rank) => {
      const move = (/** @type {string} */ cell, /** @type {number} */ index) =>
        element(
          "button",
          {
            class: "move",
            // One stop for each line is enough for a keyboard, since the arrow keys step through it.
            tabindex: index > 0 && -1,
            "data-key": `${rank}-${index}`,
            pointermove: (event) => event.pointerType === "mouse" && this.stage.glimpse(line.pv.slice(0, index + 1)),
            click: () => this.stage.preview({ cells: line.pv, shown: index + 1, isPinned: true }),
          },
          cell,
        );
      return element(
        "li",
        { class: "line" },
        element("span", { class: "chance" }, outlook(line).long),
        element("span", { class: "pv" }, ...line.pv.map(move)),
      );
    };
    refill(byId("lines"), ...this.lines.map(row));
    this.database.showProof(view, this.lines[0], isDone && Boolean(analysis));
    byId("effort").textContent = analysis
      ? `depth ${analysis.depth}, ${COMPACT.format(analysis.nodes)} nodes${isDone ? "" : "…"}`
      : "";
    byId("effort").title = analysis ? `${analysis.nodes} positions in ${analysis.millis} ms` : "";
    byId("whose").textContent = view.board.is_open ? `${capital(view.board.to_move)}'s chances` : "";
    this.stage.draw();
  }

  /**
   * Goes to the move if the tree has it, and otherwise adds it.
   * @param {string} cell
   */
  async play(cell) {
    const { session } = this;
    this.interrupt();
    const known = !session.moving && session.view.tree.next.find((branch) => branch.cell === cell);
    const refusal = await this.stage.expect(cell, () =>
      known
        ? session.look({ branch: { depth: session.view.cursor.depth, name: known.name } })
        : session.edit({ moves: [cell] }),
    );
    if (refusal && this.isInterrupted && !byId("analyse").hidden) this.search();
  }

  /** @param {string} cell */
  point(cell) {
    const { view } = this.session;
    if (view.set_up) return this.setUp.point(cell);
    if (this.tool === "move") return void this.play(cell);
    if (this.tool === "exclude") {
      this.excluded = this.excluded.includes(cell)
        ? this.excluded.filter((other) => other !== cell)
        : [...this.excluded, cell];
      return void this.search();
    }
    const text = prompt(`The label of ${cell}:`, new Map(view.tree.labels).get(cell) ?? "");
    if (text !== null) this.session.edit({ label: { cell, text } }, view.at);
  }

  /** @type {Tab["scene"]} */
  scene({ tree: { next, labels, database }, board, play, set_up }) {
    if (set_up) return this.setUp.scene(set_up);
    /** @type {(cell: string | null, kind: Badge["kind"], text: string | null, spoken?: string) => Badge[]} */
    const badge = (cell, kind, text, spoken) => (cell && text ? [{ cell, kind, text, spoken: spoken ?? text }] : []);
    const chances = (/** @type {Rust.Line} */ line, /** @type {number} */ rank) =>
      [line.pv[0], ...line.twins].flatMap((cell) =>
        badge(cell, rank ? "good" : "best", outlook(line).short, `${rank ? "" : "best move, "}${outlook(line).long}`),
      );
    const badges = [
      ...next.flatMap(({ cell, colour }) => badge(cell, "next", colour, "a next move")),
      ...(database ?? []).flatMap(({ cell, result, proven }) => badge(cell, "label", proven ? null : result)),
      ...labels.flatMap(([cell, text]) => badge(cell, "label", text)),
      ...this.explorer.badges(),
      ...play.offers.flatMap((cell) => badge(cell, "offer", "5", "offered")),
      ...this.lines.flatMap(chances),
      ...provenBadges(database ?? []),
      ...this.explorer.departureBadges(),
      ...this.excluded.flatMap((cell) => badge(cell, "excluded", "excluded")),
    ];
    return { badges, aim: this.tool === "move" && board.is_open ? board.to_move : null };
  }
}
