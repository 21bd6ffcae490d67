// Where puzzles come from: our own sets, the open file, and the mistakes in a player's games.
import { byId, control, counted, element, refill } from "../dom.js";
import { base64Of } from "./files.js";
import { notify } from "./messages.js";
import { keptGames } from "./storage.js";

/** Each set is kept as a game is, but under a fixed name. */
const OWN = "puzzles-own";

export class PuzzleSets {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./train.js").Trainer} trainer
   */
  constructor(session, trainer) {
    this.session = session;
    this.trainer = trainer;
    /** SGF of the puzzles that have been found, until it is in the player's own set. */
    this.found = "";
    /** @type {{isStopped: boolean} | null} */
    this.search = null;
    for (const button of document.querySelectorAll("[data-puzzles]"))
      button.addEventListener("click", () => this.openShipped(button.getAttribute("data-puzzles") ?? ""));
    byId("own-puzzles").addEventListener("click", () => this.openOwn());
    byId("file-puzzles").addEventListener("click", () => trainer.start());
    byId("train-mistakes").addEventListener("click", () => {
      const job = session.view.mistakes_job;
      if (job && !session.thought) this.find([job]);
    });
    byId("find-puzzles").addEventListener("click", async () => {
      if (this.search) return Object.assign(this.search, { isStopped: true }) && session.abandon();
      const player = control("puzzle-player").value;
      const reply = await session.askInTurn(() => session.ask({ ask: "puzzle_jobs", player })).catch(() => null);
      if (reply?.reply === "jobs") await this.find(reply.jobs);
    });
  }

  /** @param {string} id */
  async isKept(id) {
    return id === this.session.journal.id || (await keptGames()).some((game) => game.id === id);
  }

  /** @param {string} id */
  async resume(id) {
    return id === this.session.journal.id ? "" : this.session.resume(id);
  }

  /** @param {string} rule */
  async openShipped(rule) {
    const { session } = this;
    const id = `puzzles-${rule}`;
    if (await this.isKept(id)) return (await this.resume(id)) || this.trainer.start();
    const reply = await session.askInTurn(() => session.ask({ ask: "puzzles", rule })).catch(() => null);
    if (reply?.reply === "source" && !(await session.begin(reply.source, reply.look, id))) await this.trainer.start();
  }

  async openOwn() {
    const { session, found } = this;
    if (await this.isKept(OWN)) {
      if ((await this.resume(OWN)) || (found && (await session.edit({ add_puzzles: found })))) return;
    } else if (found) {
      const unstated = { encoding: null, rule: null, size: null, level: null };
      const file = { name: "Your mistakes.sgf", base64: await base64Of(new Blob([found])), ...unstated };
      if (await session.begin({ file }, { mode: "train" }, OWN)) return;
    } else return notify("there are none yet. Review a game, or open a file of your games here");
    this.found = "";
    await this.trainer.start();
  }

  /**
   * What has been found is kept, even if the search is stopped, or ends because the board shows something else.
   * @param {Rust.Job[]} jobs
   */
  async find(jobs) {
    const search = (this.search = { isStopped: false });
    let [games, count] = [0, 0];
    byId("find-puzzles").textContent = "Stop";
    for (const job of jobs) {
      notify(`looking for puzzles in game ${games + 1} of ${jobs.length}: ${count} so far`);
      const found = await this.session.think(job);
      if (found?.found !== "puzzles") break;
      [this.found, count, games] = [this.found + found.sgf, count + found.count, games + 1];
    }
    this.search = null;
    byId("find-puzzles").textContent = "Find puzzles";
    if (games < jobs.length && !search.isStopped)
      return void (count && notify(`${counted(count, "puzzle")} found. Open Your mistakes, under Solve, to keep them`));
    if (count) await this.openOwn();
    notify([
      `${counted(count, "puzzle")} found in ${counted(games, "game")}`,
      "a mistake becomes a puzzle only if it missed a proven win or a proven save",
    ]);
  }

  /** @param {Rust.View} view */
  update({ training, games, mistakes_job }) {
    byId("train-mistakes").hidden = !mistakes_job;
    if (!training) return;
    Object.assign(byId("file-puzzles"), {
      hidden: !training.puzzles,
      textContent: `The ${training.puzzles === 1 ? "set-up position" : counted(training.puzzles, "position")} here`,
    });
    byId("games-puzzles").hidden = !games;
    if (!games) return;
    const list = control("puzzle-player");
    const chosen = list.value;
    /** @type {[string, number][]} */
    const players = [...games.players, ["", games.games]];
    const option = (/** @type {[string, number]} */ [value, count]) =>
      element(
        "option",
        { value, selected: Boolean(value) && value === chosen },
        `${value || "Everyone"}, ${counted(count, "game")}`,
      );
    refill(list, ...players.map(option));
  }
}
