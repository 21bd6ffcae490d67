// Who is ahead, move by move.
import { refill, shape } from "./dom.js";

/**
 * `lead` is Black's advantage, from -1 to 1. The moves with the same `curve` are joined.
 * @typedef {{lead?: number, curve: number, fault?: string | null}} GraphPoint
 */

/**
 * @param {HTMLElement} frame
 * @param {GraphPoint[]} moves
 * @param {number} shown
 * @param {(count: number) => void} onPick
 */
export function drawGraph(frame, moves, shown, onPick) {
  const across = (/** @type {number} */ move) => `${(100 * move) / (moves.length + 1)}%`;
  const down = (/** @type {number} */ lead) => `${50 - 36 * lead}%`;
  const points = moves.flatMap(({ lead, curve, fault }, index) =>
    lead === undefined ? [] : [{ x: across(index + 1), y: down(lead), curve, fault, index }],
  );
  const strokes = points.flatMap(({ x, y, curve }, index) => {
    const next = points.slice(index + 1).find((point) => point.curve === curve);
    return next ? [shape("line", { class: "curve", x1: x, y1: y, x2: next.x, y2: next.y })] : [];
  });
  const pick = (/** @type {MouseEvent} */ event) => {
    const box = frame.getBoundingClientRect();
    onPick(Math.min(moves.length, Math.round(((event.clientX - box.left) / box.width) * (moves.length + 1))));
  };
  const parts = [
    ...[-1, 0, 1].map((lead) =>
      shape("line", { class: lead ? "grid" : "zero", x1: 0, x2: "100%", y1: down(lead), y2: down(lead) }),
    ),
    shape("text", { x: 4, y: down(1), dy: -7 }, "Black wins"),
    shape("text", { x: 4, y: down(-1), dy: 15 }, "White wins"),
    shape("line", { class: "cursor", x1: across(shown), x2: across(shown), y1: 0, y2: "100%" }),
    ...strokes,
    ...points.map(({ x, y, fault, index }) =>
      shape("circle", {
        class: `${index % 2 ? "white" : "black"}${fault ? " faulty" : ""}`,
        cx: x,
        cy: y,
        r: fault ? 5.5 : 2.5,
      }),
    ),
  ];
  refill(
    frame,
    points.length > 0 &&
      shape(
        "svg",
        { class: "graph", role: "img", "aria-label": "Who is ahead: up favours Black", click: pick },
        ...parts,
      ),
  );
}
