// The tree of variations: the line that is shown, with the other moves beside each of its own.
import { byId, control, element, onKey, refill, scrollWithin } from "../dom.js";

/**
 * @param {Branch} branch
 * @param {boolean} isShown
 * @param {string | number} key
 * @param {() => void} click
 */
export function moveButton({ name, colour, label, has_comment }, isShown, key, click, kind = "") {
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
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    const reshape = (/** @type {unknown} */ edit) => {
      // The review is of the game as it was.
      session.kept.review = null;
      session.edit(
        edit,
        undefined,
        edit === "remove" ? "the move is deleted with all after it. Undo edit brings them back" : "",
      );
    };
    byId("pass").addEventListener("click", () => session.edit("pass"));
    byId("promote").addEventListener("click", () => reshape("promote"));
    byId("remove").addEventListener("click", () => reshape("remove"));
    byId("undo-edit").addEventListener("click", () => session.undoEdit());
    byId("rule").addEventListener("change", () => reshape({ rule: control("rule").value }));
    byId("comment").addEventListener("input", () => session.note({ comment: control("comment").value }));
    byId("game-number").addEventListener("change", () => {
      const game = Math.max(1, Math.min(Math.floor(Number(control("game-number").value)) || 1, session.view.games)) - 1;
      session.go(() => ({ game, path: [], depth: 0 }));
      byId("game-number").blur();
    });
    onKey("ArrowUp", () => this.sidestep(-1));
    onKey("ArrowDown", () => this.sidestep(1));
  }

  /** @param {number} by */
  sidestep(by) {
    const { line, at } = this.session.view;
    const row = line[at.depth - 1];
    const count = row ? 1 + row.others.length + row.more : 0;
    if (count > 1 && !byId("analyse").hidden) this.branch(at.depth - 1, (row.own.index + by + count) % count);
  }

  /**
   * @param {number} depth
   * @param {number} index
   */
  branch(depth, index) {
    this.session.go(({ path }) => ({
      path: path[depth] === index ? path : [...path.slice(0, depth), index],
      depth: depth + 1,
    }));
  }

  /** @param {View} view */
  update({ line, next, at, games, players, comment, rule, ending }) {
    const row = (/** @type {View["line"][0]} */ { number, own, others, more }, /** @type {number} */ depth) => {
      const button = (/** @type {Branch} */ branch, kind = "") =>
        moveButton(
          branch,
          !kind && depth + 1 === at.depth,
          `${depth}-${branch.index}`,
          () => this.branch(depth, branch.index),
          kind,
        );
      // The moves that can come next are all listed.
      const [beside, unlisted] =
        depth === at.depth ? [next.filter(({ index }) => index !== own.index), 0] : [others, more];
      const rest =
        unlisted > 0 &&
        element("button", { class: "move other", click: () => this.session.go(() => ({ depth })) }, `+${unlisted}`);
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
    scrollWithin(byId("tree"), byId("tree").children[Math.max(0, at.depth - 1)]);

    byId("game-row").hidden = games === 1;
    control("game-number").value = String(at.game + 1);
    byId("game-count").textContent = `of ${games}`;
    byId("game-title").textContent = players.some(Boolean) ? players.map((name) => name || "?").join(" against ") : "";
    control("comment").value = comment;
    control("rule").value = rule;
    control("pass").disabled = Boolean(ending);
    control("promote").disabled = at.path.slice(0, at.depth).every((index) => index === 0);
    control("remove").disabled = at.depth === 0;
    control("undo-edit").disabled = this.session.kept.steps.length === 0;
  }
}
