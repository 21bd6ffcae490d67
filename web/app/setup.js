// Set-up mode: any stones, which the back end judges only once they are done.
import { byId, control } from "../dom.js";

export class SetUp {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.onChange = onChange;
    /** @type {Map<string, Colour> | null} */
    this.stones = null;
    /** @type {Colour} */
    this.brush = "black";

    byId("set-up").addEventListener("click", () => {
      session.abandon();
      control("set-to-move").value = session.view.to_move;
      this.set(new Map(session.view.stones.map(({ cell, colour }) => [cell, colour])));
    });
    byId("clear-stones").addEventListener("click", () => this.set(new Map()));
    byId("cancel-set-up").addEventListener("click", () => session.show(session.view, false));
    byId("finish-set-up").addEventListener("click", () => {
      const [black, white] = ["black", "white"].map((own) =>
        [...(this.stones ?? [])].filter(([, colour]) => colour === own).map(([cell]) => cell),
      );
      session.edit({ set_up: { black, white, to_move: control("set-to-move").value } });
    });
    for (const button of byId("brushes").querySelectorAll("[data-brush]")) {
      button.addEventListener("click", () => {
        this.brush = /** @type {Colour} */ (button.getAttribute("data-brush"));
        this.set(this.stones);
      });
    }
  }

  /** @param {Map<string, Colour> | null} stones Null ends the mode. */
  set(stones) {
    this.stones = stones;
    [byId("setting-up").hidden, byId("analysing").hidden] = [!stones, Boolean(stones)];
    for (const button of byId("brushes").querySelectorAll("[data-brush]"))
      button.ariaPressed = String(button.getAttribute("data-brush") === this.brush);
    if (stones) this.onChange();
  }

  /** @param {string} cell */
  point(cell) {
    if (!this.stones?.delete(cell)) this.stones?.set(cell, this.brush);
    this.onChange();
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const stones = [...(this.stones ?? [])].map(([cell, colour]) => ({ cell, colour }));
    return { stones, last: null, five: [], forbidden: [], foulLines: [], aim: this.brush };
  }
}
