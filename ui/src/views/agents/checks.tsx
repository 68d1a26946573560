/** The doctor's findings, each with its fix. */

import type { JSX } from "preact";

import { LEVEL_ICONS, Prose } from "../../components/note.tsx";
import type { Check, Checkup, Topic } from "../../generated.ts";

export const TONES = { ok: "green", warning: "amber", failed: "red" } as const;

const TOPICS: Record<Topic, string> = {
  installed: "Installed",
  trusted: "Trusted",
  enabled: "Enabled",
  limit: "Time limit",
  "fail-closed": "On a fault",
  answers: "Answers",
  "last-call": "Last call",
  hook: "Hook",
  app: "App",
  tray: "Tray",
  database: "History",
  rules: "Rule files",
};

/** How many checks fail, of the connected agents' and of Sayso's own. */
export function failures({ agents, system }: Checkup): number {
  const checks = [...system, ...agents.filter((agent) => agent.connected).flatMap((agent) => agent.checks)];
  return checks.filter((check) => check.status === "failed").length;
}

export function Checks({ checks }: { checks: Check[] }): JSX.Element {
  return <ul class="checks">{checks.map(line)}</ul>;
}

function line({ topic, status, summary, fix }: Check): JSX.Element {
  const Icon = LEVEL_ICONS[TONES[status]];
  return (
    <li data-tone={TONES[status]}>
      <Icon role="img" aria-label={status} aria-hidden={false} />
      <span class="quiet">{TOPICS[topic]}</span>
      <div class="selectable">
        <p>
          <Prose text={summary} />
        </p>
        {fix && (
          <p class="quiet">
            <Prose text={fix} />
          </p>
        )}
      </div>
    </li>
  );
}
