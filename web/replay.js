// A board that steps through one game. Text only ever reaches the page as text nodes.
/* exported Replay */
"use strict";

/**
 * `lead` is Black's, from -1 to 1. The graph joins the moves that have the same `curve`.
 * @typedef {{name: string, columns: (string | number)[], lead?: number, curve: number, fault?: string | null}} Move
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * @param {Element} body
 * @param {(string | number)[]} cells
 * @param {number[]} textColumns
 * @param {() => void} onClick
 */
function addRow(body, cells, textColumns, onClick) {
  const row = body.appendChild(document.createElement("tr"));
  cells.forEach((text, column) => {
    const cell = row.insertCell();
    cell.textContent = String(text);
    cell.classList.toggle("text", textColumns.includes(column));
  });
  row.addEventListener("click", onClick);
  return row;
}

/** @param {string} pos */
function cellNames(pos) {
  return pos.match(/[a-z]\d+/g) ?? [];
}

class Replay {
  static GRAPH = { width: 500, height: 110 };

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height, flipped = false) {
    this.row = (/** @type {number} */ y) => (flipped ? height - 1 - y : y);
    /** @type {Move[]} */
    this.moves = [];
    this.shown = 0;
    const board = byId("board");
    board.setAttribute("viewBox", `-1.3 -1.3 ${width + 1} ${height + 1}`);
    for (let x = 0; x < width; x++) {
      draw(board, "line", { x1: x, x2: x, y1: 0, y2: height - 1 });
      draw(board, "text", { x, y: -0.85 }, String.fromCharCode(97 + x));
    }
    for (let y = 0; y < height; y++) {
      draw(board, "line", { x1: 0, x2: width - 1, y1: y, y2: y });
      draw(board, "text", { x: -0.85, y: this.row(y) }, String(y + 1));
    }
    this.stones = draw(board, "g", {});

    /** @type {[string, string, () => number][]} */
    const steps = [
      ["first", "Home", () => 0],
      ["back", "ArrowLeft", () => this.shown - 1],
      ["forward", "ArrowRight", () => this.shown + 1],
      ["last", "End", () => this.moves.length],
    ];
    for (const [button, key, target] of steps) {
      byId(button).addEventListener("click", () => this.show(target()));
      Replay.onKey(key, () => this.show(target()));
    }
    const graph = byId("graph");
    graph.setAttribute("viewBox", `0 0 ${Replay.GRAPH.width} ${Replay.GRAPH.height}`);
    graph.addEventListener("click", (event) => {
      const box = graph.getBoundingClientRect();
      this.show(Math.round(((event.clientX - box.left) / box.width) * (this.moves.length + 1)));
    });
  }

  /**
   * @param {string} key
   * @param {() => void} action
   */
  static onKey(key, action) {
    document.addEventListener("keydown", (event) => {
      const modified = event.altKey || event.ctrlKey || event.metaKey;
      if (event.key !== key || modified || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      byId("board").scrollIntoView({ block: "nearest" });
      action();
    });
  }

  /** @param {number} index */
  static side(index) {
    return index % 2 ? "white" : "black";
  }

  /**
   * @param {Move[]} moves
   * @param {string} caption
   */
  load(moves, caption) {
    this.moves = moves;
    byId("caption").textContent = caption;
    byId("moves").replaceChildren();
    moves.forEach(({ name, columns, fault }, index) => {
      const cells = [index + 1, `${"BW"[index % 2]} ${name}${fault ? " ?" : ""}`, ...columns];
      addRow(byId("moves"), cells, [1], () => this.show(index + 1)).classList.toggle("faulty", Boolean(fault));
    });
    this.show(moves.length);
  }

  /**
   * @param {string} name
   * @param {string} style
   * @param {string} label
   */
  drawStone(name, style, label) {
    const [x, y] = [name.charCodeAt(0) - 97, this.row(Number(name.slice(1)) - 1)];
    const stone = draw(this.stones, "g", { class: `stone ${style}` });
    draw(stone, "circle", { cx: x, cy: y, r: 0.45 });
    draw(stone, "text", { x, y }, label);
    return stone;
  }

  /**
   * @param {number} count The game's stones to have on the board.
   * @param {string} line Other moves to draw after them.
   */
  show(count, line = "") {
    this.shown = Math.max(0, Math.min(count, this.moves.length));
    this.stones.replaceChildren();
    this.moves.slice(0, this.shown).forEach(({ name }, index) => {
      const style = Replay.side(index) + (index + 1 === this.shown ? " latest" : "");
      this.drawStone(name, style, line ? "" : String(index + 1)).addEventListener("click", () => this.show(index + 1));
    });
    cellNames(line).forEach((name, index) => {
      this.drawStone(name, `${Replay.side(this.shown + index)} imagined`, String(index + 1));
    });
    const fault = this.moves[this.shown - 1]?.fault;
    byId("status").textContent = line
      ? `Instead of move ${this.shown + 1}`
      : `Move ${this.shown} of ${this.moves.length}${fault ? `: ${fault}` : ""}`;

    const list = byId("move-list");
    byId("moves").querySelectorAll("tr").forEach((row, index) => {
      if (row.classList.toggle("chosen", index + 1 === this.shown)) {
        list.scrollTop = row.offsetTop - list.clientHeight / 2;
      }
    });
    this.drawGraph();
  }

  drawGraph() {
    const { width, height } = Replay.GRAPH;
    const graph = byId("graph");
    const across = (/** @type {number} */ move) => (width * move) / (this.moves.length + 1);
    const down = (/** @type {number} */ lead) => height / 2 - lead * (height / 2 - 6);
    graph.replaceChildren();
    for (const lead of [-1, 0, 1]) {
      draw(graph, "line", { class: lead ? "grid" : "zero", x1: 0, x2: width, y1: down(lead), y2: down(lead) });
    }
    draw(graph, "text", { x: 2, y: down(1) + 13 }, "Black wins");
    draw(graph, "text", { x: 2, y: down(-1) - 4 }, "White wins");
    draw(graph, "line", { class: "range", x1: across(this.shown), x2: across(this.shown), y1: 0, y2: height });
    const points = this.moves.flatMap(({ lead, curve, fault }, index) =>
      lead === undefined ? [] : [{ cx: across(index + 1), cy: down(lead), curve, fault, side: Replay.side(index) }],
    );
    for (const curve of [0, 1]) {
      const joined = points.filter((point) => point.curve === curve);
      draw(graph, "polyline", { points: joined.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    }
    for (const { cx, cy, fault, side } of points) {
      draw(graph, "circle", { class: fault ? `${side} faulty` : side, cx, cy, r: fault ? 4.5 : 3 });
    }
  }
}
