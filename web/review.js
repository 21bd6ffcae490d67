// Joins a review's list of mistakes to its board.
/* global Replay, byId */
"use strict";

/** @typedef {{colour: string, move: string, win_chance: number, verdict: string | null, best: string}} Reviewed */

(() => {
  /** @type {Reviewed[]} */
  const moves = JSON.parse(byId("data").textContent ?? "").moves;
  const { width, height, flipped } = byId("review").dataset;
  const replay = new Replay(Number(width), Number(height), flipped !== undefined);
  replay.load(
    moves.map(({ colour, move, win_chance, verdict }) => {
      const chance = colour === "black" ? win_chance : 1 - win_chance;
      return { name: move, columns: [`${Math.round(100 * chance)}%`], lead: 2 * chance - 1, curve: 0, fault: verdict };
    }),
    "",
  );

  for (const fault of byId("faults").querySelectorAll(".fault")) {
    const number = Number(fault.getAttribute("data-move"));
    /** @type {[string, () => void][]} */
    const actions = [
      [".played", () => replay.show(number)],
      [".better", () => replay.show(number - 1, moves[number - 1].best)],
    ];
    for (const [button, action] of actions) {
      fault.querySelector(button)?.addEventListener("click", () => {
        action();
        byId("board").scrollIntoView({ block: "nearest" });
      });
    }
  }
})();
