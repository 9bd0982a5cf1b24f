// The JSON protocol between the page and the WebAssembly modules. The page sends requests, and each response carries a
// result and commands for the page. The keys and tags must match `requests.rs`, `commands.rs`, `status.rs`, `input.rs`
// and `launch.rs` in `crates/web/src`, which document each field.

export type Point = [number, number];

/** A range within the bytes that are attached to a response. */
export interface ByteRange {
  start: number;
  end: number;
}

export type LaunchTarget =
  | { kind: "ruleset"; ruleset: string; options: Record<string, string>; own?: string | undefined }
  | { kind: "link"; text: string }
  | { kind: "room"; invitation: string };

export type Input =
  | { kind: "press" | "repeat"; code: string; meaning: string }
  | { kind: "release"; code: string }
  | { kind: "touch"; code: string; key: string }
  | { kind: "text"; text: string }
  | { kind: "point" | "click" | "drag"; at: Point }
  | { kind: "scroll"; rows: number }
  | { kind: "focus"; has_focus: boolean }
  | { kind: "full_screen"; is_full: boolean }
  | { kind: "open"; path: string };

export interface Screen {
  width: number;
  height: number;
  density: number;
  has_keyboard: boolean;
}

export interface GamepadState {
  id: string;
  is_standard: boolean;
  buttons: number[];
  axes: number[];
}

export type FileKind = "settings" | "scores" | "pad_layouts" | "progress" | "replay";

export type InstallResult =
  { kind: "installed"; title: string; main: string } | { kind: "conflict"; old_title: string; new_title: string };

type NoFields = Record<string, never>;

/** By request name, its fields and the type of its result. */
export interface Requests {
  start: [{ opening: LaunchTarget; locale: string }, null];
  close: [NoFields, null];
  /** Runs the I/O jobs that are waiting for the cross-tab write lock. */
  chores: [NoFields, null];
  /** Reports the replays that other tabs have locked. */
  claimed: [{ paths: string[] }, null];
  glyphs: [NoFields, null];
  built_ins: [NoFields, string[]];
  install: [{ zip: string; may_replace: boolean }, InstallResult];
  validate_file: [{ kind: FileKind; name: string }, null];
  input: [{ input: Input }, null];
  pad: [{ index: number; pad: GamepadState | null; now: number }, null];
  /** Advances the game to `now`, in milliseconds, and draws a frame unless `screen` is null. */
  turn: [{ now: number; screen: Screen | null }, null];
  /** Delivers the result of the bot job `job`, as attached bytes. */
  done: [{ job: number }, null];
  /** Drops the bot worker with the ID `brain`. */
  forget: [{ brain: number }, null];
  opened: [{ socket: number }, null];
  received: [{ socket: number }, null];
  closed: [{ socket: number; cause: string }, null];
  /** Returns the path of an editable copy of the current ruleset. */
  draft: [NoFields, string];
  /** Applies an edit of the ruleset at `main`, and returns its path, which changes on the first edit of a copy. */
  edited: [{ main: string }, string];
  get_options: [{ main: string }, Record<string, string>];
  find_missing_assets: [NoFields, string[]];
  /** `link_rules` and `link_replay` return null if the content is too large for a link. */
  link_rules: [NoFields, string | null];
  link_replay: [NoFields, string | null];
  replay: [NoFields, string];
}

/** By request name, the fields of each request whose result is bytes. */
export interface BinaryRequests {
  built_in: { path: string };
  pack: { folder: string };
  merge_scores: { first_length: number };
  work: { brain: number | null };
  sound: { rate: number; frames: number };
}

export interface ErrorInfo {
  file: string;
  line: number | null;
  message: string;
  notes: string[];
}

export interface TouchButton {
  label: string;
  builtin: string | null;
  key: string;
}

export interface Status {
  title: string;
  ruleset: string;
  /** Whether the scripts came from a replay or a room instead of from the user's files. */
  is_carried: boolean;
  /** Whether edits cannot be applied, which is the case in a network room. */
  is_fixed: boolean;
  faults: ErrorInfo[];
  buttons: TouchButton[];
  uses_tab: boolean;
  uses_ctrl: boolean;
  /** The text of the dialog, the toast and the banner, for a screen reader. */
  speech: string;
  /** Whether I/O jobs are waiting for the cross-tab write lock. */
  has_chores: boolean;
  /** The paths of the replays that this tab has locked. */
  claims: string[];
}

type NoPayload = object;

/** By command name, the fields of each command that a module sends to the page. */
export interface HostCommands {
  show: { pixels: number; width: number; height: number };
  status: Status;
  full_screen: { is_wanted: boolean };
  copy: { text: string };
  paste: NoPayload;
  print: { text: string };
  quit: NoPayload;
  fetch_glyphs: NoPayload;
  /** Sends the bot job in `bytes` to the Web Worker. `brain` is the ID of its bot worker, if any. */
  work: { job: number; brain: number | null; bytes: ByteRange };
  forget: { brain: number };
  /** Opens a WebSocket, which `hang_up` closes. */
  dial: { socket: number; url: string };
  send: { socket: number; bytes: ByteRange };
  hang_up: { socket: number };
}
