// The Play tab: whose turn it is, the engine's moves, hints and clocks.
import { byId, capital, clockFace, control, element, onKey, refill } from "../dom.js";
import { Clock } from "./clock.js";
import { notify, showStatus } from "./session.js";
import { recall, remember } from "./storage.js";
import { moveButton } from "./tree.js";

const MOVE_MILLIS = 3000;
const HINT_MILLIS = 1000;
/** An instant reply would be seen before the move that it answers. */
const LEAST_MILLIS = 250;
/** @type {[number, string][]} */
const LEVEL_NAMES = [
  [10, "full strength"],
  [7, "very strong"],
  [5, "strong"],
  [3, "steady"],
  [2, "casual"],
  [1, "for a beginner"],
];

/** @implements {Tab} */
export class Play {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** @type {string[]} */
    this.hinted = [];
    this.isThinking = false;
    this.clock = new Clock(
      () => this.showSeats(),
      () => session.edit("flag", session.view),
      () => session.save(),
    );

    const inPlay = (/** @type {string} */ id) => () => byId("play").hidden || byId(id).click();
    onKey("u", inPlay("undo"));
    onKey("h", inPlay("hint"));
    byId("undo").addEventListener("click", () => this.undo());
    byId("hint").addEventListener("click", () => this.hint());
    byId("move-now").addEventListener("click", () =>
      this.isThinking ? session.thought?.stop() : this.update(session.view, true),
    );
    byId("swap-sides").addEventListener("click", () => {
      this.play.engineSeat = this.play.engineSeat === null ? session.view.turn.seat : 1 - this.play.engineSeat;
      session.show(session.view, true);
    });
    byId("level").addEventListener("input", () => {
      remember("level", (this.play.level = control("level").value));
      this.showSeats();
    });
    byId("level").addEventListener("change", () => session.save());
    this.prepareForm();
  }

  get play() {
    return this.session.kept.play;
  }

  prepareForm() {
    const form = /** @type {HTMLFormElement} */ (byId("new-form"));
    form.rule.append(...byId("rule").cloneNode(true).childNodes);
    form.rule.value = "freestyle";
    for (const [name, value] of Object.entries(recall("new-form") ?? {})) form[name].value = value;
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const refusal = await this.newGame();
      byId("new-error").textContent = refusal ? `${capital(refusal)}.` : "";
      if (!refusal) form.closest("dialog")?.close();
    });
    form.opening.addEventListener(
      "change",
      () => (form.rule.value = form.opening.selectedOptions[0].dataset.rule ?? form.rule.value),
    );
    form.width.addEventListener("input", () => (form.height.value = form.width.value));
  }

  newGame() {
    const form = /** @type {HTMLFormElement} */ (byId("new-form"));
    const chosen = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    const { engineSeat, rule, opening, width, height, clock } = chosen;
    const [millis, increment = 0] = clock.split(",").map((seconds) => 1000 * Number(seconds));
    const play = {
      engineSeat: engineSeat ? Number(engineSeat) : null,
      level: recall("level") ?? "2",
      increment,
      clock: millis ? [millis, millis] : null,
    };
    const source = { new: { rule, size: `${width}x${height}`, opening_rule: opening || null } };
    const begun = this.session.begin(source, {
      tab: "play",
      title: `${capital(rule)}, ${engineSeat ? `against level ${play.level}` : "two people"}`,
      play,
    });
    return begun.then((refusal) => refusal || remember("new-form", chosen));
  }

  seats() {
    const { engineSeat, level } = this.play;
    return [0, 1].map((seat) =>
      engineSeat === null ? `Player ${seat + 1}` : seat === engineSeat ? `fivefold, level ${level}` : "You",
    );
  }

  /** @param {View} view */
  isEngines({ turn, ending, flag }) {
    return !ending && !flag && turn.seat === this.play.engineSeat;
  }

  /** @type {Tab["update"]} */
  update(view, isEdit) {
    // After a loss on time, there is none to play on with.
    if (!view.flag && this.play.clock?.some((millis) => millis <= 0)) this.play.clock = null;
    const { clock, increment } = this.play;
    const isOn = !view.ending && !view.flag && (isEdit || !view.next.length);
    const charged = this.clock.stop();
    const isMove = isEdit && !("take_back" in Object(this.session.kept.steps.at(-1)?.edit));
    if (clock && isMove && charged === 1 - view.turn.seat && !view.ending) clock[charged] += increment;
    // The first move is free, so that nobody loses while reading the page.
    if (clock && isOn && (view.stones.length || this.isEngines(view))) this.clock.run(clock, view.turn.seat);
    [this.hinted, this.isThinking] = [[], isOn && this.isEngines(view)];
    if (this.isThinking) this.answer(view);
    this.showPanel(view);
  }

  leave() {
    this.clock.stop();
    refill(byId("clocks"));
  }

  /** @param {View} view */
  showPanel(view) {
    const { turn, to_move, line, at, rule, width, height, opening_name, opening_rule } = view;
    const ending = view.ending ?? view.flag;
    const [isEngines, name] = [this.isEngines(view), this.seats()[turn.seat]];
    if (ending) showStatus(`${ending}.`);
    else if (isEngines)
      showStatus(
        this.isThinking ? "fivefold is thinking…" : "It is fivefold's turn. Press Move now to go on from here.",
      );
    else if (turn.task) showStatus(name === "You" ? `${capital(turn.task)}.` : `${name}: ${turn.task}.`);
    else
      showStatus(
        name === "You"
          ? `Your move, with ${capital(to_move)}.${view.stones.length ? "" : " Five in a row wins."}`
          : `${capital(to_move)} to move.`,
      );

    const choice = (/** @type {View["turn"]["buttons"][0]} */ { choice, words }) =>
      element(
        "button",
        {
          class: "primary",
          click: () => this.session.edit({ choose: { choices: [choice], seats: this.seats() } }, view),
        },
        capital(words),
      );
    refill(byId("choices"), ...(isEngines || ending ? [] : turn.buttons.map(choice)));
    control("undo").disabled = at.depth === 0;
    control("hint").disabled = isEngines || Boolean(ending);
    control("move-now").disabled = !isEngines;
    for (const id of ["hint", "move-now", "swap-sides"]) byId(id).hidden = Boolean(ending);
    byId("to-review").hidden = !ending;
    byId("swap-sides").textContent = this.play.engineSeat === null ? "Let the engine play" : "Change sides";
    byId("level-row").hidden = this.play.engineSeat === null;
    control("level").value = this.play.level;
    byId("play-rule").textContent =
      `${capital(rule)} on ${width}×${height}${opening_rule ? `, opened by ${opening_rule}` : ""}.${opening_name && rule === "renju" ? ` The opening is ${opening_name}.` : ""}`;
    const played = line.map(({ number, own }, index) =>
      moveButton({ ...own, name: `${number}. ${own.name}` }, index + 1 === at.depth, index, () =>
        this.session.go(() => ({ depth: index + 1 })),
      ),
    );
    refill(byId("played"), ...played.map((button) => element("li", {}, button)));
    this.showSeats();
  }

  showSeats() {
    const { turn, ending } = this.session.view;
    const { clock, level } = this.play;
    const card = (/** @type {number} */ seat, /** @type {number} */ index) =>
      element(
        "p",
        { class: `seat${seat === turn.seat && !ending ? " acting" : ""}` },
        element("span", {
          class: `dot ${index ? "white" : "black"}`,
          role: "img",
          "aria-label": index ? "White" : "Black",
        }),
        element("span", { class: "name" }, this.seats()[seat]),
        clock && element("span", { class: "clock", role: "timer" }, clockFace(clock[seat])),
      );
    refill(byId("seats"), ...[turn.black_seat, 1 - turn.black_seat].map(card));
    const face = (/** @type {number} */ seat, /** @type {number} */ index) =>
      clock &&
      element(
        "span",
        { class: "clock" },
        element("span", { class: `dot ${index ? "white" : "black"}` }),
        clockFace(clock[seat]),
      );
    refill(byId("clocks"), ...[turn.black_seat, 1 - turn.black_seat].map(face));
    byId("level-name").textContent = `${level}: ${LEVEL_NAMES.find(([least]) => Number(level) >= least)?.[1]}`;
  }

  /**
   * @param {View} view
   * @param {object} limits
   */
  choose(view, limits) {
    return this.session.think({
      job: "choose",
      game: view.game,
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
      ...limits,
    });
  }

  /** @param {View} view */
  async answer(view) {
    const { level, clock } = this.play;
    const pause = new Promise((resolve) => setTimeout(resolve, clock ? 0 : LEAST_MILLIS));
    const millis_left = clock && Math.max(0, Math.floor(clock[view.turn.seat]));
    const [chosen] = await Promise.all([this.choose(view, { level, millis: MOVE_MILLIS, millis_left }), pause]);
    if (view !== this.session.view || this.session.thought || byId("play").hidden || !this.isEngines(view)) return;
    if (
      chosen &&
      !(await this.session.edit(
        { choose: { choices: chosen.choices, seats: this.seats() } },
        view,
        `fivefold ${chosen.news}`,
      ))
    )
      return;
    this.isThinking = false;
    this.clock.stop();
    this.showPanel(view);
  }

  async hint() {
    notify("looking for a hint");
    const chosen = await this.choose(this.session.view, { level: "10", millis: HINT_MILLIS });
    if (!chosen) return;
    this.hinted = chosen.cells;
    notify(`hint: ${chosen.advice}`);
    this.stage.draw();
  }

  undo() {
    this.session.edit({ take_back: { engine_seat: this.play.engineSeat } });
  }

  /** @param {string} cell */
  point(cell) {
    const { view } = this.session;
    if (this.isEngines(view)) notify("it is fivefold's turn");
    else if (view.ending || view.flag) notify("the game is over. Start a new one, or undo");
    else this.session.edit({ point: { cell, seats: this.seats() } }, this.play.engineSeat === null ? undefined : view);
  }

  /** @type {Tab["scene"]} */
  scene(view) {
    const isOwn = !view.ending && !view.flag && !this.isEngines(view);
    /** @type {Badge[]} */
    const offers = view.turn.offers.map((cell, index) => ({
      cell,
      kind: "offer",
      text: `5${String.fromCharCode(65 + index)}`,
      spoken: "offered",
    }));
    /** @type {Badge[]} */
    const hints = this.hinted.map((cell) => ({ cell, kind: "best", text: "Hint", spoken: "hint" }));
    return { badges: [...offers, ...hints], allowed: isOwn ? view.turn.cells : null, aim: isOwn ? view.to_move : null };
  }
}
