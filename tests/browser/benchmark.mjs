// A benchmark of both back ends, which asserts nothing about time.
// FIVEFOLD=target/release/fivefold node tests/browser/benchmark.mjs [LIBRARY [GAMES]]
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BACK_ENDS, ROOT, SITE, bench, launch, run, visit } from "./harness.mjs";
import { MOVES, timeClicks } from "./timing.mjs";

const NODES = 100000;
const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const browser = await launch();

function summary(values, digits = 0) {
  const sorted = values.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(digits)}, from ${sorted[0].toFixed(digits)} to ${sorted.at(-1).toFixed(digits)}`;
}

async function report(page, name, selectors) {
  const times = await timeClicks(page, selectors);
  for (const [part, words] of Object.entries({ stone: "stone", position: "whole position", line: "first line" }))
    console.log(`${name}, ms to the ${words}: ${summary(times.map((time) => time[part]))}`);
}

const files = readdirSync(SITE, { recursive: true })
  .map((name) => join(SITE, name))
  .filter((path) => statSync(path).isFile());
console.log(
  `The whole site, by gzip: ${(files.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0) / 1e6).toFixed(2)} MB`,
);
for (const [kind, start] of Object.entries(BACK_ENDS)) {
  const person = await visit(t, browser, (await start(t)).address);
  await person.sees("#status", "Your move");
  const ratios = [];
  while (kind === "static" && ratios.length < 5) {
    const [own, native] = [
      await bench(person.page, NODES),
      JSON.parse(run(ROOT, "bench", "--json", "--nodes", String(NODES))),
    ];
    if (own.signature !== native.signature) throw new Error("the signatures differ");
    if (ratios.push(own.nodes_per_second / native.nodes_per_second) === 5)
      console.log(`Nodes a second, beside native: ${summary(ratios, 2)}`);
  }
  await person.tab("Analyse");
  await report(
    person.page,
    kind,
    MOVES.map((cell) => `[data-cell=${cell}]`),
  );
  if (process.argv[2]) {
    const started = performance.now();
    await person.open(process.argv[2]);
    console.log(`${kind}, ms to open the library: ${Math.round(performance.now() - started)}`);
    await report(person.page, `${kind}, in the library`, Array(7).fill("#forward"));
  }
  if (process.argv[3]) {
    await person.newGame({ engineSeat: "" });
    const started = performance.now();
    await person.explore(process.argv[3]);
    console.log(
      `${kind}, ms to explore ${await person.page.locator("#holdings").textContent()}`,
      Math.round(performance.now() - started),
    );
    await person.page.locator("#other-boards button, #explored-moves button").first().click();
    await report(person.page, `${kind}, in the explorer`, Array(7).fill("#explored-moves button"));
  }
  await person.page.close();
}
for (const cleanUp of cleanUps) await cleanUp();
await browser.close();
