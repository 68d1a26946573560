/** What the page calls each outcome, class and verdict, and how it draws them. */

import {
  Ban,
  Check,
  CircleSlash,
  Clock,
  Cloud,
  Database,
  EyeOff,
  FilePen,
  GitBranch,
  KeyRound,
  type LucideIcon,
  Monitor,
  NotebookPen,
  Power,
  Rocket,
  ScrollText,
  Send,
  ShieldAlert,
  Trash,
  Undo2,
  Unplug,
  X,
} from "lucide-preact";

import type { Class, Outcome, Verdict } from "./generated.ts";

export type Tone = "green" | "teal" | "red" | "amber" | "orange" | "purple" | "brown" | "slate" | "grey" | "blue";

export interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  meaning: string;
}

/** In the order in which the chart stacks them: those that ran come first. */
export const OUTCOMES: Record<Outcome, Look> = {
  approved: { label: "Approved", tone: "green", icon: Check, meaning: "You let it run" },
  consented: { label: "Consented", tone: "teal", icon: KeyRound, meaning: "A grant covered it" },
  recorded: { label: "Recorded", tone: "slate", icon: NotebookPen, meaning: "It ran, and a rule kept this record" },
  denied: { label: "Denied", tone: "red", icon: X, meaning: "It did not run" },
  forbidden: { label: "Forbidden", tone: "purple", icon: Ban, meaning: "A rule refused it without asking" },
  "timed-out": { label: "Timed out", tone: "amber", icon: Clock, meaning: "Nobody answered, so it was refused" },
  unavailable: { label: "Unavailable", tone: "orange", icon: Unplug, meaning: "Nobody could be asked" },
  cancelled: { label: "Cancelled", tone: "grey", icon: CircleSlash, meaning: "The agent stopped waiting" },
  interrupted: { label: "Interrupted", tone: "brown", icon: Power, meaning: "Sayso stopped while it waited" },
};

export const CLASSES: Record<Class, { label: string; icon: LucideIcon; about: string }> = {
  delete: { label: "Delete", icon: Trash, about: "Files that have no other copy" },
  overwrite: { label: "Overwrite", icon: FilePen, about: "Replacing a file that has no other copy" },
  discard: { label: "Discard", icon: Undo2, about: "Uncommitted work, stashes and branches" },
  "force-push": { label: "Force-push", icon: GitBranch, about: "Rewriting remote branches and tags" },
  database: { label: "Database", icon: Database, about: "Dropping or emptying stored data" },
  cloud: { label: "Cloud", icon: Cloud, about: "Infrastructure and hosted documents" },
  publish: { label: "Publish", icon: Rocket, about: "Releases, deploys and making things public" },
  send: { label: "Send", icon: Send, about: "Mail, chat and posts" },
  system: { label: "System", icon: Monitor, about: "Disks, accounts and the machine itself" },
  unseen: { label: "Unseen", icon: EyeOff, about: "Code that Sayso cannot read" },
  tamper: { label: "Tamper", icon: ShieldAlert, about: "Switching Sayso off" },
  custom: { label: "Custom", icon: ScrollText, about: "What your own rules guard" },
};

export const VERDICTS: Record<Verdict, Look> = {
  pass: { label: "Passes", tone: "green", icon: Check, meaning: "It runs in silence." },
  record: { label: "Records", tone: "slate", icon: NotebookPen, meaning: "It runs, and goes into the history." },
  ask: { label: "Asks", tone: "amber", icon: Clock, meaning: "It waits for your click." },
  deny: { label: "Denies", tone: "red", icon: Ban, meaning: "It is refused without asking." },
};

export function entries<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}
