// Opens what is chosen, dropped, pasted or linked, and the games that the browser has kept.
import { byId, capital, control, element, refill } from "../dom.js";
import { notify } from "./session.js";
import { allKept, recall, remember } from "./storage.js";

const MOST_MEGABYTES = 128;

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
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
    this.dialog = /** @type {HTMLDialogElement} */ (byId("open-dialog"));
    byId("file").addEventListener("change", async () => {
      await this.openFile(control("file").files?.[0]);
      control("file").value = "";
    });
    byId("open-pasted").addEventListener("click", () => this.openText(control("pasted").value));
    byId("reread").addEventListener("click", () =>
      this.open({ ...session.source.file, encoding: control("encoding").value || null }),
    );
    document.querySelector('[data-opens="open-dialog"]')?.addEventListener("click", () => {
      control("encoding").value = "";
      this.listKept();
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
   * Whether it could be read.
   * @param {{name: string, base64: string, encoding?: string | null, rule?: string, size?: string}} file
   * @param {Partial<Kept>} details
   */
  async open(file, details = {}) {
    // Libraries state no rule, and nearly all are of renju.
    const rule = /\.(lib|pos|bdt)$/i.test(file.name) ? "renju" : "freestyle";
    return this.report(
      await this.session.begin({ file: { rule, ...file } }, { title: file.name || "Pasted moves", ...details }),
    );
  }

  /** @param {string} refusal */
  report(refusal) {
    byId("open-error").textContent = refusal && `${capital(refusal)}.`;
    if (refusal) notify(refusal, true);
    else this.dialog.close();
    return !refusal;
  }

  /** @param {File} [file] */
  async openFile(file) {
    if (!file) return;
    if (file.size > MOST_MEGABYTES << 20)
      return this.report(`${file.name} is larger than ${MOST_MEGABYTES} MB, which is the limit here`);
    // One file's encoding must not garble the next, so it counts only while it can be seen.
    const encoding = (this.dialog.open && control("encoding").value) || null;
    return base64Of(file).then(
      (base64) => this.open({ name: file.name, base64, encoding }),
      (error) => this.report(`cannot read ${file.name}: ${error.message}`),
    );
  }

  /**
   * Pasted text is text already, whatever it declares. Bare moves are taken for the rule and the large board that are open.
   * @param {string} text
   * @param {Partial<Kept>} [details]
   */
  async openText(text, details) {
    const { rule = "freestyle", width = 15, height = 15 } = this.session.view;
    const size = Math.min(width, height) > 15 ? `${width}x${height}` : "15";
    return (
      text.trim() !== "" &&
      this.open({ name: "", base64: await base64Of(new Blob([text])), encoding: "utf-8", rule, size }, details)
    );
  }

  /** The address is then cleared, so that a reload keeps what has been done since. */
  async openLink() {
    const link = `https://fivefold/${location.hash}`;
    if (!location.hash.startsWith("#rule=")) return false;
    history.replaceState(null, "", location.href.split("#")[0]);
    return this.openText(link, { title: "A linked position" });
  }

  /** Whether there was anything to open: a link, the server's file, or the last game. */
  async openFirst() {
    if (await this.openLink()) return true;
    const all = await allKept();
    const own = all.find(({ id }) => id === recall("game", () => sessionStorage));
    const game = new URLSearchParams(location.search).get("game");
    const given = await this.session.backend.given(game);
    if (given && "error" in given) this.report(String(given.error));
    else if (given) {
      const source = `${given.name} ${given.checksum}`;
      const isSeen = recall("given", () => sessionStorage) === source;
      remember("given", source, () => sessionStorage);
      const earlier = (isSeen && own) || all.find((kept) => kept.source === source);
      if (
        earlier
          ? !(await this.session.resume(earlier))
          : await this.open({ name: given.name, base64: given.base64 }, { source })
      )
        return true;
    }
    const last = own ?? all[0];
    return Boolean(last) && !(await this.session.resume(last));
  }

  async listKept() {
    byId("open-error").textContent = "";
    byId("reread").hidden = !this.session.source.file?.name;
    const others = (await allKept()).filter(({ id }) => id !== this.session.kept.id);
    const row = (/** @type {Kept} */ kept) => {
      const when = new Date(kept.updated).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
      const click = async () => this.report(await this.session.resume(kept));
      return element(
        "li",
        {},
        element(
          "button",
          { click },
          `${kept.title}, at move ${kept.at.depth}`,
          element("span", { class: "note" }, when),
        ),
      );
    };
    refill(
      byId("recent"),
      ...others.map(row),
      !others.length && element("li", { class: "note" }, "Your last 30 games and files will be here."),
    );
  }
}
