// The Lua text editor, a wrapper around CodeMirror.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { ErrorInfo } from "../messages.ts";
import { createCompletionExtension } from "./completion.ts";

export interface EditorCallbacks {
  onChange: () => void;
  /** Called when the editor loses focus or Ctrl+S is pressed. */
  onSave: () => void;
  onFocusGame: () => void;
  listModules: () => string[];
}

export class CodeEditor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** The state of each file that has been shown, by name, which preserves its cursor and undo history. */
  private readonly states = new Map<string, EditorState>();
  private fileName: string | undefined;

  constructor(parent: HTMLElement, callbacks: EditorCallbacks) {
    const bindKey = (key: string, action: () => void) => ({ key, run: () => (action(), true) });
    this.extensions = [
      StreamLanguage.define(lua),
      [oneDark, lineNumbers(), lintGutter(), highlightActiveLine(), drawSelection(), bracketMatching()],
      [history(), indentOnInput(), createCompletionExtension(callbacks.listModules), EditorView.lineWrapping],
      keymap.of([
        bindKey("Mod-s", callbacks.onSave),
        bindKey("Mod-Enter", callbacks.onFocusGame),
        { key: "Tab", run: acceptCompletion },
      ]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.domEventHandlers({ blur: callbacks.onSave }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          callbacks.onChange();
        }
      }),
    ];
    this.view = new EditorView({ parent });
  }

  getText(): string {
    return this.view.state.doc.toString();
  }

  /** Shows `text`. It restores the saved state of `fileName` if the text and `isReadOnly` are unchanged. */
  showFile(fileName: string, text: string, isReadOnly: boolean): void {
    if (this.fileName !== undefined) {
      this.states.set(this.fileName, this.view.state);
    }
    this.fileName = fileName;
    const savedState = this.states.get(fileName);
    if (savedState?.doc.eq(savedState.toText(text)) && savedState.readOnly === isReadOnly) {
      if (savedState !== this.view.state) {
        this.view.setState(savedState);
      }
      return;
    }
    const labels = EditorView.contentAttributes.of({
      "aria-label": `The text of ${fileName}`,
      "aria-describedby": "editor-keys",
    });
    const extensions = [this.extensions, labels, EditorState.readOnly.of(isReadOnly)];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  markErrors(errors: ErrorInfo[]): void {
    const { state } = this.view;
    const toDiagnostic = ({ line, message }: ErrorInfo): Diagnostic => {
      const { from, to, text } = state.doc.line(Math.min(line ?? 1, state.doc.lines));
      return { from: to - text.trimStart().length, to: Math.max(from, to), severity: "error", message };
    };
    this.view.dispatch(setDiagnostics(state, errors.map(toDiagnostic)));
  }

  goToLine(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
    this.focus();
  }

  /** Inserts `line` above the last line that starts with `return`, or else at the end. */
  insertLine(line: string): void {
    const from = [...this.getText().matchAll(/^return\b/gm)].at(-1)?.index ?? this.view.state.doc.length;
    const selection = { anchor: from + line.length };
    this.view.dispatch({
      changes: { from, insert: `${line}\n` },
      selection,
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  focus(): void {
    this.view.focus();
  }
}
