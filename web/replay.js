// A board that steps through one finished game, or through a line that leaves it.
import { Board, inTurn } from "./board.js";
import { byId, copy, element, onKey, onSteps, refill, scrollWithin } from "./dom.js";
import { drawGraph } from "./graph.js";

/** @typedef {import("./graph.js").GraphPoint & {name: string, columns: (string | number)[]}} ReplayMove */

export class Replay {
  /** @param {{width: number, height: number, flipped?: boolean}} size */
  constructor(size) {
    this.size = size;
    /** @type {{moves: ReplayMove[], five: string[], link: string}} */
    this.game = { moves: [], five: [], link: "" };
    this.shown = 0;
    /** @type {{cells: string[], ringed: string[], shown: number} | null} */
    this.line = null;
    const stoneAt = (/** @type {string} */ cell) =>
      this.game.moves.slice(0, this.shown).findIndex(({ name }) => name === cell) + 1;
    this.board = new Board(byId("board"), { point: (cell) => stoneAt(cell) && this.show(stoneAt(cell)) });

    onSteps((by) => {
      this.step(by);
      this.reveal();
    });
    byId("leave").addEventListener("click", () => this.show(this.shown + 1));
    onKey("Escape", () => this.line && this.show(this.shown + 1));
    this.copies("copy-moves", () => this.game.moves.map(({ name }) => name).join(""));
    this.copies("copy-link", () => `${location.href.split("#")[0]}#${this.game.link}move=${this.shown}`);
  }

  /**
   * @param {string} button
   * @param {() => string} text
   */
  copies(button, text) {
    byId(button).addEventListener("click", async () => {
      if (await copy(text())) byId("status").textContent = "Copied.";
    });
  }

  /**
   * Calls `open` with the address's numbers, now and whenever they change.
   * @param {(number: (name: string) => number | undefined) => void} open
   */
  static onLink(open) {
    const follow = () => {
      const parameters = new URLSearchParams(location.hash.slice(1));
      open((name) => (/^\d+$/.test(parameters.get(name) ?? "") ? Number(parameters.get(name)) : undefined));
    };
    addEventListener("hashchange", follow);
    follow();
  }

  reveal() {
    byId("board").scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Replay["game"]} game
   * @param {string} caption
   */
  load(game, caption) {
    this.game = game;
    byId("caption").textContent = caption;
    const row = (/** @type {ReplayMove} */ { name, columns, fault }, /** @type {number} */ index) => {
      const pick = () => {
        this.show(index + 1);
        this.reveal();
      };
      const move = element(
        "td",
        { class: "text" },
        element("span", { class: `dot ${index % 2 ? "white" : "black"}` }),
        name,
        fault && " ?",
      );
      return element(
        "tr",
        { class: fault ? "faulty" : null, click: pick },
        element("td", {}, index + 1),
        move,
        ...columns.map((text) => element("td", {}, text)),
      );
    };
    refill(byId("moves"), ...game.moves.map(row));
    this.show(game.moves.length);
  }

  /** @param {number} by */
  step(by) {
    if (!this.line) return this.show(this.shown + by);
    this.show(this.shown, { ...this.line, shown: Math.max(0, Math.min(this.line.shown + by, this.line.cells.length)) });
  }

  /**
   * @param {number} count The game's stones to have on the board.
   * @param {Replay["line"]} line Other moves to draw after them.
   */
  show(count, line = null) {
    const { moves, five } = this.game;
    const shown = Math.max(0, Math.min(count, moves.length));
    [this.shown, this.line] = [shown, line];
    const stones = inTurn(moves.slice(0, shown).map(({ name }) => name));
    if (line) {
      const imagined = inTurn(line.cells.slice(0, line.shown), shown % 2 ? "white" : "black", true);
      this.board.show({
        ...this.size,
        stones: [...stones.map((stone) => ({ ...stone, number: null })), ...imagined],
        ringed: line.ringed,
      });
    } else {
      this.board.show({ ...this.size, stones, last: stones.at(-1)?.cell, five: shown === moves.length ? five : [] });
    }
    const fault = moves[shown - 1]?.fault;
    byId("status").textContent = line
      ? `A line after move ${shown}: ${line.shown} of ${line.cells.length} moves. ‹ and › step through it.`
      : `Move ${shown} of ${moves.length}${fault ? `: ${fault}` : ""}`;
    byId("leave").hidden = !line;

    const rows = [...byId("moves").children];
    rows.forEach((row, index) => row.classList.toggle("chosen", !line && index + 1 === shown));
    scrollWithin(byId("move-list"), rows[Math.max(0, shown - 1)]);
    drawGraph(byId("graph"), moves, shown, (picked) => this.show(picked));
  }
}
