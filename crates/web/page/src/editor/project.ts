// The directory of the mod that is open in the editor, with a backup of its original files.

import { basename, dirname, RULES_DIRECTORY } from "../paths.ts";
import type { Bytes, VirtualFs } from "../virtual-fs.ts";
import type { WasmModule } from "../wasm-module.ts";

/** Holds the files as they were before the first edit. It is hidden, so packs and links exclude it. */
export const ORIGINAL_DIRECTORY = ".original/";

export class ModProject {
  private readonly fs: VirtualFs;

  /** Opens the mod whose main script is at `path`. */
  constructor(
    private readonly wasm: WasmModule,
    public path: string,
  ) {
    this.fs = wasm.fs;
  }

  get directory(): string {
    return dirname(this.path);
  }

  get mainFileName(): string {
    return basename(this.path);
  }

  /** Whether the mod is among the user's rulesets. A temporary copy moves there on its first edit. */
  get isPersisted(): boolean {
    return this.path.startsWith(`${RULES_DIRECTORY}/`);
  }

  get isEdited(): boolean {
    return this.fs.exists(`${this.directory}/${ORIGINAL_DIRECTORY}${this.mainFileName}`);
  }

  /** Lists the mod's files that are not hidden, with the main script first. */
  listFileNames(): string[] {
    const names = [...this.fs.listFiles(this.directory).keys()].filter((name) => !name.startsWith("."));
    return names.sort(
      (first, second) =>
        Number(second === this.mainFileName) - Number(first === this.mainFileName) || first.localeCompare(second),
    );
  }

  read(name: string): Bytes {
    return this.fs.read(`${this.directory}/${name}`);
  }

  /** Writes `files`, deletes those whose content is null, and hot reloads the game. The first edit makes the backup. */
  editFiles(files: Iterable<[string, Uint8Array | string | null]>): void {
    if (!this.isEdited) {
      for (const name of this.listFileNames()) {
        this.fs.write(`${this.directory}/${ORIGINAL_DIRECTORY}${name}`, this.read(name));
      }
    }
    this.writeAndReload(files);
  }

  revertEdits(): void {
    const originalFiles = this.fs.readAll(`${this.directory}/${ORIGINAL_DIRECTORY}`);
    const addedNames = [...this.fs.listFiles(this.directory).keys()].filter((name) => !originalFiles.has(name));
    this.writeAndReload([...originalFiles, ...addedNames.map((name): [string, null] => [name, null])]);
  }

  private writeAndReload(files: Iterable<[string, Uint8Array | string | null]>): void {
    for (const [name, bytes] of files) {
      if (bytes === null) {
        this.fs.remove(`${this.directory}/${name}`);
      } else {
        this.fs.write(`${this.directory}/${name}`, bytes);
      }
    }
    this.path = this.wasm.call("edited", { main: this.path });
  }
}
