// Keeps games in the browser. A game's first step may hold a large file, so it is written only once.

const MOST_KEPT = 30;
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open("fivefold", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("games", { keyPath: "id" });
    request.result.createObjectStore("sources");
  };
  return done(request);
}

/** @param {IDBTransactionMode} mode */
async function stores(mode) {
  const transaction = (await (database ??= connect())).transaction(["games", "sources"], mode);
  return { transaction, games: transaction.objectStore("games"), sources: transaction.objectStore("sources") };
}

export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * The latest first.
 * @returns {Promise<Kept[]>}
 */
export async function allKept() {
  const all = await stores("readonly")
    .then(({ games }) => done(games.getAll()))
    .catch(() => []);
  return all.sort((a, b) => b.updated - a.updated);
}

/**
 * @param {Kept} kept
 * @returns {Promise<object>}
 */
export async function sourceOf(kept) {
  return done((await stores("readonly")).sources.get(kept.source));
}

/**
 * If another tab has saved the same game meanwhile, this one goes on as a copy.
 * @param {Kept} kept
 * @param {object} source
 */
export async function keep(kept, source) {
  const { transaction, games, sources } = await stores("readwrite");
  const [stored, copies] = await Promise.all([done(games.get(kept.id)), done(sources.count(kept.source))]);
  if (stored && stored.revision !== kept.revision) kept.id = newId();
  Object.assign(kept, { revision: kept.revision + 1, updated: Date.now() });
  games.put(kept);
  if (!copies) sources.put(source, kept.source);
  remember("game", kept.id, () => sessionStorage);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  if (!stored) await dropOldest();
}

async function dropOldest() {
  const all = await allKept();
  const { games, sources } = await stores("readwrite");
  for (const { id, source } of all.splice(MOST_KEPT)) {
    games.delete(id);
    if (!all.some((kept) => kept.source === source)) sources.delete(source);
  }
}

/**
 * For small settings, which a browser that forbids storage may simply forget.
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value, storage = () => localStorage) {
  try {
    storage().setItem(`fivefold.${name}`, JSON.stringify(value));
  } catch {
    // It lasts as long as the page.
  }
}

/** @param {string} name */
export function recall(name, storage = () => localStorage) {
  try {
    return JSON.parse(storage().getItem(`fivefold.${name}`) ?? "null");
  } catch {
    return null;
  }
}
