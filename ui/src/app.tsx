/** The window: a sidebar, and one view beside it. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "./api.ts";
import { Failure } from "./components/note.tsx";
import { Toasts } from "./components/toast.tsx";
import type { Pulse, Start } from "./generated.ts";
import { useLoaded, useSettled, useWindowEvent } from "./hooks.ts";
import { MODIFIER, PLACES, Sidebar } from "./sidebar.tsx";
import { type Shared, SharedContext, usePulse, type ViewName } from "./state.ts";
import { Agents } from "./views/agents/agents.tsx";
import { Consent } from "./views/consent/consent.tsx";
import { NO_CHOICES } from "./views/history/choices.ts";
import { History } from "./views/history/history.tsx";
import { Rules } from "./views/rules/rules.tsx";
import { Settings } from "./views/settings/settings.tsx";
import { Welcome } from "./views/welcome/welcome.tsx";

export function App(): JSX.Element | null {
  const { value: start, error, reload } = useLoaded("start", null);
  const pulse = usePulse();
  if (error) return <Failure what="the window" error={error} retry={reload} />;
  return start && pulse ? <Shell start={start} pulse={pulse} /> : null;
}

function Shell({ start, pulse }: { start: Start; pulse: Pulse }): JSX.Element {
  const [view, setView] = useState<ViewName>(start.welcomed ? "history" : "welcome");
  const [choices, setChoices] = useState(NO_CHOICES);
  const missed = useLoaded("missed", null, pulse.revision);
  const [project, setProject] = useState("");
  const report = useLoaded("agents", useSettled(project), view === "agents");

  const go = (next: ViewName): void => {
    // If this cannot be saved, the welcome is merely shown again.
    if (view === "welcome") call("welcomed").catch(() => {});
    setView(next);
  };
  const showCalls: Shared["showCalls"] = (chosen) => {
    setChoices({ ...NO_CHOICES, ...chosen });
    go("history");
  };
  useWindowEvent("keydown", (event) => {
    if (!MODIFIER.isDown(event) || event.altKey) return;
    const place = PLACES[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1];
    const letter = event.key.toLowerCase();
    if (place) go(place.view);
    else if (letter === "f") document.querySelector<HTMLInputElement>("[type=search]")?.select();
    else if (letter === "w") void call("close");
    else return;
    event.preventDefault();
  });

  return (
    <SharedContext.Provider value={{ start, pulse, missed, go, showCalls }}>
      <Sidebar view={view} report={report.value} />
      {view === "welcome" && <Welcome />}
      {view === "history" && <History choices={choices} setChoices={setChoices} />}
      {view === "consent" && <Consent />}
      {view === "rules" && <Rules />}
      {view === "agents" && <Agents report={report} project={project} setProject={setProject} />}
      {view === "settings" && <Settings />}
      <Toasts />
    </SharedContext.Provider>
  );
}
