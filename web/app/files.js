// Opens what is chosen, dropped, pasted or linked, the server's file, and the games that the browser has kept.
import { byId, control } from "../dom.js";
import { listKept } from "./kept.js";
import { notify, sentences } from "./messages.js";
import { recall, remember } from "./settings.js";
import { adoptVersion1, isUnsaved, keptGames } from "./storage.js";

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice());
  });
}

export class Files {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    /** @type {string | null} The name of the file that the server was given, and can save to. */
    this.served = null;
    this.refusal = "";
    this.dialog = /** @type {HTMLDialogElement} */ (byId("open-dialog"));
    byId("file").addEventListener("change", async () => {
      await this.openFile(control("file").files?.[0]);
      control("file").value = "";
    });
    byId("open-pasted").addEventListener("click", () => this.openText(control("pasted").value));
    byId("open-served").addEventListener("click", async () => {
      const given = await session.backend.given(null).catch(({ message }) => ({ error: message }));
      if (given && "error" in given) this.report(given.error);
      else if (given) await this.open({ name: given.name, base64: given.base64 });
    });
    byId("reread").addEventListener("click", async () => {
      if (this.report(await session.edit({ encoding: control("encoding").value || null }))) notify(session.view.notes);
    });
    document.querySelector('[data-opens="open-dialog"]')?.addEventListener("click", () => {
      control("encoding").value = control("pasted").value = byId("open-error").textContent = "";
      Object.assign(byId("open-served"), { hidden: !this.served, textContent: `Open ${this.served} as it is on disk` });
      byId("reread").hidden = !session.view.summary.name;
      listKept(session.journal.id, async ({ id, cursor }) => this.report(await session.resume(id, cursor)));
    });

    /** @param {DataTransfer | null} data */
    const take = (data) =>
      data?.files.length ? this.openFile(data.files[0]) : this.openText(data?.getData("text") ?? "");
    document.addEventListener(
      "paste",
      (event) => /** @type {Element} */ (event.target).closest("input, textarea") || take(event.clipboardData),
    );
    for (const name of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(name, (event) => {
        event.preventDefault();
        document.body.classList.toggle("dropping", name === "dragover");
        if (name === "drop") take(/** @type {DragEvent} */ (event).dataTransfer);
      });
    }
    addEventListener("hashchange", () => this.openLink());
  }

  /**
   * Returns whether the file could be read.
   * @param {Partial<Rust.File> & {name: string, base64: string}} file
   */
  async open(file) {
    const unstated = { encoding: null, rule: null, size: null, level: recall("level") };
    return this.report(await this.session.begin({ file: { ...unstated, ...file } }));
  }

  /** @param {string} refusal */
  report(refusal) {
    this.refusal = refusal;
    byId("open-error").textContent = sentences(refusal);
    if (refusal) notify(refusal, true);
    else this.dialog.close();
    return !refusal;
  }

  /** @param {File} [file] */
  async openFile(file) {
    if (!file) return;
    const limit = this.session.menu.max_file_bytes;
    if (file.size > limit) return this.report(`${file.name} is larger than ${limit >> 20} MB, which is the limit here`);
    // The chosen encoding applies only while its dialog is open, so that it cannot garble a file that is dropped later.
    const encoding = (this.dialog.open && control("encoding").value) || null;
    return base64Of(file).then(
      (base64) => this.open({ name: file.name, base64, encoding }),
      (error) => this.report(`cannot read ${file.name}: ${error.message}`),
    );
  }

  /**
   * Pasted text has been decoded already, so any encoding that it declares is ignored.
   * @param {string} text
   */
  async openText(text) {
    if (!text.trim()) return false;
    const { rule = null, size = null } = this.session.view.board ?? {};
    return this.open({ name: "", base64: await base64Of(new Blob([text])), encoding: "utf-8", rule, size });
  }

  /** Opens the link in the address, and then clears it, so that a reload keeps what has been done since. */
  async openLink() {
    const link = `https://fivefold/${location.hash}`;
    if (!location.hash.startsWith("#rule=")) return false;
    history.replaceState(null, "", location.href.split("#")[0]);
    return this.openText(link);
  }

  /** Opens a link, this tab's game before a reload, the server's file, or the last game. False if there is none. */
  async openFirst() {
    const { session } = this;
    const asked = session.backend.given(new URLSearchParams(location.search).get("game")).catch(() => null);
    await adoptVersion1().catch(() => {});
    const [games, answer] = await Promise.all([keptGames(), asked]);
    const given = answer && !("error" in answer) ? answer : null;
    this.served = given?.can_save ? given.name : null;
    if (await this.openLink()) return true;
    if (answer && "error" in answer) this.report(answer.error);

    const resume = async (/** @type {{id: string, cursor?: Rust.Cursor} | undefined} */ game) =>
      game !== undefined && !(await session.resume(game.id, game.cursor));
    const before = recall("open", () => sessionStorage);
    const own = games.some(({ id }) => id === before?.id) ? before : undefined;
    if (!given) return (await resume(own)) || resume(games[0]);

    const versions = games.filter(({ summary }) => summary.name === given.name);
    const current = versions.find(({ summary }) => summary.checksums.includes(given.checksum));
    const isReload = recall("given", () => sessionStorage) === given.name;
    remember("given", given.name, () => sessionStorage);
    const outdated = versions.filter(({ summary }) => !summary.checksums.includes(given.checksum));
    const ownOutdated = outdated.find(({ id }) => id === own?.id);
    const keepsOwn = isReload && (!ownOutdated || isUnsaved(ownOutdated));
    if (keepsOwn && (await resume(own))) {
      if (ownOutdated)
        notify(
          `${given.name} has changed since you opened it. This is your own version, and the other is under Open`,
          true,
        );
      return true;
    }
    if (await resume(current)) return true;
    if (!(await this.open({ name: given.name, base64: given.base64 }))) return resume(games[0]);
    if (outdated.some(isUnsaved)) notify(`your unsaved edits of an earlier ${given.name} are under Open`);
    return true;
  }
}
