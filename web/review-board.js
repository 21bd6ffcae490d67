// Joins a review's list of mistakes to its board.
import { byId, percent, refill } from "./dom.js";
import { mistakeList, reviewPoints } from "./mistakes.js";

/** @typedef {Review & {board: {width: number, height: number, flipped: boolean, five: string[]}}} BoardReview */

/**
 * @param {import("./replay.js").Replay} replay
 * @param {BoardReview} review
 * @param {string} link What a link to one of its moves says before the move.
 * @param {string} caption
 */
export function showReview(replay, review, link, caption) {
  const { five, ...size } = review.board;
  const moves = reviewPoints(review).map((point, index) => ({
    ...point,
    name: review.moves[index].move,
    columns: [percent((point.lead + 1) / 2)],
  }));
  replay.size = size;
  replay.load({ moves, five, link }, caption);

  /** @type {typeof replay.show} */
  const reveal = (count, line) => {
    replay.show(count, line);
    replay.reveal();
  };
  refill(
    byId("mistakes"),
    ...mistakeList(review, {
      show: reveal,
      line: (number, cells, ringed, shown) => reveal(number - 1, { cells, ringed, shown }),
    }),
  );
}
