// A benchmark of both back ends, which asserts nothing about time.
// FIVEFOLD=target/release/fivefold node tests/browser/benchmark.mjs [LIBRARY]
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BACK_ENDS, ROOT, SITE, bench, launch, run, visit } from "./harness.mjs";

const NODES = 100000;
const MOVES = ["c4", "e5", "d7", "f3", "m11", "k12", "l9", "j10", "k8", "b12", "n3", "h14", "a8", "o7", "h1"];
const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const browser = await launch();

function summary(values, digits = 0) {
  const sorted = values.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(digits)}, from ${sorted[0].toFixed(digits)} to ${sorted.at(-1).toFixed(digits)}`;
}

/** The milliseconds from a click until the stone, and then the first line of analysis, are in the page. */
function timeClick(page, selector) {
  return page.evaluate(async (selector) => {
    const changed = (id, isDone) =>
      new Promise((resolve) => {
        const observer = new MutationObserver(() => isDone() && (observer.disconnect(), resolve(performance.now())));
        observer.observe(document.getElementById(id), { childList: true, subtree: true });
      });
    const stones = () => document.querySelectorAll("#board .stone").length;
    const [before, started] = [stones(), performance.now()];
    document.querySelector(selector).click();
    const stone = await changed("board", () => stones() !== before);
    const isOver = document.getElementById("status").textContent.includes("won");
    const line = isOver ? stone : await changed("lines", () => document.querySelector("#lines li"));
    return [stone - started, line - started];
  }, selector);
}

async function timeClicks(page, name, selectors) {
  const times = [];
  for (const selector of selectors) {
    await page.waitForTimeout(400);
    times.push(await timeClick(page, selector));
  }
  console.log(`${name}, ms to the stone: ${summary(times.map(([stone]) => stone))}`);
  console.log(`${name}, ms to the first line: ${summary(times.map(([, line]) => line))}`);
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
  await timeClicks(
    person.page,
    kind,
    MOVES.map((cell) => `[data-cell=${cell}]`),
  );
  if (process.argv[2]) {
    const started = performance.now();
    await person.open(process.argv[2]);
    console.log(`${kind}, ms to open the library: ${Math.round(performance.now() - started)}`);
    await timeClicks(person.page, `${kind}, in the library`, Array(7).fill("#forward"));
  }
  await person.page.close();
}
for (const cleanUp of cleanUps) await cleanUp();
await browser.close();
