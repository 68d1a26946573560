/** One call in full. */

import { Copy, Trash, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ActionFacts } from "../../components/action.tsx";
import { ActionButton } from "../../components/controls.tsx";
import { Fact, Section } from "../../components/layout.tsx";
import { Empty, Failure, Sentence } from "../../components/note.tsx";
import { toast } from "../../components/toast.tsx";
import { capitalized, count, fullTime, span, tilde } from "../../format.ts";
import type { Outcome, Row } from "../../generated.ts";
import { useLoaded } from "../../hooks.ts";
import { useShared } from "../../state.ts";
import { GrantWords } from "../consent/grant.tsx";
import { lookOf, titleOf } from "./call.tsx";
import type { Choices } from "./choices.ts";
import { Retry } from "./missed.tsx";
import { StopAsking } from "./stop-asking.tsx";

/** More actions than this are laid out only when they are asked for. */
const FIRST_ACTIONS = 12;
/** After these outcomes, the time says how long someone waited. */
const WAITED: (Outcome | null)[] = ["approved", "denied", "timed-out", "cancelled", "interrupted"];

interface Props {
  id: string;
  choose: (changes: Partial<Choices>) => void;
  close: () => void;
}

export function CallDetail({ id, choose, close }: Props): JSX.Element | null {
  const { start, pulse } = useShared();
  const { value: detail, error, reload } = useLoaded("detail", id, pulse.revision);
  const [stopping, setStopping] = useState(false);
  const [limit, setLimit] = useState(FIRST_ACTIONS);
  if (error) return <Failure what="this call" error={error} retry={reload} />;
  if (detail === undefined) return null;
  if (detail === null) {
    return (
      <Empty icon={Trash} title="This call is gone">
        <p>It has been pruned from the history.</p>
      </Empty>
    );
  }

  const { row, actions, command } = detail;
  const look = lookOf(row);
  const asked = row.outcome !== null && !row.demo && actions.some((action) => action.effect === "ask");
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(command);
    toast("green", "The command is copied, as it is shown.");
  };
  const copyButton = (
    <ActionButton class="flat icon" label="Copy the command" run={copy}>
      <Copy />
    </ActionButton>
  );
  return (
    <article class="detail">
      <header>
        <h2 class="selectable">{titleOf(row)}</h2>
        <button class="button flat icon" aria-label="Close" title="Close (Escape)" onClick={close}>
          <X />
        </button>
      </header>
      <div class="note" data-tone={look.tone}>
        <look.icon />
        <div class="grow selectable">
          <p>
            <strong>{look.label}</strong>
            {waited(row)}
          </p>
          <p class="quiet">
            <Sentence text={detail.detail ?? look.meaning} />
          </p>
        </div>
      </div>
      {asked && row.outcome !== "forbidden" && (
        <div class="buttons">
          <Retry id={id} />
          {row.host === null && (
            <button class="button" onClick={() => setStopping(true)}>
              Stop asking about this…
            </button>
          )}
        </div>
      )}
      <Section title="Command" tools={copyButton}>
        <pre class="well" tabindex={0}>
          {command}
        </pre>
      </Section>
      {actions.slice(0, limit).map((action, index) => (
        <section class="section">
          {actions.length > 1 && (
            <h3>
              {index + 1}. {capitalized(action.summary)}
            </h3>
          )}
          <ActionFacts
            action={action}
            command={command}
            rule={
              <button class="link" title="Show this rule’s calls" onClick={() => choose({ rule: action.rule })}>
                {action.rule}
              </button>
            }
          />
        </section>
      ))}
      {actions.length > limit && (
        <button class="button" onClick={() => setLimit(Infinity)}>
          Show all {count(actions.length, "action")}
        </button>
      )}
      {detail.grants.length > 0 && (
        <Section title="Covered by">
          {detail.grants.map((grant) => (
            <GrantWords key={grant.id} grant={grant} />
          ))}
        </Section>
      )}
      <dl class="facts source">
        <Fact label="When">{fullTime(row.time)}</Fact>
        <Fact label="Agent">
          {row.agent_name} <span class="quiet">· {detail.tool}</span>
        </Fact>
        <Fact label="Computer">{row.host}</Fact>
        <Fact label="Folder">{row.host ? detail.cwd : tilde(detail.cwd, start.home)}</Fact>
        <Fact label="Branch">{detail.branch}</Fact>
        <Fact label="Session">
          {row.session && (
            <button class="link" title="Show this session’s calls" onClick={() => choose({ session: row.session })}>
              {row.session}
            </button>
          )}
        </Fact>
      </dl>
      {stopping && <StopAsking id={id} close={() => setStopping(false)} />}
    </article>
  );
}

function waited({ outcome, waited_ms }: Row): string {
  return waited_ms !== null && WAITED.includes(outcome) ? ` after ${span(waited_ms)}` : "";
}
