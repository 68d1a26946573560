/** One short message at the foot of the window. */

import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { type Level, LEVEL_ICONS, Sentence } from "./note.tsx";

const SHOWN_MS = 6000;

let show: (message: { tone: Level; text: string }) => void = () => {};

/** Says how an action ended. A failure stays until it is dismissed. */
export function toast(tone: Level, text: string): void {
  show({ tone, text });
}

export function Toasts(): JSX.Element {
  const [message, setMessage] = useState<Parameters<typeof show>[0]>();
  show = setMessage;
  useEffect(() => {
    if (!message || message.tone === "red") return undefined;
    const timer = setTimeout(() => setMessage(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  const Icon = LEVEL_ICONS[message?.tone ?? "blue"];
  return (
    <div role="status">
      {message && (
        <div class="toast" data-tone={message.tone}>
          <Icon />
          <p class="selectable">
            <Sentence text={message.text} />
          </p>
          <button class="button flat icon" aria-label="Dismiss the message" onClick={() => setMessage(undefined)}>
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
