// Types of the modules that `build.ts` supplies: Emscripten's JavaScript glue, and Lua files imported as text.

declare module "luamino-glue" {
  export interface FileNode {
    id: number;
    mode: number;
    mtime: number;
    usedBytes?: number;
    /** The entries of a directory, by name. */
    contents: Record<string, FileNode>;
  }

  export interface FileSystem {
    analyzePath(path: string): { object: FileNode | null };
    chdir(path: string): void;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    rmdir(path: string): void;
    unlink(path: string): void;
    utime(path: string, accessed: number, modified: number): void;
    writeFile(path: string, bytes: Uint8Array | string): void;
  }

  export interface Glue {
    ENV: Record<string, string>;
    FS: FileSystem;
    HEAPU8: Uint8Array<ArrayBuffer>;
    callMain(args: string[]): number;
    /** Resizes the message buffer to `length` bytes, and returns its address. */
    _letterbox(length: number): number;
    /** Handles the request in the message buffer, replaces it with the response, and returns the response's length. */
    _deliver(): number;
  }

  export default function instantiate(settings: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
    preRun: (glue: Glue) => void;
    stdout: (byte: number) => void;
    stderr: (byte: number) => void;
  }): Promise<Glue>;
}

declare module "*.lua" {
  const text: string;
  export default text;
}
