// An open database's moves, and the winner's answer where it holds a proof.
import { byId, capital, element, refill } from "../dom.js";

/** @param {[boolean, number]} proven */
function provenWords([wins, moves]) {
  return `proven ${wins ? "win" : "loss"} within ${moves}`;
}

/**
 * Names a position, whatever the order of its moves.
 * @param {Rust.BoardView} board
 * @param {{cell: string, colour: Rust.BoardView["to_move"]}[]} added
 */
function positionKey({ rule, size, stones }, ...added) {
  return [rule, size, ...[...stones, ...added].map(({ cell, colour }) => cell + colour).sort()].join();
}

/**
 * @param {Rust.KnownMove[]} moves
 * @returns {Badge[]}
 */
export function provenBadges(moves) {
  return moves.flatMap(({ cell, proven }) => {
    if (!proven) return [];
    const [wins, count] = proven;
    return { cell, kind: wins ? "won" : "lost", text: `${wins ? "W" : "L"}${count}`, spoken: provenWords(proven) };
  });
}

export class DatabaseMoves {
  /** @param {(cell: string) => void} play */
  constructor(play) {
    this.play = play;
    /** @type {string | null} */
    this.answer = null;
    /** @type {Set<string>} The positions after the winning answers that the engine has found. */
    this.won = new Set();
    byId("play-answer").addEventListener("click", () => this.answer && play(this.answer));
  }

  /** @param {Rust.View} view */
  update({ tree: { database, proof } }) {
    byId("database-moves").hidden = !database;
    const row = (/** @type {Rust.KnownMove} */ { cell, result, proven, text, comment }) =>
      element(
        "li",
        { class: comment ? "commented" : null },
        element("button", { class: "move other", click: () => this.play(cell) }, cell),
        ` ${[proven ? provenWords(proven) : result, text].filter(Boolean).join(" ")} `,
        element("span", { class: "note" }, comment),
      );
    const lack = proof?.is_stored
      ? "The file holds the result here, and leaves the moves to the engine."
      : "The database knows no move here.";
    const none = element("li", { class: "note" }, lack);
    if (database) refill(byId("database-moves"), ...(database.length ? database.map(row) : [none]));
  }

  /**
   * @param {Rust.View} view
   * @param {Rust.Line | undefined} best The engine's best line so far.
   * @param {boolean} isDone Whether its search has ended.
   */
  showProof({ board, tree: { proof } }, best, isDone) {
    byId("proof").hidden = !proof;
    if (!proof) return;
    const winner = capital(proof.winner);
    const found = best && best.moves_to_end !== null && best.chance > 0 ? best.pv[0] : null;
    this.answer = proof.answer ?? (proof.needs_search ? found : null);
    if (found && proof.needs_search) this.won.add(positionKey(board, { cell: found, colour: proof.winner }));
    const prover = proof.is_stored ? "file" : this.won.has(positionKey(board)) && "engine";
    const verdict = prover
      ? `The ${prover} proves that ${winner} wins.`
      : `The file proves ${winner}'s win earlier in this line, but not here.`;
    let words = `${verdict} Click any defence.`;
    if (this.answer) words = `${winner} wins, as ${proof.answer ? "the file" : "the engine"} proves:`;
    else if (proof.needs_search)
      words = isDone ? `The engine found no win for ${winner} in this time.` : `Looking for ${winner}'s win…`;
    byId("proof-words").textContent = words;
    Object.assign(byId("play-answer"), { hidden: !this.answer, textContent: `Play ${this.answer}` });
  }
}
