// Resolves two versions of one file without discarding either.

import { showNotification } from "../notifications.ts";
import { splitExtension } from "../paths.ts";
import type { Bytes } from "../virtual-fs.ts";
import type { FileRecord, FileStore } from "./database.ts";

/** Returns the union of two versions of the file at `path`, or `undefined` if they cannot be merged. */
export type MergeVersions = (path: string, first: Bytes, second: Bytes) => Bytes | undefined;

/** The version of `path` that was replaced is kept at `copyPath`. */
export interface Conflict {
  path: string;
  copyPath: string;
}

export function areBytesEqual(first: Bytes | null, second: Bytes | null): boolean {
  return first && second ? indexedDB.cmp(first, second) === 0 : first === second;
}

/**
 * Returns the path for a replaced version of `path`. A replay or a mod's file stays in its directory, where it
 * can be opened. Any other file keeps its name, so that it can be downloaded and imported again.
 */
export function getCopyPath(path: string, suffix: string): string {
  const [stem, extension] = splitExtension(path);
  const staysInDirectory = /^(rules|replays)\//.test(path) && !path.includes("/.");
  return staysInDirectory ? `${stem}-${suffix}${extension}` : `replaced/${suffix}/${path}`;
}

export function generateId(): string {
  return Math.random().toString(16).slice(2, 10);
}

export function reportConflicts(conflicts: Conflict[]): void {
  const lines = conflicts.map(({ path, copyPath }) => `${path} had two versions. The earlier is kept as ${copyPath}.`);
  if (lines.length > 0) {
    showNotification("conflict", lines.join("\n"));
  }
}

/** Writes records that were created without reading the database, within one transaction. */
export class RecordMerger {
  readonly conflicts: Conflict[] = [];

  private constructor(
    private readonly store: FileStore,
    private readonly mergeVersions: MergeVersions,
    private readonly change: number,
  ) {}

  static async create(store: FileStore, mergeVersions: MergeVersions): Promise<RecordMerger> {
    const latestCursor = await store.index("change").openKeyCursor(null, "prev");
    return new RecordMerger(store, mergeVersions, Math.max(Date.now(), (latestCursor?.key ?? 0) + 1));
  }

  /**
   * Stores `incoming`, which was derived from the record whose `change` is `baseChange`. If the file has changed
   * since, the two versions are merged, or else the earlier becomes a copy.
   * Returns the `change` of the resulting record if that has the bytes of `incoming`.
   */
  async merge(incoming: FileRecord, baseChange: number | undefined): Promise<number | undefined> {
    const current = await this.store.get(incoming.path);
    if (areBytesEqual(current?.bytes ?? null, incoming.bytes)) {
      return current?.change;
    }
    if (!current?.bytes || current.change === baseChange) {
      return this.put(incoming);
    }
    if (!incoming.bytes) {
      return undefined;
    }
    const merged = this.mergeVersions(incoming.path, current.bytes, incoming.bytes);
    if (merged) {
      // Use a new writer ID, so that neither tab mistakes the result for its own version.
      await this.put({ ...incoming, bytes: merged, writer: generateId() });
      return undefined;
    }
    const isIncomingLater = incoming.modified > current.modified;
    const copyPath = getCopyPath(incoming.path, generateId());
    await this.put({ ...(isIncomingLater ? current : incoming), path: copyPath, writer: generateId() });
    this.conflicts.push({ path: incoming.path, copyPath });
    return isIncomingLater ? this.put(incoming) : undefined;
  }

  private async put(record: FileRecord): Promise<number> {
    await this.store.put({ ...record, change: this.change });
    return this.change;
  }
}
