/** What the user has chosen to see, and the store's filter for it. */

import { midnight, startOf, written } from "../../format.ts";
import type { Class, Filter, Outcome } from "../../generated.ts";

/** The outcomes of a call that no human got to answer. */
const MISSED: Outcome[] = ["timed-out", "unavailable", "interrupted"];

export interface Choices extends Pick<Filter, "agent" | "project" | "session" | "host" | "rule" | "grant" | "search"> {
  outcome: Outcome | "missed" | null;
  class: Class | null;
  /** This many days up to today, or those between `from` and `to`. */
  days: number | "between" | null;
  /** Local days, as in `2027-01-31`. Both count, and either may be empty. */
  from: string;
  to: string;
}

export const NO_CHOICES: Choices = {
  outcome: null,
  class: null,
  agent: null,
  project: null,
  session: null,
  host: null,
  rule: null,
  grant: null,
  days: null,
  from: written(midnight(new Date(), -13)),
  to: written(new Date()),
  search: "",
};

export function isNarrowed({ from: _from, to: _to, search, ...menus }: Choices): boolean {
  return search.trim() !== "" || Object.values(menus).some((choice) => choice !== null);
}

export function filterFor({ outcome, class: kind, days, from, to, ...same }: Choices): Filter {
  const [since, until] =
    days === "between"
      ? [from && startOf(from), to && midnight(startOf(to), 1)]
      : [days && midnight(new Date(), 1 - days), null];
  return {
    ...same,
    outcomes: outcome === "missed" ? MISSED : outcome ? [outcome] : [],
    classes: kind ? [kind] : [],
    since: instant(since),
    until: instant(until),
  };
}

/** A date field lets a year of six digits be typed, which is no limit. */
function instant(date: unknown): string | null {
  return date instanceof Date && date.getFullYear() < 9999 ? date.toISOString() : null;
}
