// Copies the files that were stored by the page's directory into the database of the site's id.
// The source is left in place, and each start copies what has changed there since the last.

import { areBytesEqual, type Conflict, type MergeVersions, RecordMerger } from "./conflicts.ts";
import {
  type Database,
  type FileRecord,
  type FileStore,
  type MigrationRecord,
  openExistingDatabase,
  runTransaction,
} from "./database.ts";
import { applyJournals } from "./journal.ts";

function getModDirectory(path: string): string | undefined {
  return /^rules\/[^/]+\//.exec(path)?.[0];
}

async function readChangedRecords(source: Database, migration: MigrationRecord | undefined): Promise<FileRecord[]> {
  const transaction = source.transaction("files");
  return runTransaction(transaction, async () => {
    const records: FileRecord[] = [];
    let cursor = await transaction.store.index("change").openKeyCursor();
    for (; cursor; cursor = await cursor.continue()) {
      const isCopied = migration?.files.get(cursor.primaryKey)?.sourceChange === cursor.key;
      const record = isCopied ? undefined : await transaction.store.get(cursor.primaryKey);
      if (record) {
        records.push(record);
      }
    }
    return records;
  });
}

/** Returns `directory`, or a numbered one if the target has a different mod there. Two mods' files never mix. */
async function chooseModDirectory(store: FileStore, directory: string, records: FileRecord[]): Promise<string> {
  const listFiles = async (prefix: string): Promise<FileRecord[]> =>
    (await store.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).filter(({ bytes }) => bytes);
  const existing = new Map((await listFiles(directory)).map(({ path, bytes }) => [path, bytes]));
  const incoming = records.filter(({ path, bytes }) => bytes && path.startsWith(directory));
  if (existing.size === 0 || incoming.every(({ path, bytes }) => areBytesEqual(existing.get(path) ?? null, bytes))) {
    return directory;
  }
  for (let number = 2; ; number++) {
    const numbered = `${directory.slice(0, -1)}-${String(number)}/`;
    if (!records.some(({ path }) => path.startsWith(numbered)) && (await listFiles(numbered)).length === 0) {
      return numbered;
    }
  }
}

async function copyRecords(
  target: Database,
  source: string,
  records: FileRecord[],
  mergeVersions: MergeVersions,
): Promise<Conflict[]> {
  const transaction = target.transaction(["files", "migrations"], "readwrite");
  return runTransaction(transaction, async () => {
    const store = transaction.objectStore("files");
    const migrations = transaction.objectStore("migrations");
    // Read again, as another tab may have migrated meanwhile.
    const migration: MigrationRecord = (await migrations.get(source)) ?? {
      source,
      files: new Map(),
      directories: new Map(),
    };
    const merger = await RecordMerger.create(store, mergeVersions);
    for (const record of records) {
      const previous = migration.files.get(record.path);
      if (previous?.sourceChange === record.change) {
        continue;
      }
      let { path } = record;
      const directory = getModDirectory(path);
      if (directory !== undefined) {
        const targetDirectory =
          migration.directories.get(directory) ?? (await chooseModDirectory(store, directory, records));
        migration.directories.set(directory, targetDirectory);
        path = targetDirectory + path.slice(directory.length);
      }
      const targetChange = await merger.merge({ ...record, path }, previous?.targetChange);
      migration.files.set(record.path, { sourceChange: record.change, targetChange });
    }
    await migrations.put(migration);
    return merger.conflicts;
  });
}

/** Copies the files of the database `sourceName`, if it exists, into `target`: all of them or none. */
export async function migrateDatabase(
  sourceName: string,
  target: Database,
  mergeVersions: MergeVersions,
): Promise<Conflict[]> {
  const source = await openExistingDatabase(sourceName);
  if (!source) {
    return [];
  }
  try {
    const conflicts = await applyJournals(source, "", mergeVersions);
    const records = await readChangedRecords(source, await target.get("migrations", sourceName));
    if (records.length > 0) {
      conflicts.push(...(await copyRecords(target, sourceName, records, mergeVersions)));
    }
    return conflicts;
  } finally {
    source.close();
  }
}
