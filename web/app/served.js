// The back end that `fivefold serve` gives: the native engine, on every core.

const LOST = "the connection to fivefold is lost. Start “fivefold serve” again, and carry on: your game is kept";

/**
 * @param {string} call
 * @param {object} [request]
 */
async function post(call, request) {
  try {
    const response = await fetch(`api/${call}`, { method: "POST", body: JSON.stringify(request) });
    return await response.json();
  } catch {
    return { error: LOST };
  }
}

/** @returns {Backend} */
export function connect() {
  const [page] = crypto.getRandomValues(new Uint32Array(1));
  let jobs = 0;
  addEventListener("pagehide", () => navigator.sendBeacon(`api/stop/${page}/${jobs}`));
  return {
    ask: (request) => post(`desk/${page}`, request),
    given: (game) => post(game ? `given/${encodeURIComponent(game)}` : "given"),
    think(job, onProgress) {
      const name = `${page}/${++jobs}`;
      // The server goes on thinking only while it is asked for news.
      const follow = async () => {
        let news = await post(`think/${name}`, job);
        for (; "progress" in news; news = await post(`news/${name}`)) {
          if (news.progress) onProgress(news.progress);
        }
        return news.result ?? news;
      };
      return { result: follow(), stop: () => void post(`stop/${name}`) };
    },
  };
}
