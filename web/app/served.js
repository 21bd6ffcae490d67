// The back end that `fivefold serve` gives: the native engine, on every core.

const LOST =
  "the connection to fivefold is lost. Start “fivefold serve” again: your work is kept, your last click shows then, and the clock has stopped";

/**
 * @param {string} call
 * @param {object} [request]
 */
async function post(call, request) {
  try {
    const response = await fetch(`api/${call}`, { method: "POST", body: JSON.stringify(request) });
    return await response.json();
  } catch {
    throw new Error(LOST);
  }
}

/** @returns {Backend} */
export function connect() {
  const [page] = crypto.getRandomValues(new Uint32Array(1));
  let jobs = 0;
  addEventListener("pagehide", () => navigator.sendBeacon(`api/stop/${page}/${jobs}`));
  return {
    ask: (request) => post(`session/${page}`, request),
    given: (game) => post(game ? `given/${encodeURIComponent(game)}` : "given"),
    saveGiven: (force) => post(`${force ? "replace" : "save"}/${page}`),
    think(job, onProgress) {
      const name = `${page}/${++jobs}`;
      // The server goes on thinking only while it is asked for reports.
      const follow = async () => {
        let report = await post(`think/${name}`, job);
        for (; "progress" in report; report = await post(`report/${name}`)) {
          if (report.progress) onProgress(report.progress);
        }
        return report;
      };
      return { result: follow(), stop: () => void post(`stop/${name}`).catch(() => {}) };
    },
  };
}
