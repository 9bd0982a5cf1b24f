// Formats a ruleset's options for display.

/** Formats names and values as they are typed after `--set`. */
export function formatOptions(options: [string, string][]): string {
  return options.map(([name, value]) => `${name}=${value}`).join(", ");
}
