// Proofs, the explorer and puzzles.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, ROOT, checker, launch, serve, visit } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());
const check = checker(test, browser);

check("a proof shows its proven moves, and answers any defence", async (person, page) => {
  await person.open(join(ROOT, "tests/samples/database/proof.db"));
  await page.locator("#engine-on").uncheck();
  await person.click("h8", "h9", "g9", "g10");
  await person.sees("#proof", "Black wins, as the file proves");
  await person.hears("i7", "proven win within");
  await person.press("Play i7");
  await person.sees("#proof", "The file proves that Black wins. Click any defence.");
  await person.hears("f10", "proven loss within");
  await person.shot("proof");
  await person.click("f10");
  await person.sees("#proof", "as the file proves");
  assert.equal(await page.locator("#unsaved").isVisible(), false);
  await person.press("Back");
  for (const [index, defence] of ["a1", "a3"].entries()) {
    await person.click(defence);
    await person.stones(6 + 2 * index);
    await person.sees("#proof", "Black wins, as the engine proves");
    await person.shot("proof-engine");
    await page.locator("#play-answer").click();
    await person.stones(7 + 2 * index);
    if (!index) await person.sees("#proof", "The engine proves that Black wins. Click any defence.");
  }
  await person.sees("#status", "Black won with five in a row");
});

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
/** The second game has the first one's start, turned and in another order. */
const CLUB = file(
  "club.sgf",
  `(;RU[renju]PB[Ann]PW[<b>Bo]DT[2020]RE[B+];B[hh];W[hi];B[ii];W[jj];B[gg])
   (;RU[renju]PB[<b>Bo]PW[Ann]DT[2024]RE[W+];B[ig];W[hg];B[hh];W[gi];B[aa])
   (;RU[renju]PB[Cy]PW[Di]DT[2024]RE[0];B[hh];W[ii];B[jj])`,
);
const SCREENS = { desktop: {}, phone: PHONE };

for (const [screen, options] of Object.entries(SCREENS)) {
  check(
    `the explorer counts, filters and opens games, and outlasts a reload, on a ${screen}`,
    async (person, page) => {
      await person.explore([CLUB, file("notes.txt", "no game")]);
      assert.match(await page.locator("#holdings").textContent(), /^3 games from club.sgf. Cannot read notes.txt/);
      await person.sees("#notice", "Cannot read notes.txt");
      await person.sees("#explored-count", "These games are of another rule");
      await person.press("Explore 3 games of renju on 15×15");
      await person.hears("h8", "played in 2 games");
      await person.click("h8", "h9", "i9");
      await person.stones(3);
      await person.sees("#explored-count", "2 games of renju reached this position");
      await person.sees("#explored-games", "<b>Bo – Ann");
      await person.shot(`explorer-${screen}`);
      await person.seesWhole("#board", "#explored-moves li:first-child");
      await page.locator("#filter-words").click();
      await page.locator("#filters [name=player]").fill("ann");
      await page.locator("#filters [name=colour]").selectOption("black");
      await person.sees("#explored-count", "1 game of renju");
      await person.sees("#filter-words", "Files and filters: ann, as Black");
      await person.hears("j10", "played in 1 game");
      await page.locator("#filters [name=player]").fill("");
      await person.sees("#explored-count", "2 games of renju");
      await person.enter(page.locator("#filters [name=since]"), 2021);
      await person.sees("#explored-count", "1 game of renju");
      await person.hears("g7", "played in 1 game");
      await person.settles();
      await person.fitsItsWidth();

      await page.locator("#explored-games button").click();
      await person.sees("#counter", "Move 3 of 5");
      await person.hears("i9", "black stone");
      await person.sees("#explorer-back", "Back to");
      assert.equal(await page.locator("#explorer").evaluate((list) => list.scrollTop), 0);
      await person.press("Back to Renju, two people");
      await person.sees("#counter", "Move 3 of 3");
      await person.settles();
      await person.reload();
      await person.sees("#explored-count", "2 games of renju reached this position");
    },
    options,
  );

  check(
    `a puzzle refutes, hints, is solved, and comes back, on a ${screen}`,
    async (person, page) => {
      await person.open(file("set.sgf", "(;AB[gh][hh][ih]AW[cc][dc][ec])(;PL[W]AB[aa][ca][ea][ga]AW[gh][hh][ih][jh])"));
      await person.tab("Solve");
      await person.press("The 2 positions here");
      await person.sees("#status", "Black to move and win.");
      await person.seesWhole("#status", "#board", "#puzzle-hint", "#next-puzzle");
      await person.click("o15");
      await person.sees("#status", "o15 loses: White wins by force.");
      await person.hears("o15", "imagined black stone");
      await person.click("a15");
      await person.sees("#status", "a15 loses: White wins by force.");
      await person.press("Hint");
      await person.sees("#status", "Fours alone win.");
      await person.press("Show the move");
      await page.locator('[aria-label*="hint"][data-cell]').click();
      await person.sees("#status", "Right. White defends");
      await person.settles();
      await person.reload();
      await person.press("Hint");
      await person.press("Show the move");
      await page.locator('[aria-label*="hint"][data-cell]').click();
      await person.sees("#status", "Solved with help, so it will come back. Black won with five in a row.");
      await person.press("Next puzzle");
      await person.sees("#status", "White to move and win.");
      await person.click("k8");
      await person.sees("#puzzle-progress", "1 of 2 solved without help, and 1 will come back.");
      await person.press("Next puzzle");
      await person.sees("#puzzle-about", "You have had it before.");
      await person.fitsItsWidth();
    },
    options,
  );
}

check("the explorer shows where a player's games left the open library", async (person, page) => {
  await person.open(file("mine.sgf", "(;RU[renju];B[hh](;W[hi];B[ii];W[jj];B[kk])(;W[ii]))"));
  await person.explore([CLUB]);
  await page.locator("#filter-words").click();
  await page.locator("#filters [name=player]").fill("Ann");
  await page.locator("#departures summary").click();
  await person.sees("#departed", "2 games left it, and 0 kept to it.");
  await person.settles();
  await page.locator("#departure-list button").filter({ hasText: "5. g7" }).click();
  await person.stones(4);
  await person.sees("#notice", "1 game left the library here with g7.");
  await person.hears("g7", "games left the library");
  await person.shot("departure");
  // Ann's game has h9 here, and this library its mirror image.
  await person.open(file("turned.sgf", "(;RU[renju];B[hh](;W[gh])(;W[gg]))"));
  await person.click("h8");
  await person.hears("g8", "played in 1 game");
});

test("served: the explorer has its games again after a restart of the server", async (t) => {
  const server = await serve(t);
  const person = await visit(t, browser, server.address);
  await person.paste("(;RU[renju];B[hh])");
  await person.explore([CLUB]);
  await person.sees("#explored-count", "2 games");
  await server.stop();
  await serve(t, ["--port", new URL(server.address).port]);
  await person.click("i9");
  await person.sees("#explored-count", "1 game of");
});

check("our own puzzles keep their progress, whatever else is opened", async (person, page) => {
  await person.tab("Solve");
  await person.press("Renju");
  await person.sees("#puzzle-about", "Grade 1 of 5");
  await person.press("Hint");
  await person.sees("#puzzle-progress", "1 will come back");
  await person.enter(page.locator("#puzzle-number"), 150);
  await person.sees("#status", "to move");
  await person.settles();
  await page.evaluate(async () => {
    const { session } = await import("./app/main.js");
    for (let number = 0; number < 33; number++)
      await session.begin({ file: { name: `${number}.txt`, base64: btoa("h8") } });
  });
  await person.tab("Solve");
  await person.press("Renju");
  await person.sees("#title", "Renju puzzles");
  await person.sees("#puzzle-progress", "1 will come back");
  await person.settles();
  await person.tab("Analyse");
  assert.equal(await page.locator("#game-number").inputValue(), "150");
  await person.sees("#counter", "Move 0 of");
});

check("the mistakes of a review, and of a player's games, gather in one set", async (person, page) => {
  // The last move of each game turns a win into a loss, which any search sees.
  await person.paste("g8 c3 h8 d3 i8 e3 o15");
  await person.tab("Review");
  await person.press("Review the game");
  await person.press("Train on the mistakes");
  await person.sees("#title", "Your mistakes");
  await person.sees("#puzzle-progress", "solved");
  const count = async () => Number((await page.locator("#puzzle-progress").textContent()).match(/of (\d+)/)[1]);
  const before = await count();

  const game = (black, white) => `(;PB[${black}]PW[${white}];B[gg];W[cm];B[hh];W[dm];B[ii];W[em];B[oa])`;
  await person.open(file("club.sgf", game("Ann", "Bo") + game("Cy", "Di")));
  await person.tab("Solve");
  await page.locator("#puzzle-player").selectOption("Ann");
  await person.press("Find puzzles");
  await person.sees("#notice", /[1-9] puzzles? found in 1 game. A mistake becomes a puzzle only if/);
  assert.equal(await count(), before + parseInt(await page.locator("#notice").textContent()));
});
