// Puts the page together, and hands each view to the tab that is open.
import { byId, capital } from "../dom.js";
import { Analyse } from "./analyse.js";
import { Files } from "./files.js";
import { notify, showStatus, titleOf } from "./messages.js";
import { NewGame } from "./new-game.js";
import { Play } from "./play.js";
import { PuzzleSets } from "./puzzle-sets.js";
import { Reviewer } from "./review.js";
import { Session } from "./session.js";
import { offerSharing } from "./share.js";
import { Solver } from "./solve.js";
import { Stage } from "./stage.js";
import { Trainer } from "./train.js";

const controls = [...document.querySelectorAll("header, #stage, #panel")].map(
  (part) => /** @type {HTMLElement} */ (part),
);
for (const part of controls) part.inert = true;

const { connect } = await (document.documentElement.dataset.backend === "static"
  ? import("./static.js")
  : import("./served.js"));
export const session = new Session(connect(), showView);
const menu = await session.askForMenu().catch(() => (showStatus("The board cannot start."), new Promise(() => {})));
const stage = new Stage(session, () => tabs[session.view.cursor.mode]);
const review = new Reviewer(session, stage);
const trainer = new Trainer(session, stage);
const puzzleSets = new PuzzleSets(session, trainer);
/** @type {Record<Rust.Mode, Tab>} */
const tabs = {
  play: new Play(session, stage, menu),
  analyse: new Analyse(session, stage, menu),
  review,
  solve: new Solver(session, stage),
  train: trainer,
};
/** @type {Rust.Mode[]} Training has no tab of its own, and is shown under Solve. */
const modes = ["play", "analyse", "review", "solve"];
let position = "";

/** @param {Rust.View} view */
function showView(view) {
  const { cursor, at, link, set_up, summary, board } = view;
  const hasMoved = position !== (position = [session.journal.id, cursor.mode, at.game, at.line, link, !set_up].join());
  if (hasMoved) {
    session.abandon();
    stage.line = null;
  }
  for (const [mode, tab] of Object.entries(tabs)) {
    if (mode !== cursor.mode) tab.leave?.();
    byId(mode).hidden = mode !== cursor.mode;
  }
  for (const mode of modes) {
    const isOpen = mode === (cursor.mode === "train" ? "solve" : cursor.mode);
    Object.assign(byId(`${mode}-tab`), { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
  }
  document.title = `${summary.is_unsaved ? "• " : ""}${titleOf(summary)} – fivefold`;
  byId("title").textContent = titleOf(summary);
  if (document.body.dataset.mode !== cursor.mode) document.body.dataset.mode = cursor.mode;
  byId("unsaved").hidden = !summary.is_unsaved;
  for (const note of document.querySelectorAll(".rule-in-force"))
    note.textContent = `${capital(board.rule)} on ${board.width}×${board.height}.`;
  tabs[cursor.mode].update(view, hasMoved);
  puzzleSets.update(view);
  stage.draw();
}

/** @param {Rust.Mode} mode */
async function openTab(mode) {
  // Someone who sets stones up and then opens Solve or Play wants those stones there.
  const isSettingUp = session.view.set_up && session.view.cursor.mode === "analyse" && mode !== "analyse";
  if (isSettingUp && (await session.edit({ set_up: "finish" }))) return;
  await session.look({ mode });
}

modes.forEach((mode, index) => {
  byId(`${mode}-tab`).addEventListener("click", () => openTab(mode));
  byId(`${mode}-tab`).addEventListener("keydown", ({ key }) => {
    const next = key === "ArrowLeft" ? modes.at(index - 1) : key === "ArrowRight" && modes[(index + 1) % modes.length];
    if (!next) return;
    openTab(next);
    byId(`${next}-tab`).focus();
  });
  // After a click, the arrow keys should still step through the game.
  byId(`${mode}-tab`).addEventListener("mousedown", (event) => event.preventDefault());
});
byId("to-review").addEventListener("click", () => openTab("review").then(() => review.start()));
for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () =>
    /** @type {HTMLDialogElement} */ (byId(button.getAttribute("data-opens") ?? "")).showModal(),
  );
}
for (const button of document.querySelectorAll("[data-closes]"))
  button.addEventListener("click", () => button.closest("dialog")?.close());

const [newGame, files] = [new NewGame(session, menu), new Files(session)];
offerSharing(session, stage.board, files);
if (!(await files.openFirst())) {
  // Settings that were remembered may be ones that this release refuses.
  if (await session.begin({ new: newGame.usual() })) await session.begin({ new: menu.new_game });
  if (files.refusal) notify(files.refusal, true);
}
if (session.view.at) for (const part of controls) part.inert = false;
else showStatus("The board cannot start.");
