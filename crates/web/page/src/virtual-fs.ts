// A wrapper around Emscripten's in-memory file system (MEMFS), which holds a WebAssembly module's files.

import type { FileNode, FileSystem } from "luamino-glue";
import { basename, dirname } from "./paths.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface FileStat {
  modified: number;
  size: number;
  /** Identifies the file's contents. It changes on each write, unless the size and the millisecond are the same. */
  version: string;
}

export class VirtualFs {
  constructor(private readonly memfs: FileSystem) {}

  exists(path: string): boolean {
    return this.memfs.analyzePath(path).object !== null;
  }

  read(path: string): Bytes {
    return this.memfs.readFile(path);
  }

  /** Writes the file at `path`, and creates its parent directories. */
  write(path: string, bytes: Uint8Array | string): void {
    this.memfs.mkdirTree(`/${dirname(path)}`);
    this.memfs.writeFile(path, bytes);
  }

  setModified(path: string, time: number): void {
    this.memfs.utime(path, time, time);
  }

  /** Removes the file or directory at `path` recursively, and any parent directories that become empty. */
  remove(path: string): void {
    const node = this.memfs.analyzePath(path).object;
    if (node && this.memfs.isDir(node.mode)) {
      for (const name of Object.keys(node.contents)) {
        this.remove(`${path}/${name}`);
      }
    } else if (node) {
      this.memfs.unlink(path);
    }
    for (let directory = path; directory.includes("/"); directory = dirname(directory)) {
      const remaining = this.memfs.analyzePath(directory).object;
      if (remaining && Object.keys(remaining.contents).length === 0) {
        this.memfs.rmdir(directory);
      }
    }
  }

  /** Lists the files under `directory` recursively, by relative path. It is fast enough to call on every frame. */
  listFiles(directory: string): Map<string, FileStat> {
    const files = new Map<string, FileStat>();
    const walk = (parent: FileNode, prefix: string): void => {
      for (const [name, node] of Object.entries(parent.contents)) {
        if (this.memfs.isDir(node.mode)) {
          walk(node, `${prefix}${name}/`);
        } else {
          const [modified, size] = [node.mtime, node.usedBytes ?? 0];
          files.set(prefix + name, { modified, size, version: [node.id, modified, size].join() });
        }
      }
    };
    const root = this.memfs.analyzePath(directory).object;
    if (root) {
      walk(root, "");
    }
    return files;
  }

  /** Reads every file under `directory`, by relative path. */
  readAll(directory: string): Map<string, Bytes> {
    return new Map([...this.listFiles(directory).keys()].map((path) => [path, this.read(`${directory}/${path}`)]));
  }

  /** Returns `stem + extension`, with a numeric suffix on `stem` if that path exists in any letter case. */
  findUnusedPath(stem: string, extension = ""): string {
    const siblings = Object.keys(this.memfs.analyzePath(dirname(stem)).object?.contents ?? {});
    const takenNames = new Set(siblings.map((name) => name.toLowerCase()));
    let path = stem + extension;
    for (let number = 2; takenNames.has(basename(path).toLowerCase()); number++) {
      path = `${stem}-${String(number)}${extension}`;
    }
    return path;
  }
}
