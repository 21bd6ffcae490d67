// Saves the game as a file, and copies its moves, a link or a picture.
import { byId, control, copy, element } from "../dom.js";
import { notify } from "./session.js";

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
 */
export function offerSharing(session, board) {
  const stem = () => session.source.file?.name.replace(/\.[^.]*$/, "") || "game";
  const save = async () => {
    const extension = control("format").value;
    const encoding = byId("save-encoding-row").hidden ? null : control("save-encoding").value;
    const { base64, notes } = await session.ask({ ask: "save", at: session.kept.at, extension, encoding });
    download(
      new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]),
      `${stem()}.${extension}`,
    );
    return (notes.length ? `saved, but ${notes.join(". Also, ")}` : "saved").replaceAll(
      "--out-encoding",
      "the encoding under Save",
    );
  };
  /** @type {Record<string, () => Promise<string | false | void>>} */
  const actions = {
    save,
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
      session.inTurn(async () => notify((await action()) || ""));
    });
  }
  byId("save-encoding").append(...[...byId("encoding").children].slice(1).map((option) => option.cloneNode(true)));
  const offerEncoding = () => (byId("save-encoding-row").hidden = !["lib", "psq"].includes(control("format").value));
  byId("format").addEventListener("change", offerEncoding);
  document.querySelector('[data-opens="share-dialog"]')?.addEventListener("click", () => {
    control("format").value = session.view.database ? "db" : /\.lib$/i.test(session.source.file?.name) ? "lib" : "sgf";
    offerEncoding();
  });
}
