// The panel for setting up any stones. The session holds them, so they outlast a reload.
import { byId, capital, control } from "../dom.js";
import { showStatus } from "./messages.js";

export class SetUp {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} onBrush
   */
  constructor(session, onBrush) {
    this.edit = (/** @type {Rust.SetUpEdit} */ set_up) => session.edit({ set_up });
    /** @type {Colour} */
    this.brush = "black";

    /** @type {Record<string, Rust.SetUpEdit>} */
    const edits = { "set-up": "begin", "clear-stones": "clear", "cancel-set-up": "cancel", "finish-set-up": "finish" };
    for (const [id, edit] of Object.entries(edits)) byId(id).addEventListener("click", () => this.edit(edit));
    byId("set-rule").addEventListener("change", () => this.edit({ rule: control("set-rule").value }));
    byId("set-to-move").addEventListener("change", () =>
      this.edit({ to_move: /** @type {Colour} */ (control("set-to-move").value) }),
    );
    for (const button of byId("brushes").querySelectorAll("[data-brush]")) {
      button.addEventListener("click", () => {
        this.brush = /** @type {Colour} */ (button.getAttribute("data-brush"));
        this.update(session.view);
        onBrush();
      });
    }
  }

  /** @param {Rust.View} view */
  update({ set_up }) {
    [byId("setting-up").hidden, byId("analysing").hidden] = [!set_up, Boolean(set_up)];
    if (!set_up) return;
    for (const button of byId("brushes").querySelectorAll("[data-brush]"))
      button.ariaPressed = String(button.getAttribute("data-brush") === this.brush);
    [control("set-rule").value, control("set-to-move").value] = [set_up.rule, set_up.to_move];
    showStatus(`Set up a position of ${set_up.rule}, with ${capital(set_up.to_move)} to move.`);
  }

  /** @param {string} cell */
  point(cell) {
    this.edit({ toggle: [cell, this.brush] });
  }

  /**
   * @param {Rust.SetUpView} setUp
   * @returns {Partial<Scene>}
   */
  scene({ stones, width, height }) {
    return { stones, width, height, last: null, five: [], forbidden: [], foulLines: [], aim: this.brush };
  }
}
