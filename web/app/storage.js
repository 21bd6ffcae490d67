// The games that the browser keeps: for each, a row for the list, its source, and its numbered steps.

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open("fivefold-games", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("games", { keyPath: "id" });
    request.result.createObjectStore("sources");
    request.result.createObjectStore("steps");
  };
  const connection = await done(request);
  // The browser closes it when a person clears the site's data.
  connection.onclose = connection.onversionchange = () => (connection.close(), (database = undefined));
  return connection;
}

/**
 * Does all of `work` or none of it, and resolves once it is stored.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Record<"games" | "sources" | "steps", IDBObjectStore>) => Promise<T> | T} work
 */
export async function transact(mode, work) {
  const connection = await (database ??= connect()).catch((error) => ((database = undefined), Promise.reject(error)));
  const transaction = connection.transaction(["games", "sources", "steps"], mode);
  const [games, sources, steps] = ["games", "sources", "steps"].map((name) => transaction.objectStore(name));
  const stored = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = async () => {
    try {
      const result = await work({ games, sources, steps });
      // Without this, the browser waits for the answers to the last requests before it begins to commit.
      transaction.commit();
      return result;
    } catch (error) {
      transaction.abort();
      throw error;
    }
  };
  return (await Promise.all([working(), stored]))[0];
}

/**
 * The keys of a game's steps, from the one of this number on.
 * @param {string} id
 */
export function stepsFrom(id, number = 0) {
  return IDBKeyRange.bound([id, number], [id, Infinity]);
}

/**
 * A summary is written after the steps that it covers. One that lags behind them may miss unsaved work.
 * @param {KeptGame} row
 */
export function isUnsaved({ summary, described, length }) {
  return summary.is_unsaved || described < length;
}

/**
 * The latest first.
 * @returns {Promise<KeptGame[]>}
 */
export async function keptGames() {
  const rows = await transact("readonly", ({ games }) => done(games.getAll())).catch(() => []);
  return rows.sort((a, b) => b.updated - a.updated);
}

/** @param {(rows: KeptGame[]) => KeptGame[]} choose It is given the latest first. */
export function removeGames(choose) {
  return transact("readwrite", async ({ games, sources, steps }) => {
    for (const { id } of choose((await done(games.getAll())).sort((a, b) => b.updated - a.updated))) {
      games.delete(id);
      sources.delete(id);
      steps.delete(stepsFrom(id));
    }
  });
}

/**
 * Makes room, but never at the cost of unsaved work or of progress in puzzles. A tab that has such a game open stores it again with its next edit.
 * @param {string} openId
 * @param {number} mostSaved
 */
export function tidy(openId, mostSaved) {
  return removeGames((rows) => {
    const saved = rows.filter((row) => row.id !== openId && !isUnsaved(row) && !row.summary.has_progress);
    const [blank, others] = [true, false].map((isBlank) => saved.filter((row) => row.summary.is_blank === isBlank));
    return [...blank, ...others.slice(mostSaved)];
  }).catch(() => {});
}

/**
 * The explorer's files, which are stored in format `version` 1.
 * @returns {Promise<Rust.File[]>}
 */
export async function explorerFiles() {
  return (await transact("readonly", ({ sources }) => done(sources.get("explorer"))).catch(() => null))?.files ?? [];
}

/** @param {Rust.File[]} files */
export function keepExplorerFiles(files) {
  return transact("readwrite", ({ sources }) => sources.put({ version: 1, files }, "explorer"));
}

/** Moves the games that release 0.1.0 stored. Each becomes the source of a game here, exactly as it was. */
export async function adoptVersion1() {
  const request = indexedDB.open("fivefold");
  request.onupgradeneeded = () => request.transaction?.abort();
  const old = await done(request);
  const store = (/** @type {string} */ name) => old.transaction(name, "readwrite").objectStore(name);
  for (const kept of await done(store("games").getAll())) {
    const source = await done(store("sources").get(kept.source));
    const [id, name] = [`${kept.id}-${kept.revision}`, source?.file?.name ?? ""];
    const summary = {
      name,
      title: kept.title,
      state: `at move ${kept.at.depth}`,
      is_unsaved: kept.steps.length > 0,
      is_blank: false,
      checksums: kept.source.startsWith(`${name} `) ? [Number(kept.source.slice(name.length))] : [],
    };
    await transact("readwrite", async ({ games, sources }) => {
      if (await done(games.count(id))) return;
      games.put({ version: 2, id, updated: kept.updated, length: 0, described: 0, summary });
      sources.put({ version_1: { source, kept } }, id);
    });
    await done(store("games").delete(kept.id));
  }
  await done(store("sources").clear());
  old.close();
}
