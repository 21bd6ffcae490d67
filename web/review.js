// Joins a review's list of mistakes to its board.
import { byId, percent, refill } from "./dom.js";
import { mistakeList, reviewPoints } from "./mistakes.js";
import { Replay } from "./replay.js";

/** @type {Review & {board: {width: number, height: number, flipped: boolean, five: string[]}}} */
const review = JSON.parse(byId("data").textContent ?? "");
const { five, ...size } = review.board;
const replay = new Replay(size);
const moves = reviewPoints(review).map((point, index) => ({
  ...point,
  name: review.moves[index].move,
  columns: [percent((point.lead + 1) / 2)],
}));
replay.load({ moves, five, link: "" }, "");

/** @type {Replay["show"]} */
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
Replay.onLink((number) => replay.show(number("move") ?? moves.length));
