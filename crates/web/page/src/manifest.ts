// The type of the site's manifest, which the build script, the page and the service worker share.

/** The contents of `luamino-site.json`. `build.ts` writes it, and `luamino export` adds `id` and `opening`. */
export interface Manifest {
  format: number;
  files: string[];
  /** Names the site's storage, which is otherwise named by its directory on the server. */
  id?: unknown;
  /** The ruleset and options that an exported site launches. */
  opening?: { ruleset: string; options: Record<string, string> };
}
