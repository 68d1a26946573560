/** The way to each view, and whether the gate is on. */

import { Bot, History, KeyRound, type LucideIcon, ScrollText, Settings } from "lucide-preact";
import type { JSX } from "preact";

import icon from "../../icons/sayso.svg";
import { Badge } from "./components/layout.tsx";
import { count } from "./format.ts";
import type { Checkup } from "./generated.ts";
import { useShared, type ViewName } from "./state.ts";
import { failures } from "./views/agents/checks.tsx";
import type { Tone } from "./words.ts";

/** The key of every shortcut. On a Mac, Control with a letter moves the caret. */
export const MODIFIER = navigator.userAgent.includes("Macintosh")
  ? { name: "Meta", sign: "⌘", isDown: (event: KeyboardEvent): boolean => event.metaKey }
  : { name: "Control", sign: "Ctrl+", isDown: (event: KeyboardEvent): boolean => event.ctrlKey };

/** Ctrl+1 goes to the first, and so on. */
export const PLACES: { view: ViewName; label: string; icon: LucideIcon }[] = [
  { view: "history", label: "History", icon: History },
  { view: "consent", label: "Consent", icon: KeyRound },
  { view: "rules", label: "Rules", icon: ScrollText },
  { view: "agents", label: "Agents", icon: Bot },
  { view: "settings", label: "Settings", icon: Settings },
];

export function Sidebar({ view, report }: { view: ViewName; report?: Checkup }): JSX.Element {
  const { pulse, missed, go } = useShared();
  const badges: Partial<Record<ViewName, [Tone, number]>> = {
    history: ["amber", missed.value?.count ?? 0],
    consent: ["teal", pulse.grants.length],
    agents: ["red", report?.agents.some((agent) => agent.connected) ? failures(report) : 0],
  };
  const status = statusOf(pulse.waiting, report);
  return (
    <nav class="sidebar" aria-label="Views">
      <p class="brand">
        <img src={icon} alt="" width={22} height={22} />
        <span class="label">Sayso</span>
      </p>
      {PLACES.map((place, index) => {
        const [tone, amount] = badges[place.view] ?? ["grey", 0];
        return (
          <button
            aria-current={place.view === view && "page"}
            aria-keyshortcuts={`${MODIFIER.name}+${index + 1}`}
            title={`${place.label} (${MODIFIER.sign}${index + 1})`}
            onClick={() => go(place.view)}
          >
            <place.icon />
            <span class="label grow">{place.label}</span>
            {amount > 0 && <Badge tone={tone}>{amount > 99 ? "99+" : amount}</Badge>}
          </button>
        );
      })}
      {status && (
        <p class="status" title={status[1]}>
          <span class="dot" data-tone={status[0]} />
          <span class="label">{status[1]}</span>
        </p>
      )}
    </nav>
  );
}

function statusOf(waiting: number, report?: Checkup): [Tone, string] | undefined {
  if (waiting > 0) return ["amber", `${count(waiting, "request")} waiting`];
  if (!report) return undefined;
  const connected = report.agents.filter((agent) => agent.connected).length;
  if (connected === 0) return ["amber", "No agent connected"];
  return failures(report) > 0 ? ["red", "Needs attention"] : ["green", `Guarding ${count(connected, "agent")}`];
}
