import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, PROGRAM, launch, run, scratch, serve, visit } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());
const MOCK = join(dirname(PROGRAM), "examples/mock-brain");
const LONG = "an-engine-with-a-very-long-name-<b>-";

function engines(...settings) {
  return settings.flatMap(([program, setting]) => ["--engine", program, "--with", setting]);
}

test("the report tells who won and how surely, and links to a move", async (t) => {
  const folder = scratch(t);
  const players = engines(
    ["fivefold", `name=${LONG}1`],
    ["fivefold", `name=${LONG}2,nodes=10`],
    [MOCK, "name=mock,arg=crash"],
  );
  run(folder, "tournament", "--nodes", "20", "--openings", "built-in", "--pairs", "6", "--reuse", ...players);
  const address = pathToFileURL(join(folder, "results/report.html")).href;
  const person = await visit(t, browser, address);
  const { page } = person;
  await person.sees("main", /(is|not certain that .* is) stronger than/);
  await person.sees(".plot", `${LONG}2`);
  await page.locator('[aria-label*="in the winning five"]').first().waitFor();
  await person.shot("report", true);

  await page.locator("#outcome").selectOption("forfeit");
  await person.sees("#caption", /(Black|White) won: (White|Black) crashed/);
  await page.locator("#outcome").selectOption("won");
  await page.locator("#first").click();
  await page.locator("#outcome").focus();
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await person.stones(2);
  assert.equal(await page.locator("#outcome").inputValue(), "won");
  assert.equal(await page.locator("#moves .chosen td").first().textContent(), "2");

  const phone = await visit(t, browser, `${address}#game=2&move=4`, PHONE);
  await phone.sees("#caption", "Game 2:");
  await phone.stones(4);
  await phone.press("Copy link");
  await phone.sees("#status", "Copied");
  assert.ok((await phone.clipboard()).endsWith("#game=2&move=4"));
  await phone.press("Copy moves");
  assert.match(await phone.clipboard(), /^([a-o]\d+){9,}$/);
  await phone.fitsItsWidth();
  await phone.shot("report-phone", true);

  await phone.page.goto(`${address}#game=999`);
  await phone.sees("#caption", "This report has no game 999");
  await phone.stones(0);
});

test("an event's page leads to its leagues, whose crosstable is whole or plainly scrolls on a phone", async (t) => {
  const folder = scratch(t);
  const field = Array.from({ length: 12 }, (_, index) => [MOCK, `name=entrant ${index + 1}`]);
  writeFileSync(join(folder, "cup.toml"), "title = 'The cup'\n[[league]]\nname = 'a #1'\n[[league]]\nname = 'b'");
  run(folder, "tournament", "cup.toml", "--reuse", "--turn", "1m", "--draw-after", "4", ...engines(...field));
  const phone = await visit(t, browser, pathToFileURL(join(folder, "results/report.html")).href, PHONE);
  await phone.sees("h1", "The cup");
  await phone.fitsItsWidth();
  await phone.page.getByRole("link", { name: "Crosstable and games" }).first().click();
  await phone.sees("h1", "a #1");
  await phone.fitsItsWidth();
  await phone.page.locator(".crosstable .cue").waitFor();
  await phone.page.locator(".crosstable .scroll").evaluate((table) => table.scrollBy(2000, 0));
  const [name, last] = await Promise.all(
    ["nth-child(2)", "last-child"].map((column) => phone.page.locator(`.crosstable th:${column}`).boundingBox()),
  );
  assert.ok(name.x >= 0 && last.x + last.width <= PHONE.viewport.width);
  await phone.page.setViewportSize({ width: 1280, height: 800 });
  await phone.page.locator(".crosstable .cue").waitFor({ state: "hidden" });
});

test("the review names the worst move, and its better line can be stepped through", async (t) => {
  const folder = scratch(t);
  run(folder, "review", "c4e5d7f3d5e6e4f4d6d4d8d9f7e7g8", "--nodes", "3000", "--html", "review.html");
  for (const [name, options] of Object.entries({ review: {}, "review-phone": PHONE })) {
    const person = await visit(t, browser, pathToFileURL(join(folder, "review.html")).href, options);
    await person.sees("#mistakes", "The worst move was");
    await person.page.getByRole("button", { name: "Better:" }).last().click();
    await person.press("Forward");
    await person.sees("#status", ": 2 of");
    assert.equal(await person.page.locator(".stone.imagined").count(), 2);
    assert.equal(await person.page.locator("#moves .chosen").count(), 0);
    await person.fitsItsWidth();
    await person.shot(name, true);
  }
});

test("a review of many games sums up the players, and leads to each game", async (t) => {
  const folder = scratch(t);
  const games = `(;PB[${LONG}]PW[Bo]DT[2020];B[hh];W[aa];B[ih];W[ac];B[jh];W[ae];B[oo];W[gh])
    (;SZ[20]PB[Cy]PW[Di];B[tt];W[jj];B[kk])`;
  writeFileSync(join(folder, "games.sgf"), games);
  run(folder, "review", "games.sgf", "--all", "--nodes", "2000", "--html", "all.html");
  for (const [name, options] of Object.entries({ reviews: {}, "reviews-phone": PHONE })) {
    const person = await visit(t, browser, pathToFileURL(join(folder, "all.html")).href, options);
    await person.sees("#players", LONG);
    await person.sees("#mistakes", "misses a forced win");
    await person.fitsItsWidth();
    await person.shot(name, true);
    await person.page.locator("#player").selectOption({ label: "Di" });
    assert.equal(await person.page.locator("#rows tr").count(), 1);
    await person.page.getByRole("link", { name: "Cy against Di" }).click();
    await person.sees("#caption", "freestyle 20x20, game 2 of games.sgf");
    await person.sees("#status", "Move 3 of 3");
  }
});

function startTournament(t, folder, args) {
  const child = spawn(PROGRAM, ["tournament", "--out", folder, "--concurrency", "2", ...args], {
    stdio: "ignore",
    timeout: 600000,
  });
  t.after(() => child.kill());
  return child;
}

test("a running test shows its games, clocks and path, and a finished game opens for analysis", async (t) => {
  const folder = scratch(t);
  const person = await visit(t, browser, (await serve(t, [folder, "--port", "0"])).address);
  await person.sees("#state", "No tournament has begun");
  const players = engines(["fivefold", `name=${LONG}`], ["fivefold", "name=old"]);
  const runner = startTournament(t, folder, [
    "--sprt",
    "0,10",
    "--turn",
    "30ms",
    "--match",
    "1m",
    "--draw-after",
    "40",
    ...players,
  ]);
  await person.sees(".table", /eval .*\d:\d\d/);
  await person.page.locator(".table .stone").first().waitFor();
  await person.sees("#path", /after [2-9] pairs/);
  await person.sees("#standings", LONG);
  await person.shot("live", true);
  runner.kill();
  await once(runner, "exit");
  await person.sees("#state", "It was stopped before its end");
  await person.page.locator("#recent a").first().click();
  await person.sees("#counter", /Move [1-9]\d* of/);
  await person.sees("#tree", "1");
});

test("a game that has ended leaves the games under way, although no other follows it", async (t) => {
  const folder = scratch(t);
  const person = await visit(t, browser, (await serve(t, [folder, "--port", "0"])).address);
  // Both games begin together. One ends once the file `go` is there, and the other never.
  const brain = `while read word rest; do case $word in START) echo OK;; BOARD) stones=0;; *,*) stones=1;;
    DONE) [ $stones = 0 ] && sleep 500; while [ ! -e go ]; do sleep 0.1; done; exit;; esac; done`;
  writeFileSync(join(folder, "brain.sh"), `#!/bin/sh\n${brain}\n`, { mode: 0o755 });
  startTournament(t, folder, ["--turn", "10m", ...engines([join(folder, "brain.sh"), "name=a"], [MOCK, "name=b"])]);
  const tables = person.page.locator(".table:visible");
  await tables.nth(1).waitFor();
  writeFileSync(join(folder, "go"), "");
  await tables.nth(1).waitFor({ state: "detached" });
  assert.match(await tables.textContent(), /^Game 1,/);
});

test("a run that is killed three times under a viewer has every game once", async (t) => {
  const [folder, games] = [scratch(t), Number(process.env.GAMES ?? 2000)];
  const person = await visit(t, browser, (await serve(t, [folder, "--port", "0"])).address);
  const args = [
    "--reuse",
    "--pairs",
    String(games / 2),
    "--turn",
    "20s",
    ...engines([MOCK, "name=a"], [MOCK, "name=b"]),
  ];
  for (const share of [0.1, 0.3, 0.5]) {
    const runner = startTournament(t, folder, args);
    const ended = once(runner, "exit");
    const count = () => Number(/, (\d+) (of|games)/.exec(document.getElementById("title").textContent)?.[1]);
    while (!((await person.page.evaluate(count)) >= share * games)) await person.page.waitForTimeout(20);
    runner.kill("SIGKILL");
    await ended;
  }
  await person.sees("#state", "Its runner was killed");
  assert.deepEqual(await once(startTournament(t, folder, args), "exit"), [0, null]);
  await person.sees("#title", `, ${games} games`);
  await person.sees("#state", "It has ended");
  const numbers = readFileSync(join(folder, "games.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).game);
  assert.deepEqual(
    numbers.sort((a, b) => a - b),
    Array.from({ length: games }, (_, index) => index + 1),
  );
});
