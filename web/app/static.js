// The back end of the static site: WebAssembly in two workers, so that a search never delays a click.

const FAILED = "the engine could not be loaded. It needs a current browser, and a connection for the first visit";
/** By this time after a job's start, its position and its first lines have been drawn. */
const SPARE_FLAG_MILLIS = 120;

/**
 * Requests are answered in order.
 * @param {Promise<WebAssembly.Module>} module
 */
function start(module) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {{resolve: (reply: any) => void, onProgress: (progress: Rust.Found) => void}[]} */
  const waiting = [];
  /** @type {Promise<never>} */
  const failed = new Promise((_, reject) => {
    worker.addEventListener("error", () => reject(new Error(FAILED)));
    module.catch(() => reject(new Error(FAILED)));
  });
  failed.catch(() => {});
  worker.addEventListener("message", ({ data }) => {
    if (data.progress) waiting[0].onProgress(JSON.parse(data.progress).progress);
    else waiting.shift()?.resolve(JSON.parse(data.reply));
  });
  const ready = module.then(
    (compiled) => worker.postMessage({ compiled }),
    () => {},
  );
  return (/** @type {object} */ message, /** @type {(progress: Rust.Found) => void} */ onProgress = () => {}) => {
    const reply = ready.then(() => {
      worker.postMessage(message);
      return new Promise((resolve) => waiting.push({ resolve, onProgress }));
    });
    return Promise.race([reply, failed]);
  };
}

/** @returns {Backend} */
export function connect() {
  // `compileStreaming` would fail on a host that does not send WebAssembly's MIME type.
  const bytes = fetch(new URL("engine_bg.wasm", import.meta.url)).then((response) => response.arrayBuffer());
  const module = bytes.then((buffer) => WebAssembly.compile(buffer));
  const [session, thinker] = [start(module), start(module)];
  // The service worker is registered after the download, so that it finds the files in the browser's cache.
  bytes.then(() => navigator.serviceWorker?.register("offline.js")).catch(() => {});
  let stop = () => {};
  // A busy worker hears no message, and memory can be shared only under special headers. So the stop
  // flag is a blob's address: the worker polls it, and revoking the address sets the flag.
  const newFlag = () => URL.createObjectURL(new Blob([]));
  /** @type {string | null} Making one blocks the page for some milliseconds, so that is done ahead of time. */
  let spareFlag = newFlag();
  return {
    ask: (request) => session({ request: JSON.stringify(request) }),
    given: async () => null,
    saveGiven: async () => ({ reply: "error", error: "a static site has no file to save to" }),
    think(job, onProgress) {
      stop();
      const stopFlag = spareFlag ?? newFlag();
      spareFlag = null;
      setTimeout(() => (spareFlag ??= newFlag()), SPARE_FLAG_MILLIS);
      let isSet = false;
      const own = (stop = () => {
        if (!isSet) URL.revokeObjectURL(stopFlag);
        isSet = true;
      });
      const message = { job: JSON.stringify(job), stopFlag, isAnalysis: job.job === "analyze" };
      return { result: thinker(message, onProgress).finally(own), stop: own };
    },
  };
}
