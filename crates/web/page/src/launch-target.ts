// Selects what to launch, from the URL's fragment, the site's manifest or the last-played ruleset.

import { getStoredValue } from "./local-storage.ts";
import type { Manifest } from "./manifest.ts";
import type { LaunchTarget } from "./messages.ts";
import { fetchBytes, RULES_DIRECTORY } from "./paths.ts";
import type { VirtualFs } from "./virtual-fs.ts";

const JOIN_PREFIX = "join=";

/** Returns the page's URL without its query and fragment. */
export function getBaseUrl(): string {
  return location.origin + location.pathname;
}

export function parseUrlTarget(): LaunchTarget | undefined {
  const fragment = location.hash.slice(1);
  if (fragment.startsWith(JOIN_PREFIX)) {
    const roomUrl = new URL(".", location.href).href.replace(/^http/, "ws");
    return { kind: "room", invitation: roomUrl + fragment.slice(JOIN_PREFIX.length) };
  }
  return fragment === "" ? undefined : { kind: "link", text: fragment };
}

/**
 * Returns the last-played ruleset. An exported site launches its own mod instead, unless this tab last played one of
 * the user's rulesets.
 */
export async function loadDefaultTarget(manifest: Manifest, fs: VirtualFs): Promise<LaunchTarget> {
  if (!manifest.opening) {
    return { kind: "ruleset", ruleset: getStoredValue("ruleset") ?? "", options: {} };
  }
  const { ruleset, options } = manifest.opening;
  if (manifest.files.includes(ruleset)) {
    fs.write(ruleset, await fetchBytes(ruleset));
  }
  const lastRuleset = getStoredValue("ruleset", "this tab") ?? "";
  const userRuleset = lastRuleset.startsWith(`${RULES_DIRECTORY}/`) && fs.exists(lastRuleset) ? lastRuleset : undefined;
  return { kind: "ruleset", ruleset, options, own: userRuleset };
}
