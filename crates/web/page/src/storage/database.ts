// The schema of the IndexedDB database. `docs/formats.md` describes it.

import { type DBSchema, type IDBPDatabase, type IDBPObjectStore, openDB, type OpenDBCallbacks } from "idb";
import type { Bytes } from "../virtual-fs.ts";

export interface FileRecord {
  path: string;
  /** Null for a file that has been deleted. */
  bytes: Bytes | null;
  modified: number;
  /** Orders the writes of all tabs: a time in milliseconds, raised if necessary above the latest known change. */
  change: number;
  /** The ID of the tab that wrote the record. */
  writer: string;
}

/** What has been copied from the database named `source`. */
export interface MigrationRecord {
  source: string;
  /** By source path: the `change` of the record that was copied, and that of its copy if the two are equal. */
  files: Map<string, { sourceChange: number; targetChange: number | undefined }>;
  /** The target directory of each mod, by its source directory. */
  directories: Map<string, string>;
}

interface Schema extends DBSchema {
  files: { key: string; value: FileRecord; indexes: { change: number } };
  /** Only the database of a site with an id is sure to have this store. */
  migrations: { key: string; value: MigrationRecord };
}

export type Database = IDBPDatabase<Schema>;
export type FileStore = IDBPObjectStore<Schema, ArrayLike<"files" | "migrations">, "files", "readwrite">;

const VERSION = 1;

/** Opens the database `name`, and creates it if it does not exist. */
export function openDatabase(name: string, callbacks: OpenDBCallbacks<Schema>): Promise<Database> {
  return openDB<Schema>(name, VERSION, {
    ...callbacks,
    upgrade: (database) => {
      database.createObjectStore("files", { keyPath: "path" }).createIndex("change", "change");
      database.createObjectStore("migrations", { keyPath: "source" });
    },
  });
}

/** Opens the database `name`, or returns `undefined` if it does not exist. */
export async function openExistingDatabase(name: string): Promise<Database | undefined> {
  try {
    return await openDB<Schema>(name, VERSION, {
      upgrade: (_database, _oldVersion, _newVersion, transaction) => {
        transaction.done.catch(() => undefined);
        transaction.abort();
      },
    });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") {
      return undefined;
    }
    throw error;
  }
}

/**
 * Runs `body` and waits until `transaction` has committed. If `body` throws, the transaction is aborted.
 * It throws the cause of an abort, not the `AbortError` that each pending request gets.
 */
export async function runTransaction<Result>(
  transaction: Pick<IDBTransaction, "abort" | "error"> & { done: Promise<void> },
  body: () => Promise<Result>,
): Promise<Result> {
  const finished = Promise.allSettled([transaction.done]);
  try {
    const result = await body();
    await transaction.done;
    return result;
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // It has already finished.
    }
    await finished;
    throw transaction.error ?? error;
  }
}

export function isQuotaError(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}
