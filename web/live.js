// A tournament as it runs. It only asks the server, which only reads the tournament's folder.
import { Board, cellNames, inTurn } from "./board.js";
import { byId, clockFace, control, element, refill, shape } from "./dom.js";

/**
 * Each pair is Black's, then White's.
 * @typedef {{number: number, names: string[], width: number, height: number, moves: string, evals: (string | null)[], used: number[], left: (number | null)[]}} UnderWay
 * @typedef {{
 *   error?: string, state: keyof typeof STATES, revision: number, under_way: UnderWay[], title: string | null, notes: string[],
 *   standings: {rows: string[][], text_columns: number[]} | null, sprt: {bounds: number[], path: number[], pairs: number} | null,
 *   recent: {number: number, names: string[], verdict: string, moves: number}[]
 * }} News
 */

const INTERVAL = 200;
const MOST_TABLES = 16;
/** @type {{frame: HTMLElement, heading: HTMLElement, board: Board, shown: string, number: number}[]} */
const tables = [];
const STATES = {
  empty: "No tournament has begun in this folder yet.",
  running: "It is running.",
  finished: "It has ended: all its games are played.",
  stopped: "It was stopped before its end. The same command resumes it.",
  killed: "Its runner was killed, or its machine went down. The same command resumes it.",
};
let shownRevision = -1;

/**
 * @param {number} seat
 * @param {string} name
 */
function player(seat, name) {
  return element(
    "span",
    {},
    element("span", { class: `dot ${seat ? "white" : "black"}`, role: "img", "aria-label": seat ? "White" : "Black" }),
    name,
  );
}

function addTable() {
  const [heading, wood] = [element("div"), element("div")];
  const table = {
    frame: element("article", { class: "table" }, heading, wood),
    heading,
    board: new Board(wood),
    shown: "",
    number: 0,
  };
  tables.push(table);
  byId("tables").append(table.frame);
  return table;
}

/**
 * A game keeps its table, a new one takes a table that has come free, and the others are hidden.
 * @param {UnderWay[]} games
 */
function showGames(games) {
  const isFree = (/** @type {typeof tables[0]} */ table) => !games.some((game) => game.number === table.number);
  for (const { number, names, width, height, moves, evals, used, left } of games) {
    const table = tables.find((one) => one.number === number) ?? tables.find(isFree) ?? addTable();
    const cells = cellNames(moves);
    const seat = (/** @type {number} */ index) =>
      element(
        "p",
        { class: `seat${cells.length % 2 === index ? " acting" : ""}` },
        player(index, names[index]),
        element("span", { class: "note" }, evals[index] && `eval ${evals[index]}`),
        element(
          "span",
          { class: "clock", title: left[index] === null ? "Time used" : "Time left" },
          clockFace(left[index] ?? used[index]),
        ),
      );
    refill(table.heading, element("h3", {}, `Game ${number}, move ${cells.length}`), seat(0), seat(1));
    if (table.shown !== moves || table.number !== number)
      table.board.show({ width, height, stones: inTurn(cells), last: cells.at(-1) });
    [table.number, table.shown] = [number, moves];
  }
  for (const table of tables) table.frame.hidden = isFree(table);
}

/** @param {NonNullable<News["sprt"]>} sprt */
function showPath({ bounds: [lower, upper], path, pairs }) {
  const down = (/** @type {number} */ ratio) =>
    `${90 - (80 * (Math.max(lower, Math.min(upper, ratio)) - lower)) / (upper - lower)}%`;
  const across = (/** @type {number} */ index) => `${(100 * index) / path.length}%`;
  const level = (/** @type {number} */ ratio) =>
    shape("line", { class: ratio ? "cursor" : "zero", x1: 0, x2: "100%", y1: down(ratio), y2: down(ratio) });
  const stroke = (/** @type {number} */ ratio, /** @type {number} */ index) =>
    shape("line", {
      class: "curve",
      x1: across(index),
      y1: down(path[index - 1] ?? 0),
      x2: across(index + 1),
      y2: down(ratio),
    });
  const now = `LLR ${(path.at(-1) ?? 0).toFixed(2)} after ${pairs} pairs`;
  const labels = [
    shape("text", { x: 4, y: down(upper), dy: -4 }, `H1 is accepted at ${upper.toFixed(2)}`),
    shape("text", { x: 4, y: down(lower), dy: 13 }, `H0 is accepted at ${lower.toFixed(2)}`),
  ];
  refill(
    byId("path"),
    shape(
      "svg",
      { class: "graph", role: "img", "aria-label": now },
      ...[lower, 0, upper].map(level),
      ...labels,
      ...path.map(stroke),
    ),
    element("p", { class: "note" }, now),
  );
}

/** @param {News} news */
function showResults({ title, standings, notes, sprt, recent }) {
  byId("title").textContent = title ?? "Tournament";
  byId("results").hidden = byId("finished").hidden = !standings;
  byId("test").hidden = !sprt;
  if (!standings) return;
  const [headings, ...rows] = standings.rows;
  const line = (/** @type {string} */ tag, /** @type {string[]} */ row) =>
    element(
      "tr",
      {},
      ...row.map((text, column) =>
        element(
          tag,
          { class: standings.text_columns.includes(column) && "text", "data-heading": headings[column] },
          text,
        ),
      ),
    );
  refill(
    byId("standings"),
    element("thead", {}, line("th", headings)),
    element("tbody", {}, ...rows.map((row) => line("td", row))),
  );
  refill(byId("notes"), ...notes.map((note) => element("p", {}, note)));
  if (sprt) showPath(sprt);
  // A list that moved under the pointer would open the wrong game.
  if (byId("recent").matches(":hover") && byId("recent").children.length) return void (shownRevision = -1);
  const link = (/** @type {News["recent"][0]} */ { number, names, verdict, moves }) =>
    element(
      "a",
      { class: "game", href: `index.html?game=${number}`, "data-key": number },
      element("span", { class: "note" }, `${number}. ${verdict}, in ${moves} moves`),
      player(0, names[0]),
      player(1, names[1]),
    );
  refill(byId("recent"), ...recent.map((game) => element("li", {}, link(game))));
}

/** @param {News} news */
function show(news) {
  const { under_way: games, state, revision, error } = news;
  if (error) return `The tournament cannot be read: ${error}.`;
  if (revision !== shownRevision) {
    shownRevision = revision;
    showResults(news);
  }
  byId("playing").hidden = state !== "running";
  showGames(games.slice(0, MOST_TABLES));
  return games.length > MOST_TABLES
    ? `It is running, and the first ${MOST_TABLES} games under way are shown.`
    : STATES[state];
}

function showLostConnection() {
  // A new server counts its revisions anew.
  shownRevision = -1;
  byId("playing").hidden = true;
  return "The connection to fivefold is lost. Start “fivefold serve” again, and this page goes on.";
}

byId("pick").addEventListener("submit", (event) => {
  event.preventDefault();
  location.href = `index.html?game=${control("number").value}`;
});
for (;;) {
  const news = fetch("api/tournament", { method: "POST" }).then((response) => response.json());
  const state = await news.then(show, showLostConnection);
  if (byId("state").textContent !== state) byId("state").textContent = state;
  await new Promise((resolve) => setTimeout(resolve, INTERVAL));
}
