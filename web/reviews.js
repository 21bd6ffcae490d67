// The page of a review of many games: a list that leads to each of them.
import { byId, control, element, refill } from "./dom.js";
import { Replay } from "./replay.js";
import { showReview } from "./review-board.js";

/**
 * @typedef {import("./review-board.js").BoardReview & {
 *   title: string, caption: string, result: string, date: string, opening: string,
 *   accuracy: string[], mistakes: number[], given_note: string | null,
 * }} ReviewedGame
 */

/** @type {{games: ReviewedGame[], played: number[][]}} */
const { games, played } = JSON.parse(byId("data").textContent ?? "");
const replay = new Replay(games[0].board);

const rows = games.map((game, index) =>
  element(
    "tr",
    {},
    element("td", {}, index + 1),
    element("td", { class: "text" }, element("a", { href: `#game=${index + 1}`, click: revealGame }, game.title)),
    element("td", {}, game.result),
    element("td", {}, game.accuracy.map((one) => one || "–").join(" / ")),
    element("td", {}, game.mistakes.join(" / ")),
    element("td", { class: "text" }, game.opening),
    element("td", { class: "text" }, game.date),
  ),
);

function revealGame() {
  byId("chosen").scrollIntoView();
}

function listGames() {
  const player = control("player").value;
  byId("rows").replaceChildren();
  for (const row of player === "" ? rows : played[Number(player)].map((index) => rows[index])) byId("rows").append(row);
}

control("player").addEventListener("change", listGames);
listGames();
Replay.onLink((number) => {
  const index = Math.min(Math.max(number("game") ?? 1, 1), games.length) - 1;
  const game = games[index];
  rows.forEach((row, other) => (row.ariaCurrent = other === index ? "true" : null));
  refill(byId("chosen"), `${index + 1}. ${game.title}`);
  refill(byId("given"), game.given_note);
  showReview(replay, game, `game=${index + 1}&`, game.caption);
  replay.show(number("move") ?? game.moves.length);
  if (number("game") !== undefined) revealGame();
});
