// The status, the notice of what just happened, and the warnings that stay until their cause is gone.
import { byId, capital, element, refill } from "../dom.js";

/** @type {Map<string, string>} */
const warnings = new Map();

/** @param {string[]} clauses */
export function sentences(...clauses) {
  return clauses.flatMap((clause) => (clause ? capital(clause) + (clause.endsWith(".") ? "" : ".") : [])).join(" ");
}

/** @param {Rust.Summary} summary */
export function titleOf({ name, title }) {
  return name || capital(title);
}

/** @param {string} text */
export function showStatus(text) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

/** @param {string | string[]} clauses */
export function notify(clauses, isError = false) {
  byId("notice").textContent = sentences(...[clauses].flat());
  byId("notice").classList.toggle("error", isError);
}

/**
 * A warning stays until it is withdrawn by an empty `text`.
 * @param {string} topic
 * @param {string} text
 */
export function warn(topic, text) {
  if ((warnings.get(topic) ?? "") === text) return;
  warnings.set(topic, text);
  refill(byId("warnings"), ...[...warnings.values()].map((text) => text && element("p", {}, sentences(text))));
}

/**
 * The status outside play.
 * @param {Rust.View} view
 */
export function describe({ ending, obstacle, board }) {
  return sentences(ending?.why ?? obstacle ?? `${board.to_move} to move`);
}
