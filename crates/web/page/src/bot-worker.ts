// Forwards the bot's jobs to a Web Worker, and returns their results to the page's WebAssembly module.

import { ERROR_TOPIC, showNotification } from "./notifications.ts";
import type { WasmModule } from "./wasm-module.ts";
import { WorkerClient } from "./workers/worker-client.ts";

/** Handles the bot's commands. Returns a function that preloads the worker, since a match does not wait for it. */
export function connectBotWorker(wasm: WasmModule): () => void {
  let worker: WorkerClient | undefined;
  const getWorker = (): WorkerClient =>
    (worker ??= new WorkerClient((response) => {
      if (response.kind === "done") {
        wasm.call("done", { job: response.job }, response.bytes);
      } else if (response.kind === "crash") {
        showNotification(ERROR_TOPIC, `The bot has stopped (${response.cause}). Reload the page to start it again.`);
      }
    }));
  wasm.on("work", ({ job, brain, bytes }, getAttachment) => {
    getWorker().postRequest({ kind: "work", job, brain, bytes: getAttachment(bytes) });
  });
  wasm.on("forget", ({ brain }) => worker?.postRequest({ kind: "forget", brain }));
  return () => {
    getWorker().postRequest({ kind: "prepare" });
  };
}
