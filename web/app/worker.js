// One instance of the WebAssembly module, for `static.js`.
import load, { Backend as Engine } from "./engine.js";

/** How often the worker checks the stop flag, in milliseconds. */
const CHECK_INTERVAL = 25;
/** Where a check is slow, the interval grows to so many times its cost, but at most fourfold. */
const INTERVAL_PER_COST = 25;
/** Someone who steps through a game leaves each position soon, so a young analysis checks so much more often. */
const [YOUNG_MILLIS, YOUNG_FACTOR] = [2000, 3];

let [stopFlag, nextCheck, isStopped, youngUntil] = ["", 0, false, 0];
/** @type {Promise<Engine>} */
let engine;

/** The flag is set once its address has been revoked. */
function isFlagSet() {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", stopFlag, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

function shouldStop() {
  const now = performance.now();
  if (!isStopped && now >= nextCheck) {
    isStopped = isFlagSet();
    const affordable = INTERVAL_PER_COST * (performance.now() - now);
    const interval = Math.min(Math.max(CHECK_INTERVAL, affordable), 4 * CHECK_INTERVAL);
    nextCheck = performance.now() + interval / (now < youngUntil ? YOUNG_FACTOR : 1);
  }
  return isStopped;
}

Object.assign(globalThis, {
  host: { shouldStop, report: (/** @type {string} */ progress) => postMessage({ progress }) },
});

addEventListener("message", async ({ data }) => {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  if (data.compiled) return void (engine = load({ module_or_path: data.compiled }).then(() => new Engine(seed)));
  try {
    const ready = await engine;
    [stopFlag, nextCheck, isStopped] = [data.stopFlag, performance.now() + CHECK_INTERVAL / 5, false];
    youngUntil = data.isAnalysis ? performance.now() + YOUNG_MILLIS : 0;
    postMessage({ reply: data.job ? ready.think(data.job) : ready.ask(data.request) });
  } catch (cause) {
    const error = `the engine has failed (${cause}). Reload the page: your game is kept`;
    postMessage({ reply: JSON.stringify({ reply: "error", error }) });
  }
});
