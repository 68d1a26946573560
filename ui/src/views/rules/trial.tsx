/** Judges a command as the hook would. Nothing runs it. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ActionFacts } from "../../components/action.tsx";
import { FolderField, Menu } from "../../components/controls.tsx";
import { Section } from "../../components/layout.tsx";
import { ErrorNote, Note } from "../../components/note.tsx";
import { capitalized, count } from "../../format.ts";
import type { Attempt } from "../../generated.ts";
import { useLoaded, useSettled } from "../../hooks.ts";
import { VERDICTS } from "../../words.ts";

const SHOWN_ACTIONS = 12;
const SHELLS = [
  ["bash", "Bash"],
  ["zsh", "zsh"],
  ["powershell", "PowerShell"],
  ["cmd", "cmd"],
] as const;

export function Trial({ folder, setFolder }: { folder: string; setFolder: (folder: string) => void }): JSX.Element {
  const [command, setCommand] = useState("");
  const [shell, setShell] = useState<Attempt["shell"]>("bash");
  const attempt = { command: useSettled(command), folder: useSettled(folder), shell };
  return (
    <Section title="Try a command" tools={<span class="quiet">It is only judged, never run.</span>}>
      <div class="card items">
        <div class="panel trial">
          <textarea
            class="input code"
            rows={2}
            aria-label="Command to try"
            placeholder="git push --force origin main"
            spellcheck={false}
            value={command}
            onInput={(event) => setCommand(event.currentTarget.value)}
          />
          <div class="buttons">
            <Menu label="Shell" value={shell} options={SHELLS} onChange={setShell} />
            <span class="quiet">in</span>
            <FolderField label="Folder to try it in" value={folder} onChange={setFolder} />
          </div>
        </div>
        {attempt.command.trim() && <Verdict attempt={attempt} />}
      </div>
    </Section>
  );
}

function Verdict({ attempt }: { attempt: Attempt }): JSX.Element | null {
  const { value: trial, error } = useLoaded("try_command", attempt);
  if (error) {
    return (
      <div class="panel trial">
        <ErrorNote error={error} />
      </div>
    );
  }
  if (!trial) return null;
  const look = VERDICTS[trial.verdict];
  const unshown = trial.actions.length - SHOWN_ACTIONS;
  return (
    <div class="panel trial">
      <div class="note" data-tone={look.tone} role="status">
        <look.icon />
        <p>
          <strong>{look.label}.</strong> {look.meaning}
        </p>
      </div>
      {trial.actions.slice(0, SHOWN_ACTIONS).map((action) => (
        <section class="section">
          <h3>{capitalized(action.summary)}</h3>
          <ActionFacts action={action} command={attempt.command} rule={action.rule} />
        </section>
      ))}
      {unshown > 0 && <p class="quiet">And {count(unshown, "more action")}.</p>}
      {trial.unless.map(({ check, action }) => (
        <Note tone="amber">
          Unless <code>{check}</code> succeeds, the rule {action.rule} {VERDICTS[action.effect].label.toLowerCase()}.
          Only the hook runs that script.
        </Note>
      ))}
    </div>
  );
}
