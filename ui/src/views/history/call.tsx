/** How one call is named and drawn, in the list, among the missed calls and in its detail. */

import { Hourglass } from "lucide-preact";
import type { JSX } from "preact";

import { capitalized, lastPart } from "../../format.ts";
import type { Row } from "../../generated.ts";
import { type Look, OUTCOMES } from "../../words.ts";

const WAITING: Look = { label: "Waiting", tone: "blue", icon: Hourglass, meaning: "It waits for your answer" };

export function lookOf(row: Row): Look {
  return row.outcome ? OUTCOMES[row.outcome] : WAITING;
}

/** As in `Delete 14 files, and 2 more`. */
export function titleOf(row: Row): string {
  const more = row.actions > 1 ? `, and ${row.actions - 1} more` : "";
  return `${capitalized(row.summary)}${more}`;
}

/** As in `Codex · shop on devbox`. */
export function originOf(row: Row): string {
  return row.demo ? row.agent_name : `${row.agent_name} · ${lastPart(row.project)}${row.host ? ` on ${row.host}` : ""}`;
}

export function CommandLine({ row }: { row: Row }): JSX.Element {
  return <code class="one-line quiet">{row.command.replaceAll("\n", "\\n")}</code>;
}
