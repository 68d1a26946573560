/** The page's one way to the app. */

import { invoke } from "@tauri-apps/api/core";

import type { Commands } from "./generated.ts";

export type Argument<Name extends keyof Commands> = Commands[Name]["argument"];
export type Answer<Name extends keyof Commands> = Commands[Name]["answer"];

/** Runs a command. Texts come back with hidden characters escaped, and a failure rejects with a sentence. */
export function call<Name extends keyof Commands>(
  name: Name,
  ...[argument]: Argument<Name> extends null ? [] : [Argument<Name>]
): Promise<Answer<Name>> {
  return invoke("call", { name, argument: argument ?? null });
}
