/** Agents: whether each one really asks Sayso, with the fix for whatever is wrong. */

import { Bot, ChevronRight, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import { ActionButton, FolderField } from "../../components/controls.tsx";
import { Badge, Page, Section } from "../../components/layout.tsx";
import { Empty, ErrorNote, Failure } from "../../components/note.tsx";
import { toast } from "../../components/toast.tsx";
import { moment, tilde } from "../../format.ts";
import type { AgentReport, Checkup, Topic } from "../../generated.ts";
import type { Loaded } from "../../hooks.ts";
import { useShared } from "../../state.ts";
import { Checks, TONES } from "./checks.tsx";

const MENDED_BY_CONNECTING: Topic[] = ["installed", "limit", "fail-closed", "answers"];

interface Props {
  report: Loaded<Checkup>;
  /** A folder whose own settings are checked too. */
  project: string;
  setProject: (project: string) => void;
}

export function Agents({ report: { value: report, error, reload }, project, setProject }: Props): JSX.Element {
  const tools = (
    <button class="button" onClick={reload}>
      <RefreshCw />
      Check again
    </button>
  );
  const list = (here: boolean): JSX.Element[] =>
    (report?.agents ?? [])
      .filter((agent) => (agent.present || agent.connected) === here)
      .map((agent) => <Agent key={agent.file} agent={agent} changed={reload} />);
  const [found, others] = [list(true), list(false)];
  return (
    <Page title="Agents" tools={tools}>
      {error && <Failure what="the checks" error={error} retry={reload} />}
      {!report && !error && <p class="quiet">Checking…</p>}
      {report && (
        <>
          <Section title="On this computer">
            {found.length > 0 ? (
              <ul class="card items">{found}</ul>
            ) : (
              <div class="card">
                <Empty icon={Bot} title="No agent was found">
                  <p>Run yours once so that it makes its settings, or connect it below.</p>
                </Empty>
              </div>
            )}
          </Section>
          <Section title="In a project">
            <div class="card panel">
              <p class="quiet">A project’s own settings can switch hooks off. Give its folder to check them too.</p>
              <FolderField label="Project to check" value={project} onChange={setProject} />
              <ErrorNote error={report.unchecked ?? undefined} tone="amber" />
            </div>
          </Section>
          <Section title="Sayso itself">
            <div class="card">
              <Checks checks={report.system} />
            </div>
          </Section>
          {others.length > 0 && (
            <Section title="Not found here">
              <ul class="card items">{others}</ul>
            </Section>
          )}
        </>
      )}
    </Page>
  );
}

function Agent({ agent, changed }: { agent: AgentReport; changed: () => void }): JSX.Element {
  const { home } = useShared().start;
  const [open, setOpen] = useState(false);
  const faults = agent.checks.filter((check) => check.status !== "ok");
  const shown = !agent.connected ? [] : open ? agent.checks : faults;
  const connect = async (): Promise<void> => {
    await call("connect", agent.id).finally(changed);
    toast("green", `${agent.name} is connected. Restart its open sessions.`);
  };
  return (
    <li aria-label={agent.name}>
      <div class="item agent">
        <div class="grow">
          <p>
            <strong>{agent.name}</strong> <State agent={agent} />
          </p>
          {agent.connected && (
            <p class="quiet">
              {agent.last_call ? `Last call ${moment(agent.last_call)}` : "No call yet"} · {tilde(agent.file, home)}
            </p>
          )}
        </div>
        {agent.connected ? (
          <div class="buttons">
            <button class="button flat disclose" aria-expanded={open} onClick={() => setOpen(!open)}>
              Checks
              <ChevronRight />
            </button>
            {faults.some((check) => MENDED_BY_CONNECTING.includes(check.topic)) && (
              <ActionButton run={connect}>Reconnect</ActionButton>
            )}
            <ActionButton run={() => call("disconnect", agent.id).finally(changed)}>Disconnect…</ActionButton>
          </div>
        ) : (
          <ActionButton class={agent.present ? "primary" : ""} run={connect}>
            Connect
          </ActionButton>
        )}
      </div>
      {shown.length > 0 && <Checks checks={shown} />}
    </li>
  );
}

function State({ agent }: { agent: AgentReport }): JSX.Element | null {
  if (!agent.connected) return agent.present ? <Badge tone="grey">Not guarded</Badge> : null;
  const label = { ok: "Guarded", warning: "Guarded, with a warning", failed: "Needs a fix" }[agent.status];
  return <Badge tone={TONES[agent.status]}>{label}</Badge>;
}
