/** Notes, empty states and failures. */

import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { capitalized } from "../format.ts";

export const LEVEL_ICONS = { green: CircleCheck, blue: Info, amber: TriangleAlert, red: CircleAlert };
export type Level = keyof typeof LEVEL_ICONS;

export function Note({ tone, children }: { tone: Level; children: ComponentChildren }): JSX.Element {
  const Icon = LEVEL_ICONS[tone];
  return (
    <div class="note" data-tone={tone} role={tone === "red" ? "alert" : undefined}>
      <Icon />
      <div class="selectable">{children}</div>
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <props.icon />
      <h3>{props.title}</h3>
      {props.children}
    </div>
  );
}

/** Stands in for something that could not be loaded. */
export function Failure({ what, error, retry }: { what: string; error: string; retry: () => void }): JSX.Element {
  return (
    <Empty icon={CircleAlert} title={`Cannot show ${what}`}>
      <p class="selectable" role="alert">
        <Sentence text={error} />
      </p>
      <button class="button" onClick={retry}>
        Try again
      </button>
    </Empty>
  );
}

/** One of Sayso's own sentences, with what it puts in backticks set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code class="quoted">{part}</code> : part))}</>;
}

/** A message of the app's, which comes in lower case and with no full stop. */
export function Sentence({ text }: { text: string }): JSX.Element {
  return <Prose text={capitalized(/[.?]$/.test(text) ? text : `${text}.`)} />;
}

/** Why something failed, if it has. */
export function ErrorNote({ error, tone = "red" }: { error?: string; tone?: Level }): JSX.Element | null {
  if (!error) return null;
  return (
    <Note tone={tone}>
      <Sentence text={error} />
    </Note>
  );
}
