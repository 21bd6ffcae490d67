// The report's list of games. Only one page of it is ever in the document, however many there are.
import { cellNames } from "./board.js";
import { byId, element, onKey, refill, scrollWithin } from "./dom.js";
import { Replay } from "./replay.js";

/**
 * `times` and `evals` belong to the last so many moves: the opening has none.
 * @typedef {{
 *   number: number, players: number[], result: string, verdict: string, forfeit: boolean, detail: string,
 *   moves: string, five: string[], times: number[], evals: (string | null)[]
 * }} Game
 */

const PAGE = 24;
/** @type {Game[]} */
const games = JSON.parse(byId("data").textContent ?? "").filter(Boolean);
games.sort((a, b) => a.number - b.number);
const engine = /** @type {HTMLSelectElement} */ (byId("engine"));
const outcome = /** @type {HTMLSelectElement} */ (byId("outcome"));
const names = [...engine.options].slice(1).map((option) => option.text);
const replay = new Replay({ width: Number(byId("games").dataset.width), height: Number(byId("games").dataset.height) });
let listed = games;
let chosen = 0;

/** @param {Game} game */
function matches(game) {
  const player = Number(engine.value);
  if (engine.value !== "" && !game.players.includes(player)) return false;
  const winner = ["black", "white"].indexOf(game.result);
  const is = (/** @type {number} */ seat) => winner >= 0 && (engine.value === "" || game.players[seat] === player);
  /** @type {Record<string, boolean>} */
  const outcomes = {
    won: is(winner),
    lost: is(1 - winner),
    drawn: winner < 0,
    forfeit: game.forfeit && is(1 - winner),
  };
  return outcomes[outcome.value] ?? true;
}

/** @param {Game} game */
function movesOf(game) {
  const cells = cellNames(game.moves);
  const opening = cells.length - game.times.length;
  return cells.map((name, index) => {
    const [score, curve] = [game.evals[index - opening], index % 2];
    const columns = index < opening ? ["book", ""] : [score ?? "", game.times[index - opening]];
    if (!score) return { name, columns, curve };
    // Engines' scales differ, so large values are squeezed rather than measured.
    const lead = score.includes("M") ? (score.startsWith("-") ? -1 : 1) : Math.tanh(Number(score) / 500);
    return { name, columns, curve, lead: curve ? -lead : lead };
  });
}

/**
 * @param {Game} game
 * @param {number} index
 */
function gameButton(game, index) {
  const pick = () => {
    choose(index);
    replay.reveal();
  };
  const player = (/** @type {number} */ seat) =>
    element("span", {}, element("span", { class: `dot ${seat ? "white" : "black"}` }), names[game.players[seat]]);
  const verdict = element("span", { class: "note" }, `${game.number}. ${game.verdict}`);
  return element(
    "li",
    {},
    element(
      "button",
      { class: "game", "data-key": index, "aria-current": index === chosen && "true", click: pick },
      verdict,
      player(0),
      player(1),
    ),
  );
}

/** @param {number} index */
function choose(index) {
  chosen = Math.max(0, Math.min(index, listed.length - 1));
  const first = chosen - (chosen % PAGE);
  const page = listed.slice(first, first + PAGE);
  byId("page").textContent = page.length ? `${first + 1}–${first + page.length} of ${listed.length}` : "no games";
  refill(byId("list"), ...page.map((game, row) => gameButton(game, first + row)));
  scrollWithin(byId("list"), byId("list").children[chosen - first]);

  const game = listed[chosen];
  if (!game) return replay.load({ moves: [], five: [], link: "" }, "No game matches.");
  const [black, white] = game.players.map((player) => names[player]);
  const caption = `Game ${game.number}: ${black} (Black) against ${white} (White). ${game.verdict}${game.detail && `; ${game.detail}`}.`;
  replay.load({ moves: movesOf(game), five: game.five, link: `game=${game.number}&` }, caption);
}

for (const select of [engine, outcome]) {
  select.addEventListener("change", () => {
    listed = games.filter(matches);
    choose(0);
  });
}
const [cue, crosstable] = document.querySelectorAll(".crosstable :is(.cue, .scroll)");
new ResizeObserver(() => cue.toggleAttribute("hidden", crosstable.scrollWidth <= crosstable.clientWidth)).observe(
  crosstable,
);
byId("previous-page").addEventListener("click", () => choose(chosen - PAGE));
byId("next-page").addEventListener("click", () => choose(chosen + PAGE));
onKey("ArrowUp", () => choose(chosen - 1));
onKey("ArrowDown", () => choose(chosen + 1));
Replay.onLink((number) => {
  [engine.value, outcome.value, listed] = ["", "", games];
  const wanted = new URLSearchParams(location.hash.slice(1)).get("game");
  const index = games.findIndex((game) => game.number === number("game"));
  choose(index);
  if (wanted !== null && index < 0) {
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    replay.load({ moves: [], five: [], link: "" }, `This report has no game ${wanted}. Choose one from the list.`);
  }
  replay.show(number("move") ?? Infinity);
  if (wanted !== null) byId("replay").scrollIntoView();
});
