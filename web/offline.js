// The static site's service worker. `packaging/site.sh` fills in the version and the files.

const scope = /** @type {any} */ (globalThis);
/** Several sites may share a host. */
const PREFIX = `fivefold ${scope.registration.scope} `;
const CACHE = `${PREFIX}@VERSION@`;

async function keepFiles() {
  const requests = "@FILES@".split(" ").map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
  await scope.skipWaiting();
}

async function dropOldFiles() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all([...old.map((name) => caches.delete(name)), scope.clients.claim()]);
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.split(/[?#]/)[0].replace(/\/$/, "/index.html");
  const kept = await caches.match(address, { cacheName: CACHE });
  // A host may redirect index.html to its folder, and a page may not be opened from a redirected response.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepFiles()));
scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOldFiles()));
scope.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
