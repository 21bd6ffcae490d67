// The report's list of games. Only one page of it is ever in the document, however many there are.
/* global Replay, addRow, byId, cellNames */
"use strict";

/**
 * `times` and `evals` belong to the last so many moves: the opening has none.
 * @typedef {{
 *   number: number, players: number[], result: string, reason: string, forfeit: boolean, detail: string,
 *   moves: string, times: number[], evals: (string | null)[]
 * }} Game
 */

(() => {
  const PAGE = 24;
  /** @type {Game[]} */
  const games = JSON.parse(byId("data").textContent ?? "").filter(Boolean);
  games.sort((a, b) => a.number - b.number);
  const engine = /** @type {HTMLSelectElement} */ (byId("engine"));
  const outcome = /** @type {HTMLSelectElement} */ (byId("outcome"));
  const names = [...engine.options].slice(1).map((option) => option.text);
  const { width, height } = byId("games").dataset;
  const replay = new Replay(Number(width), Number(height));
  let listed = games;
  let chosen = 0;

  /** @param {Game} game */
  function verdict(game) {
    return `${game.result[0].toUpperCase()}${game.result.slice(1)} (${game.reason})`;
  }

  /** @param {Game} game */
  function matches(game) {
    const player = Number(engine.value);
    if (engine.value !== "" && !game.players.includes(player)) return false;
    const winner = ["black", "white"].indexOf(game.result);
    const is = (/** @type {number} */ seat) => winner >= 0 && (engine.value === "" || game.players[seat] === player);
    /** @type {Record<string, boolean>} */
    const outcomes = { won: is(winner), lost: is(1 - winner), drawn: winner < 0, forfeit: game.forfeit && is(1 - winner) };
    return outcomes[outcome.value] ?? true;
  }

  /**
   * @param {Game} game
   * @returns {Move[]}
   */
  function movesOf(game) {
    const names = cellNames(game.moves);
    const opening = names.length - game.times.length;
    return names.map((name, index) => {
      const [score, curve] = [game.evals[index - opening], index % 2];
      const columns = index < opening ? ["book", ""] : [score ?? "", game.times[index - opening]];
      if (!score) return { name, columns, curve };
      // Engines' scales differ, so large values are squeezed rather than measured.
      const lead = score.includes("M") ? (score.startsWith("-") ? -1 : 1) : Math.tanh(Number(score) / 500);
      return { name, columns, curve, lead: curve ? -lead : lead };
    });
  }

  /** @param {number} index */
  function choose(index) {
    chosen = Math.max(0, Math.min(index, listed.length - 1));
    const first = chosen - (chosen % PAGE);
    const page = listed.slice(first, first + PAGE);
    byId("page").textContent = page.length ? `${first + 1}–${first + page.length} of ${listed.length}` : "no games";
    byId("rows").replaceChildren();
    page.forEach((game, row) => {
      const cells = [game.number, ...game.players.map((player) => names[player]), verdict(game), cellNames(game.moves).length];
      addRow(byId("rows"), cells, [1, 2, 3], () => choose(first + row)).classList.toggle("chosen", first + row === chosen);
    });

    const game = listed[chosen];
    if (!game) return replay.load([], "No game matches.");
    const [black, white] = game.players.map((player) => names[player]);
    const detail = game.detail && ` The loser's fault: ${game.detail}.`;
    replay.load(movesOf(game), `Game ${game.number}: ${black} (Black) against ${white} (White). Result: ${verdict(game)}.${detail}`);
  }

  for (const select of [engine, outcome]) {
    select.addEventListener("change", () => {
      listed = games.filter(matches);
      choose(0);
    });
  }
  byId("previous-page").addEventListener("click", () => choose(chosen - PAGE));
  byId("next-page").addEventListener("click", () => choose(chosen + PAGE));
  Replay.onKey("ArrowUp", () => choose(chosen - 1));
  Replay.onKey("ArrowDown", () => choose(chosen + 1));
  choose(0);
})();
