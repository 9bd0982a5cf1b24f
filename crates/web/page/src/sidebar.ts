// The sidebar, which is hidden or shows either the example edits or the editor. The editor is lazy-loaded.

import { getElement, onClick } from "./dom.ts";
import type { EditorPanel } from "./editor/editor-panel.ts";
import { renderExampleEdits } from "./example-edits.ts";
import type { Game } from "./game.ts";
import { getStoredValue, setStoredValue } from "./local-storage.ts";

export class Sidebar {
  private editorPromise: Promise<EditorPanel> | undefined;
  private editor: EditorPanel | undefined;

  constructor(
    private readonly game: Game,
    mayShowExamples: boolean,
  ) {
    const examples = getElement("ideas", HTMLDetailsElement);
    examples.open = getStoredValue("ideas") === null;
    if (mayShowExamples && examples.open) {
      document.body.dataset.side = "ideas";
    }
    const dismissExamples = (): void => {
      examples.open = false;
      setStoredValue("ideas", "seen");
    };
    renderExampleEdits(async (line) => {
      dismissExamples();
      (await this.open()).insertLine(line);
    });
    // The game would pause if the click took its focus.
    getElement("hide-ideas", HTMLElement).onmousedown = () => false;
    onClick("hide-ideas", () => {
      dismissExamples();
      this.close();
    });
    onClick("edit", async () => {
      if (document.body.dataset.side === "editor") {
        this.close();
      } else {
        (await this.open()).focus();
      }
    });
    game.onLeave = () => this.editor?.save();
  }

  async open(): Promise<EditorPanel> {
    this.editorPromise ??= import("./editor/editor-panel.ts").then(({ EditorPanel }) => new EditorPanel(this.game));
    this.editor = await this.editorPromise;
    this.showPanel("editor");
    this.editor.syncWithGame();
    return this.editor;
  }

  /** Saves pending edits, and returns the path of an editable copy of the current ruleset. */
  getEditablePath(): string {
    this.editor?.save();
    return this.game.wasm.call("draft", {});
  }

  private close(): void {
    this.editor?.save();
    this.showPanel("");
    this.game.focus();
  }

  private showPanel(panelName: string): void {
    document.body.dataset.side = panelName;
    getElement("edit", HTMLElement).ariaExpanded = String(panelName === "editor");
  }
}
