// The tree of variations: the line that is shown, with the other moves beside each of its own.
import { byId, capital, control, element, onKey, refill, scrollWithin } from "../dom.js";

/**
 * @param {Rust.Branch} branch
 * @param {boolean} isShown
 * @param {string | number} key
 * @param {() => void} click
 * @param {number} [number]
 */
export function moveButton({ cell, colour, label, has_comment }, isShown, key, click, kind = "", number) {
  const name = `${number ? `${number}. ` : ""}${cell ?? (colour ? "pass" : "…")}`;
  const more = [label, has_comment ? "✎" : ""].filter(Boolean).join(" ");
  const attributes = {
    class: `move ${kind}`,
    "data-key": key,
    "aria-current": isShown && "true",
    "aria-label": `${colour ?? ""} ${name} ${label}${has_comment ? ", with a comment" : ""}`,
    click,
  };
  return element(
    "button",
    attributes,
    colour && element("span", { class: `dot ${colour}` }),
    name,
    more && element("small", {}, more),
  );
}

export class Tree {
  /**
   * @param {import("./session.js").Session} session
   * @param {() => boolean} isActive Whether the board shows the tree's own position.
   */
  constructor(session, isActive) {
    this.session = session;
    /** @type {Record<string, Rust.Edit>} */
    const edits = { pass: "add_pass", promote: "promote", "undo-edit": "undo", "redo-edit": "redo" };
    for (const [id, edit] of Object.entries(edits)) byId(id).addEventListener("click", () => session.edit(edit));
    // The second click of a double click would delete the move before, too.
    byId("remove").addEventListener("click", ({ detail }) => detail > 1 || session.edit("delete", session.view.at));
    byId("rule").addEventListener("change", () => session.edit({ rule: control("rule").value }));
    byId("game-number").addEventListener("change", () => {
      const number = Math.floor(Number(control("game-number").value)) || 1;
      session.look({ game: Math.max(1, Math.min(number, session.view.tree.games)) });
      byId("game-number").blur();
    });
    onKey("ArrowUp", () => session.look({ aside: -1 }), isActive);
    onKey("ArrowDown", () => session.look({ aside: 1 }), isActive);
    onKey("u", () => byId("undo-edit").click(), isActive);
    onKey("r", () => byId("redo-edit").click(), isActive);
  }

  /** @param {Rust.View} view */
  update({ tree, cursor, board, undo, redo }) {
    const { session } = this;
    const { line, next, game, games, players, deleted, database } = tree;
    const row = (/** @type {Rust.Row} */ { number, own, others, more }, /** @type {number} */ depth) => {
      const button = (/** @type {Rust.Branch} */ branch, kind = "") => {
        const click = () => session.look({ branch: { depth, name: branch.name } });
        return moveButton(branch, !kind && depth + 1 === cursor.depth, `${depth}-${branch.name}`, click, kind);
      };
      // The moves that can come next are all listed.
      const [beside, unlisted] =
        depth === cursor.depth ? [next.filter(({ name }) => name !== own.name), 0] : [others, more];
      const click = () => session.look({ by: depth - cursor.depth });
      const rest = unlisted > 0 && element("button", { class: "move other", click }, `+${unlisted}`);
      return element(
        "li",
        {},
        element("span", { class: "number" }, number),
        button(own),
        element("span", { class: "others" }, ...beside.map((branch) => button(branch, "other")), rest),
      );
    };
    refill(
      byId("tree"),
      ...line.map(row),
      !line.length && element("li", { class: "note" }, "Click the board to add moves."),
    );
    // Measuring now would lay the page out once more than the next frame does anyway.
    const item = byId("tree").children[Math.max(0, cursor.depth - 1)];
    requestAnimationFrame(() => item.isConnected && scrollWithin(byId("tree"), item));

    const restorable = (/** @type {[Rust.Place, string]} */ [place, words]) =>
      element(
        "li",
        {},
        `${words} `,
        element("button", { class: "link", click: () => session.edit("restore", place) }, "Restore"),
      );
    refill(byId("deleted-moves"), ...deleted.map(restorable));
    byId("deleted").hidden = !deleted.length;
    byId("deleted-count").textContent = String(deleted.length);

    byId("game-row").hidden = games === 1;
    Object.assign(control("game-number"), { value: game, max: games });
    byId("game-count").textContent = `of ${games}`;
    byId("game-title").textContent = players.some(Boolean) ? players.map((name) => name || "?").join(" against ") : "";
    Object.assign(control("rule"), { value: board.rule, disabled: Boolean(database) });
    control("pass").disabled = !board.is_open;
    Object.assign(control("promote"), { disabled: !tree.can_promote, hidden: Boolean(database) });
    control("remove").disabled = cursor.depth === 0;
    for (const [verb, what] of Object.entries({ undo, redo }))
      Object.assign(control(`${verb}-edit`), { disabled: !what, title: what ? `${capital(verb)} ${what}` : "" });
  }
}
