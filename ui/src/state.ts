/** What every view knows: the app's live state, and the way to the other views. */

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

import { call } from "./api.ts";
import type { Missed, Pulse, Start } from "./generated.ts";
import { type Loaded, useSettled } from "./hooks.ts";
import type { Choices } from "./views/history/choices.ts";

export type ViewName = "history" | "consent" | "rules" | "agents" | "settings" | "welcome";

export interface Shared {
  start: Start;
  pulse: Pulse;
  /** The missed calls that have not been marked as seen. */
  missed: Loaded<Missed>;
  go: (view: ViewName) => void;
  /** Goes to the history, with only these filters set. */
  showCalls: (choices: Partial<Choices>) => void;
}

export const SharedContext = createContext<Shared>(undefined as never);

export function useShared(): Shared {
  return useContext(SharedContext);
}

const PULSE_MS = 400;
const LULL_MS = 1000;

/** The history's revision, for what counts all of it. Requests come in runs, and a recount would slow the next dialog. */
export function useCalmRevision(): string {
  return useSettled(useShared().pulse.revision, LULL_MS);
}

/**
 * The app's live state. Hooks write to the database without telling the app, so the page asks instead of being told.
 * That also leaves no timer behind when the window closes.
 */
export function usePulse(): Pulse | undefined {
  const [pulse, setPulse] = useState<Pulse>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let last = "";
    const beat = async (): Promise<void> => {
      try {
        if (document.hidden && last) return;
        const next = await call("pulse");
        const text = JSON.stringify(next);
        if (text !== last) setPulse(next);
        last = text;
      } finally {
        timer = setTimeout(beat, PULSE_MS);
      }
    };
    void beat();
    return () => clearTimeout(timer);
  }, []);
  return pulse;
}
