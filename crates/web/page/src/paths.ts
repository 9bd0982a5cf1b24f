// Path helpers for the virtual file system, and a download helper for the site's files.

/** The player's data directory, laid out as on the desktop. Only the files under it are persisted. */
export const DATA_DIRECTORY = "luamino";
export const RULES_DIRECTORY = `${DATA_DIRECTORY}/rules`;

export function dirname(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Splits `path` into its stem and its extension, which includes the dot. */
export function splitExtension(path: string): [string, string] {
  const extension = /\.[^./]*$/.exec(path)?.[0] ?? "";
  return [path.slice(0, path.length - extension.length), extension];
}

/** Returns the extension of `path` in lower case, including the dot. */
export function extname(path: string): string {
  return splitExtension(path)[1].toLowerCase();
}

export async function fetchBytes(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(name);
  if (!response.ok) {
    throw new Error(`${name} could not be fetched: the server answered ${String(response.status)}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
