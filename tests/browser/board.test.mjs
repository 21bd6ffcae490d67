import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { BACK_ENDS, PHONE, Person, ROOT, bench, checker, host, launch, run, visit } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const check = checker(test, browser);

check("a first visit starts a game of freestyle gomoku against level 2", async (person, page) => {
  await person.sees("#play-rule", "Freestyle on 15×15.");
  assert.equal(await page.locator("#unsaved").isVisible(), false);
  await person.sees("#seats", "fivefold, level 2");
  assert.equal(await page.locator("#too-old").isVisible(), false);
  await person.press("New game");
  assert.equal(await page.locator("#new-form [name=rule]").inputValue(), "freestyle");
});

check("a game with a hint and an undo outlasts a reload and a new game", async (person, page) => {
  await person.click("h8");
  await person.stones(2);
  await person.press("Hint");
  await person.sees("#notice", "Hint: play");
  await page.locator('[aria-label*="hint"][data-cell]').click();
  await person.stones(4);
  await person.shot(`play`);
  await person.settles();
  await page.reload();
  await person.stones(4);
  await person.press("Undo");
  await person.stones(2);
  await person.sees("#notice", /^Took back 3\. \w+ and 4\./);
  await person.press("Redo");
  await person.stones(4);
  await person.newGame({ engineSeat: "0", width: 20, height: 13 });
  await person.stones(1);
  assert.equal(await page.getByRole("gridcell").count(), 260);
  await person.press("Open");
  await person.shot(`open`);
  await person.sees("#recent", "4 moves, unfinished");
  await page.locator("#recent button").first().click();
  await person.hears("h8", "black stone");
});

check("two people see a foul with its lines, and the winning five", async (person, page) => {
  await person.newGame({ engineSeat: "", rule: "renju" });
  for (const [index, cell] of ["g8", "a1", "i8", "a2", "h7", "a3", "h9", "a4"].entries()) {
    await person.click(cell);
    await person.stones(index + 1);
  }
  await person.hears("h8", "forbidden: a double three");
  await person.click("h8");
  await person.sees("#notice", "along g8-h8-i8 and h7-h8-h9");
  assert.equal(await page.locator(".pointer line").count(), 2);
  await person.shot(`foul`);
  await person.click("o15");
  await person.stones(9);
  await person.click("a5");
  await person.sees("#status", "White won with five in a row");
  await person.hears("a3", "in the winning five");
});

check("an opening rule says what may be done, and the engine takes its seat", async (person, page) => {
  await person.newGame({ engineSeat: "0", rule: "renju", opening: "soosorv-8" });
  await person.sees("#status", "Choose: take Black, or take White");
  await person.press("Take White");
  await person.sees("#status", "Click the board to place move 4");
  await person.click("c3");
  await person.sees("#choices", "8");
  await person.shot(`opening`);
  await person.press("2");
  await person.sees("#status", "Click the board to keep one fifth move");
  await person.click("o1");
  await person.sees("#notice", "o1 was not offered");
  await page.locator('[aria-label*="offered"][data-cell]').first().click();
  await person.sees("#status", "Your move, with White");
  await person.sees("#play-rule", /Of the fifth moves \w+ \w+, \w+ was kept/);
});

check("a new game has a level, Swap2 brings its usual rule, and the result says who won", async (person, page) => {
  await person.newGame({ opening: "swap2", level: 1 });
  await person.sees("#play-rule", "Standard on 15×15. The opening rule is Swap2.");
  await person.sees("#seats", "level 1");
  await person.newGame({ opening: "" });
  await person.sees("#play-rule", "Freestyle on 15×15.");
  await person.paste("h8 a1 i8 a3 j8 a5 k8 a7");
  await person.tab("Play");
  await person.click("l8");
  await person.sees("#status", "You win. Black won with five in a row.");
  await person.press("Open");
  assert.equal(await page.locator("#pasted").inputValue(), "");
});

check("a clock that runs out loses the game in every tab, and the clocks stay", async (person, page) => {
  await page.evaluate(async () => {
    const { session } = await import("./app/main.js");
    await session.begin({
      new: { ...session.menu.new_game, engine_seat: null, clock: { millis: 700, increment: 0 } },
    });
  });
  await person.click("h8");
  await person.sees("#status", "Black won: White ran out of time");
  await person.press("Back");
  await person.sees("#seats", "0:00.7");
  await person.press("Forward");
  await person.tab("Analyse");
  await person.sees("#effort", "depth");
  await person.sees("#status", "White ran out of time");
  assert.match(await person.sgf(), /RE\[B\+T/);
});

check("a new game that is begun on a running clock gives both sides the same time", async (person, page) => {
  await person.newGame({ engineSeat: "", clock: "180,2" });
  await person.click("h8");
  await person.sees("#seats", /2:\d\d/);
  await person.newGame({});
  assert.deepEqual(await page.locator("#seats .clock").allTextContents(), ["3:00", "3:00"]);
});

check("analysis shows lines that can be stepped through, kept and excluded", async (person, page) => {
  await person.paste("1. h8 i9 2. j6 i7 3. i8 g8");
  await page.locator("#think-for").selectOption("5000");
  await person.sees("#effort", /^depth \d+, [\d.KM]+ nodes$/);
  await person.shot(`analyse`);
  const best = await page.locator("#lines button").first().textContent();
  await person.hears(best, "best move");
  await page.locator("#lines button").first().click();
  await page.keyboard.press("ArrowRight");
  await person.sees("#counter", /Move 2 of \d+ in the line/);
  await person.press("Keep line");
  await person.sees("#counter", "Move 8 of 8");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await person.sees("#counter", "Move 6 of 8");
  await person.press("Exclude");
  await person.click(best);
  await person.hears(best, "excluded");
  assert.notEqual(await page.locator("#lines button").first().textContent(), best);
});

check("a tree keeps its variations, and its words stay text", async (person, page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await person.paste(`(;PB[${markup}]C[${markup}];B[hh](;W[ii])(;W[hi]))(;B[aa])`);
  await person.sees("#game-title", markup);
  assert.equal(await page.locator("#comment").inputValue(), markup);
  await person.click("h8", "g7");
  await person.stones(2);
  await page.locator("#comment").pressSequentially("my idea");
  await person.press("Make main line");
  await person.press("Label");
  page.once("dialog", (dialog) => dialog.accept("A"));
  await person.click("a1");
  await person.hears("a1", "A");
  await person.shot(`tree`);
  await person.press("Delete move");
  await person.press("Undo edit");
  await person.stones(2);
  await person.settles();
  await page.reload();
  await person.stones(2);
  const sgf = String(await person.download("Save file")).replaceAll("\n", "");
  assert.match(sgf, /B\[hh\]\(;W\[gg\]LB\[aa:A\]C\[my idea\]\)\(;W\[ii\]\)\(;W\[hi\]\).*B\[aa\]/);
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(String((await person.download("Save picture")).subarray(1, 4)), "PNG");
});

check("files open in a chosen encoding, by a drop, and as a database", async (person, page) => {
  const buffer = Buffer.concat([Buffer.from("(;B[hh]C["), Buffer.from([0xbb, 0xa8, 0xd4, 0xc2]), Buffer.from("])")]);
  await person.open({ name: "a.sgf", mimeType: "text/plain", buffer });
  await person.sees("#notice", "the Encoding list under Open");
  await person.press("Open");
  await page.locator("#encoding").selectOption("gbk");
  await person.press("Read the open file in this encoding");
  await page.locator("#open-dialog").waitFor({ state: "hidden" });
  await person.comments("花月");

  const drop = (text) =>
    page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "b.txt"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, text);
  await drop("h8 i9 g7 {é}");
  await person.stones(3);
  await person.sees("#notice", "so it is taken as freestyle");
  assert.equal(await page.locator("#comment").inputValue(), "é");
  await drop("(;SZ[99])");
  await person.sees("#notice", "Cannot read b.txt");
  await person.stones(3);

  await person.open(join(ROOT, "tests/samples/database/grown.db"));
  await page.locator("#database-moves button").first().click();
  await person.stones(1);
});

check("a position that is set up comes back from its link", async (person, page) => {
  await person.setUp();
  await person.click("c3", "d4");
  await person.press("White");
  await person.click("e5");
  await page.keyboard.press("ArrowLeft");
  await person.sees("#status", "of freestyle, with White to move");
  await person.press("Done");
  await person.sees("#game-count", "of 2");
  await person.press("Save");
  await person.press("Copy link");
  await person.sees("#notice", "link is copied");
  const other = new Person(await page.context().newPage());
  await other.page.goto(await person.clipboard());
  await other.stones(3);
  await other.hears("e5", "white stone");
});

check("a review says why, and play goes on from before the mistake", async (person, page) => {
  await person.paste("h8 h9 i8 i9 j8 a1 k8 l8 g8");
  await person.tab("Review");
  await person.press("Review the game");
  const mistake = page.locator(".mistake").last();
  await person.sees("#mistakes", "The worst move was");
  await person.shot(`review`);
  const number = Number(await mistake.getAttribute("data-move"));
  await mistake.getByRole("button", { name: "Show the line" }).click();
  await person.sees("#counter", "in the line");
  assert.equal(await mistake.getAttribute("aria-current"), "true");
  await person.press("Close line");
  assert.doesNotMatch(await page.locator("#status").textContent(), /A line from/);
  await mistake.getByRole("button", { name: "Try again" }).click();
  await person.sees("#status", "Your move");
  await person.stones(number - 1);
  await person.click("o15");
  await person.stones(number + 1);
});

check("a review is shown only beside its own game", async (person, page) => {
  await person.paste("(;B[hh];W[hi];B[ih];W[ii];B[jh];W[aa];B[kh];W[lh];B[gh])(;B[hh];W[ii])");
  await person.tab("Review");
  await person.press("Review the game");
  await person.sees("#mistakes", "The worst move was");
  await person.tab("Analyse");
  await person.enter(page.locator("#game-number"), 2);
  await person.tab("Review");
  assert.equal(await page.locator("#mistakes").textContent(), "");
});

check("the engine's chance leaves a library's label in sight", async (person, page) => {
  await person.paste("(;AB[hh][ih][jh][kh]AW[gh][aa][ca][ea]PL[B]LB[lh:abc])");
  await person.hears("l8", "abc, best move");
  assert.equal(await page.locator(".badge.best .label").textContent(), "abc");
});

check("a proof refutes the defences that are tried", async (person, page) => {
  await person.paste("g8a1h8b1i9c1i10o15");
  await person.tab("Solve");
  await person.press("Look for a forced win");
  await person.sees("#status", "Black has a forced win");
  await person.shot(`solve`);
  for (const [index, cell] of ["o1", "n1", "m3", "k1"].entries()) {
    if ((await page.locator("#status").textContent()).includes("won")) break;
    await person.click(cell);
    await person.stones(11 + 2 * index);
  }
  await person.sees("#status", "Black won with five in a row");
});

check("a new game that is refused says why in its dialog", async (person, page) => {
  await person.press("New game");
  await page.locator("#new-form [name=opening]").selectOption("long-pro");
  await person.enter(page.locator("[name=width]"), 5);
  await person.press("Start");
  await person.sees("#new-error", "needs a board of 9x9");
});

check("the keyboard alone plays", async (person, page) => {
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight", "ArrowUp", "Enter"])
    await page.keyboard.press(key);
  await person.hears("i7", "black stone");
});

check(
  "a phone in the dark plays by touch, and nothing overflows",
  async (person) => {
    await person.tap(person.cell("h8"));
    await person.stones(2);
    await person.press("Undo");
    await person.stones(0);
    assert.equal(await person.page.locator(".pointer *").count(), 0, "no ghost stone stays");
    await person.press("Redo");
    for (const tab of ["Play", "Analyse", "Review", "Solve"]) {
      await person.tab(tab);
      if (tab === "Analyse") await person.sees("#effort", "depth");
      await person.fitsItsWidth();
      await person.shot(`phone-${tab}`, true);
    }
    await person.tab("Analyse");
    await person.page.locator("#think-for").selectOption("5000");
    await person.sees("#effort", /nodes$/);
    await person.page.evaluate(() => scrollTo(0, 400));
    await person.tap(person.page.locator("#lines button").nth(1));
    await person.stones(4);
    await person.seesWhole("#board", "#leave-line");
    await person.page.setViewportSize({ width: 740, height: 340 });
    await person.fitsItsWidth();
    await person.shot(`phone-sideways`);
  },
  { ...PHONE, colorScheme: "dark" },
);

check(
  "a phone shows the board together with an opening's buttons, a long message or a comment",
  async (person, page) => {
    await person.newGame({ engineSeat: "", opening: "yamaguchi" });
    for (const cell of ["h8", "h9", "i8"]) await person.tap(person.cell(cell));
    await person.sees("#choices", "12");
    await person.seesWhole("#status", "#board", "#choices");
    await person.shot("phone-declare");
    await person.tap(page.locator("#choices button").nth(1));
    await person.sees("#choices", "Take Black");
    await person.seesWhole("#status", "#board", "#choices");
    await person.paste("(;RU[renju];B[hh]C[a comment])");
    await person.comments("a comment");
    await person.seesWhole("#board", "#comment");
    await person.press("Delete move");
    await person.sees("#notice", "Deleted 1. h8");
    await person.seesWhole("#notice", "#remove");
    await page.setViewportSize({ width: 320, height: 568 });
    await person.paste("h8 i9 {remark}");
    await person.sees("#notice", "it is taken as renju");
    assert.ok(await page.locator("#notice").evaluate((notice) => notice.scrollHeight <= notice.clientHeight));
    for (const tab of ["Play", "Analyse", "Review", "Solve"]) {
      await person.tab(tab);
      await person.fitsItsWidth();
    }
  },
  PHONE,
);

test(
  "static: it has the native signature, and works offline after one visit",
  { skip: !BACK_ENDS.static },
  async (t) => {
    const { address, stop } = await host(t);
    const person = await visit(t, browser, address);
    const { signature, simd } = await bench(person.page, 2000);
    assert.deepEqual(
      [signature, simd],
      [JSON.parse(run(ROOT, "bench", "--nodes", "2000", "--json")).signature, "simd128"],
    );
    await person.page.waitForFunction(() => navigator.serviceWorker.controller);
    stop();
    await person.page.reload();
    await person.click("h8");
    await person.stones(2);
  },
);

check(
  "on a phone, setting stones up needs no scrolling",
  async (person, page) => {
    await person.setUp();
    await person.shot("phone-set-up");
    await person.seesWhole("#status", "#board", "#brushes", "#finish-set-up", "#set-to-move", "#set-rule");
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  },
  PHONE,
);
