// The board with the buttons below it, and any line that is being looked at in place of the game.
import { Board, inTurn } from "../board.js";
import { byId, control, onKey, onSteps } from "../dom.js";
import { notify } from "./messages.js";
import { recall, remember } from "./settings.js";

/** More steps than any line has. */
const ALL_THE_WAY = 1e6;

/**
 * A line that is not pinned lasts only while it is pointed at.
 * @typedef {{cells: string[], shown: number, isPinned: boolean, ringed?: string[]}} Preview
 */

export class Stage {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => Tab} tab
   */
  constructor(session, tab) {
    this.session = session;
    this.tab = tab;
    /** @type {Preview | null} */
    this.line = null;
    /** @type {Record<string, FormDataEntryValue>} */
    this.settings = {};
    this.board = new Board(byId("board"), { point: (cell, isTouch) => this.point(cell, isTouch) });

    onSteps((by) => this.step(by));
    byId("keep-line").addEventListener("click", async () => {
      const moves = this.line?.cells.slice(0, this.line.shown) ?? [];
      if (!(await session.edit({ moves }, session.view.at))) this.preview(null);
    });
    byId("leave-line").addEventListener("click", () => this.preview(null));
    onKey("Escape", () => this.preview(null));
    this.followSettings();
  }

  followSettings() {
    const form = /** @type {HTMLFormElement} */ (byId("view-form"));
    const apply = () => {
      this.settings = Object.fromEntries(new FormData(form));
      document.documentElement.dataset.theme = String(this.settings.theme);
    };
    const { theme = "", rows = "", numbers, confirms } = recall("view") ?? {};
    [form.theme.value, form.numbers.checked, form.confirms.checked] = [theme, Boolean(numbers), Boolean(confirms)];
    form.rows.value = rows;
    apply();
    form.addEventListener("change", () => {
      apply();
      remember("view", this.settings);
      this.draw();
    });
  }

  /**
   * @param {string} cell
   * @param {boolean} isTouch
   */
  point(cell, isTouch) {
    if (this.line?.isPinned) {
      this.preview(null);
      if (!this.tab().playsThroughLines) return;
    }
    const needsSecondTap = isTouch && this.settings.confirms && this.board.pointed !== cell;
    // A finger cannot hover, so a tap on a forbidden cell shows the lines of its foul.
    const isForbidden = this.session.view.board.forbidden.some((foul) => foul.cell === cell);
    if (isTouch) this.board.aimAt(needsSecondTap || isForbidden ? cell : null);
    if (needsSecondTap) return notify(`tap ${cell} again to play it`);
    this.tab().point(cell);
  }

  /**
   * Shows the stone at once, until `request` has been answered. The session may still refuse it.
   * @param {string} cell
   * @param {() => Promise<string>} request
   */
  async expect(cell, request) {
    const isFirst = !this.session.moving;
    const answer = request();
    const remove = isFirst && !this.line ? this.board.expect(cell) : null;
    return answer.finally(remove);
  }

  /** @param {number} by */
  step(by) {
    const { line, session } = this;
    if (line?.isPinned) this.preview({ ...line, shown: Math.max(0, Math.min(line.shown + by, line.cells.length)) });
    else if (!this.tab().step?.(by)) session.look({ by: Math.max(-ALL_THE_WAY, Math.min(by, ALL_THE_WAY)) });
  }

  /** @param {Preview | null} line */
  preview(line) {
    const isClosing = this.line?.isPinned && !line;
    this.line = line;
    if (isClosing) {
      notify("");
      this.tab().update(this.session.view, false);
    }
    this.draw();
    if (line?.isPinned) this.reveal();
  }

  /** On a phone the board may have scrolled away, and the words above it too. */
  reveal() {
    for (const id of ["stage", "headline"]) byId(id).scrollIntoView({ block: "nearest" });
  }

  /**
   * Shows a line while the mouse is over it, unless another line is pinned.
   * @param {string[] | null} cells
   */
  glimpse(cells) {
    if (!this.line?.isPinned && (cells || this.line))
      this.preview(cells && { cells, shown: cells.length, isPinned: false });
  }

  draw() {
    const { line } = this;
    const { view } = this.session;
    const { width, height, flipped, stones, last, five, forbidden, foul_lines, to_move } = view.board;
    const plain = stones.map((stone) => ({ ...stone, number: null }));
    const board = { width, height, flipped: this.settings.rows ? this.settings.rows === "bottom" : flipped };
    if (line) {
      this.board.show({
        ...board,
        stones: [...plain, ...inTurn(line.cells.slice(0, line.shown), to_move, true)],
        ringed: line.ringed,
      });
    } else {
      const game = { stones: this.settings.numbers ? stones : plain, last, five, forbidden, foulLines: foul_lines };
      this.board.show({ ...board, ...game, ...this.tab().scene(view) });
    }

    const pinned = line?.isPinned ? line : null;
    const [shown, length] = pinned ? [pinned.shown, pinned.cells.length] : [view.cursor.depth, view.tree.line.length];
    byId("counter").textContent = `Move ${shown} of ${length}${pinned ? " in the line" : ""}`;
    control("first").disabled = control("back").disabled = shown === 0;
    control("forward").disabled = control("last").disabled = shown === length;
    byId("keep-line").hidden = byId("leave-line").hidden = !pinned;
    // These edit the game's own position, which is not the one on the board while a line is open.
    for (const id of ["edits", "comment"]) control(id).disabled = Boolean(pinned);
    byId("steps").classList.toggle("previewing", Boolean(pinned));
  }
}
