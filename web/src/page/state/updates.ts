/** The service worker, by which the page works offline, and new versions of the page. */

import { signal } from "@preact/signals";
import { isAnyAtRisk } from "./studies";

/** A new version that has been downloaded. It waits for a word, or for the last tab to close. */
export const update = signal<ServiceWorker | null>(null);

export function takeUpdate(): void {
  update.value?.postMessage("take over");
}

export async function workOffline(): Promise<void> {
  // Only pages from https or localhost have one.
  const workers: ServiceWorkerContainer | undefined = navigator.serviceWorker;
  const registration = await workers?.register("offline.js").catch(() => undefined);
  if (!workers || !registration) return;

  // The old version's files are gone by then, so every tab starts again from what is stored.
  let isControlled = workers.controller !== null;
  workers.addEventListener("controllerchange", () => {
    if (isControlled && !isAnyAtRisk()) location.reload();
    isControlled = true;
  });
  const look = (): void => {
    update.value = workers.controller && registration.waiting;
    registration.installing?.addEventListener("statechange", look);
  };
  registration.addEventListener("updatefound", look);
  look();
  // An installed app is seldom loaded anew, which is when the browser would look by itself.
  document.addEventListener("visibilitychange", () => registration.update().catch(() => {}));
}
