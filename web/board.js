// The board that every page shows. It draws a scene and reports pointing, and judges nothing.
// Its colours are attributes, not styles, so that a copy of the picture needs no style sheet.
import { element, shape } from "./dom.js";

/** The width of the border that holds the coordinates, in cells. */
const MARGIN = 1.05;
const INK = "#4d3a17";
const [LABEL_FILL, COUNT_FILL] = ["#ead09a", "#c4e6c0"];
const ALERT = "#c21807";
const BADGE_FILLS = { best: "#0b5cad", good: "#ffffff", offer: "#5b2a86", won: "#1b6e34", lost: "#9c1c0e" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let boards = 0;

/** @param {string} pos */
export function cellNames(pos) {
  return pos.match(/[a-z]\d+/g) ?? [];
}

/**
 * @param {string[]} cells
 * @param {Colour} first
 * @returns {Scene["stones"]}
 */
export function inTurn(cells, first = "black", imagined = false) {
  const second = first === "black" ? "white" : "black";
  return cells.map((cell, index) => ({ cell, colour: index % 2 ? second : first, number: index + 1, imagined }));
}

/**
 * @param {number[]} place
 * @param {string} text
 * @param {number} size
 * @param {Record<string, string | number>} style
 */
function lettering([x, y], text, size, style) {
  // Browsers round small font sizes, so text is set large and scaled down.
  const transform = `translate(${x} ${y}) scale(${size / 20})`;
  return shape("text", { transform, y: 7, "font-size": 20, "text-anchor": "middle", ...style }, text);
}

/**
 * As much of a text as fits a cell, and its size there. The widths allow for a wide, bold font.
 * @param {string} text
 * @returns {[string, number]}
 */
function fitted(text) {
  const letters = [...text].slice(0, 5);
  const width = letters.reduce((sum, letter) => sum + (letter >= "\u2e80" || "%WM".includes(letter) ? 1 : 0.68), 0);
  return [letters.join(""), Math.min(0.5, 0.86 / Math.max(1, width))];
}

export class Board {
  /**
   * @param {HTMLElement} frame
   * @param {{point?: (cell: string, isTouch: boolean) => void}} listeners
   */
  constructor(frame, listeners = {}) {
    this.name = `board-${++boards}`;
    this.frame = frame;
    this.listeners = listeners;
    /** @type {Scene} */
    this.scene = { width: 0, height: 0, stones: [] };
    /** @type {Map<string, HTMLElement>} */
    this.cells = new Map();
    /** @type {string | null} */
    this.pointed = null;
    this.wood = shape("g");
    this.pieces = shape("g", { class: "pieces" });
    this.expected = shape("g", { class: "expected" });
    this.pointer = shape("g", { class: "pointer" });
    const font = { "font-family": "system-ui, sans-serif", "font-weight": 600 };
    this.picture = shape(
      "svg",
      { "aria-hidden": "true", ...font },
      this.shading(),
      this.wood,
      this.pieces,
      this.expected,
      this.pointer,
    );
    this.grid = element("div", {
      role: "grid",
      "aria-label": "The board. Arrow keys move, and Enter chooses a cell.",
      keydown: (event) => this.onKey(event),
      // After a click, the arrow keys should still step through the game.
      mousedown: (event) => {
        event.preventDefault();
        /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      },
      pointerleave: (event) => event.pointerType === "mouse" && this.aimAt(null),
      focusout: () => this.aimAt(null),
    });
    frame.classList.add("board");
    frame.append(this.picture, this.grid);
  }

  shading() {
    /** @type {(name: string, lit: string, dark: string) => Element} */
    const gradient = (name, lit, dark) => {
      const stops = [lit, dark].map((colour, offset) => shape("stop", { offset, "stop-color": colour }));
      return shape("radialGradient", { id: `${this.name}-${name}`, cx: 0.36, cy: 0.3, r: 0.75 }, ...stops);
    };
    return shape(
      "defs",
      {},
      gradient("black", "#5a5d63", "#0c0d0f"),
      gradient("white", "#ffffff", "#d9d6cd"),
      gradient("wood", "#efd5a0", "#e2bf7f"),
    );
  }

  /** @param {string} cell */
  place(cell) {
    const row = Number(cell.slice(1)) - 1;
    return [cell.charCodeAt(0) - 97, this.scene.flipped ? this.scene.height - 1 - row : row];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    return String.fromCharCode(97 + x) + (this.scene.flipped ? this.scene.height - y : y + 1);
  }

  layOut() {
    const { width, height } = this.scene;
    const [across, down] = [width - 1 + 2 * MARGIN, height - 1 + 2 * MARGIN];
    this.picture.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${across} ${down}`);
    this.frame.style.setProperty("--aspect", String(across / down));
    this.grid.style.inset = [down, across].map((side) => `${(100 * (MARGIN - 0.5)) / side}%`).join(" ");

    const [columns, rows] = [width, height].map((side) => [...Array(side).keys()]);
    const lines =
      columns.map((x) => `M${x} 0V${height - 1}`).join("") + rows.map((y) => `M0 ${y}H${width - 1}`).join("");
    const stars = width < 11 || height < 11 ? [] : [3, width - 4].flatMap((x) => [3, height - 4].map((y) => [x, y]));
    if (width % 2 && height % 2) stars.push([(width - 1) / 2, (height - 1) / 2]);
    const wood = { x: -MARGIN, y: -MARGIN, width: across, height: down, rx: 0.2, fill: `url(#${this.name}-wood)` };
    this.wood.replaceChildren(
      shape("rect", { class: "wood", ...wood }),
      shape("path", { d: lines, stroke: INK, "stroke-width": 0.025, opacity: 0.75 }),
      shape("rect", { width: width - 1, height: height - 1, fill: "none", stroke: INK, "stroke-width": 0.05 }),
      ...stars.map(([cx, cy]) => shape("circle", { cx, cy, r: 0.09, fill: INK })),
      ...columns.map((x) => lettering([x, height - 0.27], this.cellAt(x, 0)[0], 0.36, { fill: INK })),
      ...rows.map((y) => lettering([-0.75, y], this.cellAt(0, y).slice(1), 0.36, { fill: INK })),
    );

    this.cells.clear();
    this.pointed = null;
    this.grid.replaceChildren(
      ...rows.map((y) => element("div", { role: "row" }, ...columns.map((x) => this.target(this.cellAt(x, y))))),
    );
    this.cells.get(this.cellAt(width >> 1, height >> 1))?.setAttribute("tabindex", "0");
  }

  /** @param {string} cell */
  target(cell) {
    let isTouch = false;
    const target = element("div", {
      role: "gridcell",
      tabindex: -1,
      "data-cell": cell,
      pointerdown: (event) => (isTouch = event.pointerType === "touch"),
      click: () => this.listeners.point?.(cell, isTouch),
      pointerenter: (event) => event.pointerType === "mouse" && this.aimAt(cell),
      focus: () => {
        this.grid.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
        target.tabIndex = 0;
        this.aimAt(cell);
      },
    });
    this.cells.set(cell, target);
    return target;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const cell = /** @type {HTMLElement} */ (event.target).dataset.cell ?? "";
    const [[x, y], arrow] = [this.place(cell), ARROWS[event.key]];
    if (arrow) this.cells.get(this.cellAt(x + arrow[0], y + arrow[1]))?.focus();
    else if (event.key === "Enter" || event.key === " ") this.listeners.point?.(cell, false);
    else return;
    event.preventDefault();
  }

  /** @param {string | null} cell */
  aimAt(cell) {
    this.pointed = cell;
    this.drawPointer();
  }

  /**
   * Whether the scene invites a stone there.
   * @param {string} cell
   */
  isOpen(cell) {
    const { stones, forbidden = [], allowed } = this.scene;
    return ![...stones, ...forbidden].some((other) => other.cell === cell) && (allowed?.includes(cell) ?? true);
  }

  /**
   * Draws the stone that follows the pointer as if it had been played, and returns a function that removes it.
   * @param {string} cell
   */
  expect(cell) {
    const colour = this.scene.aim;
    if (colour && this.isOpen(cell)) this.expected.replaceChildren(this.stone({ cell, colour }));
    return () => this.expected.replaceChildren();
  }

  drawPointer() {
    const { pointed, scene } = this;
    const foul = scene.forbidden?.find(({ cell }) => cell === pointed);
    if (foul) return this.pointer.replaceChildren(...foul.lines.map((line) => this.thread(line)));
    if (!pointed || !this.isOpen(pointed) || !scene.aim) return this.pointer.replaceChildren();
    this.pointer.replaceChildren(
      this.circle(pointed, 0.46, { fill: `url(#${this.name}-${scene.aim})`, opacity: 0.45 }),
    );
  }

  /**
   * @param {string} cell
   * @param {number} r
   * @param {Record<string, string | number>} style
   */
  circle(cell, r, style) {
    const [cx, cy] = this.place(cell);
    return shape("circle", { cx, cy, r, ...style });
  }

  /**
   * A stroke through a line of stones.
   * @param {string[]} line
   */
  thread(line) {
    const [[x1, y1], [x2, y2]] = [line[0], line[line.length - 1]].map((cell) => this.place(cell));
    return shape("line", {
      x1,
      y1,
      x2,
      y2,
      stroke: ALERT,
      "stroke-width": 0.13,
      "stroke-linecap": "round",
      opacity: 0.85,
    });
  }

  /**
   * @param {string} cell
   * @param {string} stroke
   */
  cross(cell, stroke) {
    const [x, y] = this.place(cell);
    return shape("path", {
      d: `M${x - 0.2} ${y - 0.2}l.4 .4m0 -.4l-.4 .4`,
      stroke,
      "stroke-width": 0.11,
      "stroke-linecap": "round",
    });
  }

  /** @param {Scene["stones"][0]} stone */
  stone({ cell, colour, number, imagined }) {
    const [x, y] = this.place(cell);
    const ink = colour === "black" ? "#ffffff" : "#16181b";
    const isLast = cell === this.scene.last;
    const rim = imagined
      ? { stroke: BADGE_FILLS.best, "stroke-width": 0.07, "stroke-dasharray": "0.17 0.09" }
      : { stroke: "#00000055", "stroke-width": 0.02, "stroke-dasharray": "none" };
    return shape(
      "g",
      { class: `stone ${colour}${imagined ? " imagined" : ""}` },
      !imagined && shape("circle", { cx: x + 0.035, cy: y + 0.05, r: 0.465, fill: "#000", opacity: 0.22 }),
      this.circle(cell, 0.46, { fill: `url(#${this.name}-${colour})`, ...rim }),
      isLast &&
        this.circle(cell, number ? 0.37 : 0.19, {
          fill: "none",
          stroke: colour === "black" ? "#ff8a70" : ALERT,
          "stroke-width": 0.075,
        }),
      number ? lettering([x, y], String(number), number > 99 ? 0.33 : 0.42, { fill: ink }) : null,
    );
  }

  /**
   * @param {Badge} badge
   * @param {Badge} [own] The cell's own label, which the badge must not hide.
   */
  badge({ cell, kind, text }, own) {
    const [label, labelFill] = [own?.text, own?.isCount ? COUNT_FILL : LABEL_FILL];
    const [place, [short, size]] = [this.place(cell), fitted(text)];
    if (kind === "excluded")
      return shape(
        "g",
        {},
        this.circle(cell, 0.36, { fill: "none", stroke: INK, "stroke-width": 0.06 }),
        this.cross(cell, INK),
      );
    if (kind === "next")
      return this.circle(cell, 0.15, {
        fill: text === "black" ? "#16181b" : "#fff",
        stroke: INK,
        "stroke-width": 0.03,
      });
    if (kind === "label")
      return shape(
        "g",
        {},
        this.circle(cell, own?.isCount ? 0.45 : 0.38, { fill: labelFill }),
        lettering(place, short, size, { fill: "#083d73", class: "label" }),
      );
    const paint = {
      fill: BADGE_FILLS[kind],
      stroke: kind === "good" ? BADGE_FILLS.best : "#fff",
      "stroke-width": 0.04,
    };
    // A badge is square, so that nobody takes it for a stone. On a labelled cell, it is a strip below the label.
    const [x, y] = place;
    const [middle, height] = label ? [y + 0.31, 0.34] : [y, 0.68];
    return shape(
      "g",
      { class: `badge ${kind}` },
      label &&
        shape("rect", {
          x: x - 0.47,
          y: y - 0.46,
          width: 0.94,
          height: 0.9,
          rx: 0.14,
          ...paint,
          fill: labelFill,
          stroke: BADGE_FILLS.best,
        }),
      label && lettering([x, y - 0.16], ...fitted(label), { fill: "#083d73", class: "label" }),
      shape("rect", { x: x - 0.47, y: middle - height / 2, width: 0.94, height, rx: 0.14, ...paint }),
      lettering([x, middle], short, label ? Math.min(size, 0.28) : size, {
        fill: kind === "good" ? "#083d73" : "#fff",
      }),
    );
  }

  /** @param {Scene} scene */
  show(scene) {
    const old = this.scene;
    this.scene = scene;
    if (old.width !== scene.width || old.height !== scene.height || Boolean(old.flipped) !== Boolean(scene.flipped))
      this.layOut();
    const { stones, five = [], forbidden = [], foulLines = [], ringed = [], allowed } = scene;
    const taken = new Set(stones.map(({ cell }) => cell));
    const badges = [...new Map(scene.badges?.map((badge) => [badge.cell, badge])).values()];
    const shown = badges.filter(({ cell, kind }) => kind === "label" || !taken.has(cell));
    const labels = new Map(scene.badges?.filter(({ kind }) => kind === "label").map((badge) => [badge.cell, badge]));
    const tint = (/** @type {string} */ cell) => this.circle(cell, 0.3, { fill: BADGE_FILLS.best, opacity: 0.22 });
    const ring = (/** @type {string} */ cell) =>
      this.circle(cell, 0.5, { fill: "none", stroke: ALERT, "stroke-width": 0.1, class: "ring" });
    if (stones.length !== old.stones.length) this.expected.replaceChildren();
    this.pieces.replaceChildren(
      ...(allowed ?? []).map(tint),
      ...(five.length ? [this.thread(five)] : []),
      ...stones.map((stone) => this.stone(stone)),
      ...foulLines.map((line) => this.thread(line)),
      ...[...five, ...ringed].map(ring),
      ...forbidden.map(({ cell }) => this.cross(cell, ALERT)),
      ...shown.map((badge) => this.badge(badge, labels.get(badge.cell))),
    );
    this.drawPointer();
    this.describe([...new Set([...labels.values(), ...shown])]);
  }

  /** @param {Badge[]} badges */
  describe(badges) {
    const { stones, last, five, forbidden } = this.scene;
    const words = new Map([...this.cells.keys()].map((cell) => [cell, [cell]]));
    for (const { cell, colour, imagined } of stones)
      words.get(cell)?.push(`${imagined ? "imagined " : ""}${colour} stone`);
    words.get(last ?? "")?.push("last move");
    for (const cell of five ?? []) words.get(cell)?.push("in the winning five");
    for (const { cell, foul } of forbidden ?? []) words.get(cell)?.push(`forbidden: ${foul}`);
    for (const { cell, spoken } of badges) words.get(cell)?.push(spoken);
    for (const [cell, target] of this.cells) {
      const label = words.get(cell)?.join(", ") ?? "";
      if (target.ariaLabel === label) continue;
      target.ariaLabel = label;
      target.title =
        label.includes("forbidden: ") || badges.some((badge) => badge.cell === cell && badge.kind === "label")
          ? label
          : "";
    }
  }
}
