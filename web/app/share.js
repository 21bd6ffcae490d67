// Saves the game as a file, and copies its moves, a link or a picture.
import { byId, control, copy, element } from "../dom.js";
import { notify } from "./messages.js";

const PICTURE_WIDTH = 1200;

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {import("../board.js").Board} board
 * @returns {Promise<Blob>}
 */
async function pictureOf(board) {
  const drawing = /** @type {SVGSVGElement} */ (board.picture.cloneNode(true));
  const { width, height } = drawing.viewBox.baseVal;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: PICTURE_WIDTH,
    height: Math.round((PICTURE_WIDTH * height) / width),
  });
  drawing.querySelector(".pointer")?.remove();
  drawing.setAttribute("width", String(canvas.width));
  drawing.setAttribute("height", String(canvas.height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the picture cannot be made")))),
  );
}

/**
 * @param {import("./session.js").Session} session
 * @param {import("../board.js").Board} board
 * @param {import("./files.js").Files} files
 */
export function offerSharing(session, board, files) {
  const stem = () => session.view.summary.name.replace(/\.[^.]*$/, "") || "game";
  /** @type {(file: Rust.Reply, name: string) => Promise<string[]>} */
  const tell = async (file, name) => {
    if (file.reply !== "file") throw new Error("nothing is saved. Please try again");
    await session.note(file.saved, session.view.at);
    const isWhole = Object(file.saved).saved.revision !== null;
    return [isWhole ? `saved as ${name}` : `only a part is saved as ${name}`, ...file.notes];
  };
  const save = async () => {
    const extension = control("format").value;
    const encoding = (!byId("save-encoding-row").hidden && control("save-encoding").value) || null;
    const file = await session.askInTurn(() => session.backend.ask({ ask: "export", extension, encoding }));
    const name = `${stem()}.${extension}`;
    if (file.reply === "file")
      download(new Blob([Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0))]), name);
    return tell(file, name);
  };
  const saveInPlace = async () => {
    const name = files.served ?? "";
    const file = await session.askInTurn(() => session.backend.saveGiven(false));
    if (file.reply !== "changed") return tell(file, name);
    if (!confirm(`Someone else has changed ${name} since you opened it. Replace it, and lose their changes?`))
      return `${name} is left as it is. Download your version to keep both; theirs is under Open`;
    return tell(await session.askInTurn(() => session.backend.saveGiven(true)), name);
  };
  /** @type {Record<string, () => Promise<string[] | string | false | void>>} */
  const actions = {
    save,
    "save-in-place": saveInPlace,
    "save-picture": async () => download(await pictureOf(board), `${stem()}.png`),
    "copy-moves": async () =>
      (await copy(session.view.moves)) &&
      (session.view.is_from_empty_board
        ? "the moves are copied"
        : "the moves are copied, but only a link holds the stones before them"),
    "copy-link": async () => (await copy(location.href.split(/[?#]/)[0] + session.view.link)) && "the link is copied",
    "copy-picture": () =>
      navigator.clipboard
        .write([new ClipboardItem({ "image/png": pictureOf(board) })])
        .then(() => "the picture is copied"),
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", () => {
      /** @type {HTMLDialogElement} */ (byId("share-dialog")).close();
      action().then(
        (words) => notify(words || ""),
        (error) => notify(error.message, true),
      );
    });
  }
  byId("save-encoding").append(...[...byId("encoding").children].slice(1).map((option) => option.cloneNode(true)));
  const offerEncoding = () => (byId("save-encoding-row").hidden = !["lib", "psq"].includes(control("format").value));
  byId("format").addEventListener("change", offerEncoding);
  document.querySelector('[data-opens="share-dialog"]')?.addEventListener("click", () => {
    const { name, extension } = session.view.summary;
    [control("format").value, control("save-encoding").value] = [extension, ""];
    byId("in-place").hidden = name !== files.served;
    byId("save-in-place").textContent = `Save to ${name}`;
    byId("save").classList.toggle("primary", name !== files.served);
    offerEncoding();
  });
}
