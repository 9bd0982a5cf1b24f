// UI state in Web Storage: the last-played ruleset, and whether the example edits were dismissed. Neither is essential,
// so storage errors are ignored.

import { DIRECTORY_NAMESPACE, getNamespace } from "./site.ts";

type Key = "ruleset" | "ideas";

/** Returns this tab's value of `key`. If it has none and `scope` allows, returns the last that any tab wrote. */
export function getStoredValue(key: Key, scope: "any tab" | "this tab" = "any tab"): string | null {
  try {
    // A value from before the site had an id applies until a new one is written.
    const readValue = (storage: Storage): string | null =>
      storage.getItem(getNamespace() + key) ?? storage.getItem(DIRECTORY_NAMESPACE + key);
    return readValue(sessionStorage) ?? (scope === "any tab" ? readValue(localStorage) : null);
  } catch {
    return null;
  }
}

export function setStoredValue(key: Key, value: string): void {
  try {
    sessionStorage.setItem(getNamespace() + key, value);
    localStorage.setItem(getNamespace() + key, value);
  } catch {
    return;
  }
}
