// Loads and calls a WebAssembly module, the page's or a worker's. A request or a response is a little-endian 32-bit
// length, that many bytes of JSON, and then any attached bytes. The commands in a response go to listeners.

import instantiate, { type Glue } from "luamino-glue";
import type { BinaryRequests, ByteRange, HostCommands, Requests } from "./messages.ts";
import { DATA_DIRECTORY, fetchBytes } from "./paths.ts";
import { type Bytes, VirtualFs } from "./virtual-fs.ts";

/** The error that a module returns for a request that failed. */
export class WasmCallError extends Error {}

type GetAttachment = (range: ByteRange) => Bytes;
type Listener<Name extends keyof HostCommands> = (command: HostCommands[Name], getAttachment: GetAttachment) => void;

interface WasmResponse {
  outcome: { Ok: unknown } | { Err: string };
  orders: { order: keyof HostCommands }[];
}

const LENGTH_BYTES = 4;

function createLineBuffer(print: (line: string) => void): (byte: number) => void {
  const line: number[] = [];
  return (byte) => {
    if (byte === 10) {
      print(new TextDecoder().decode(new Uint8Array(line.splice(0))));
    } else {
      line.push(byte);
    }
  };
}

/**
 * Returns stubs for the wasm-bindgen imports of `plotters`, which only a sweep's chart uses. The page runs no sweeps.
 */
function createWasmBindgenStubs(compiled: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module, name } of WebAssembly.Module.imports(compiled)) {
    if (module.startsWith("__wbindgen")) {
      (imports[module] ??= {})[name] = () => {
        throw new Error("a sweep cannot be charted in a browser");
      };
    }
  }
  return imports;
}

export class WasmModule {
  readonly fs: VirtualFs;
  private readonly listeners = new Map<keyof HostCommands, Listener<never>[]>();

  private constructor(private readonly glue: Glue) {
    this.fs = new VirtualFs(glue.FS);
  }

  /** Instantiates `file`. An instance that will change its working directory needs an absolute `dataDirectory`. */
  static async load(file: string, print: (line: string) => void, dataDirectory = DATA_DIRECTORY): Promise<WasmModule> {
    // Streaming compilation would require the server to send the `application/wasm` MIME type.
    const compiled = await WebAssembly.compile(await fetchBytes(file));
    const glue = await new Promise<Glue>((resolve, reject) => {
      instantiate({
        instantiateWasm: (imports, done) => {
          WebAssembly.instantiate(compiled, { ...createWasmBindgenStubs(compiled), ...imports }).then(done, reject);
        },
        preRun: (instance) => (instance.ENV.LUAMINO_HOME = dataDirectory),
        stdout: createLineBuffer(print),
        stderr: createLineBuffer(print),
      }).then(resolve, reject);
    });
    return new WasmModule(glue);
  }

  on<Name extends keyof HostCommands>(name: Name, listener: Listener<Name>): void {
    this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
  }

  call<Name extends keyof Requests>(name: Name, fields: Requests[Name][0], bytes?: Uint8Array): Requests[Name][1] {
    return this.sendRequest({ call: name, ...fields }, bytes).value as Requests[Name][1];
  }

  callForBytes<Name extends keyof BinaryRequests>(name: Name, fields: BinaryRequests[Name], bytes?: Uint8Array): Bytes {
    const { value, getAttachment } = this.sendRequest({ call: name, ...fields }, bytes);
    return getAttachment(value as ByteRange);
  }

  /** Runs `luamino` with `args` in `directory`, and returns its exit status. */
  runCommand(directory: string, args: string[]): number {
    this.glue.FS.chdir(directory);
    return this.glue.callMain(args);
  }

  /** Returns a view of the module's memory, which is valid until the next request. */
  viewMemory(url: number, length: number): Uint8ClampedArray<ArrayBuffer> {
    return new Uint8ClampedArray(this.glue.HEAPU8.buffer, url, length);
  }

  private sendRequest(
    request: object,
    bytes: Uint8Array = new Uint8Array(),
  ): { value: unknown; getAttachment: GetAttachment } {
    const json = new TextEncoder().encode(JSON.stringify(request));
    const requestAddress = this.glue._letterbox(LENGTH_BYTES + json.length + bytes.length);
    new DataView(this.glue.HEAPU8.buffer).setUint32(requestAddress, json.length, true);
    this.glue.HEAPU8.set(json, requestAddress + LENGTH_BYTES);
    this.glue.HEAPU8.set(bytes, requestAddress + LENGTH_BYTES + json.length);

    const length = this.glue._deliver();
    const responseAddress = this.glue._letterbox(length);
    const response = this.glue.HEAPU8.slice(responseAddress, responseAddress + length);
    const jsonEnd = LENGTH_BYTES + new DataView(response.buffer).getUint32(0, true);
    const { outcome, orders } = JSON.parse(
      new TextDecoder().decode(response.subarray(LENGTH_BYTES, jsonEnd)),
    ) as WasmResponse;
    const getAttachment: GetAttachment = (range) => response.slice(jsonEnd + range.start, jsonEnd + range.end);
    for (const command of orders) {
      for (const listener of this.listeners.get(command.order) ?? []) {
        listener(command as never, getAttachment);
      }
    }
    if ("Err" in outcome) {
      throw new WasmCallError(outcome.Err);
    }
    return { value: outcome.Ok, getAttachment };
  }
}
