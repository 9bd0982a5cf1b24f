// Parses the Lua API's LuaLS annotations into classes, with their fields and functions.

export interface Member {
  name: string;
  /** The operator that accesses the member: a dot for a field, or a colon for a method. */
  separator: "." | ":";
  isFunction: boolean;
  /** The type of a field, or the return type of a function. */
  type: string;
  signature: string;
  documentation: string[];
}

interface LuaClass {
  parent: string | undefined;
  members: Member[];
}

const TYPE_PATTERN = String.raw`(?:fun\(.*?\)(?:: \S+)?|\{.*?\}\S*|\S*<.*?>\S*|\S+)`;
const FIELD_PATTERN = new RegExp(String.raw`^---@field (\w+)\?? (${TYPE_PATTERN}) ?(.*)$`);
const PARAMETER_PATTERN = new RegExp(String.raw`^---@param (\S+) (${TYPE_PATTERN}) ?(.*)$`);
const EVENT_PATTERN = /^---@overload fun\(self, event: "(\w+)".*event: ([\w.]+)\)\)$/;

export class Definitions {
  /** By event name, the type of the table that its handlers receive. */
  readonly events = new Map<string, string>();
  private readonly classes = new Map<string, LuaClass>();

  constructor(text: string) {
    let members: Member[] = [];
    let comments: string[] = [];
    for (const line of text.split(/\r?\n/)) {
      const [, name, parent] = /^---@class ([\w.]+)(?:: ([\w.]+))?/.exec(line) ?? [];
      const [, field, type = "", description = ""] = FIELD_PATTERN.exec(line) ?? [];
      const [, separator, functionName, parameters = ""] = /^function \w+([.:])(\w+)(\(.*\)) end$/.exec(line) ?? [];
      const [, event, eventType = ""] = EVENT_PATTERN.exec(line) ?? [];
      if (name) {
        members = [];
        this.classes.set(name, { parent, members });
      } else if (field) {
        members.push({
          name: field,
          separator: ".",
          isFunction: false,
          type,
          signature: `${field}: ${type}`,
          documentation: [description],
        });
      } else if (functionName) {
        members.push(parseFunction(functionName, separator === ":" ? ":" : ".", parameters, comments));
      } else if (event) {
        this.events.set(event, eventType);
      }
      comments = line.startsWith("---") ? [...comments, line] : [];
    }
  }

  /** Lists the own and inherited members of `type`. For a type such as `luamino.Piece?`, it uses the first class. */
  listMembers(type: string): Member[] {
    const luaClass = this.classes.get(/^[\w.]+(?=[?|]|$)/.exec(type)?.[0] ?? "");
    return luaClass ? [...luaClass.members, ...this.listMembers(luaClass.parent ?? "")] : [];
  }

  /** Returns the type of the member path `names`, starting from a value of `type`. */
  resolveType(type: string, names: string[]): string {
    const getMemberType = (owner: string, name: string): string =>
      /^table<\w+, (.*)>$/.exec(owner)?.[1] ??
      this.listMembers(owner).find((member) => member.name === name)?.type ??
      "";
    return names.reduce(getMemberType, type);
  }
}

function parseFunction(name: string, separator: "." | ":", parameters: string, comments: string[]): Member {
  const documentation: string[] = [];
  let type = "";
  for (const line of comments) {
    const [, parameter, parameterType = "", description = ""] = PARAMETER_PATTERN.exec(line) ?? [];
    if (parameter) {
      documentation.push(`${parameter}: ${parameterType}${description && `. ${description}`}`);
    } else if (line.startsWith("---@return ")) {
      type ||= line.slice("---@return ".length);
    } else if (!line.startsWith("---@")) {
      documentation.push(line.slice("---".length));
    }
  }
  return {
    name,
    separator,
    isFunction: true,
    type,
    signature: name + parameters + (type && `: ${type}`),
    documentation,
  };
}
