// The list of the games that the browser has kept.
import { byId, capital, element, refill, shape } from "../dom.js";
import { titleOf } from "./messages.js";
import { isUnsaved, keptGames, removeGames } from "./storage.js";

/** @param {KeptGame["picture"]} picture */
function thumbnail(picture) {
  if (!picture) return shape("svg", { "aria-hidden": "true" });
  const { width, height, flipped, stones } = picture;
  const dot = (/** @type {Rust.StoneView} */ { cell, colour }) => {
    const row = Number(cell.slice(1));
    return shape("circle", {
      cx: cell.charCodeAt(0) - 96,
      cy: flipped ? height + 1 - row : row,
      r: 0.55,
      fill: colour,
    });
  };
  return shape("svg", { viewBox: `0 0 ${width + 1} ${height + 1}`, "aria-hidden": "true" }, ...stones.map(dot));
}

/**
 * @param {string} openId That game is not listed.
 * @param {(game: KeptGame) => void} open
 */
export async function listKept(openId, open) {
  const row = (/** @type {KeptGame} */ game) => {
    const title = titleOf(game.summary);
    const when = new Date(game.updated).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
    const remove = async () => {
      const holdsWork = isUnsaved(game) || game.summary.has_progress;
      if (holdsWork && !confirm(`Remove “${title}”? It has work that no file holds.`)) return;
      await removeGames((rows) => rows.filter(({ id }) => id === game.id)).catch(() => {});
      await listKept(openId, open);
    };
    return element(
      "li",
      {},
      element(
        "button",
        { class: "kept", click: () => open(game) },
        thumbnail(game.picture),
        element(
          "span",
          {},
          element("strong", {}, title),
          element("span", {}, capital(game.summary.state)),
          element("span", { class: "note" }, when, isUnsaved(game) && " · unsaved"),
        ),
      ),
      element("button", { "aria-label": `Remove ${title}`, title: "Remove", click: remove }, "✕"),
    );
  };
  const others = (await keptGames()).filter(({ id }) => id !== openId);
  refill(
    byId("recent"),
    ...others.map(row),
    !others.length && element("li", { class: "note" }, "Your other games and files will be here."),
  );
  byId("not-persistent").hidden = Boolean(await navigator.storage?.persisted?.().catch(() => false));
}
