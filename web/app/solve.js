// The Solve tab: a proof of a forced win, against which any defence can be tried.
import { inTurn } from "../board.js";
import { byId, capital, control, element, refill } from "../dom.js";
import { describe, notify, showStatus } from "./messages.js";

/** @implements {Tab} */
export class Solver {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** @type {(Extract<Rust.Found, {found: "win"}> & {defences: string[]}) | null} */
    this.explored = null;
    /** What the panel says while there is no proof. */
    this.words = "";
    byId("start-solve").addEventListener("click", () => (session.thought ? session.thought.stop() : this.solve([])));
    byId("other-defence").addEventListener("click", () => this.step(-1));
    byId("longest-defence").addEventListener("click", () => {
      const cells = this.explored?.longest ?? [];
      stage.preview({ cells, shown: cells.length, isPinned: true });
      showStatus("This is the longest defence.");
    });
  }

  /** @type {Tab["update"]} */
  update(view, hasMoved) {
    const [attacker, defender] = view.board.to_move === "black" ? ["Black", "White"] : ["White", "Black"];
    if (hasMoved) {
      this.explored = null;
      this.words = `The solver looks for a win by threats for ${attacker}. If it proves one, you can try any defence against it.`;
    }
    const { explored, session } = this;
    if (explored) {
      const { defences, line, tries, ending } = explored;
      const answer = `${attacker} ${defences.length ? `answers ${defences.at(-1)}` : "begins"} with ${line.at(-1)}.`;
      const advice = tries.length ? "Those marked “?” put up the most resistance:" : "None holds for long.";
      this.words = ending
        ? `${answer} That defence fails.`
        : `${answer} Click any cell to defend as ${defender}. ${advice}`;
    }
    showStatus(explored ? `${explored.ending ?? `${attacker} has a forced win`}.` : describe(view));
    byId("solution").textContent = session.thought && !explored ? "Solving…" : this.words;
    byId("start-solve").textContent = session.thought ? "Stop" : "Look for a forced win";
    byId("start-solve").hidden = Boolean(explored);
    control("start-solve").disabled = !view.board.is_open;
    byId("other-defence").hidden = byId("longest-defence").hidden = !explored;
    control("other-defence").disabled = !explored?.defences.length;
    refill(
      byId("tries"),
      ...(explored?.tries ?? []).map((cell) => element("button", { click: () => this.point(cell) }, cell)),
    );
  }

  /** @param {string[]} defences */
  async solve(defences) {
    const { session } = this;
    const { link, board } = session.view;
    const thinking = session.think({ job: "solve", game: link, defences });
    this.update(session.view, false);
    const found = await thinking;
    if (session.thought || byId("solve").hidden || link !== session.view.link) return;
    if (found) notify("");
    if (found?.found === "win") this.explored = { ...found, defences };
    else if (found?.found === "no_win")
      this.words = `${capital(board.to_move)} has no win by threats. A quiet move may still win, and Analyse looks for those.`;
    else if (found) [this.explored, this.words] = [null, "The solver stopped without an answer."];
    this.stage.line = null;
    this.update(session.view, false);
    this.stage.draw();
  }

  /** @param {string} cell */
  point(cell) {
    if (this.explored) this.solve([...this.explored.defences, cell]);
    else this.session.edit({ moves: [cell] });
  }

  /** @param {number} by */
  step(by) {
    const defences = this.explored?.defences ?? [];
    if (defences.length && by < 0) this.solve(defences.slice(0, by));
    return defences.length > 0;
  }

  /** @type {Tab["scene"]} */
  scene({ board: { stones, to_move, is_open } }) {
    if (!this.explored) return { aim: is_open ? to_move : null };
    const { line, tries, five } = this.explored;
    return {
      stones: [...stones.map((stone) => ({ ...stone, number: null })), ...inTurn(line, to_move, true)],
      last: line.at(-1),
      five,
      forbidden: [],
      badges: tries.map((cell) => ({ cell, kind: "good", text: "?", spoken: "a defence to try" })),
      aim: five.length ? null : to_move === "black" ? "white" : "black",
    };
  }
}
