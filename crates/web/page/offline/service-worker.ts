// The service worker, served as `offline.js`. It is network-first: the cache is used only when a request fails.

import type { Manifest } from "../src/manifest.ts";

declare const self: ServiceWorkerGlobalScope;
/** A hash of the site's files. It changes this script in each build, which makes the browser reinstall it. */
declare const BUILD: string;

const CACHE_PREFIX = `luamino ${self.registration.scope} `;
const CACHE_NAME = CACHE_PREFIX + BUILD;
const MANIFEST = "luamino-site.json";

async function precacheFiles(): Promise<void> {
  const { files } = (await (await fetch(MANIFEST, { cache: "no-cache" })).json()) as Manifest;
  const cache = await caches.open(CACHE_NAME);
  await cache.addAll([MANIFEST, ...files].map((name) => new Request(name, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function deleteOlderCaches(): Promise<void> {
  const olderNames = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME);
  await Promise.all(olderNames.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function readCachedSiteId(cacheName: string, scope: string): Promise<unknown> {
  const response = await caches.match(scope + MANIFEST, { cacheName, ignoreVary: true });
  return ((await response?.json()) as Manifest | undefined)?.id;
}

/** Deletes the offline copies of this site's earlier uploads, once their directories have left the server. */
async function deleteRemovedUploads(): Promise<void> {
  const id = await readCachedSiteId(CACHE_NAME, self.registration.scope);
  for (const name of id === undefined ? [] : await caches.keys()) {
    const scope = /^luamino (\S+) /.exec(name)?.[1];
    if (scope !== undefined && scope !== self.registration.scope && (await readCachedSiteId(name, scope)) === id) {
      const { status } = await fetch(scope + MANIFEST, { cache: "no-store" });
      if ([403, 404, 410].includes(status)) {
        await caches.delete(name);
      }
    }
  }
}

async function handleFetch(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const cache = await caches.open(CACHE_NAME);
  // Some hosts refuse a directory's URL, so only its index.html is cached.
  const url = new URL(request.url);
  url.pathname = url.pathname.replace(/\/$/, "/index.html");
  const cached = await cache.match(url, { ignoreSearch: true, ignoreVary: true });
  try {
    const response = await fetch(request, { cache: "no-cache" });
    // An export can replace the mod without changing `BUILD`, so refresh these two files in the cache.
    if (response.ok && [MANIFEST, "mod.zip"].some((name) => request.url === self.registration.scope + name)) {
      event.waitUntil(cache.put(request, response.clone()));
    }
    return response;
  } catch {
    return cached ?? Response.error();
  }
}

self.addEventListener("install", (event) => {
  event.waitUntil(precacheFiles());
});
self.addEventListener("activate", (event) => {
  event.waitUntil(deleteOlderCaches().then(deleteRemovedUploads));
});
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(self.registration.scope)) {
    event.respondWith(handleFetch(event));
  }
});
