// One game's source and steps. All tabs append to the same numbered list, so they agree on one game.
import { warn } from "./messages.js";
import { done, stepsFrom, transact } from "./storage.js";

/** Tells the other tabs which game has new steps. */
export const announcements = new BroadcastChannel("fivefold");

export class Journal {
  /** @param {Rust.Source} source */
  constructor(source, id = crypto.getRandomValues(new Uint32Array(2)).join("-")) {
    this.id = id;
    this.source = source;
    /** @type {(Rust.EditStep | null)[]} A step that was refused or superseded is null. */
    this.steps = [];
    /** How many of them are in the store. Another tab's steps can still go in before the rest. */
    this.stored = 0;
    /** How many of them have been sent to the back end. */
    this.sent = 0;
    /** Counts the times that another tab's steps went in before some that had been sent while the store failed. */
    this.reorderings = 0;
    this.isNew = true;
    /** @type {Omit<KeptGame, "version" | "id" | "updated" | "length"> | null} */
    this.description = null;
    this.queue = Promise.resolve();
    /** The latest `sync`. */
    this.syncing = this.queue;
  }

  /** @param {string} id */
  static async load(id) {
    const source = await transact("readonly", ({ sources }) => done(sources.get(id)));
    if (!source) throw new Error("that game has been removed");
    const journal = Object.assign(new Journal(source, id), { isNew: false });
    await journal.sync();
    return journal;
  }

  get isStored() {
    return this.stored === this.steps.length;
  }

  /**
   * Takes in the steps of other tabs, and stores these after them. If the store fails, they are still in `steps`.
   * @param {Rust.EditStep[]} steps
   */
  sync(...steps) {
    this.steps.push(...steps);
    return (this.syncing = this.inTurn(() => this.store().then(() => warn("storage", ""))));
  }

  /** Until the store has taken every step so far, or has failed to. */
  async settle() {
    for (let awaited; awaited !== this.syncing; ) await (awaited = this.syncing);
  }

  /** @param {() => Promise<unknown>} work */
  inTurn(work) {
    const failed = (/** @type {Error | null} */ error) => {
      const cause = error?.name === "QuotaExceededError" ? "is full. Remove games under Open, or" : "does not work, so";
      warn("storage", `the browser's storage ${cause} save this game to a file before you leave`);
    };
    return (this.queue = this.queue.then(work).then(() => {}, failed));
  }

  async store() {
    const { id } = this;
    const hasNews = this.stored < this.steps.length;
    const length = await transact("readwrite", async ({ games, sources, steps }) => {
      const [row, others] = await Promise.all([done(games.get(id)), done(steps.getAll(stepsFrom(id, this.stored)))]);
      if (others.length && this.stored < this.sent) this.reorderings++;
      this.steps = this.steps.slice(0, this.stored).concat(others, this.steps.slice(this.stored));
      this.stored += others.length;
      if (!hasNews && (row || !this.isNew)) return this.stored;
      // A game that has been removed comes back, whole, with its next edit.
      if (!row) sources.put(this.source, id);
      const all = this.steps;
      for (let number = row ? this.stored : 0; number < all.length; number++) steps.put(all[number], [id, number]);
      games.put({ ...(row ?? this.description), version: 2, id, updated: Date.now(), length: all.length });
      return all.length;
    });
    [this.stored, this.isNew] = [length, false];
    if (hasNews) announcements.postMessage(id);
  }

  /**
   * Drops a step that has had no lasting effect. The others keep their numbers.
   * @param {number} number
   */
  strike(number) {
    this.steps[number] = null;
    if (number < this.stored)
      this.inTurn(() => transact("readwrite", ({ steps }) => steps.put(null, [this.id, number])));
  }

  /**
   * Keeps what the list of games shows of this one, and where to open it again.
   * @param {Rust.View} view
   * @param {number} described How many steps the view has taken in.
   */
  describe({ summary, cursor, board: { width, height, flipped, stones } }, described) {
    const description = (this.description = {
      summary,
      cursor,
      picture: { width, height, flipped, stones },
      described,
    });
    if (this.isNew) return this.sync();
    // Of several descriptions in quick succession, only the last is written.
    const write = () =>
      transact("readwrite", async ({ games }) => {
        const row = await done(games.get(this.id));
        if (row) games.put({ ...row, ...description, updated: Date.now() });
      });
    return this.inTurn(async () => description === this.description && write());
  }
}
