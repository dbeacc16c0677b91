/** The service worker. It serves one whole version of the site from the cache. */

import { precacheAndRoute } from "workbox-precaching";

declare const self: ServiceWorkerGlobalScope;
/** From `build.mjs`. A file whose hash differs is of another version, and fails the download. */
declare const FILES: { url: string; revision: string | null; integrity?: string }[];

precacheAndRoute(FILES);
self.addEventListener("message", () => void self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
