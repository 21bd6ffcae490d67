// The ways in which work could be lost.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { IS_FIREFOX, ROOT, checker, launch, scratch, serve, visit } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());
const check = checker(test, browser);

check("a double click deletes one move, which comes back later beside newer work", async (person, page) => {
  await person.paste("h8 i9 g7");
  const remove = page.locator("#remove");
  if (IS_FIREFOX) {
    // Firefox's driver counts each of two clicks as a first one.
    await remove.click();
    await remove.evaluate((button) => button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 })));
  } else await remove.dblclick({ delay: 60 });
  await person.sees("#notice", "Deleted 3. g7.");
  await person.click("a1");
  await person.stones(3);
  await person.press("Undo edit");
  await person.sees("#notice", "Undid 3. a1.");
  await person.press("Redo edit");
  await person.sees("#notice", "Redid 3. a1.");
  await page.locator("#deleted summary").click();
  await person.press("Restore");
  await person.sees("#notice", "Restored 3. g7.");
  assert.equal(await page.locator("#unsaved").isVisible(), true);
  assert.match(await person.sgf(), /W\[ii\]\(;B\[gg\]\)\(;B\[aa\]\)/);
  await page.locator("#unsaved").waitFor({ state: "hidden" });
});

check("a comment lands on the move that was meant, and a preview edits nothing", async (person, page) => {
  await person.paste("(;B[hh];W[ii]C[old])");
  // The keystrokes come before the click has been answered.
  await page.evaluate(() => {
    document.querySelector("[data-cell=g7]").click();
    const box = document.getElementById("comment");
    box.dispatchEvent(new InputEvent("beforeinput"));
    box.value += "quick";
    box.dispatchEvent(new InputEvent("input"));
  });
  await person.stones(3);
  await page.locator("#comment").focus();
  await page.keyboard.type(" note");
  await page.locator("#think-for").selectOption("5000");
  await person.sees("#effort", /nodes$/);
  await page.locator("#lines button").nth(1).click();
  await person.sees("#counter", /Move 2 of \d+ in the line/);
  assert.ok((await page.locator("#comment").isDisabled()) && (await page.locator("#remove").isDisabled()));
  assert.match(await person.sgf(), /W\[ii\]C\[old\];B\[gg\]C\[quick note\]\)/);
});

check("stones that are being set up outlast a reload, and Solve takes them", async (person) => {
  await person.setUp();
  await person.click("g8", "h8", "i8");
  await person.stones(3);
  await person.settles();
  await person.reload();
  await person.stones(3);
  await person.page.locator("#set-to-move").selectOption("black");
  await person.tab("Solve");
  await person.sees("#solve", "Freestyle on 15×15");
  await person.press("Look for a forced win");
  await person.sees("#status", "Black has a forced win");
});

check("two tabs share one game and one clock, and an old tab loses nothing", async (first) => {
  await first.newGame({ engineSeat: "", clock: "60,0" });
  await first.click("h8");
  await first.stones(1);
  const started = Date.now();
  const second = await first.secondTab();
  await second.sees("#seats", /0:(5[0-7]|[0-4])/);
  await second.click("i9");
  await first.stones(2);
  await first.settles();
  const left = await first.page.evaluate(
    async () => (await import("./app/main.js")).session.view.play.seats[1].millis_left,
  );
  assert.ok(60000 - left <= Date.now() - started + 1000, `${left} ms are left`);

  const count = await first.page.evaluate(async () => (await import("./app/main.js")).session.journal.steps.length);
  assert.ok(count < 10 + (Date.now() - started) / 250, `the two tabs have stored ${count} steps`);

  await second.tab("Analyse");
  await second.page.locator("#comment").pressSequentially("from the second");
  await second.settles();
  await first.press("Back");
  await first.stones(1);
  await first.reload();
  assert.match(await first.sgf(), /W\[ii\]C\[from the second\]/);
  await first.press("Open");
  await first.sees("#recent", "Your other games and files will be here");
});

check("edits that two tabs make at the same moment are all kept, in one order", async (first) => {
  await first.paste("h8");
  await first.settles();
  const second = await first.secondTab();
  const add = ({ page }, column) =>
    page.evaluate(async (column) => {
      const { session } = await import("./app/main.js");
      for (let row = 1; row <= 8; row++) await session.edit({ moves: [column + row] }, { game: 0, line: "h8" });
    }, column);
  await Promise.all([add(first, "a"), add(second, "b")]);
  const sgf = await first.sgf();
  assert.equal(sgf.match(/;W/g).length, 16);
  assert.equal(await second.sgf(), sgf);
});

check("an edit is sent only once it is stored, and its stone is drawn meanwhile", async (person, page) => {
  await person.paste("h8");
  await person.settles();
  await page.evaluate(async () => {
    const { session } = await import("./app/main.js");
    const { done, transact } = await import("./app/storage.js");
    const { ask } = session.backend;
    Object.assign(globalThis, { sent: [], isHeld: true });
    session.backend.ask = (request) => (globalThis.sent.push(...(request.steps ?? [])), ask(request));
    // Another transaction keeps the store busy.
    transact("readwrite", async ({ games }) => {
      while (globalThis.isHeld) await done(games.count());
    });
  });
  await person.click("i9");
  await page.locator("#board .expected .stone.white").waitFor();
  await page.waitForTimeout(300);
  assert.deepEqual(await page.evaluate(() => globalThis.sent), []);
  await page.evaluate(() => (globalThis.isHeld = false));
  await person.stones(2);
  assert.deepEqual((await page.evaluate(() => globalThis.sent))[0].edit, { moves: ["i9"] });
  assert.equal(await page.locator("#board .stone").count(), 2);
});

check("unsaved work is never evicted, but can be removed", async (person, page) => {
  await page.evaluate(() => void (navigator.storage.persist = async () => (globalThis.wasAskedToPersist = true)));
  await person.click("h8");
  await person.stones(2);
  await page.waitForFunction(() => globalThis.wasAskedToPersist);
  await page.evaluate(async () => {
    const { session } = await import("./app/main.js");
    for (let number = 0; number < 35; number++)
      await session.begin({ file: { name: `${number}.txt`, base64: btoa("h8") } });
  });
  await person.settles();
  await person.press("Open");
  const unsaved = page.locator("#recent li").filter({ hasText: "unsaved" });
  await unsaved.getByText("Freestyle, against level 2").waitFor();
  assert.equal(await page.locator("#recent li").count(), 31);
  page.once("dialog", (dialog) => dialog.accept());
  await unsaved.getByRole("button", { name: "Remove" }).click();
  await unsaved.waitFor({ state: "detached" });
});

check("a full store is reported, and takes the work once it has room", async (person, page) => {
  await person.paste("h8");
  await person.settles();
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.isFull = true;
    IDBObjectStore.prototype.put = function (...values) {
      if (globalThis.isFull) throw new DOMException("", "QuotaExceededError");
      return put.apply(this, values);
    };
  });
  await person.click("i9");
  await person.sees("#warnings", "storage is full");
  await person.stones(2);
  await page.evaluate(() => (globalThis.isFull = false));
  await person.click("g7");
  await page.locator("#warnings p").waitFor({ state: "detached" });
  await person.settles();
  await person.reload();
  await person.stones(3);
});

check("the games that release 0.1.0 stored are listed, and open with all their work", async (person, page) => {
  const store = JSON.parse(readFileSync(join(ROOT, "tests/samples/board-store/version-1.json"), "utf8"));
  await page.evaluate(
    ({ games, sources }) =>
      new Promise((resolve) => {
        const request = indexedDB.open("fivefold", 1);
        request.onupgradeneeded = () => {
          const rows = request.result.createObjectStore("games", { keyPath: "id" });
          const files = request.result.createObjectStore("sources");
          for (const game of games) rows.put(game);
          for (const [key, source] of Object.entries(sources)) files.put(source, key);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    store,
  );
  await person.reload();
  await person.press("Open");
  await person.sees("#recent", "study.sgf");
  assert.equal(await page.locator("#recent .kept").count(), store.games.length);
  await page.locator("#recent .kept").filter({ hasText: "study.sgf" }).click();
  await person.stones(3);
  await person.click("a1");
  await person.stones(4);
  await person.settles();
  await person.reload();
  assert.match(await person.sgf(), /LB\[jf:A\]C\[花月 is strong\].*AB\[.*;B\[aa\]/);
});

/** A page of a server that can be stopped and started again at the same address. */
async function restartable(t, ...args) {
  let server = await serve(t, [...args, "--port", "0"]);
  const person = await visit(t, browser, server.address);
  await person.page.locator("header:not([inert])").waitFor();
  const start = async () => (server = await serve(t, [...args, "--port", new URL(server.address).port]));
  return { person, stop: () => server.stop(), start };
}

test("served: what is typed while the server is down outlasts a closed tab", async (t) => {
  const { person, stop, start } = await restartable(t);
  await person.paste("h8 i9");
  await stop();
  await person.page.locator("#comment").pressSequentially("typed offline");
  await person.click("g7");
  await person.sees("#warnings", "connection to fivefold is lost");
  await person.click("a1");
  await person.sees("#notice", "must wait for the connection");
  await person.settles();
  const address = person.page.url();
  await person.page.goto("about:blank");
  await start();
  await person.page.goto(address);
  await person.comments("typed offline");
  assert.match(await person.sgf(), /W\[ii\]C\[typed offline\];B\[gg\]\)$/);
});

test("served: the clock stops while the server is down, and a proof outlasts a restart", async (t) => {
  const { person, stop, start } = await restartable(t);
  await person.newGame({ engineSeat: "", clock: "60,0" });
  await person.click("h8");
  const storedTicks = () =>
    person.page.evaluate(async () =>
      (await import("./app/main.js")).session.journal.steps.flatMap((step) => step?.edit.tick ?? []),
    );
  await person.sees("#seats", /0:(5[0-8]|[0-4])/);
  for (let tries = 0; tries < 1000 && !(await storedTicks()).length; tries++) await person.page.waitForTimeout(50);
  await stop();
  await person.sees("#warnings", "connection to fivefold is lost");
  const stopped = Date.now();
  await person.page.waitForTimeout(6000);
  await start();
  await person.page.locator("#warnings p").waitFor({ state: "detached" });
  const ticks = await storedTicks();
  assert.ok(ticks.length > 0 && ticks.every(({ from, to }) => to <= stopped || from >= stopped + 6000));

  await person.paste("g8a1h8b1i9c1i10o15");
  await person.tab("Solve");
  await person.press("Look for a forced win");
  await person.sees("#status", "Black has a forced win");
  await stop();
  await start();
  await person.click("o1");
  await person.stones(11);
});

test("served: it saves to its file, and notices when someone else has changed that", async (t) => {
  const file = join(scratch(t), "mine.sgf");
  writeFileSync(file, "(;RU[renju];B[hh])");
  const { person } = await restartable(t, file);
  const save = async (words) => {
    await person.press("Save");
    await person.press("Save to mine.sgf");
    await person.sees("#notice", words);
  };
  await person.click("i9");
  await save("Saved as mine.sgf");
  assert.match(readFileSync(file, "utf8"), /W\[ii\]/);
  await person.click("g7");
  await person.stones(3);
  await person.settles();
  await (await person.secondTab()).stones(3);

  writeFileSync(file, "(;B[aa]C[theirs])");
  person.page.once("dialog", (dialog) => dialog.dismiss());
  await save("left as it is");
  const fresh = await person.secondTab();
  await fresh.comments("theirs");
  await fresh.sees("#notice", "unsaved edits of an earlier mine.sgf are under Open");
  await person.reload();
  await person.sees("#notice", "has changed since you opened it");
  person.page.once("dialog", (dialog) => dialog.accept());
  await save("Saved as mine.sgf");
  assert.match(readFileSync(file, "utf8"), /B\[gg\]/);

  writeFileSync(file, "(;B[aa]C[theirs again])");
  await person.press("Open");
  await person.press("Open mine.sgf as it is on disk");
  await person.comments("theirs again");
});
