/** The first run: what Sayso does, and a harmless request to try. */

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import icon from "../../../../icons/sayso.svg";
import { call } from "../../api.ts";
import { ActionButton } from "../../components/controls.tsx";
import type { Outcome } from "../../generated.ts";
import { useShared } from "../../state.ts";
import { LoginSwitch } from "../settings/settings.tsx";

const AFTER_DEMO: Partial<Record<Outcome, string>> = {
  approved: "You approved it. An agent’s call would run now.",
  denied: "You denied it. An agent would be told that you said no.",
  "timed-out": "Nobody answered. An agent’s call would be refused.",
};

export function Welcome(): JSX.Element {
  const { go } = useShared();
  const [outcome, setOutcome] = useState<Outcome>();
  return (
    <main class="view page" aria-label="Welcome">
      <div class="welcome">
        <header>
          <img src={icon} alt="" width={64} height={64} />
          <h1>Nothing irreversible happens without your say-so</h1>
          <p class="quiet">
            Your coding agents work in silence. When one is about to delete the only copy, drop a database or send a
            message, Sayso holds the call and shows you what is at stake.
          </p>
        </header>
        <ol class="card items">
          <Step
            title="See the dialog"
            text={(outcome && AFTER_DEMO[outcome]) ?? "Nothing runs, whichever button you press."}
          >
            <ActionButton class={outcome ? "" : "primary"} run={async () => setOutcome(await call("demo"))}>
              Try a demo request
            </ActionButton>
          </Step>
          <Step title="Connect your agents" text="Sayso guards only those that are connected.">
            <button class={`button ${outcome ? "primary" : ""}`} onClick={() => go("agents")}>
              Choose agents
            </button>
          </Step>
          <Step title="Start at login" text="Closing this window leaves Sayso in the tray.">
            <LoginSwitch />
          </Step>
        </ol>
        <button class="link" onClick={() => go("history")}>
          Go to the history
        </button>
      </div>
    </main>
  );
}

function Step({ title, text, children }: { title: string; text: string; children: ComponentChildren }): JSX.Element {
  return (
    <li class="item">
      <div class="grow">
        <strong>{title}</strong>
        <p class="quiet" aria-live="polite">
          {text}
        </p>
      </div>
      {children}
    </li>
  );
}
