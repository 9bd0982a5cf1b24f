// Starts a Web Worker, and defines the messages that the page exchanges with it.

import type { Bytes } from "../virtual-fs.ts";

/** A request to run `luamino` with the arguments `words`, in the working directory `folder`. */
export interface CliRequest {
  kind: "command";
  /** The files to create first, by absolute path. */
  files: Map<string, Bytes>;
  folder: string;
  words: string[];
  /** The path of a file to return, if the command writes it. */
  output?: string;
}

export type WorkerRequest =
  | { kind: "work"; job: number; brain: number | null; bytes: Bytes }
  | { kind: "prepare" }
  | { kind: "forget"; brain: number }
  | { kind: "tick"; milliseconds: number }
  | CliRequest;

export type WorkerResponse =
  | { kind: "done"; job: number; bytes: Bytes }
  | { kind: "tick" }
  | { kind: "line"; text: string }
  | { kind: "exit"; status: number; output: Bytes | undefined }
  | { kind: "crash"; cause: string };

export class WorkerClient {
  private readonly worker = new Worker("worker.js", { type: "module" });

  constructor(onResponse: (response: WorkerResponse) => void) {
    this.worker.onmessage = ({ data }: MessageEvent<WorkerResponse>) => {
      onResponse(data);
    };
    this.worker.onerror = () => {
      onResponse({ kind: "crash", cause: "worker.js could not be started" });
    };
  }

  postRequest(request: WorkerRequest): void {
    this.worker.postMessage(request);
  }

  terminate(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
  }
}
