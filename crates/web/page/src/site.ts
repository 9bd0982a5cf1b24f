// The namespace of this site's database, Web Storage keys, broadcast channel and locks.

import type { Manifest } from "./manifest.ts";
import { showNotification } from "./notifications.ts";

const ID_PATTERN = /^[\w.-]{1,64}$/;

/** The namespace of a site without an id. Sites in other directories of one server do not share it. */
export const DIRECTORY_NAMESPACE = `luamino:${new URL(".", location.href).pathname}`;

let namespace = DIRECTORY_NAMESPACE;

/** Selects the namespace by the manifest's `id`. It must be called before any storage is used. */
export function selectNamespace({ id }: Manifest): void {
  if (typeof id === "string" && ID_PATTERN.test(id)) {
    namespace = `luamino:id=${id}/`;
  } else if (id !== undefined) {
    showNotification(
      "site-id",
      `luamino-site.json: the id ${JSON.stringify(id).slice(0, 80)} is not a string of 1 to 64 characters of A-Z a-z 0-9 . _ -, so your files are stored by this page's directory.`,
    );
  }
}

export function getNamespace(): string {
  return namespace;
}
