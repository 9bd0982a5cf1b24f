// Audio output: schedules the game's mixed samples as short consecutive buffers. Unlike an AudioWorklet, this works on
// plain HTTP.

import type { WasmModule } from "./wasm-module.ts";

/** The duration of audio to keep scheduled, which covers two late video frames. */
const BUFFER_AHEAD_SECONDS = 0.06;
/** The delay before the first buffer, at the start or after an underrun. */
const START_DELAY_SECONDS = 0.015;

export class AudioOutput {
  private context: AudioContext | undefined;
  /** The sample frame at which the next buffer starts. */
  private nextFrame = 0;

  constructor(private readonly wasm: WasmModule) {
    // The browser's autoplay policy requires a user gesture before audio starts.
    const resumeContext = (): void => {
      this.context ??= new AudioContext({ latencyHint: "interactive" });
      void this.context.resume();
    };
    for (const eventName of ["keydown", "pointerup", "gamepadconnected"]) {
      addEventListener(eventName, resumeContext, { capture: true });
    }
  }

  queueSamples(): void {
    if (this.context?.state !== "running") {
      return;
    }
    const { currentTime, sampleRate: rate } = this.context;
    if (this.nextFrame < currentTime * rate) {
      this.nextFrame = Math.ceil((currentTime + START_DELAY_SECONDS) * rate);
    }
    const frames = Math.ceil((currentTime + BUFFER_AHEAD_SECONDS) * rate) - this.nextFrame;
    if (frames <= 0) {
      return;
    }
    const samples = new Float32Array(this.wasm.callForBytes("sound", { rate, frames }).buffer);
    if (samples.length === 0) {
      return;
    }
    const buffer = new AudioBuffer({ length: frames, numberOfChannels: 2, sampleRate: rate });
    buffer.copyToChannel(samples.subarray(0, frames), 0);
    buffer.copyToChannel(samples.subarray(frames), 1);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.start(this.nextFrame / rate);
    this.nextFrame += frames;
  }
}
