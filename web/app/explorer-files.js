// The files that the explorer's games come from. The browser keeps them, and sends them whenever the back end lacks them.
import { byId, control, counted, element, refill } from "../dom.js";
import { base64Of } from "./files.js";
import { notify, sentences } from "./messages.js";
import { addOptions } from "./new-game.js";
import { explorerFiles, keepExplorerFiles } from "./storage.js";

const SHOWN_NOTES = 5;

export class ExplorerFiles {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => unknown} onChange
   */
  constructor(session, onChange) {
    this.session = session;
    this.onChange = onChange;
    /** @type {Rust.File[] | null} Null until the store has been read. */
    this.files = null;
    this.isSending = false;
    this.games = 0;
    for (const kind of ["files", "folder"]) {
      const input = control(`explore-${kind}`);
      byId(`add-${kind}`).addEventListener("click", () => input.click());
      input.addEventListener("change", async () => {
        await this.add([...(input.files ?? [])]).catch((error) => notify(error.message, true));
        input.value = "";
      });
    }
    byId("remove-files").addEventListener("click", () => this.replace([]));
  }

  /**
   * A file takes the place of one with the same name. Games that state no rule get that of the board.
   * @param {File[]} chosen
   */
  async add(chosen) {
    const { menu, view } = this.session;
    if (chosen.reduce((sum, file) => sum + file.size, 0) > menu.max_file_bytes)
      throw new Error(`the explorer's files may have ${menu.max_file_bytes >> 20} MB in all`);
    const files = new Map((this.files ?? (await explorerFiles())).map((file) => [file.name, file]));
    const { rule, size } = view.board;
    for (const file of chosen) {
      const name = file.webkitRelativePath || file.name;
      files.set(name, { name, base64: await base64Of(file), encoding: null, rule, size, level: null });
    }
    await this.replace([...files.values()]);
  }

  /**
   * The files are stored before their games are shown, since a move would have to wait for the store.
   * @param {Rust.File[]} files
   */
  replace(files) {
    const noRoom = "the browser's storage has no room for these files, so they stay only until you leave the page";
    return this.send(files, (readable, notes) =>
      keepExplorerFiles(readable).then(
        () => notify(notes.slice(0, 1)),
        () => notify(noRoom, true),
      ),
    );
  }

  async sendAgain() {
    if (this.isSending) return;
    this.isSending = true;
    await this.send(this.files ?? (await explorerFiles()));
  }

  /**
   * @param {Rust.File[]} files
   * @param {(readable: Rust.File[], notes: string[]) => unknown} onRead It is not called if the files are refused.
   */
  async send(files, onRead = () => {}) {
    const { session } = this;
    this.isSending = true;
    byId("explored-count").textContent = "Reading the games…";
    const reply = await session.askInTurn(() => session.ask({ ask: "explore", files })).catch(() => null);
    if (reply?.reply === "holdings") {
      const unread = new Set(reply.unread);
      const readable = files.filter((_, index) => !unread.has(index));
      this.show(reply, readable);
      await onRead(readable, reply.notes);
    }
    await this.onChange();
    this.isSending = false;
  }

  /**
   * @param {Rust.Holdings} holdings
   * @param {Rust.File[]} files
   */
  show({ games, duplicates, players, openings, notes }, files) {
    // The settings are open while there is nothing else to see, and then make room for the moves.
    if (!games || !this.games) /** @type {HTMLDetailsElement} */ (byId("explorer-settings")).open = !games;
    [this.files, this.games] = [files, games];
    const from = this.files.length === 1 ? this.files[0].name : counted(this.files.length, "file");
    byId("holdings").textContent = sentences(
      games ? `${counted(games, "game")} from ${from}` : "add your own games or other people's, in any format",
      duplicates ? `${counted(duplicates, "duplicate")} left out` : "",
      ...notes.slice(0, SHOWN_NOTES),
      notes.length > SHOWN_NOTES ? `there are ${counted(notes.length - SHOWN_NOTES, "more note")}` : "",
    );
    byId("remove-files").hidden = !this.files.length;
    byId("filters").hidden = !games;
    refill(byId("players"), ...players.map((value) => element("option", { value })));
    const list = /** @type {HTMLFormElement} */ (byId("filters")).opening;
    if (list.length === 1)
      addOptions(
        list,
        openings.map(([number, name]) => [number, `${number} ${name}`]),
      );
  }
}
