// Keeps each opened page available offline. offline.py prepends MANIFEST, whose paths are relative
// to the site's root:
//   hashes             the base64 SHA-256 digest of each file
//   pages              for each page, the URLs that it needs
//   immutablePrefixes  the directories in which a changed file gets a new path
// Any other file comes from the cache only if the network fails, so a rebuilt site is never stale.
// A cache key is a path and its digest, so unchanged files carry over to the next build.

const ROOT_URL = self.registration.scope;
const CACHE_NAME = `nnbook ${ROOT_URL}`; // several books can share an origin

// Returns the manifest's path for a URL, or undefined. Some hosts omit ".html" from URLs.
function findPath(url) {
  const { origin, pathname } = new URL(url, ROOT_URL);
  if (!`${origin}${pathname}`.startsWith(ROOT_URL)) return undefined;
  const encodedPath = `${origin}${pathname}`.slice(ROOT_URL.length);
  try {
    const path = decodeURIComponent(encodedPath);
    const candidates = [path, `${path}.html`, `${path}index.html`];
    return candidates.find((candidate) => Object.hasOwn(MANIFEST.hashes, candidate));
  } catch {
    return undefined; // a malformed escape sequence
  }
}

function getCacheKey(path) {
  const encodedPath = path.split("/").map(encodeURIComponent).join("/");
  return `${ROOT_URL}${encodedPath}?sha256=${encodeURIComponent(MANIFEST.hashes[path])}`;
}

function isImmutable(path) {
  return MANIFEST.immutablePrefixes.some((prefix) => path.startsWith(prefix));
}

// Resolves to undefined on a cache miss, or if the browser blocks the cache.
function readCache(path) {
  return caches.match(getCacheKey(path), { cacheName: CACHE_NAME }).catch(() => undefined);
}

async function cacheFile(cache, path, url) {
  const key = getCacheKey(path);
  if ((await cache.keys(key)).length) return;
  // A host may inject markup into a page, so a page has no integrity check. Its key's query
  // bypasses a CDN's copy instead.
  const response = Object.hasOwn(MANIFEST.pages, path)
    ? await fetch(key, { cache: "no-store" })
    : await fetch(url, {
        cache: isImmutable(path) ? "default" : "no-cache",
        integrity: `sha256-${MANIFEST.hashes[path]}`,
      });
  if (!response.ok) throw new Error(`${url} returned HTTP ${response.status}`);
  // A new Response has no URL, redirect flag or Vary header that could conflict with a request.
  const headers = { "Content-Type": response.headers.get("Content-Type") };
  await cache.put(key, new Response(await response.blob(), { headers }));
}

// Caches the site's files among `urls`, and what the pages among them need. Rejects if one fails.
async function cacheUrls(urls) {
  const dependencies = urls.flatMap((url) => MANIFEST.pages[findPath(url)] ?? []);
  const allUrls = [...urls, ...dependencies, "index.html"].map((url) => new URL(url, ROOT_URL));
  const urlsByPath = new Map(allUrls.map((url) => [findPath(url), url]));
  urlsByPath.delete(undefined);
  const cache = await caches.open(CACHE_NAME);
  const results = await Promise.allSettled(
    [...urlsByPath].map(([path, url]) => cacheFile(cache, path, url)),
  );
  const failure = results.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
}

async function listCachedUrls() {
  const requests = await (await caches.open(CACHE_NAME)).keys();
  return requests.map(({ url }) => url);
}

// The pages that were opened in an earlier build stay available. If this fails, the earlier
// service worker and its files remain, and the browser retries at the next navigation.
async function updateCache() {
  await cacheUrls((await listCachedUrls()).map((url) => url.split("?")[0]));
  await self.skipWaiting();
}

async function deleteObsoleteFiles() {
  const cache = await caches.open(CACHE_NAME);
  for (const url of await listCachedUrls()) {
    const path = findPath(url);
    if (path === undefined || getCacheKey(path) !== url) await cache.delete(url);
  }
}

async function getResponse(request, path) {
  if (isImmutable(path)) return (await readCache(path)) ?? fetch(request);
  // The HTTP cache may answer for a URL with a content hash. Any other URL is revalidated.
  const hasHash = request.mode !== "navigate" && /[?&](v|digest)=/.test(request.url);
  try {
    const response = await fetch(hasHash ? request : new Request(request, { cache: "no-cache" }));
    return response.status < 500 ? response : ((await readCache(path)) ?? response);
  } catch {
    return (await readCache(path)) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(updateCache()));

self.addEventListener("activate", (event) => {
  event.waitUntil(deleteObsoleteFiles().then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const path = event.request.method === "GET" ? findPath(event.request.url) : undefined;
  if (path !== undefined) event.respondWith(getResponse(event.request, path));
});

// Requests from offline.js run in sequence, so that two of them do not download the same file.
let requestQueue = Promise.resolve();
self.addEventListener("message", (event) => {
  const [port] = event.ports;
  requestQueue = requestQueue
    .then(() => cacheUrls(event.data))
    .then(
      () => port.postMessage(true),
      () => port.postMessage(false),
    );
  event.waitUntil(requestQueue);
});
