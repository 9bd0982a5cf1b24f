// Synchronizes the in-memory data directory with IndexedDB, and through it with other tabs. Each record has an
// increasing change number. A sync reads the records whose numbers are new, runs the game's pending I/O jobs, and
// writes the dirty files, all in one transaction. `docs/formats.md` describes the records.

import { ERROR_TOPIC, getErrorMessage, removeNotification, showNotification } from "./notifications.ts";
import { DATA_DIRECTORY } from "./paths.ts";
import { DIRECTORY_NAMESPACE, getNamespace } from "./site.ts";
import {
  areBytesEqual,
  type Conflict,
  generateId,
  getCopyPath,
  type MergeVersions,
  reportConflicts,
} from "./storage/conflicts.ts";
import {
  type Database,
  type FileRecord,
  type FileStore,
  isQuotaError,
  openDatabase,
  runTransaction,
} from "./storage/database.ts";
import { applyJournals, clearJournal, isJournalKey, writeJournal } from "./storage/journal.ts";
import { migrateDatabase } from "./storage/migration.ts";
import type { VirtualFs } from "./virtual-fs.ts";

/**
 * How far before the latest known change a sync starts to read. A closing tab numbers its change without reading the
 * database, so that number can be lower than one that is already stored.
 */
const CHANGE_LOOKBACK_MS = 10_000;
const RETRY_DELAY_MS = 5_000;

/** The operations that `StorageSync` needs from the game. */
export interface PendingWrites {
  /** Runs the I/O jobs that are waiting for the cross-tab write lock. */
  runIoJobs(): void;
  /** Whether this tab is recording a replay at `path`. */
  isRecording(path: string): boolean;
  mergeVersions: MergeVersions;
}

export class StorageSync {
  /** Called with the paths that another tab has changed, before they are overwritten here. */
  onBeforeRemoteChanges: (paths: string[]) => void = () => undefined;
  /** Called after another tab's changes have been applied to the file system. */
  onRemoteChanges: () => void = () => undefined;
  /** Whether the database could be opened at the start. */
  private isEnabled = false;
  /** Undefined until the next transaction if the connection has closed. */
  private database: Database | undefined;
  private readonly namespace = getNamespace();
  private readonly channel = new BroadcastChannel(this.namespace);
  private readonly writerId = generateId();
  /** By path, the `FileStat.version` that each file had when it last matched the database. */
  private readonly storedVersions = new Map<string, string>();
  /** By path, the change number of the last record that this tab read or wrote. */
  private readonly changeNumbers = new Map<string, number>();
  /** The conflicts that are reported, here and in other tabs, after the next transaction. */
  private readonly conflicts: Conflict[] = [];
  private latestChange = 0;
  private failure: { time: number; message: string } | undefined;
  private syncQueue = Promise.resolve();
  private isSyncQueued = false;
  private hasRequestedPersistence = false;

  constructor(
    private readonly fs: VirtualFs,
    private readonly pendingWrites: PendingWrites,
  ) {}

  /** Loads the stored files into the file system, and starts listening for other tabs' changes. */
  async open(): Promise<void> {
    try {
      await this.runWithRetry(async (database) => {
        await this.migrate(database);
        await this.recoverJournals(database);
        this.applyRecords(await database.getAll("files"));
      });
    } catch (error) {
      showNotification(
        ERROR_TOPIC,
        `This browser refuses storage, so nothing will be kept once the tab closes (${getErrorMessage(error)}).`,
      );
      return;
    }
    this.isEnabled = true;
    reportConflicts(this.conflicts.splice(0));
    this.channel.onmessage = ({ data }: MessageEvent<Conflict[] | null>) => {
      reportConflicts(data ?? []);
      void this.sync();
    };
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue !== null && isJournalKey(this.namespace, key)) {
        void this.sync();
      }
    });
  }

  needsSync(): boolean {
    const isBackingOff = this.failure !== undefined && Date.now() < this.failure.time + RETRY_DELAY_MS;
    return this.isEnabled && !isBackingOff && this.listDirtyPaths().length > 0;
  }

  /** Queues a sync, and resolves when it ends. Its transaction serves as the cross-tab write lock. */
  sync(): Promise<void> {
    if (!this.isSyncQueued) {
      this.isSyncQueued = true;
      this.syncQueue = this.syncQueue.then(async () => {
        this.isSyncQueued = false;
        await this.runSync();
      });
    }
    return this.syncQueue;
  }

  /** Saves all changes before it returns, for a page that may be unloading and would not finish a transaction. */
  flush(): void {
    this.pendingWrites.runIoJobs();
    if (!this.isEnabled) {
      return;
    }
    const entries = this.createRecords().map((record) => ({
      ...record,
      baseChange: this.changeNumbers.get(record.path),
    }));
    if (!writeJournal(this.namespace, this.writerId, entries)) {
      // A transaction without a read usually commits in time. The sync below reports a failure.
      this.writeWithoutReading().catch(() => undefined);
    }
    void this.sync();
  }

  private async connect(): Promise<Database> {
    const database = await openDatabase(this.namespace, {
      blocking: () => {
        this.disconnect();
      },
      terminated: () => {
        this.disconnect();
        if (this.isEnabled) {
          void this.sync();
        }
      },
    });
    try {
      // A browser also closes the connection when it deletes the database. Lost files are then stored again.
      const storedPaths = new Set(await database.getAllKeys("files"));
      for (const path of [...this.changeNumbers.keys()].filter((path) => !storedPaths.has(path))) {
        this.storedVersions.delete(path);
        this.changeNumbers.delete(path);
      }
    } catch (error) {
      database.close();
      throw error;
    }
    return database;
  }

  private disconnect(): void {
    this.database?.close();
    this.database = undefined;
  }

  /** Runs `operation`, and once more on a new connection if it fails for any reason but the quota. */
  private async runWithRetry(operation: (database: Database) => Promise<void>): Promise<void> {
    const attempt = async (): Promise<void> => operation((this.database ??= await this.connect()));
    try {
      await attempt();
    } catch (error) {
      if (isQuotaError(error)) {
        throw error;
      }
      this.disconnect();
      await attempt();
    }
  }

  private async migrate(database: Database): Promise<void> {
    if (this.namespace === DIRECTORY_NAMESPACE) {
      return;
    }
    try {
      this.conflicts.push(...(await migrateDatabase(DIRECTORY_NAMESPACE, database, this.pendingWrites.mergeVersions)));
      removeNotification("migration");
    } catch (error) {
      showNotification(
        "migration",
        `Your files from an earlier version of this site could not be copied (${getErrorMessage(error)}). They are intact, and a reload tries again.`,
      );
    }
  }

  private async recoverJournals(database: Database): Promise<void> {
    try {
      this.conflicts.push(...(await applyJournals(database, this.writerId, this.pendingWrites.mergeVersions)));
    } catch {
      // The journal remains for the next transaction, and must not keep this tab's files from loading or saving.
    }
  }

  private async runSync(): Promise<void> {
    if (!this.isEnabled) {
      this.pendingWrites.runIoJobs();
      return;
    }
    try {
      await this.runWithRetry(async (database) => {
        await this.recoverJournals(database);
        const transaction = database.transaction("files", "readwrite");
        await runTransaction(transaction, async () => {
          await this.pullRemoteChanges(transaction.store);
          this.pendingWrites.runIoJobs();
          await this.writeDirtyFiles(transaction.store);
        });
      });
      this.failure = undefined;
      removeNotification("storage");
    } catch (error) {
      this.reportFailure(error);
      this.pendingWrites.runIoJobs();
      if (isQuotaError(error)) {
        await this.purgeDeletedRecords().catch(() => undefined);
      }
    }
    reportConflicts(this.conflicts.splice(0));
  }

  private async writeWithoutReading(): Promise<void> {
    const transaction = this.database?.transaction("files", "readwrite");
    if (transaction) {
      await runTransaction(transaction, () => this.writeDirtyFiles(transaction.store));
    }
  }

  private reportFailure(error: unknown): void {
    const message = isQuotaError(error)
      ? "The browser's storage is full, so this is not being saved. Play goes on, and under Files you can download or delete what you have."
      : `The browser's storage is unavailable, so this is not being saved (${getErrorMessage(error)}). Play goes on, saving is retried, and under Files you can download what you have.`;
    if (this.failure?.message !== message) {
      showNotification("storage", message);
    }
    this.failure = { time: Date.now(), message };
  }

  /** Frees space by removing deleted files' records. A full store rejects even a tombstone, but allows a removal. */
  private async purgeDeletedRecords(): Promise<void> {
    for (const path of this.listDirtyPaths().filter((path) => !this.fs.exists(`${DATA_DIRECTORY}/${path}`))) {
      await this.database?.delete("files", path);
    }
  }

  private async pullRemoteChanges(store: FileStore): Promise<void> {
    const recentRange = IDBKeyRange.lowerBound(this.latestChange - CHANGE_LOOKBACK_MS);
    const remoteRecords: FileRecord[] = [];
    let cursor = await store.index("change").openKeyCursor(recentRange);
    for (; cursor; cursor = await cursor.continue()) {
      const isNew = this.changeNumbers.get(cursor.primaryKey) !== cursor.key;
      const stored = isNew ? await store.get(cursor.primaryKey) : undefined;
      if (stored?.writer === this.writerId) {
        // Another tab has applied this tab's journal.
        this.changeNumbers.set(stored.path, stored.change);
        this.latestChange = Math.max(this.latestChange, stored.change);
      } else if (stored) {
        remoteRecords.push(stored);
      }
    }
    if (remoteRecords.length > 0) {
      const isChanged = ({ path, bytes }: FileRecord): boolean => !this.hasContent(path, bytes);
      this.onBeforeRemoteChanges(remoteRecords.filter(isChanged).map(({ path }) => `${DATA_DIRECTORY}/${path}`));
      this.applyRecords(remoteRecords);
      this.onRemoteChanges();
    }
  }

  private hasContent(path: string, bytes: FileRecord["bytes"]): boolean {
    const file = `${DATA_DIRECTORY}/${path}`;
    return areBytesEqual(bytes, this.fs.exists(file) ? this.fs.read(file) : null);
  }

  private applyRecords(remoteRecords: FileRecord[]): void {
    const dirtyPaths = new Set(this.listDirtyPaths());
    const appliedPaths: string[] = [];
    for (const record of remoteRecords) {
      const { path, bytes, modified, change } = record;
      const file = `${DATA_DIRECTORY}/${path}`;
      this.changeNumbers.set(path, change);
      this.latestChange = Math.max(this.latestChange, change);
      if (dirtyPaths.has(path) || this.pendingWrites.isRecording(file)) {
        this.resolveConflict(record);
      } else if (bytes) {
        this.fs.write(file, bytes);
        this.fs.setModified(file, modified);
        appliedPaths.push(path);
      } else {
        this.fs.remove(file);
        appliedPaths.push(path);
      }
    }
    this.getVersions(appliedPaths).forEach(this.setStoredVersion);
  }

  /** Resolves a file that both tabs changed. The local version wins, and `remoteRecord` is merged or kept as a copy. */
  private resolveConflict(remoteRecord: FileRecord): void {
    const { path, bytes, writer } = remoteRecord;
    const file = `${DATA_DIRECTORY}/${path}`;
    if (this.hasContent(path, bytes)) {
      return;
    }
    if (!bytes) {
      // A replay that this tab is recording is stored again.
      this.storedVersions.delete(path);
      return;
    }
    const merged = this.fs.exists(file) ? this.pendingWrites.mergeVersions(path, this.fs.read(file), bytes) : undefined;
    if (merged) {
      this.fs.write(file, merged);
    } else if (path.startsWith("replays/")) {
      // Each version of another tab's replay contains the previous one, so one copy for each tab is enough.
      this.fs.write(`${DATA_DIRECTORY}/${getCopyPath(path, writer)}`, bytes);
    } else {
      const copyPath = getCopyPath(path, generateId());
      this.fs.write(`${DATA_DIRECTORY}/${copyPath}`, bytes);
      this.conflicts.push({ path, copyPath });
    }
  }

  /** Returns a record, with a new change number, for each file that is not stored. */
  private createRecords(): FileRecord[] {
    const paths = this.listDirtyPaths();
    if (paths.length === 0) {
      return [];
    }
    const change = Math.max(this.latestChange + 1, Date.now());
    this.latestChange = change;
    const files = this.fs.listFiles(DATA_DIRECTORY);
    return paths.map((path) => {
      const [file, stat] = [`${DATA_DIRECTORY}/${path}`, files.get(path)];
      // Backdate the file, so that another write within this millisecond still changes its version.
      const modified = Math.min(stat?.modified ?? 0, Date.now() - 1);
      if (stat) {
        this.fs.setModified(file, modified);
      }
      return { path, bytes: stat ? this.fs.read(file) : null, modified, change, writer: this.writerId };
    });
  }

  private async writeDirtyFiles(store: FileStore): Promise<void> {
    const records = this.createRecords();
    if (records.length === 0) {
      return;
    }
    const versions = this.getVersions(records.map(({ path }) => path));
    const completion = Promise.all([store.transaction.done, ...records.map((record) => store.put(record))]);
    store.transaction.commit();
    await completion;
    versions.forEach(this.setStoredVersion);
    for (const { path, change } of records) {
      this.changeNumbers.set(path, change);
    }
    if (this.listDirtyPaths().length === 0) {
      clearJournal(this.namespace, this.writerId);
    }
    this.channel.postMessage(this.conflicts);
    if (records.some(({ path }) => path.startsWith("rules/"))) {
      this.requestPersistence();
    }
  }

  /** Exempts the site from eviction if the browser agrees. Firefox asks the player, so only rulesets justify it. */
  private requestPersistence(): void {
    if (isSecureContext && !this.hasRequestedPersistence) {
      this.hasRequestedPersistence = true;
      navigator.storage.persist().catch(() => undefined);
    }
  }

  private getVersions(paths: string[]): Map<string, string | undefined> {
    const files = this.fs.listFiles(DATA_DIRECTORY);
    return new Map(paths.map((path) => [path, files.get(path)?.version]));
  }

  private readonly setStoredVersion = (version: string | undefined, path: string): void => {
    if (version === undefined) {
      this.storedVersions.delete(path);
    } else {
      this.storedVersions.set(path, version);
    }
  };

  /** Returns the paths that this tab has written or deleted since they were stored. */
  private listDirtyPaths(): string[] {
    const files = this.fs.listFiles(DATA_DIRECTORY);
    const paths = new Set([...files.keys(), ...this.storedVersions.keys()]);
    return [...paths].filter((path) => files.get(path)?.version !== this.storedVersions.get(path));
  }
}
