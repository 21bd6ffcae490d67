// The dialog for a new game. Its choices and defaults are the session's.
import { byId, element } from "../dom.js";
import { sentences } from "./messages.js";
import { recall, remember } from "./settings.js";

/**
 * @param {HTMLElement} select
 * @param {[string | number, string, ...unknown[]][]} choices Each is a value and its title.
 */
export function addOptions(select, choices) {
  select.append(...choices.map(([value, title]) => element("option", { value }, title)));
}

/** A slider of the levels, with the name of the chosen one beside it. */
export class LevelSlider {
  /**
   * @param {HTMLElement} row
   * @param {Rust.Menu} menu
   */
  constructor(row, { levels }) {
    this.levels = levels;
    this.output = /** @type {HTMLElement} */ (row.querySelector("output"));
    this.input = /** @type {HTMLInputElement} */ (row.querySelector("input"));
    const [[min], [second], [max]] = [levels[0], levels[1], levels[levels.length - 1]];
    Object.assign(this.input, { min, max, step: Number(second) - Number(min) });
    this.input.addEventListener("input", () => this.show(this.input.value));
  }

  /** @param {string} level */
  show(level) {
    this.input.value = level;
    this.output.textContent = `${level}: ${this.levels.find(([own]) => own === level)?.[1]}`;
  }
}

/** @param {Rust.TimeControl} clock */
function clockTitle({ millis, increment }) {
  const minutes = `${millis / 60000} minute${millis === 60000 ? "" : "s"}`;
  return increment ? `${minutes}, and ${increment / 1000} s a move` : `${minutes} each`;
}

/** @param {Rust.TimeControl | null} clock */
function clockValue(clock) {
  return clock ? `${clock.millis / 1000},${clock.increment / 1000}` : "";
}

export class NewGame {
  /**
   * @param {import("./session.js").Session} session
   * @param {Rust.Menu} menu
   */
  constructor(session, menu) {
    this.menu = menu;
    const form = (this.form = /** @type {HTMLFormElement} */ (byId("new-form")));
    this.slider = new LevelSlider(byId("new-level-row"), menu);
    addOptions(form.rule, menu.rules);
    addOptions(form.opening, menu.opening_rules);
    addOptions(
      form.clock,
      menu.clocks.map((clock) => [clockValue(clock), clockTitle(clock)]),
    );
    for (const side of [form.width, form.height]) [side.min, side.max] = menu.sides;

    byId("new").addEventListener("click", () => this.fill(this.usual()));
    form.engineSeat.addEventListener("change", () => (byId("new-level-row").hidden = !form.engineSeat.value));
    form.width.addEventListener("input", () => (form.height.value = form.width.value));
    // An opening rule brings its own rule, which must not outlast it.
    form.rule.addEventListener("change", () => remember("chosen-rule", form.rule.value));
    form.opening.addEventListener("change", () => {
      const usual = menu.opening_rules.find(([name]) => name === form.opening.value)?.[2];
      form.rule.value = usual ?? recall("chosen-rule") ?? menu.new_game.rule;
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const game = this.chosen();
      const refusal = await session.begin({ new: game });
      byId("new-error").textContent = sentences(refusal);
      if (refusal) return;
      const { level, rule, size, opening_rule, engine_seat, clock } = game;
      remember("new-game", { rule, size, opening_rule, engine_seat, clock });
      remember("level", level);
      form.closest("dialog")?.close();
    });
  }

  /**
   * The last choices, or else the defaults.
   * @returns {Rust.NewGame}
   */
  usual() {
    return { ...this.menu.new_game, ...recall("new-game"), level: recall("level") ?? this.menu.new_game.level };
  }

  /** @param {Rust.NewGame} game */
  fill({ rule, size, opening_rule, engine_seat, level, clock }) {
    const [width, height = width] = size.split("x");
    const values = { rule, width, height, opening: opening_rule, engineSeat: engine_seat, clock: clockValue(clock) };
    for (const [name, value] of Object.entries(values)) this.form[name].value = value ?? "";
    this.slider.show(level);
    byId("new-level-row").hidden = engine_seat === null;
    byId("new-error").textContent = "";
  }

  /** @returns {Rust.NewGame} */
  chosen() {
    const { rule, width, height, opening, engineSeat, level, clock } = this.form;
    return {
      ...this.menu.new_game,
      rule: rule.value,
      size: `${Number(width.value)}x${Number(height.value)}`,
      opening_rule: opening.value || null,
      engine_seat: engineSeat.value ? Number(engineSeat.value) : null,
      level: level.value,
      clock: this.menu.clocks.find((own) => clockValue(own) === clock.value) ?? null,
    };
  }
}
