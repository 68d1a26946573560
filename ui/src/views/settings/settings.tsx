/** Settings: the wait, notifications, starting at login, and pruning. */

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import { Menu, Switch } from "../../components/controls.tsx";
import { Page, Section } from "../../components/layout.tsx";
import { Failure } from "../../components/note.tsx";
import { span } from "../../format.ts";
import { useAction, useLoaded } from "../../hooks.ts";
import { useShared } from "../../state.ts";
import { AGES, PruneSheet } from "./prune.tsx";

const WAITS = [15, 30, 60, 120, 300, 600];

export function Settings(): JSX.Element {
  const { start, go } = useShared();
  const { value: settings, error, reload } = useLoaded("settings", null);
  const [, run] = useAction();
  const [age, setAge] = useState<number | null>(90);
  const [pruning, setPruning] = useState(false);
  const save = (saving: () => Promise<unknown>): Promise<void> => run(() => saving().finally(reload));
  const waits = [...new Set([...WAITS, settings?.wait_seconds ?? 60])].toSorted((a, b) => a - b);
  return (
    <Page title="Settings">
      {error && <Failure what="the settings" error={error} retry={reload} />}
      {settings && (
        <>
          <Section title="Requests">
            <div class="card items">
              <Setting
                title="Wait for an answer"
                text="Then the call is refused. After raising it past a minute, reconnect your agents."
              >
                <Menu
                  label="Wait for an answer"
                  value={settings.wait_seconds}
                  options={waits.map((seconds) => [seconds, span(seconds * 1000)])}
                  onChange={(seconds) => save(() => call("set_wait", seconds))}
                />
              </Setting>
              <Setting title="Notifications" text="Announce each dialog and each missed call. The dialog always shows.">
                <Switch
                  label="Notifications"
                  on={settings.notifications}
                  set={(on) => save(() => call("set_notifications", on))}
                />
              </Setting>
            </div>
          </Section>
          <Section title="App">
            <div class="card items">
              <Setting title="Start at login" text="In the tray. Otherwise the first request starts it.">
                <LoginSwitch />
              </Setting>
              <Setting title={`Sayso ${start.version}`} text={`Settings and rules are in ${settings.file}`}>
                <button class="button" onClick={() => go("welcome")}>
                  Show the welcome
                </button>
              </Setting>
              <Setting
                title="Quit"
                text="Refuses what waits and ends every grant. The next request starts Sayso again."
              >
                <button class="button" onClick={() => run(() => call("quit"))}>
                  Quit Sayso
                </button>
              </Setting>
            </div>
          </Section>
          <Section title="History">
            <div class="card">
              <Setting title="Prune" text="The history is kept until you prune it.">
                <Menu label="What to prune" value={age} options={AGES} onChange={setAge} />
                <button class="button" onClick={() => setPruning(true)}>
                  Prune…
                </button>
              </Setting>
            </div>
          </Section>
        </>
      )}
      {pruning && <PruneSheet days={age} close={() => setPruning(false)} />}
    </Page>
  );
}

export function LoginSwitch(): JSX.Element {
  const { value: on = false, reload } = useLoaded("starts_at_login", null);
  const [, run] = useAction();
  return <Switch label="Start at login" on={on} set={(to) => run(() => call("start_at_login", to).finally(reload))} />;
}

function Setting({ title, text, children }: { title: string; text: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="item setting">
      <div>
        <p>{title}</p>
        <p class="quiet">{text}</p>
      </div>
      <div class="buttons">{children}</div>
    </div>
  );
}
