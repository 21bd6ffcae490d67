// The Play tab: whose turn it is, the engine's moves, hints and the faces of the clocks.
import { byId, capital, clockFace, control, element, onKey, refill } from "../dom.js";
import { notify, sentences, showStatus } from "./messages.js";
import { LevelSlider } from "./new-game.js";
import { remember } from "./settings.js";
import { moveButton } from "./tree.js";

/** How often a running clock is drawn, and how often the session is told of the time. */
const [DRAW_MILLIS, REPORT_MILLIS] = [100, 1000];
/** @type {Colour[]} */
const COLOURS = ["black", "white"];

/** @param {Rust.View} view */
function status({ ending, obstacle, play, board }) {
  const { you, acting, task, task_words, seats } = play;
  if (ending) return sentences(you && ending.winner ? `you ${you === ending.winner ? "win" : "lose"}` : "", ending.why);
  if (obstacle) return sentences(obstacle);
  if (play.job) return "fivefold is thinking…";
  if (!task) return "It is fivefold's turn. Press Move now to go on from here.";
  if (task === "move" && you)
    return sentences(`your move, with ${capital(you)}`, board.stones.length ? "" : "five in a row wins");
  if (task === "move") return sentences(`${acting} to move`);
  const order = { point: "click the board to ", take_colour: "choose: ", declare: "" }[task] + task_words;
  return sentences(you ? order : `${seats[COLOURS.indexOf(acting)].name}, ${order}`);
}

/** @implements {Tab} */
export class Play {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   * @param {Rust.Menu} menu
   */
  constructor(session, stage, menu) {
    this.session = session;
    this.stage = stage;
    this.slider = new LevelSlider(byId("level-row"), menu);
    /** @type {string[]} */
    this.hinted = [];
    this.isReporting = false;

    /** @type {Record<string, Rust.Edit>} */
    const edits = {
      undo: "take_back",
      redo: "redo",
      "play-pass": "pass",
      draw: "offer_draw",
      "swap-sides": "change_sides",
    };
    for (const [id, edit] of Object.entries(edits)) byId(id).addEventListener("click", () => session.edit(edit));
    for (const [key, id] of Object.entries({ u: "undo", r: "redo", h: "hint" }))
      onKey(
        key,
        () => byId(id).click(),
        () => !byId("play").hidden,
      );
    byId("hint").addEventListener("click", () => this.hint());
    byId("move-now").addEventListener("click", () =>
      session.followed ? session.thought?.stop() : session.edit("play_on"),
    );
    this.slider.input.addEventListener("change", () => {
      remember("level", this.slider.input.value);
      session.edit({ level: this.slider.input.value });
    });
    setInterval(() => this.runClock(), DRAW_MILLIS);
  }

  async runClock() {
    const { session } = this;
    if (session.clockSince === null) return;
    const [gone, left] = [Date.now() - session.clockSince, this.showClocks()];
    if (this.isReporting || (gone < REPORT_MILLIS && left > 0)) return;
    this.isReporting = true;
    await session.refresh();
    this.isReporting = false;
  }

  /** Returns what the seat to act has left. */
  showClocks() {
    const { clockSince, view } = this.session;
    const gone = clockSince === null ? 0 : Date.now() - clockSince;
    const times = COLOURS.map((colour, index) => {
      const millis = (view.play.seats[index].millis_left ?? 0) - (colour === view.play.acting ? gone : 0);
      for (const face of document.querySelectorAll(`[data-clock=${colour}]`)) face.textContent = clockFace(millis);
      return millis;
    });
    return times[COLOURS.indexOf(view.play.acting)];
  }

  leave() {
    refill(byId("clocks"));
    refill(byId("choices"));
  }

  /** @type {Tab["update"]} */
  update(view, hasMoved) {
    const { session } = this;
    const { play, ending, tree, cursor, at } = view;
    if (hasMoved) this.hinted = [];
    session.follow(play, at);
    showStatus(status(view));

    const choice = (/** @type {[string, string]} */ [choose, words]) =>
      element("button", { class: "primary", click: () => session.edit({ choose }, at) }, capital(words));
    refill(byId("choices"), ...play.buttons.map(choice));
    control("undo").disabled = !play.can_take_back;
    control("redo").disabled = !view.redo;
    control("hint").disabled = control("draw").disabled = !play.task;
    control("play-pass").disabled = play.task !== "move";
    control("move-now").disabled = !play.is_engines_turn;
    for (const id of ["hint", "move-now", "other-moves"]) byId(id).hidden = Boolean(ending);
    byId("to-review").hidden = !ending;
    byId("swap-sides").textContent = play.you ? "Change sides" : "Let the engine play";
    byId("draw").textContent = play.you ? "Offer a draw" : "Agree a draw";
    byId("level-row").hidden = !play.you;
    this.slider.show(play.level);
    byId("about-opening").textContent = sentences(...play.about_opening);
    const played = tree.line.map(({ number, own }, depth) =>
      moveButton(
        own,
        depth + 1 === cursor.depth,
        depth,
        () => session.look({ branch: { depth, name: own.name } }),
        "",
        number,
      ),
    );
    refill(byId("played"), ...played.map((button) => element("li", {}, button)));
    this.showSeats(view);
  }

  /** @param {Rust.View} view */
  showSeats({ play: { seats, acting }, ending }) {
    const hasClock = seats[0].millis_left !== null;
    const dot = (/** @type {Colour} */ colour) =>
      element("span", { class: `dot ${colour}`, role: "img", "aria-label": capital(colour) });
    const face = (/** @type {Colour} */ colour) =>
      element("span", { class: "clock", role: "timer", "data-clock": colour });
    const card = (/** @type {Colour} */ colour, /** @type {number} */ index) =>
      element(
        "p",
        { class: `seat${colour === acting && !ending ? " acting" : ""}` },
        dot(colour),
        element("span", { class: "name" }, seats[index].name),
        hasClock && face(colour),
      );
    refill(byId("seats"), ...COLOURS.map(card));
    refill(byId("clocks"), ...COLOURS.map((colour) => hasClock && element("span", {}, dot(colour), face(colour))));
    this.showClocks();
  }

  async hint() {
    notify("looking for a hint");
    const found = await this.session.think({ job: "hint", game: this.session.view.link });
    if (found?.found !== "hint") return;
    this.hinted = found.cells;
    notify(`hint: ${found.words}`);
    this.stage.draw();
  }

  /** @param {string} cell */
  point(cell) {
    const editing = () => this.session.edit({ point: cell });
    if (this.session.view.play.task === "move") this.stage.expect(cell, editing);
    else editing();
  }

  /** @type {Tab["scene"]} */
  scene({ play: { task, offers, cells }, board }) {
    /** @type {Badge[]} */
    const offered = offers.map((cell, index) => ({
      cell,
      kind: "offer",
      text: `5${String.fromCharCode(65 + index)}`,
      spoken: "offered",
    }));
    /** @type {Badge[]} */
    const hints = this.hinted.map((cell) => ({ cell, kind: "best", text: "Hint", spoken: "hint" }));
    return { badges: [...offered, ...hints], allowed: cells, aim: task ? board.to_move : null };
  }
}
