// One instance of the WebAssembly module, for `static.js`.
import load, { Backend as Engine } from "./engine.js";

/** In milliseconds: the least time between two looks at the leave to go on. */
const LOOK_INTERVAL = 25;
/** Where looking is slow, it takes no more than one part in so many of the time. */
const LOOK_PARTS = 25;

let [leave, nextLook, isStopped] = ["", 0, false];
/** @type {Promise<Engine>} */
let engine;

function hasLeave() {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", leave, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

function shouldStop() {
  const now = performance.now();
  if (!isStopped && now >= nextLook) {
    isStopped = !hasLeave();
    nextLook = now + Math.min(Math.max(LOOK_INTERVAL, LOOK_PARTS * (performance.now() - now)), 4 * LOOK_INTERVAL);
  }
  return isStopped;
}

Object.assign(globalThis, {
  host: { shouldStop, report: (/** @type {string} */ progress) => postMessage({ progress }) },
});

addEventListener("message", async ({ data }) => {
  if (data.compiled) return void (engine = load({ module_or_path: data.compiled }).then(() => new Engine()));
  try {
    const ready = await engine;
    [leave, nextLook, isStopped] = [data.leave, performance.now() + LOOK_INTERVAL / 5, false];
    postMessage({ reply: data.job ? ready.think(data.job) : ready.ask(data.request) });
  } catch (error) {
    postMessage({
      reply: JSON.stringify({ error: `the engine has failed (${error}). Reload the page: your game is kept` }),
    });
  }
});
