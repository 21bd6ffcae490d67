// A board that steps through one game. Text only ever reaches the page as text nodes.
/* exported Replay */
"use strict";

/**
 * `times` and `evals` belong to the last so many moves: the opening has none.
 * @typedef {{moves: string, times: number[], evals: (string | null)[]}} Played
 * @typedef {{name: string, x: number, y: number, side: string, time?: number, score?: string | null}} Move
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
  static GRAPH = { width: 500, height: 80 };

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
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
      draw(board, "text", { x: -0.85, y }, String(y + 1));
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

  /**
   * @param {Played} game
   * @param {string} caption
   */
  load(game, caption) {
    const names = cellNames(game.moves);
    const opening = names.length - game.times.length;
    this.moves = names.map((name, index) => ({
      name,
      x: name.charCodeAt(0) - 97,
      y: Number(name.slice(1)) - 1,
      side: index % 2 ? "white" : "black",
      time: game.times[index - opening],
      score: game.evals[index - opening],
    }));
    byId("caption").textContent = caption;
    byId("moves").replaceChildren();
    this.moves.forEach(({ name, side, time, score }, index) => {
      const stone = side === "black" ? "B" : "W";
      const cells = [index + 1, `${stone} ${name}`, time === undefined ? "book" : (score ?? ""), time ?? ""];
      addRow(byId("moves"), cells, [1], () => this.show(index + 1));
    });
    this.show(names.length);
  }

  /** @param {number} count The stones to have on the board. */
  show(count) {
    this.shown = Math.max(0, Math.min(count, this.moves.length));
    this.stones.replaceChildren();
    this.moves.slice(0, this.shown).forEach(({ x, y, side }, index) => {
      const stone = draw(this.stones, "g", { class: `stone ${side}${index + 1 === this.shown ? " latest" : ""}` });
      draw(stone, "circle", { cx: x, cy: y, r: 0.45 });
      draw(stone, "text", { x, y }, String(index + 1));
      stone.addEventListener("click", () => this.show(index + 1));
    });
    byId("status").textContent = `Move ${this.shown} of ${this.moves.length}`;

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
    graph.replaceChildren();
    draw(graph, "line", { class: "grid", x1: 0, x2: width, y1: height / 2, y2: height / 2 });
    draw(graph, "line", { class: "range", x1: across(this.shown), x2: across(this.shown), y1: 0, y2: height });
    for (const [side, sign] of /** @type {const} */ ([["black", 1], ["white", -1]])) {
      const points = this.moves.flatMap((move, index) => {
        if (move.side !== side || !move.score) return [];
        // Engines' scales differ, so large values are squeezed rather than measured.
        const lead = move.score.includes("M") ? (move.score.startsWith("-") ? -1 : 1) : Math.tanh(Number(move.score) / 500);
        return [[across(index + 1), height / 2 - sign * lead * (height / 2 - 4)]];
      });
      draw(graph, "polyline", { points: points.join(" ") });
      for (const [cx, cy] of points) draw(graph, "circle", { class: side, cx, cy, r: 3 });
    }
  }
}
