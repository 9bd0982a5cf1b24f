// Holds a Web Lock for each replay that this tab is recording, so that other tabs do not offer to resume that game.

import { getNamespace } from "./site.ts";

/** Web Locks require a secure context. Without them, a game that two tabs resume becomes two replays. */
const locks = isSecureContext ? navigator.locks : undefined;

export class ReplayLocks {
  private readonly prefix = `${getNamespace()}:`;
  private readonly releaseCallbacks = new Map<string, () => void>();

  isHeld(path: string): boolean {
    return this.releaseCallbacks.has(path);
  }

  /** Acquires the locks of `paths`, and releases all others. */
  setHeldPaths(paths: string[]): void {
    for (const [path, release] of this.releaseCallbacks) {
      if (!paths.includes(path)) {
        release();
        this.releaseCallbacks.delete(path);
      }
    }
    for (const path of paths.filter((path) => !this.isHeld(path))) {
      const released = new Promise<void>((release) => this.releaseCallbacks.set(path, release));
      // A browser that denies storage also denies locks, and `StorageSync` has already reported that.
      locks?.request(this.prefix + path, () => released).catch(() => undefined);
    }
  }

  async listHeldByOtherTabs(): Promise<string[]> {
    const state = await locks?.query().catch(() => undefined);
    const names = (state?.held ?? []).map((lock) => lock.name ?? "");
    const paths = names.filter((name) => name.startsWith(this.prefix)).map((name) => name.slice(this.prefix.length));
    return paths.filter((path) => !this.isHeld(path));
  }
}
