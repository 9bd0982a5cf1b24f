// A write-ahead journal in localStorage. Unloading a page aborts its pending IndexedDB transactions, whereas
// localStorage is synchronous. The next tab to open the database applies the journal.

import type { Bytes } from "../virtual-fs.ts";
import { type Conflict, type MergeVersions, RecordMerger } from "./conflicts.ts";
import { type Database, type FileRecord, runTransaction } from "./database.ts";

export interface JournalEntry extends FileRecord {
  /** The `change` of the stored record that this one was derived from. */
  baseChange: number | undefined;
}

type EncodedEntry = Omit<JournalEntry, "bytes"> & { bytes: string | null };

/** As Base64, this is about half of the localStorage quota that all sites of an origin share. */
const MAX_BYTES = 2 << 20;

function getKeyPrefix(namespace: string): string {
  return `${namespace}journal-1:`;
}

function listKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .sort();
  } catch {
    return [];
  }
}

function encodeBase64(bytes: Bytes): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function readEntries(key: string): JournalEntry[] {
  const entries = JSON.parse(localStorage.getItem(key) ?? "[]") as EncodedEntry[];
  return entries.map(({ bytes, ...fields }) => ({
    ...fields,
    bytes: bytes === null ? null : Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0)),
  }));
}

export function isJournalKey(namespace: string, key: string | null): boolean {
  return key?.startsWith(getKeyPrefix(namespace)) ?? false;
}

export function clearJournal(namespace: string, writer: string): void {
  for (const key of listKeys(`${getKeyPrefix(namespace)}${writer}:`)) {
    localStorage.removeItem(key);
  }
}

/** Replaces the journal of `writer` with as many `entries` as fit, the smallest first. Returns whether all did. */
export function writeJournal(namespace: string, writer: string, entries: JournalEntry[]): boolean {
  const getSize = (entry: JournalEntry): number => entry.bytes?.length ?? 0;
  let totalSize = 0;
  const included = entries
    .toSorted((first, second) => getSize(first) - getSize(second))
    .filter((entry) => (totalSize += getSize(entry)) <= MAX_BYTES);
  const encoded = included.map(({ bytes, ...fields }): EncodedEntry => ({
    ...fields,
    bytes: bytes && encodeBase64(bytes),
  }));
  try {
    clearJournal(namespace, writer);
    if (included[0]) {
      // A key is never reused, so a tab that has applied one cannot remove a later journal.
      const key = `${getKeyPrefix(namespace)}${writer}:${String(included[0].change)}`;
      localStorage.setItem(key, JSON.stringify(encoded));
    }
    return included.length === entries.length;
  } catch {
    return false;
  }
}

/** Applies and removes the journals of `database`, except that of `ownWriter`. */
export async function applyJournals(
  database: Database,
  ownWriter: string,
  mergeVersions: MergeVersions,
): Promise<Conflict[]> {
  const prefix = getKeyPrefix(database.name);
  const conflicts: Conflict[] = [];
  for (const key of listKeys(prefix).filter((key) => !key.startsWith(`${prefix}${ownWriter}:`))) {
    const transaction = database.transaction("files", "readwrite");
    await runTransaction(transaction, async () => {
      const merger = await RecordMerger.create(transaction.store, mergeVersions);
      for (const { baseChange, ...record } of readEntries(key)) {
        const current = await transaction.store.get(record.path);
        // The writer's own transactions may have committed before or after it wrote the journal.
        if (current?.writer !== record.writer) {
          await merger.merge(record, baseChange);
        } else if (current.change < record.change) {
          await merger.merge(record, current.change);
        }
      }
      conflicts.push(...merger.conflicts);
    });
    localStorage.removeItem(key);
  }
  return conflicts;
}
