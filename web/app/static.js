// The back end of the static site: WebAssembly in two workers, so that a search never delays a click.

/**
 * Requests are answered in order.
 * @param {Promise<WebAssembly.Module>} module
 */
function start(module) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {{resolve: (reply: unknown) => void, onProgress?: (progress: unknown) => void}[]} */
  const waiting = [];
  const failed = new Promise((resolve) => {
    const fail = () =>
      resolve({
        error: "the engine could not be loaded. It needs a current browser, and a connection for the first visit",
      });
    worker.addEventListener("error", fail);
    module.catch(fail);
  });
  worker.addEventListener("message", ({ data }) => {
    if (data.progress) waiting[0].onProgress?.(JSON.parse(data.progress));
    else waiting.shift()?.resolve(JSON.parse(data.reply));
  });
  const ready = module.then(
    (compiled) => worker.postMessage({ compiled }),
    () => {},
  );
  return (/** @type {object} */ message, /** @type {(progress: unknown) => void} */ onProgress = () => {}) => {
    const reply = ready.then(() => {
      worker.postMessage(message);
      return new Promise((resolve) => waiting.push({ resolve, onProgress }));
    });
    return Promise.race([reply, failed]);
  };
}

/** @returns {Backend} */
export function connect() {
  // Streaming would need the host to know WebAssembly's type.
  const bytes = fetch(new URL("engine_bg.wasm", import.meta.url)).then((response) => response.arrayBuffer());
  const module = bytes.then((buffer) => WebAssembly.compile(buffer));
  const [desk, thinker] = [start(module), start(module)];
  // After the download, so that the worker finds the files in the browser's cache.
  bytes.then(() => navigator.serviceWorker?.register("offline.js")).catch(() => {});
  let stop = () => {};
  return {
    ask: (request) => desk({ request: JSON.stringify(request) }),
    given: async () => null,
    think(job, onProgress) {
      stop();
      // A busy worker hears no message, and memory can be shared only under special headers. But it
      // can see whether an address still leads anywhere.
      const leave = URL.createObjectURL(new Blob([]));
      const own = (stop = () => URL.revokeObjectURL(leave));
      return { result: thinker({ job: JSON.stringify(job), leave }, onProgress).finally(own), stop: own };
    },
  };
}
