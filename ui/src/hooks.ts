/** Loading, acting and keeping time. */

import { useEffect, useRef, useState } from "preact/hooks";

import { type Answer, type Argument, call } from "./api.ts";
import { toast } from "./components/toast.tsx";
import type { Commands } from "./generated.ts";

export interface Loaded<T> {
  /** The last answer. It stays while the next one loads. */
  value?: T;
  error?: string;
  reload: () => void;
}

/** A command's answer. It is asked again when the argument or `revision` changes, and when the user comes back. */
export function useLoaded<Name extends keyof Commands>(
  name: Name,
  argument: Argument<Name>,
  revision?: unknown,
): Loaded<Answer<Name>> {
  const [state, setState] = useState<{ value?: Answer<Name>; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const reload = (): void => setAttempt((count) => count + 1);
  useEffect(() => {
    let wanted = true;
    call(name, ...([argument] as never)).then(
      (value) => wanted && setState({ value }),
      (error: unknown) => wanted && setState({ error: String(error) }),
    );
    return () => (wanted = false);
  }, [name, JSON.stringify(argument), revision, attempt]);
  useWindowEvent("focus", reload);
  return { ...state, reload };
}

export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const hear = (event: WindowEventMap[Type]): void => latest.current(event);
    addEventListener(type, hear);
    return () => removeEventListener(type, hear);
  }, [type]);
}

/** Runs one piece of work at a time. A failure goes to `failed`. */
export function useAction(
  failed: (error: string) => void = (error) => toast("red", error),
): [busy: boolean, run: (work: () => unknown) => Promise<void>] {
  const [busy, setBusy] = useState(false);
  // A second click can come before `busy` has been drawn.
  const running = useRef(false);
  const run = async (work: () => unknown): Promise<void> => {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await work();
    } catch (error) {
      failed(String(error));
    }
    running.current = false;
    setBusy(false);
  };
  return [busy, run];
}

/** The time, brought up to date every `interval` milliseconds. */
export function useNow(interval: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return Date.now();
}

const TYPING_PAUSE_MS = 120;

/** `value`, once it has stayed the same for `pause` milliseconds. */
export function useSettled<T>(value: T, pause = TYPING_PAUSE_MS): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pause);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
