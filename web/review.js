// The page of one review.
import { byId } from "./dom.js";
import { Replay } from "./replay.js";
import { showReview } from "./review-board.js";

/** @type {import("./review-board.js").BoardReview} */
const review = JSON.parse(byId("data").textContent ?? "");
const replay = new Replay(review.board);
showReview(replay, review, "", "");
Replay.onLink((number) => replay.show(number("move") ?? review.moves.length));
