// The page's end of the session in Rust: it stores each edit, sends it, and hands on the view that comes back.
import { Journal, announcements } from "./journal.js";
import { notify, warn } from "./messages.js";
import { remember } from "./settings.js";
import { tidy } from "./storage.js";

const RETRY_MILLIS = 1000;
const NOWHERE = { game: 0, line: "" };

/** The back end cannot be reached. A warning says so, and the page keeps trying. */
class Unreachable extends Error {}

/** @param {Rust.View} view */
function withoutTimes(view) {
  return JSON.stringify(view, (key, value) => (key === "millis_left" ? undefined : value));
}

export class Session {
  /**
   * @param {Backend} backend
   * @param {(view: Rust.View) => void} onChange
   */
  constructor(backend, onChange) {
    this.backend = backend;
    this.onChange = onChange;
    // These three are set when the first game opens, before anything else may happen.
    this.menu = /** @type {Rust.Menu} */ ({});
    this.view = /** @type {Rust.View} */ ({});
    this.journal = /** @type {Journal} */ ({});
    /** @type {Rust.Exploring | null} What each view asks of the explorer, while that is on. */
    this.exploring = null;
    /** @type {Rust.ExplorerView | null} It is null if the back end lacks the explorer's games. */
    this.explored = null;
    /** The journal's count of reorderings when the back end last answered, or -1 if its session is in doubt. */
    this.reorderings = 0;
    /**
     * Our steps that have not been answered. The cursor goes along with one that is "followed", and the
     * refusal of a "silent" one is not shown.
     * @type {Map<Rust.EditStep | null, "followed" | "told" | "silent">}
     */
    this.pending = new Map();
    /** How many requests are under way that may show another position. */
    this.moving = 0;
    /** @type {number | null} The start of the clock's time that this page has not reported yet. */
    this.clockSince = null;
    this.isReachable = true;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    /** @type {Thought | null} */
    this.thought = null;
    /** @type {{name: string} | null} The view's job that the engine is working on. */
    this.followed = null;

    announcements.addEventListener("message", ({ data }) => data === this.journal.id && this.refresh(false));
    document.addEventListener("visibilitychange", () => this.view.at && this.refresh());
    addEventListener("beforeunload", (event) => this.journal.isStored === false && event.preventDefault());
    setInterval(() => this.isReachable || !this.view.at || this.refresh(), RETRY_MILLIS);
  }

  /**
   * Runs `work` after all earlier work. The result is the reason why it was refused, or else empty.
   * @param {() => Promise<unknown>} work
   * @returns {Promise<string>}
   */
  inTurn(work) {
    const refused = (/** @type {Error} */ error) => {
      if (!(error instanceof Unreachable)) notify(error.message, true);
      return error.message;
    };
    return (this.queue = this.queue.then(work).then(() => "", refused));
  }

  /**
   * @param {() => Promise<Rust.Reply>} call
   * @returns {Promise<Rust.Reply>}
   */
  async reach(call) {
    const reply = await call().catch((error) => Promise.reject(this.lose(error)));
    this.isReachable = true;
    warn("connection", "");
    if (reply.reply === "error") throw new Error(reply.error);
    return reply;
  }

  /** @param {Error} error */
  lose({ message }) {
    [this.isReachable, this.clockSince] = [false, null];
    warn("connection", message);
    return new Unreachable(message);
  }

  /** @param {Rust.Request} request */
  ask(request) {
    return this.reach(() => this.backend.ask(request));
  }

  async askForMenu() {
    return (this.menu = /** @type {Rust.Menu} */ (await this.ask({ ask: "menu" })));
  }

  /**
   * Once they are stored, sends the steps that the back end lacks, or all of them with `reopening`, and shows the view.
   * @param {Rust.Look | null} look
   * @param {{journal: Journal, cursor: Rust.Cursor | null}} [reopening]
   * @returns {Promise<void>}
   */
  async update(look = null, reopening) {
    const { journal = this.journal, cursor = null } = reopening ?? {};
    const again = () => this.update(look, { journal, cursor: this.view.cursor });
    await journal.settle();
    if (!reopening && journal.reorderings !== this.reorderings) return again();
    const [known, reorderings] = [reopening ? 0 : journal.sent, journal.reorderings];
    const steps = journal.steps.slice(known);
    const followed = steps.findLastIndex((step) => this.pending.get(step) === "followed");
    const [source, follow] = [reopening ? journal.source : null, followed < 0 ? null : followed];
    // If the request fails, nobody knows what the back end has, so the next one opens the game again.
    [journal.sent, this.reorderings] = [journal.steps.length, -1];
    const { exploring } = this;
    const reply = await this.ask({
      ask: "view",
      source,
      known,
      steps,
      cursor,
      follow,
      look,
      exploring,
      now: Date.now(),
    });
    if (reply.reply !== "view" || journal.reorderings !== reorderings) return again();

    const refusals = new Map(reply.refusals);
    let refusal = "";
    steps.forEach((step, index) => {
      if (!this.pending.has(step)) return;
      if (this.pending.get(step) !== "silent") refusal = refusals.get(index) ?? refusal;
      if (refusals.has(index)) journal.strike(known + index);
      else if (continuesTyping(journal.steps[known + index - 1], step)) journal.strike(known + index - 1);
      this.pending.delete(step);
    });
    [this.journal, this.reorderings, this.explored] = [journal, reorderings, reply.explorer];
    this.show(reply.view, look !== null || follow !== null || Boolean(reopening));
    if (refusal) throw new Error(refusal);
  }

  /**
   * @param {Rust.View} view
   * @param {boolean} isAskedFor
   */
  show(view, isAskedFor) {
    const old = this.view;
    this.view = view;
    const isRunning = view.play.is_clock_running && !document.hidden;
    this.clockSince = isRunning ? (this.clockSince ?? Date.now()) : null;
    if (isAskedFor || String(view.messages) !== String(old.messages)) notify(view.messages);
    // A button that is replaced between its press and its release gets no click, so a mere tick redraws nothing.
    if (isAskedFor || withoutTimes(view) !== withoutTimes(old)) this.onChange(view);
    this.journal.describe(view, this.journal.sent);
    remember("open", { id: this.journal.id, cursor: view.cursor }, () => sessionStorage);
    if (view.summary.is_unsaved && !old.summary?.is_unsaved) navigator.storage?.persist?.().catch(() => {});
  }

  /**
   * @param {Rust.Source} source
   * @param {Rust.Look | null} look
   * @param {string} [id] The name to keep it under, if it needs a fixed one.
   */
  begin(source, look = null, id) {
    return this.inTurn(async () => {
      await this.record();
      await this.update(look, { journal: new Journal(source, id), cursor: null });
      notify(this.view.notes);
      this.journal.inTurn(() => tidy(this.journal.id, this.menu.most_saved_games));
    });
  }

  /**
   * @param {string} id
   * @param {Rust.Cursor} [cursor]
   */
  resume(id, cursor) {
    return this.inTurn(async () => {
      await this.record();
      await this.update(null, { journal: await Journal.load(id), cursor: cursor ?? null });
    });
  }

  /**
   * Stores the time that has gone by while a move could be made on this page, and then these steps.
   * @param {Rust.EditStep[]} steps
   */
  async record(...steps) {
    if (this.clockSince !== null)
      steps.unshift({ at: NOWHERE, edit: { tick: { from: this.clockSince, to: (this.clockSince = Date.now()) } } });
    if (steps.length) await this.journal.sync(...steps);
  }

  /**
   * Catches up with the other tabs. It must not report time in answer to one, or two tabs would never stop.
   */
  refresh(reportsTime = true) {
    return this.inTurn(async () => {
      const wasReachable = this.isReachable;
      // Nobody is charged for a stretch that ends with the back end out of reach.
      if (this.clockSince !== null || !wasReachable) await this.askForMenu();
      await Promise.all([reportsTime && this.record(), this.journal.sync()]);
      await this.update();
      if (!wasReachable) this.onChange(this.view);
    });
  }

  /**
   * As `inTurn`, for work that may show another position.
   * @param {() => Promise<unknown>} work
   */
  move(work) {
    this.moving++;
    return this.inTurn(() => work().finally(() => this.moving--));
  }

  /**
   * The cursor follows the edit. Without `at`, it belongs to the position that the earlier requests lead to.
   * @param {Rust.Edit} edit
   * @param {Rust.Place} [at]
   */
  edit(edit, at) {
    return this.move(async () => {
      // The board does not show the earlier edit yet, so this one would be made in the wrong position.
      if (!this.isReachable && [...this.pending.values()].includes("followed"))
        throw new Error("your last edit is kept, but the next one must wait for the connection");
      const step = { at: at ?? this.view.at, edit };
      this.pending.set(step, "followed");
      this.record(step);
      await this.update();
    });
  }

  /**
   * An edit that leaves the cursor alone. It is stored at once, even while a request is under way.
   * @param {Rust.Edit} edit
   * @param {Rust.Place} at
   * @param {"told" | "silent"} refusal
   */
  note(edit, at, refusal = "told") {
    const step = { at, edit };
    this.pending.set(step, refusal);
    this.record(step);
    return this.inTurn(async () => this.pending.has(step) && this.update());
  }

  /** @param {Rust.Look} look */
  look(look) {
    return this.move(() => this.record().then(() => this.update(look)));
  }

  /**
   * Asks for something of the session as it stands, after any restart of the back end.
   * @param {() => Promise<Rust.Reply>} call
   */
  async askInTurn(call) {
    let reply = /** @type {Rust.Reply} */ ({ reply: "lost" });
    const refusal = await this.inTurn(async () => {
      await this.journal.sync();
      await this.update();
      reply = await this.reach(call);
    });
    if (refusal) throw new Error(refusal);
    return reply;
  }

  /**
   * The result, or null if the job failed or was abandoned.
   * @param {Rust.Job} job
   * @param {(progress: Rust.Found) => void} onProgress
   */
  async think(job, onProgress = () => {}) {
    this.abandon();
    const thought = this.backend.think(job, (progress) => this.thought === thought && onProgress(progress));
    this.thought = thought;
    const report = await thought.result.catch((error) => void this.lose(error));
    if (this.thought !== thought) return null;
    this.thought = null;
    if (report && "error" in report) notify(report.error, true);
    return report && "done" in report ? report.done : null;
  }

  /**
   * Has the engine do what a view asks for, unless it is doing that already. The result is an edit for `at`.
   * @param {{job: Rust.Job | null, least_millis: number}} asked
   * @param {Rust.Place} at
   */
  async follow({ job, least_millis }, at) {
    const name = job ? JSON.stringify({ ...job, millis_left: null }) : "";
    if (name === (this.followed?.name ?? "")) return;
    if (!job) return this.abandon();
    const thinking = this.think(job);
    const followed = (this.followed = { name });
    const [found] = await Promise.all([thinking, new Promise((resolve) => setTimeout(resolve, least_millis))]);
    if (followed === this.followed && found?.found === "edit") await this.note(found.edit, at, "silent");
    if (followed === this.followed) this.followed = null;
  }

  abandon() {
    this.thought?.stop();
    this.thought = this.followed = null;
  }
}

/**
 * Each keystroke holds the whole comment, so the one before it need not be kept.
 * @param {(Rust.EditStep | null | undefined)[]} steps
 */
function continuesTyping(...steps) {
  const [before, after] = steps.map((step) => Object(step?.edit).comment?.run);
  return before !== undefined && before === after;
}
