// The editor panel. It shows the files and errors of the current ruleset, and hot reloads the game after each edit.

import { createButton, createElement, downloadFile, getElement, onClick, onFilesPicked } from "../dom.ts";
import { type ImportedFiles, isAsset, isScript, readImportedFiles } from "../file-import.ts";
import type { Game } from "../game.ts";
import type { ErrorInfo } from "../messages.ts";
import { ERROR_TOPIC, showNotification } from "../notifications.ts";
import { basename, dirname, extname, splitExtension } from "../paths.ts";
import type { Bytes } from "../virtual-fs.ts";
import { CodeEditor } from "./code-editor.ts";
import firstTest from "./first-test.lua";
import { ModProject } from "./project.ts";
import { ToolRunner } from "./tool-runner.ts";

/** The delay between the last keystroke and the save. */
const SAVE_DEBOUNCE_MS = 350;
/** The prefix that the game gives to the file name of a built-in script. */
const BUILT_IN_PREFIX = "(built in) ";
const VALID_FILE_NAME = /^(?!.*\/(\.|\/))[^./<>:"\\|?*\p{Cc}][^<>:"\\|?*\p{Cc}]{0,150}$/u;

export class EditorPanel {
  private readonly codeEditor: CodeEditor;
  private readonly fileSelect = getElement("file", HTMLSelectElement);
  private readonly builtIns: string[];
  private readonly toolRunner: ToolRunner;
  private project: ModProject;
  /** Identifies the ruleset for which `project` was opened, to detect when the game switches to another. */
  private rulesetKey = "";
  private currentFile = "";
  private shownErrorsJson = "";
  private saveTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly game: Game) {
    const { wasm } = game;
    this.project = new ModProject(wasm, "");
    this.builtIns = wasm.call("built_ins", {});
    this.codeEditor = new CodeEditor(getElement("code", HTMLElement), {
      onChange: () => {
        clearTimeout(this.saveTimer);
        this.saveTimer = setTimeout(this.save, SAVE_DEBOUNCE_MS);
      },
      onSave: this.save,
      onFocusGame: () => {
        game.focus();
      },
      listModules: () =>
        [...this.project.listFileNames().filter(isScript), ...this.builtIns, "luamino.lua"].map(toModuleName),
    });
    this.toolRunner = new ToolRunner(wasm, () => (this.save(), this.project), this.ensureTest);
    wasm.on("status", () => {
      if (document.body.dataset.side === "editor") {
        this.syncWithGame();
      }
    });
    // Save pending text first. Otherwise no conflict is detected, and the later save overwrites the other tab's edit.
    game.storage.onBeforeRemoteChanges = (paths) => {
      if (paths.includes(`${this.project.directory}/${this.currentFile}`)) {
        this.save();
      }
    };
    game.storage.onRemoteChanges = () => {
      if (this.saveTimer === undefined) {
        this.showFile(this.currentFile);
      }
    };
    this.fileSelect.onchange = () => {
      this.showFile(this.fileSelect.value);
    };
    this.setUpFileButtons();
  }

  /** Opens the game's current ruleset if it has changed, and updates the displayed errors. */
  syncWithGame(): void {
    const { ruleset = "", is_carried, is_fixed, faults = [] } = this.game.status ?? {};
    const rulesetKey = JSON.stringify([ruleset, is_carried, is_fixed]);
    if (rulesetKey !== this.rulesetKey) {
      this.rulesetKey = rulesetKey;
      if (ruleset !== this.project.path) {
        this.toolRunner.close();
        this.project = new ModProject(this.game.wasm, this.game.wasm.call("draft", {}));
        this.showFile(this.project.mainFileName);
      } else {
        this.showFile(this.currentFile);
      }
    } else if (JSON.stringify(faults) !== this.shownErrorsJson) {
      this.showErrors();
    }
  }

  readonly save = (): void => {
    if (this.saveTimer !== undefined) {
      clearTimeout(this.saveTimer);
      this.saveTimer = undefined;
      const startTime = performance.now();
      this.project.editFiles([[this.currentFile, this.codeEditor.getText()]]);
      this.refreshAfterEdit();
      performance.measure("edit", { start: startTime });
      void this.game.storage.sync();
    }
  };

  focus(): void {
    this.codeEditor.focus();
  }

  insertLine(line: string): void {
    this.showFile(this.project.mainFileName);
    if (this.canEdit()) {
      this.codeEditor.insertLine(line);
      this.save();
    }
  }

  addFiles(files: ImportedFiles): void {
    const invalidName = [...files.keys()].find(
      (name) => !VALID_FILE_NAME.test(name) || !(isScript(name) || isAsset(name)),
    );
    const existingNames = [...files.keys()].filter((name) => this.project.listFileNames().includes(name));
    const allNames = new Set([...this.project.listFileNames(), ...files.keys()]);
    if (new Set([...allNames].map((name) => name.toLowerCase())).size < allNames.size) {
      showNotification(ERROR_TOPIC, "Nothing was added: two files of a mod cannot differ only in letter case.");
    } else if (invalidName !== undefined) {
      showNotification(
        ERROR_TOPIC,
        `${invalidName} cannot be added: a mod has .lua, .png, .wav and .ogg files, with none of < > : " \\ | ? * in their names.`,
      );
    } else if (
      files.size > 0 &&
      this.canEdit() &&
      (existingNames.length === 0 || confirm(`Replace ${existingNames.join(", ")}?`))
    ) {
      this.save();
      this.project.editFiles(files);
      void this.game.storage.sync();
      this.showFile([...files.keys()][0] ?? this.currentFile);
    }
  }

  private canEdit(): boolean {
    return !this.game.status?.is_fixed;
  }

  private readonly ensureTest = (): ModProject | undefined => {
    this.save();
    if (!this.project.listFileNames().some((name) => /_test\.lua$/i.test(name))) {
      if (!this.canEdit() || !confirm("These rules have no test yet. Add one to start from?")) {
        return undefined;
      }
      const [stem] = splitExtension(this.project.mainFileName);
      const text = firstTest.replace('"NAME"', () => JSON.stringify(stem));
      this.addFiles(new Map([[`${stem}_test.lua`, new TextEncoder().encode(text)]]));
    }
    return this.project;
  };

  private setUpFileButtons(): void {
    const handleFiles = async (files: File[]): Promise<void> => {
      this.addFiles(await readImportedFiles(files));
    };
    onFilesPicked("add-files", ".lua,.png,.wav,.ogg", handleFiles);
    const handleDrop = (event: DragEvent): void => {
      if (event.dataTransfer?.files.length) {
        event.preventDefault();
        event.stopPropagation();
        void handleFiles([...event.dataTransfer.files]);
      }
    };
    getElement("workshop", HTMLElement).addEventListener("drop", handleDrop, { capture: true });
    onClick("new-file", () => {
      const name = prompt('The name of the new script, such as "bombs" for require("bombs"):')?.trim().normalize();
      if (name) {
        this.addFiles(new Map([[isScript(name) ? name : `${name}.lua`, new TextEncoder().encode("return {}\n")]]));
      }
    });
    onClick("download-file", () => {
      this.save();
      downloadFile(basename(this.currentFile.replace(BUILT_IN_PREFIX, "")), this.readFile(this.currentFile));
    });
    onClick("delete-file", () => {
      if (confirm(`Delete ${this.currentFile}?`)) {
        this.save();
        this.project.editFiles([[this.currentFile, null]]);
        this.showFile(this.project.mainFileName);
      }
    });
    onClick("take-back", () => {
      if (confirm("Take back every edit of these rules, and delete the files that you added?")) {
        this.save();
        this.project.revertEdits();
        this.showFile(this.project.mainFileName);
        this.focus();
      }
    });
  }

  private readFile(name: string): Bytes {
    const path = name.slice(BUILT_IN_PREFIX.length);
    return name.startsWith(BUILT_IN_PREFIX)
      ? this.game.wasm.callForBytes("built_in", { path })
      : this.project.read(name);
  }

  /** Shows the file `requestedName`, or the main script if that file no longer exists. */
  private showFile(requestedName: string): void {
    this.save();
    const projectFiles = this.project.listFileNames();
    const isBuiltIn = requestedName.startsWith(BUILT_IN_PREFIX);
    this.currentFile = isBuiltIn || projectFiles.includes(requestedName) ? requestedName : this.project.mainFileName;
    const createOptionGroup = (label: string, names: string[], prefix: string): HTMLElement =>
      createElement("optgroup", { label }, ...names.map((name) => new Option(name, prefix + name)));
    this.fileSelect.replaceChildren(
      createOptionGroup("These rules", projectFiles, ""),
      createOptionGroup("Built in, to read", this.builtIns, BUILT_IN_PREFIX),
    );
    this.fileSelect.value = this.currentFile;

    const bytes =
      isBuiltIn || projectFiles.includes(this.currentFile) ? this.readFile(this.currentFile) : new Uint8Array();
    const isText = !isAsset(this.currentFile);
    getElement("code", HTMLElement).hidden = !isText;
    showAsset(this.currentFile, isText ? undefined : bytes);
    if (isText) {
      this.codeEditor.showFile(this.currentFile, new TextDecoder().decode(bytes), isBuiltIn || !this.canEdit());
    }
    this.showErrors();
    this.updateControls();
  }

  private refreshAfterEdit(): void {
    this.game.redraw();
    this.showErrors();
    this.updateControls();
  }

  private updateControls(): void {
    const isBuiltIn = this.currentFile.startsWith(BUILT_IN_PREFIX);
    const disabled = {
      "new-file": false,
      "add-files": false,
      "delete-file": isBuiltIn || this.currentFile === this.project.mainFileName,
      "take-back": !this.project.isEdited,
    };
    for (const [id, isDisabled] of Object.entries(disabled)) {
      getElement(id, HTMLButtonElement).disabled = isDisabled || !this.canEdit();
    }
    const states: [boolean, string][] = [
      [isBuiltIn, "A built-in script can only be read."],
      [!this.canEdit(), "A room's rules can only be read."],
      [this.project.isPersisted, `Edits are kept as ${basename(this.project.directory)}, among your rulesets.`],
      [true, "Your first edit makes these rules your own copy."],
    ];
    getElement("keeping", HTMLElement).textContent = states.find(([applies]) => applies)?.[1] ?? "";
  }

  private showErrors(): void {
    const { ruleset = "", faults = [] } = this.game.status ?? {};
    this.shownErrorsJson = JSON.stringify(faults);
    const getFileName = ({ file }: ErrorInfo): string => {
      const isInBuiltInOriginal = file === `${BUILT_IN_PREFIX}${ruleset}.lua`;
      return isInBuiltInOriginal
        ? this.project.mainFileName
        : file.replace(ruleset.includes("/") ? `${dirname(ruleset)}/` : "", "");
    };
    this.codeEditor.markErrors(faults.filter((error) => getFileName(error) === this.currentFile));
    const createItem = (error: ErrorInfo): HTMLElement => {
      const locationButton = createButton(
        getFileName(error) + (error.line === null ? "" : `:${String(error.line)}`),
        () => {
          this.showFile(getFileName(error));
          this.codeEditor.goToLine(error.line ?? 1);
        },
      );
      return createElement("p", {}, locationButton, " ", [error.message, ...error.notes].join("\n"));
    };
    getElement("faults", HTMLElement).replaceChildren(...faults.map(createItem));
  }
}

function toModuleName(path: string): string {
  return splitExtension(path)[0].replaceAll("/", ".");
}

function showAsset(name: string, bytes: Bytes | undefined): void {
  const container = getElement("asset", HTMLElement);
  URL.revokeObjectURL(container.querySelector<HTMLImageElement | HTMLAudioElement>("[src]")?.src ?? "");
  container.hidden = bytes === undefined;
  container.replaceChildren();
  if (bytes) {
    const isImage = extname(name) === ".png";
    // An explicit MIME type keeps the browser from treating an untrusted file as HTML.
    const src = URL.createObjectURL(
      new Blob([bytes], { type: isImage ? "image/png" : `audio/${extname(name).slice(1)}` }),
    );
    const usageExample = isImage
      ? `rules.theme.background = ${JSON.stringify(name)}`
      : `rules.sounds.clear = ${JSON.stringify(name)}`;
    const preview = isImage
      ? createElement("img", { src, alt: name })
      : createElement("audio", { src, controls: true, ariaLabel: name });
    container.append(preview, createElement("p", {}, "To use it: ", createElement("code", {}, usageExample)));
  }
}
