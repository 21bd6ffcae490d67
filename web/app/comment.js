// The comment box. Each keystroke names the move that the box was showing.
import { byId, control } from "../dom.js";

export class CommentBox {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} onTyping
   */
  constructor(session, onTyping) {
    this.session = session;
    this.box = control("comment");
    /** @type {{id: string, at: Rust.Place, was: string, run: number} | null} What the box was last filled with. */
    this.filled = null;
    /** How many keystrokes have not been answered. */
    this.unanswered = 0;
    /** The box holds only what was typed while a click was on its way to another move. */
    this.isEarly = false;

    this.box.addEventListener("beforeinput", () => {
      if (!session.moving || this.isEarly) return;
      [this.isEarly, this.box.value] = [true, ""];
      this.catchUp();
    });
    this.box.addEventListener("input", () => {
      onTyping();
      if (!this.isEarly) this.send();
    });
  }

  async catchUp() {
    while (this.session.moving) await this.session.queue;
    const [typed, { view }] = [this.box.value, this.session];
    this.isEarly = false;
    this.fill(view);
    this.box.value = [view.tree.comment, typed].filter(Boolean).join("\n");
    if (typed) this.send();
  }

  async send() {
    if (!this.filled) return;
    const { at, was, run } = this.filled;
    this.unanswered++;
    await this.session.note({ comment: { text: this.box.value, was, run } }, at);
    this.unanswered--;
  }

  /** @param {Rust.View} view */
  fill({ at, tree: { comment } }) {
    const [run] = crypto.getRandomValues(new Uint32Array(1));
    this.filled = { id: this.session.journal.id, at, was: comment, run };
    this.box.value = comment;
    // Setting this makes the browser lay the page out, which is not worth it for an empty box.
    if (comment) this.box.scrollTop = 0;
  }

  /** @param {Rust.View | null} view Null hides the box. */
  update(view) {
    byId("comment").hidden = !view;
    if (!view || this.isEarly) return;
    const { id, at } = this.filled ?? {};
    const isSameMove = id === this.session.journal.id && at?.game === view.at.game && at.line === view.at.line;
    if (!isSameMove || (!this.unanswered && this.box.value.trim() !== view.tree.comment)) this.fill(view);
  }
}
