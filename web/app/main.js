// Puts the page together, and hands each change to the tab that is open.
import { byId } from "../dom.js";
import { Analyse } from "./analyse.js";
import { Files } from "./files.js";
import { Play } from "./play.js";
import { Reviewer } from "./review.js";
import { Session, notify, showStatus } from "./session.js";
import { offerSharing } from "./share.js";
import { Solver } from "./solve.js";
import { Stage } from "./stage.js";

const controls = [...document.querySelectorAll("header, #stage, #panel")].map(
  (part) => /** @type {HTMLElement} */ (part),
);
for (const part of controls) part.inert = true;

const { connect } = await (document.documentElement.dataset.backend === "static"
  ? import("./static.js")
  : import("./served.js"));
export const session = new Session(connect(), showTab);
const stage = new Stage(session, () => tabs[session.kept.tab]);
const [play, review] = [new Play(session, stage), new Reviewer(session, stage)];
/** @type {Record<string, Tab>} */
const tabs = { play, analyse: new Analyse(session, stage), review, solve: new Solver(session, stage) };
const names = Object.keys(tabs);

/** @type {Tab["update"]} */
function showTab(view, isEdit) {
  session.abandon();
  stage.line = null;
  for (const name of names) {
    const isOpen = name === session.kept.tab;
    if (!isOpen) tabs[name].leave?.();
    byId(name).hidden = !isOpen;
    Object.assign(byId(`${name}-tab`), { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
  }
  tabs[session.kept.tab].update(view, isEdit);
  stage.draw();
}

/** @param {string} name */
function openTab(name) {
  if (name === session.kept.tab) return;
  session.kept.tab = name;
  notify("");
  session.show(session.view, false);
}

names.forEach((name, index) => {
  byId(`${name}-tab`).addEventListener("click", () => openTab(name));
  byId(`${name}-tab`).addEventListener("keydown", ({ key }) => {
    const next =
      key === "ArrowLeft" || key === "ArrowRight"
        ? names.at((index + (key === "ArrowLeft" ? -1 : 1)) % names.length)
        : undefined;
    if (!next) return;
    openTab(next);
    byId(`${next}-tab`).focus();
  });
  // After a click, the arrow keys should still step through the game.
  byId(`${name}-tab`).addEventListener("mousedown", (event) => event.preventDefault());
});
byId("to-review").addEventListener("click", () => {
  openTab("review");
  review.start();
});
for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () =>
    /** @type {HTMLDialogElement} */ (byId(button.getAttribute("data-opens") ?? "")).showModal(),
  );
}
for (const button of document.querySelectorAll("[data-closes]"))
  button.addEventListener("click", () => button.closest("dialog")?.close());
offerSharing(session, stage.board);

if (!(await new Files(session).openFirst())) {
  const refusal = byId("open-error").textContent ?? "";
  await play.newGame();
  if (refusal) notify(refusal.slice(0, -1), true);
}
if (session.view.at) for (const part of controls) part.inert = false;
else showStatus("The board cannot start.");
