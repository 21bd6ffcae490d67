// The Analyse tab: the engine's best lines, the tools, and the database.
import { byId, capital, control, element, percent, refill } from "../dom.js";
import { notify, showStatus } from "./session.js";
import { SetUp } from "./setup.js";
import { recall, remember } from "./storage.js";
import { Tree } from "./tree.js";

/** @type {Record<string, string>} */
const ADVICE = { exclude: "click the cells that the engine should leave out", label: "click a cell to write on it" };
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {Analysis["lines"][0]} line */
function outlook({ chance, moves_to_end }) {
  if (moves_to_end === null) return { short: percent(chance), long: percent(chance) };
  return { short: `${chance ? "W" : "L"}${moves_to_end}`, long: `${chance ? "Win" : "Loss"} in ${moves_to_end}` };
}

/** @param {View} view */
export function describe({ ending, to_move }) {
  return ending ? `${ending}.` : `${capital(to_move)} to move.`;
}

/** @implements {Tab} */
export class Analyse {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    this.tree = new Tree(session);
    this.setUp = new SetUp(session, () => {
      showStatus("Set up a position.");
      stage.preview(null);
    });
    /** @type {Analysis["lines"]} */
    this.lines = [];
    /** @type {string[]} */
    this.excluded = [];
    /** The position that those two belong to. */
    this.position = "";
    this.tool = "";
    this.frame = 0;

    const [isOn, count, time] = ["engine-on", "line-count", "think-for"].map(control);
    [isOn.checked, count.value, time.value] = recall("analysis") ?? [true, count.value, time.value];
    for (const setting of [isOn, count, time]) {
      setting.addEventListener("change", () => {
        remember("analysis", [isOn.checked, count.value, time.value]);
        this.search();
      });
    }
    for (const button of byId("tools").querySelectorAll("[data-tool]")) {
      button.addEventListener("click", () => {
        this.pick(button.getAttribute("data-tool") ?? "");
        notify(ADVICE[this.tool] ?? "");
      });
    }
    byId("lines").addEventListener("pointerleave", () => stage.glimpse(null));
    // A button that is replaced between its press and its release gets no click.
    byId("lines").addEventListener("pointerdown", ({ pointerType, target }) => {
      if (pointerType === "mouse") /** @type {Element} */ (target).closest("button")?.click();
    });
    this.leave();
  }

  leave() {
    this.pick("move");
  }

  /** Stones that are being set up would be lost. */
  step() {
    return Boolean(this.setUp.stones);
  }

  /** @param {string} tool */
  pick(tool) {
    this.tool = tool;
    for (const button of byId("tools").querySelectorAll("[data-tool]"))
      button.ariaPressed = String(button.getAttribute("data-tool") === tool);
  }

  /** @type {Tab["update"]} */
  update(view) {
    if (this.position !== view.link) this.excluded = [];
    this.position = view.link;
    this.setUp.set(null);
    this.search();
    this.tree.update(view);

    byId("database").hidden = !view.database;
    const rows = view.database?.map(({ cell, result, text, comment }) => {
      const move = element("button", { class: "move other", click: () => this.session.edit({ moves: [cell] }) }, cell);
      return element(
        "li",
        {},
        move,
        ` ${[result, text].filter(Boolean).join(" ")} `,
        element("span", { class: "note" }, comment),
      );
    });
    refill(
      byId("database-moves"),
      ...(rows?.length ? rows : [element("li", { class: "note" }, "It knows no move here.")]),
    );
  }

  async search() {
    const { view } = this.session;
    const lines = Number(control("line-count").value);
    this.session.abandon();
    byId("lines").style.setProperty("--lines", String(lines));
    byId("engine").hidden = !control("engine-on").checked;
    this.showLines(null, true);
    if (view.ending || !control("engine-on").checked) return;
    const job = {
      job: "analyze",
      game: view.game,
      lines,
      millis: Number(control("think-for").value) || null,
      excluded: this.excluded,
    };
    const found = await this.session.think(job, (progress) => this.showLines(progress, false));
    if (found) this.showLines(found, true);
  }

  /**
   * The first depths come faster than a screen can show them.
   * @param {Analysis | null} analysis
   * @param {boolean} isDone
   */
  showLines(analysis, isDone) {
    const isFirst = !this.lines.length;
    this.lines = analysis?.lines ?? [];
    cancelAnimationFrame(this.frame);
    if (isFirst || isDone) this.drawLines(analysis, isDone);
    else this.frame = requestAnimationFrame(() => this.drawLines(analysis, isDone));
  }

  /**
   * @param {Analysis | null} analysis
   * @param {boolean} isDone
   */
  drawLines(analysis, isDone) {
    const { view } = this.session;
    if (byId("analyse").hidden || this.setUp.stones) return;
    const row = (/** @type {Analysis["lines"][0]} */ line, /** @type {number} */ rank) => {
      const move = (/** @type {string} */ cell, /** @type {number} */ index) =>
        element(
          "button",
          {
            class: "move",
            // One stop for each line is enough for a keyboard, since the arrow keys step through it.
            tabindex: index > 0 && -1,
            "data-key": `${rank}-${index}`,
            pointerenter: (event) => event.pointerType === "mouse" && this.stage.glimpse(line.pv.slice(0, index + 1)),
            click: () => this.stage.preview({ cells: line.pv, shown: index + 1, isPinned: true }),
          },
          cell,
        );
      return element(
        "li",
        { class: "line" },
        element("span", { class: "chance" }, outlook(line).long),
        element("span", { class: "pv" }, ...line.pv.map(move)),
      );
    };
    refill(byId("lines"), ...this.lines.map(row));
    byId("effort").textContent = analysis
      ? `depth ${analysis.depth}, ${COMPACT.format(analysis.nodes)} nodes${isDone ? "" : "…"}`
      : "";
    byId("effort").title = analysis ? `${analysis.nodes} positions in ${analysis.millis} ms` : "";
    byId("whose").textContent = `${capital(view.to_move)}'s chances`;
    showStatus(describe(view));
    this.stage.draw();
  }

  /** @param {string} cell */
  point(cell) {
    const { session } = this;
    if (this.setUp.stones) return this.setUp.point(cell);
    if (this.tool === "exclude") {
      this.excluded = this.excluded.includes(cell)
        ? this.excluded.filter((other) => other !== cell)
        : [...this.excluded, cell];
      return void this.search();
    }
    const known = session.view.next.find((branch) => branch.cell === cell);
    if (this.tool === "label") {
      const text = prompt(
        `The label of ${cell}:`,
        known?.label || session.view.marks.find((mark) => mark.cell === cell)?.text,
      );
      if (text !== null) session.edit({ label: { cell, text } });
    } else if (known) this.tree.branch(session.view.at.depth, known.index);
    else session.edit({ moves: [cell] });
  }

  /** @type {Tab["scene"]} */
  scene({ next, marks, database, to_move, ending, turn }) {
    if (this.setUp.stones) return this.setUp.scene();
    /** @type {(cell: string | null, kind: Badge["kind"], text: string | null, spoken?: string) => Badge[]} */
    const badge = (cell, kind, text, spoken) => (cell && text ? [{ cell, kind, text, spoken: spoken ?? text }] : []);
    const chances = (/** @type {Analysis["lines"][0]} */ line, /** @type {number} */ rank) =>
      [line.pv[0], ...line.twins].flatMap((cell) =>
        badge(cell, rank ? "good" : "best", outlook(line).short, `${rank ? "" : "best move, "}${outlook(line).long}`),
      );
    const badges = [
      ...next.flatMap(({ cell, colour }) => badge(cell, "next", colour, "a next move")),
      ...(database ?? []).flatMap(({ cell, result, text }) =>
        text || result ? badge(cell, "label", text || result) : badge(cell, "next", to_move, "in the database"),
      ),
      ...next.flatMap(({ cell, label }) => badge(cell, "label", label)),
      ...marks.flatMap(({ cell, text }) => badge(cell, "label", text)),
      ...turn.offers.flatMap((cell) => badge(cell, "offer", "5", "offered")),
      ...this.lines.flatMap(chances),
      ...this.excluded.flatMap((cell) => badge(cell, "excluded", "excluded")),
    ];
    return { badges, aim: this.tool === "move" && !ending ? to_move : null };
  }
}
