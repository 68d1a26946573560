/** The frame of a view, and the small pieces inside it. */

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import type { Tone } from "../words.ts";

interface Titled {
  title: string;
  /** The controls beside the title. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function View({ title, tools, children }: Titled): JSX.Element {
  return (
    <main class="view" aria-label={title}>
      <header>
        <h1>{title}</h1>
        {tools}
      </header>
      {children}
    </main>
  );
}

/** A view that is one scrolling column. */
export function Page({ children, ...header }: Titled): JSX.Element {
  return (
    <View {...header}>
      <div class="page" tabindex={0} role="region" aria-label={`${header.title} page`}>
        <div>{children}</div>
      </div>
    </View>
  );
}

export function Section({ title, tools, children }: Titled): JSX.Element {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Emblem(props: { tone: Tone; icon: LucideIcon }): JSX.Element {
  return (
    <span class="emblem" data-tone={props.tone}>
      <props.icon />
    </span>
  );
}

/** A bar that is filled to `share`, from 0 to 1. */
export function Meter({ tone, share }: { tone: Tone; share: number }): JSX.Element {
  return (
    <div class="meter" data-tone={tone}>
      <div style={{ width: `${Math.min(Math.max(share, 0), 1) * 100}%` }} />
    </div>
  );
}

/** One row of a `<dl class="facts">`, unless it has nothing to say. */
export function Fact({ label, children }: { label: string; children: ComponentChildren }): JSX.Element | null {
  if (!children) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}
