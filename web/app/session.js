// The game that is open: its steps, the place that is shown, and the one search that may run.
import { byId, capital } from "../dom.js";
import { keep, newId, recall, sourceOf } from "./storage.js";

const START = { game: 0, path: [], depth: 0 };

/** @param {string} text */
export function notify(text, isError = false) {
  byId("notice").textContent = text && `${capital(text)}.`;
  byId("notice").classList.toggle("error", isError);
}

/** @param {string} text */
export function showStatus(text) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

export class Session {
  /**
   * @param {Backend} backend
   * @param {(view: View, isEdit: boolean) => void} onChange
   */
  constructor(backend, onChange) {
    this.backend = backend;
    this.onChange = onChange;
    // These three are set when the first game opens, before anything else may happen.
    this.view = /** @type {View} */ ({});
    this.kept = /** @type {Kept} */ ({});
    /** @type {any} */
    this.source = {};
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    /** @type {Thought | null} */
    this.thought = null;
  }

  /**
   * Each piece of work starts from where the one before has led. The result is its refusal, or nothing.
   * @param {() => Promise<unknown>} work
   * @returns {Promise<string>}
   */
  inTurn(work) {
    const refused = (/** @type {Error} */ error) => {
      notify(error.message, true);
      return error.message;
    };
    return (this.queue = this.queue.then(work).then(() => "", refused));
  }

  /** @param {object} request */
  async send(request) {
    const reply = await this.backend.ask(request);
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  /**
   * A back end that has lost the game is given all of it again.
   * @param {object} request
   */
  async ask(request) {
    const reply = await this.send(request);
    if (!reply.lost) return reply;
    await this.replay(this.source, this.kept.steps, this.kept.at);
    return this.send(request);
  }

  /**
   * @param {object} source
   * @param {Step[]} steps
   * @param {Place} [at]
   * @returns {Promise<View>}
   */
  replay(source, steps, at) {
    return this.send({ ask: "view", steps: [{ at: START, edit: { begin: source } }, ...steps], at });
  }

  /**
   * @param {View} view
   * @param {boolean} isEdit
   */
  show(view, isEdit) {
    [this.view, this.kept.at] = [view, view.at];
    this.onChange(view, isEdit);
    this.save();
  }

  save() {
    keep(this.kept, this.source).catch((error) =>
      notify(`this browser cannot keep the game, so save it before you leave: ${error?.message}`, true),
    );
  }

  /**
   * @param {object} source
   * @param {Partial<Kept>} details
   */
  begin(source, details) {
    return this.inTurn(async () => {
      const view = await this.replay(source, []);
      const play = {
        engineSeat: 1 - view.turn.seat,
        level: recall("level") ?? "2",
        increment: 0,
        clock: null,
        ...details.play,
      };
      // A new game on which nothing has happened gives up its place.
      const { id, revision } = this.source.new && !this.kept.steps.length ? this.kept : { id: newId(), revision: 0 };
      this.kept = {
        version: 1,
        id,
        revision,
        source: newId(),
        title: "",
        updated: 0,
        steps: [],
        at: view.at,
        tab: "analyse",
        review: null,

        ...details,
        play,
      };
      this.source = source;
      notify(view.notes.join("; ").replace(/--encoding[^;]*/g, "the encoding under Open can be changed"));
      this.show(view, true);
    });
  }

  /** @param {Kept} kept */
  resume(kept) {
    return this.inTurn(async () => {
      const source = await sourceOf(kept);
      const view = await this.replay(source, kept.steps, kept.at);
      [this.kept, this.source] = [kept, source];
      this.show(view, view.next.length === 0);
    });
  }

  /**
   * @param {unknown} edit
   * @param {View} [view] It is dropped unless this is still shown when its turn comes.
   */
  edit(edit, view, news = "") {
    return this.inTurn(async () => {
      if (view && view !== this.view) return;
      const step = { at: this.kept.at, edit };
      const changed = await this.ask({ ask: "view", steps: [step] });
      this.kept.steps.push(step);
      notify(news);
      this.show(changed, true);
    });
  }

  /**
   * A comment as it is typed. It changes nothing that is drawn, and a run of them is one step.
   * @param {{comment: string}} edit
   */
  note(edit) {
    const step = { at: this.kept.at, edit };
    return this.inTurn(async () => {
      this.view.comment = (await this.ask({ ask: "view", steps: [step] })).comment;
      const last = this.kept.steps.at(-1);
      if (last?.at === step.at && "comment" in Object(last.edit)) this.kept.steps.pop();
      this.kept.steps.push(step);
      this.save();
    });
  }

  undoEdit() {
    return this.inTurn(async () => {
      const [steps, last] = [this.kept.steps.slice(0, -1), this.kept.steps.at(-1)];
      if (!last) return;
      const view = await this.replay(this.source, steps, last.at);
      Object.assign(this.kept, { steps, review: null });
      notify("");
      this.show(view, false);
    });
  }

  /** @param {(at: Place) => Partial<Place>} change */
  go(change) {
    return this.inTurn(async () => {
      const view = await this.ask({ ask: "view", steps: [], at: { ...this.kept.at, ...change(this.kept.at) } });
      notify("");
      this.show(view, false);
    });
  }

  /**
   * The result, or null if the search failed or was abandoned.
   * @param {object} job
   * @param {(progress: any) => void} onProgress
   */
  async think(job, onProgress = () => {}) {
    this.abandon();
    const thought = this.backend.think(job, (progress) => this.thought === thought && onProgress(progress));
    this.thought = thought;
    const result = await thought.result;
    if (this.thought !== thought) return null;
    this.thought = null;
    if (result.error) notify(result.error, true);
    return result.error ? null : result;
  }

  abandon() {
    this.thought?.stop();
    this.thought = null;
  }
}
