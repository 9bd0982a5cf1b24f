// Opens, writes to and closes WebSockets to a room on behalf of the WebAssembly module.

import { getErrorMessage } from "./notifications.ts";
import type { WasmModule } from "./wasm-module.ts";

export function connectSockets(wasm: WasmModule): void {
  const sockets = new Map<number, WebSocket>();
  wasm.on("dial", ({ socket, url }) => {
    let webSocket: WebSocket;
    try {
      webSocket = new WebSocket(url);
    } catch (error) {
      wasm.call("closed", { socket, cause: getErrorMessage(error) });
      return;
    }
    sockets.set(socket, webSocket);
    webSocket.binaryType = "arraybuffer";
    webSocket.onopen = () => wasm.call("opened", { socket });
    webSocket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      wasm.call(
        "received",
        { socket },
        typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data),
      );
    };
    // Browsers do not expose the cause of a connection failure.
    webSocket.onclose = () => wasm.call("closed", { socket, cause: "the connection failed or was closed" });
  });
  wasm.on("send", ({ socket, bytes }, getAttachment) => {
    const webSocket = sockets.get(socket);
    if (webSocket?.readyState === WebSocket.OPEN) {
      webSocket.send(getAttachment(bytes));
    }
  });
  wasm.on("hang_up", ({ socket }) => {
    const webSocket = sockets.get(socket);
    sockets.delete(socket);
    if (webSocket) {
      webSocket.onopen = webSocket.onmessage = webSocket.onclose = null;
      webSocket.close();
    }
  });
}
