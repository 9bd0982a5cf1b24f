// The Web Worker's entry point. It runs the work that would delay a frame (bot searches and CLI commands), and the
// timer of a hidden tab. Requests are handled in order.

import { DATA_DIRECTORY, fetchBytes } from "../paths.ts";
import { WasmModule } from "../wasm-module.ts";
import type { CliRequest, WorkerRequest, WorkerResponse } from "./worker-client.ts";

let botModule: WasmModule | undefined;

function postResponse(response: WorkerResponse): void {
  postMessage(response);
}

function printLine(text: string): void {
  postResponse({ kind: "line", text });
}

async function getBotModule(): Promise<WasmModule> {
  return (botModule ??= await WasmModule.load("worker.wasm", printLine));
}

async function runCommand({ files, folder, words, output }: CliRequest): Promise<void> {
  const wasm = await WasmModule.load("worker.wasm", printLine, `/${DATA_DIRECTORY}`);
  files.forEach((bytes, path) => {
    wasm.fs.write(path, bytes);
  });
  // `check` reports characters that no font has, so it needs the fallback font.
  if (words[0] === "check") {
    wasm.call("glyphs", {}, await fetchBytes("glyphs.bin"));
  }
  const status = wasm.runCommand(folder, words);
  postResponse({ kind: "exit", status, output: output && wasm.fs.exists(output) ? wasm.fs.read(output) : undefined });
}

async function handleRequest(request: WorkerRequest): Promise<void> {
  switch (request.kind) {
    case "prepare":
      await getBotModule();
      break;
    case "work":
      postResponse({
        kind: "done",
        job: request.job,
        bytes: (await getBotModule()).callForBytes("work", { brain: request.brain }, request.bytes),
      });
      break;
    case "forget":
      botModule?.call("forget", { brain: request.brain });
      break;
    case "tick":
      setInterval(postResponse, request.milliseconds, { kind: "tick" });
      break;
    case "command":
      await runCommand(request);
  }
}

let queue = Promise.resolve();
onmessage = ({ data }: MessageEvent<WorkerRequest>) => {
  queue = queue
    .then(() => handleRequest(data))
    .catch((error: unknown) => {
      postResponse({ kind: "crash", cause: String(error) });
    });
};
