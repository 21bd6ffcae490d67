// The Solve tab: a proof of a forced win, against which any defence can be tried.
import { inTurn } from "../board.js";
import { byId, capital, control, element, refill } from "../dom.js";
import { describe } from "./analyse.js";
import { notify, showStatus } from "./session.js";

const MILLIS = 30000;

/** @implements {Tab} */
export class Solver {
  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    /** @type {{defences: string[], line: string[], tries: string[], five: string[], ending: string | null} | null} */
    this.explored = null;
    /** @type {string[]} */
    this.longest = [];
    byId("start-solve").addEventListener("click", () => (session.thought ? session.thought.stop() : this.solve()));
    byId("other-defence").addEventListener("click", () => this.step(-1));
    byId("longest-defence").addEventListener("click", () =>
      stage.preview({ cells: this.longest, shown: this.longest.length, isPinned: true }),
    );
  }

  /** @param {View} view */
  update(view) {
    this.explored = null;
    showStatus(describe(view));
    this.tell(
      `The solver looks for a win by threats for ${capital(view.to_move)}. If it proves one, you can try any defence against it.`,
    );
  }

  /** @param {string} text */
  tell(text) {
    const { explored } = this;
    byId("solution").textContent = text;
    byId("start-solve").textContent = "Look for a forced win";
    byId("start-solve").hidden = Boolean(explored);
    control("start-solve").disabled = Boolean(this.session.view.ending);
    byId("other-defence").hidden = byId("longest-defence").hidden = !explored;
    control("other-defence").disabled = !explored?.defences.length;
    refill(
      byId("tries"),
      ...(explored?.tries ?? []).map((cell) => element("button", { click: () => this.point(cell) }, cell)),
    );
  }

  async solve() {
    const { game, to_move } = this.session.view;
    [byId("solution").textContent, byId("start-solve").textContent] = ["Solving…", "Stop"];
    const found = await this.session.think({ job: "solve", game, millis: MILLIS });
    if (found?.result === "win") {
      this.longest = found.line;
      return this.defend([]);
    }
    if (found?.result === "none")
      this.tell(`${capital(to_move)} has no win by threats. A quiet move may still win, and Analyse looks for those.`);
    else if (!this.session.thought) this.tell("The solver stopped without an answer.");
  }

  /** @param {string[]} defences */
  async defend(defences) {
    const found = await this.session.think({ job: "defend", defences });
    if (!found) return;
    this.explored = { ...found, defences };
    const [attacker, defender] = this.session.view.to_move === "black" ? ["Black", "White"] : ["White", "Black"];
    const answer = `${defences.length ? `${attacker} answers ${defences.at(-1)} with` : `${attacker} begins with`} ${found.line.at(-1)}.`;
    const tries = found.tries.length ? "These put up the most resistance:" : "None holds for long.";
    showStatus(found.ending ? `${found.ending}.` : `${attacker} has a forced win.`);
    notify("");
    this.tell(
      found.ending ? `${answer} That defence fails.` : `${answer} Click any cell to defend as ${defender}. ${tries}`,
    );
    this.stage.preview(null);
  }

  /** @param {string} cell */
  point(cell) {
    if (this.explored) this.defend([...this.explored.defences, cell]);
    else this.session.edit({ moves: [cell] });
  }

  /** @param {number} by */
  step(by) {
    const defences = this.explored?.defences ?? [];
    if (defences.length && by < 0) this.defend(defences.slice(0, by));
    return defences.length > 0;
  }

  /** @type {Tab["scene"]} */
  scene({ stones, to_move, ending }) {
    if (!this.explored) return { aim: ending ? null : to_move };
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
