// Runs the editor's Check, Test and Simulate buttons as `luamino check`, `test` and `sim`, each in a new worker.

import { getElement, onClick } from "../dom.ts";
import { formatOptions } from "../options.ts";
import { RULES_DIRECTORY } from "../paths.ts";
import type { Bytes } from "../virtual-fs.ts";
import type { WasmModule } from "../wasm-module.ts";
import { WorkerClient } from "../workers/worker-client.ts";
import { type ModProject, ORIGINAL_DIRECTORY } from "./project.ts";

const SIM_GAME_COUNT = 30;
const SIM_MAX_PIECES = 200;
const MAX_OUTPUT_LINES = 2000;
const WORKING_DIRECTORY = "/mod";
const CHART_PATH = "/chart.svg";
/** The line that `sim` prints after each game, which advances the progress bar. */
const PROGRESS_LINE = "played a game";

export class ToolRunner {
  private worker: WorkerClient | undefined;
  private readonly progress = getElement("progress", HTMLProgressElement);
  private readonly statusText = getElement("verdict", HTMLElement);
  private readonly output = getElement("output", HTMLElement);
  private readonly chart = getElement("chart", HTMLImageElement);

  /**
   * Both callbacks save pending edits and return the project. `ensureTest` also offers to add a test if there is none,
   * and returns `undefined` if none is added.
   */
  constructor(
    private readonly wasm: WasmModule,
    saveProject: () => ModProject,
    ensureTest: () => ModProject | undefined,
  ) {
    onClick("check", () => {
      const project = saveProject();
      this.runCommand("Check", project, ["check", "--", project.mainFileName]);
    });
    onClick("test", () => {
      const project = ensureTest();
      if (project) {
        this.runCommand("Test", project, ["test"]);
      }
    });
    onClick("simulate", () => {
      this.runSimulation(saveProject());
    });
    onClick("stop", () => {
      this.stopWorker("Stopped.");
      getElement("check", HTMLElement).focus();
    });
    onClick("hide-results", () => {
      this.close();
      getElement("check", HTMLElement).focus();
    });
  }

  close(): void {
    this.stopWorker("");
    getElement("results", HTMLElement).hidden = true;
  }

  /** Simulates with the current game's options, and compares with the original rules if they accept those options. */
  private runSimulation(project: ModProject): void {
    const options = Object.entries(this.wasm.call("get_options", { main: project.path }));
    const originalOptions = this.wasm.call("get_options", {
      main: `${project.directory}/${ORIGINAL_DIRECTORY}${project.mainFileName}`,
    });
    const unsupported = options.filter(([name]) => !Object.hasOwn(originalOptions, name));
    const rulesetPaths =
      project.isEdited && unsupported.length === 0
        ? [`(original)/${project.mainFileName}`, project.mainFileName]
        : [project.mainFileName];
    const limits = ["--games", String(SIM_GAME_COUNT), "--max-pieces", String(SIM_MAX_PIECES), "--jobs", "1"];
    // An unescaped comma would start a sweep.
    const flags = options.map(([name, value]) => `--set=${name}=${value.replaceAll(",", "\\,")}`);
    this.runCommand("Simulate", project, ["sim", ...limits, ...flags, "--plot", CHART_PATH, "--", ...rulesetPaths]);
    Object.assign(this.progress, { max: SIM_GAME_COUNT * rulesetPaths.length, value: 0 });
    if (options.length > 0) {
      this.printLine(`Options: ${formatOptions(options)}`);
    }
    if (project.isEdited && unsupported.length > 0) {
      this.printLine(`The original does not accept ${formatOptions(unsupported)}, so it is not compared.`);
    }
  }

  private collectFiles(project: ModProject, command: string | undefined): Map<string, Bytes> {
    const files = new Map<string, Bytes>();
    // The mod may require the user's other mods.
    this.wasm.fs.readAll(RULES_DIRECTORY).forEach((bytes, name) => files.set(`/${RULES_DIRECTORY}/${name}`, bytes));
    this.wasm.fs.readAll(project.directory).forEach((bytes, name) => {
      files.set(
        `${WORKING_DIRECTORY}/${command === "sim" ? name.replace(ORIGINAL_DIRECTORY, "(original)/") : name}`,
        bytes,
      );
    });
    return files;
  }

  private runCommand(title: string, project: ModProject, args: string[]): void {
    this.stopWorker(`${title} is running…`);
    this.output.replaceChildren();
    this.chart.hidden = true;
    this.progress.removeAttribute("value");
    this.showRunning(true);
    getElement("results", HTMLElement).hidden = false;
    this.worker = new WorkerClient((response) => {
      if (response.kind === "line") {
        this.printLine(response.text);
      } else if (response.kind === "exit") {
        this.stopWorker(response.status === 0 ? `${title} is done.` : `${title} found a fault.`);
        this.showChart(response.output);
      } else if (response.kind === "crash") {
        this.stopWorker(`${title} could not run: ${response.cause}`);
      }
    });
    const files = this.collectFiles(project, args[0]);
    this.worker.postRequest({ kind: "command", files, folder: WORKING_DIRECTORY, words: args, output: CHART_PATH });
  }

  private printLine(line: string): void {
    if (line === PROGRESS_LINE) {
      this.progress.value += 1;
      return;
    }
    this.output.append(`${line}\n`);
    if (this.output.childNodes.length > MAX_OUTPUT_LINES) {
      this.output.firstChild?.remove();
    }
  }

  /** Shows `svg` in an `img` element, where it cannot run scripts. */
  private showChart(svg: Bytes | undefined): void {
    if (svg) {
      URL.revokeObjectURL(this.chart.src);
      this.chart.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
      this.chart.hidden = false;
    }
  }

  private stopWorker(statusText: string): void {
    this.worker?.terminate();
    this.statusText.textContent = statusText;
    this.showRunning(false);
  }

  private showRunning(isRunning: boolean): void {
    this.progress.hidden = getElement("stop", HTMLElement).hidden = !isRunning;
  }
}
