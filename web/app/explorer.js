// The explorer in the Analyse tab: what was played here in many games, and where they left the open library.
import { byId, capital, control, counted, element, percent, refill } from "../dom.js";
import { ExplorerFiles } from "./explorer-files.js";
import { notify, sentences, titleOf } from "./messages.js";
import { recall, remember } from "./settings.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {Tally} tally */
function resultBar({ black, draws, white }) {
  const known = black + draws + white;
  const words = `Black won ${black}, ${draws} drawn, White won ${white}`;
  const part = (/** @type {[string, number]} */ [kind, games]) => {
    const made = element("span", { class: kind }, games > known / 7 && percent(games / known));
    made.style.flexGrow = String(games);
    return made;
  };
  const parts = Object.entries({ black, draws, white }).map(part);
  return element("span", { class: "results", role: "img", "aria-label": words, title: words }, ...parts);
}

export class Explorer {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   * @param {(cell: string) => void} play
   */
  constructor(session, stage, play) {
    this.session = session;
    this.stage = stage;
    this.play = play;
    this.files = new ExplorerFiles(session, () => this.ask());
    /** @type {{id: string, cursor: Rust.Cursor, title: string, from: string} | null} Where a listed game was opened from. */
    this.before = null;
    /** The game that was open at the last update. */
    this.game = "";
    /** @type {{link: string, cell: string} | null} The move out of the library that was last clicked, and its position. */
    this.departure = null;

    control("explorer-on").checked = Boolean(recall("explorer"));
    byId("explorer-on").addEventListener("change", () => {
      remember("explorer", control("explorer-on").checked);
      this.ask();
    });
    byId("filters").addEventListener("input", () => this.ask());
    byId("filters").addEventListener("submit", (event) => event.preventDefault());
    byId("departures").addEventListener("toggle", () => this.ask());
    byId("explorer-back").addEventListener(
      "click",
      () => this.before && session.resume(this.before.id, this.before.cursor),
    );
    session.exploring = this.exploring();
  }

  /** @returns {Rust.Exploring | null} */
  exploring() {
    const { player, colour, since, opening } = /** @type {HTMLFormElement} */ (byId("filters"));
    colour.disabled = !player.value.trim();
    if (!control("explorer-on").checked) return null;
    return {
      player: player.value,
      colour: (!colour.disabled && colour.value) || null,
      since: (since.validity.valid && Number(since.value)) || null,
      opening: opening.value,
      wants_departures: /** @type {HTMLDetailsElement} */ (byId("departures")).open,
    };
  }

  async ask() {
    this.session.exploring = this.exploring();
    await this.session.refresh();
    this.update(this.session.view);
    this.stage.draw();
  }

  /** @param {Rust.View} view */
  update({ at, board, cursor }) {
    const { session } = this;
    const { exploring, explored } = session;
    byId("explorer").hidden = !exploring;
    if (!exploring || cursor.mode !== "analyse") return;
    if (this.game !== (this.game = `${session.journal.id} ${at.game}`)) this.showMoves();
    if (!explored) return void (session.isReachable && this.files.sendAgain());
    const { tally, moves, games, without_rule, other_boards, is_library, departures } = explored;
    const { player, colour, since, opening } = exploring;
    const filters = [player.trim(), colour && `as ${capital(colour)}`, since && `since ${since}`, opening];
    const chosen = filters.filter(Boolean).join(", ");
    byId("filter-words").textContent = `Files and filters${chosen && `: ${chosen}`}`;
    const elsewhere = other_boards.reduce((sum, [, count]) => sum + count, 0);
    const other = other_boards.some(([{ rule }]) => rule === board.rule) ? "another rule or size" : "another rule";
    const count =
      elsewhere === this.files.games
        ? [`these games are of ${other}, so none counts on this ${board.rule} board`]
        : [
            `${counted(tally.games, "game")} of ${board.rule} reached this position`,
            without_rule ? `the rule is assumed for ${without_rule}` : "",
            elsewhere && !tally.games ? `games of ${other} do not count` : "",
          ];
    byId("explored-count").textContent = this.files.games ? sentences(...count) : "";
    const boardButton = (/** @type {[Rust.NewGame, number]} */ [game, count]) =>
      element(
        "button",
        { class: "link", click: () => session.begin({ new: game }, { mode: "analyse" }) },
        `Explore ${counted(count, "game")} of ${game.rule} on ${game.size.replace("x", "×")}`,
      );
    refill(byId("other-boards"), ...other_boards.map(boardButton));

    const moveRow = (/** @type {[string, Tally]} */ [cell, own]) =>
      element(
        "button",
        { class: "row", "data-key": cell, click: () => this.play(cell) },
        element("strong", {}, cell),
        element("span", { class: "count" }, own.games.toLocaleString("en")),
        resultBar(own),
      );
    refill(byId("explored-moves"), ...moves.map((move) => element("li", {}, moveRow(move))));
    const gameRow = (/** @type {Rust.ExploredGame} */ { players, result, next, origin }, /** @type {number} */ index) =>
      element(
        "button",
        { class: "row", title: origin, click: () => this.openGame(index) },
        element("strong", {}, next),
        element(
          "span",
          { class: "who" },
          players.some(Boolean) && `${players.map((name) => name || "?").join(" – ")} `,
          element("span", { class: "note" }, origin),
        ),
        result,
      );
    refill(byId("explored-games"), ...games.map((game, index) => element("li", {}, gameRow(game, index))));

    Object.assign(byId("explorer-back"), {
      hidden: this.before?.from !== session.journal.id,
      textContent: this.before && `Back to ${this.before.title}`,
    });
    byId("departures").hidden = !is_library || !this.files.games;
    if (departures) this.showDepartures(departures);
  }

  /** Brings the moves and the way back into sight. */
  showMoves() {
    if (this.files.games) for (const id of ["explorer-settings", "departures"]) byId(id).removeAttribute("open");
    byId("explorer").scrollTop = 0;
  }

  /** @param {Rust.DeparturesView} departures */
  showDepartures({ stayed, left, places }) {
    const { session } = this;
    const row = (/** @type {Rust.DepartureView} */ { at, line, number, played, expected, is_opponents, games }) => {
      const go = async () => {
        if (at) await session.look({ at: { ...session.view.cursor, end: at[0], depth: at[1] } });
        this.departure = { link: session.view.link, cell: played };
        const isListed = session.explored?.moves.some(([cell]) => cell === played);
        notify([
          `${counted(games, "game")} left the library here with ${played}`,
          isListed ? "" : "it is marked “Left”, and the explorer counts it under its mirror image",
        ]);
        this.stage.draw();
        this.stage.reveal();
      };
      return element(
        "button",
        { class: "row", disabled: !at, title: line, "data-key": `${line} ${played} ${is_opponents}`, click: go },
        element("strong", {}, `${number}. ${played}`),
        element("span", { class: "count" }, `${games}×`),
        element(
          "span",
          { class: "who" },
          `${is_opponents ? "by the opponent, " : ""}in place of ${expected.join(" ")} `,
          element("span", { class: "note" }, line && `after ${line}`),
        ),
      );
    };
    byId("departed").textContent = `${counted(left, "game")} left it, and ${stayed} kept to it.`;
    refill(byId("departure-list"), ...places.map((place) => element("li", {}, row(place))));
  }

  /** @param {number} index */
  async openGame(index) {
    const { session } = this;
    if (session.moving) return;
    const { cursor, summary } = session.view;
    const { id } = session.journal;
    const reply = await session.askInTurn(() => session.ask({ ask: "listed_game", index })).catch(() => null);
    if (reply?.reply !== "source") return;
    if (await session.begin(reply.source, reply.look)) return;
    // From one listed game to the next, the way back stays the same.
    const before = this.before?.from === id ? this.before : { id, cursor, title: titleOf(summary) };
    this.before = summary.is_blank ? null : { ...before, from: session.journal.id };
    this.update(session.view);
    this.stage.reveal();
  }

  /** @returns {Badge[]} */
  departureBadges() {
    const { departure, session } = this;
    if (!session.exploring || departure?.link !== session.view.link) return [];
    return [{ cell: departure.cell, kind: "offer", text: "Left", spoken: "games left the library with this move" }];
  }

  /** @returns {Badge[]} */
  badges() {
    return (this.session.explored?.moves ?? []).map(([cell, { games }]) => ({
      cell,
      kind: "label",
      text: COMPACT.format(games),
      spoken: `played in ${counted(games, "game")}`,
      isCount: true,
    }));
  }
}
