// A review's mistakes, for the board and for the review's own page.
import { cellNames } from "./board.js";
import { capital, element, percent, scrollWithin } from "./dom.js";

const BY_SCORE = "A move marked as a mistake or a blunder is the engine's opinion. No forced win was found.";

/** @param {Review} review */
export function reviewPoints({ moves }) {
  return moves.map(({ colour, win_chance, verdict }) => ({
    lead: (colour === "black" ? 1 : -1) * (2 * win_chance - 1),
    curve: 0,
    fault: verdict,
  }));
}

/**
 * Each action gets the move's number. A line begins in the position before that move.
 * @param {Review} review
 * @param {{show: (number: number) => void, line: (number: number, cells: string[], ringed: string[], shown: number) => void, retry?: (number: number) => void}} actions
 */
export function mistakeList({ moves, worst }, { show, line, retry }) {
  const card = (
    /** @type {ReviewedMove} */ { colour, move, verdict, why, best, win_chance, best_win_chance },
    /** @type {number} */ index,
  ) => {
    const number = index + 1;
    if (!verdict || !why) return [];
    const better = cellNames(best);
    return element(
      "li",
      { class: "mistake", "data-move": number },
      element(
        "p",
        {},
        element("button", { class: "link", click: () => show(number) }, `${number}. ${capital(colour)} ${move}`),
        element("strong", {}, ` ${verdict}`),
        element("span", { class: "note" }, ` ${percent(best_win_chance)} → ${percent(win_chance)}`),
      ),
      element("p", { class: "why" }, why.sentence),
      element(
        "div",
        { class: "controls" },
        element("button", { click: () => line(number, why.line, why.stones, why.line.length) }, "Show the line"),
        element("button", { click: () => line(number, better, [], 1) }, `Better: ${better[0]}`),
        retry && element("button", { click: () => retry(number) }, "Try again"),
      ),
    );
  };
  if (worst === null) return [element("p", {}, "The engine found no mistakes.")];
  const { colour, move } = moves[worst - 1];
  const link = element("button", { class: "link", click: () => show(worst) }, `${worst}. ${capital(colour)} ${move}`);
  return [
    element("p", {}, "The worst move was ", link, "."),
    element("ol", { class: "mistakes" }, ...moves.flatMap(card)),
    ...(moves.some(({ kind }) => kind === "mistake" || kind === "blunder")
      ? [element("p", { class: "note" }, BY_SCORE)]
      : []),
  ];
}

/**
 * Picks out the card of the move of this number, if it has one.
 * @param {HTMLElement} list
 * @param {number} number
 * @param {HTMLElement} frame The part of the page that scrolls, to bring the card into view.
 */
export function markMistake(list, number, frame) {
  for (const card of list.querySelectorAll(".mistake"))
    card.ariaCurrent = card.getAttribute("data-move") === String(number) ? "true" : null;
  scrollWithin(frame, list.querySelector(".mistake[aria-current]"));
}
