/** Consent: the grants that are live, and those that have ended. */

import { KeyRound, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import { ActionButton } from "../../components/controls.tsx";
import { Page, Section } from "../../components/layout.tsx";
import { Empty, Failure } from "../../components/note.tsx";
import { useLoaded } from "../../hooks.ts";
import { useShared } from "../../state.ts";
import { LiveGrant, PastGrant } from "./grant.tsx";
import { GrantForm } from "./grant-form.tsx";

const PAGE = 30;

export function Consent(): JSX.Element {
  const { grants } = useShared().pulse;
  const [asking, setAsking] = useState(false);
  const tools = (
    <button class="button primary" onClick={() => setAsking(true)}>
      <Plus />
      New grant…
    </button>
  );
  const revokeAll = <ActionButton run={() => call("revoke_all")}>Revoke all</ActionButton>;
  return (
    <Page title="Consent" tools={tools}>
      <Section title="Live grants" tools={grants.length > 1 && revokeAll}>
        {grants.length > 0 ? (
          <ul class="card items">
            {grants.map((grant) => (
              <LiveGrant key={grant.id} grant={grant} />
            ))}
          </ul>
        ) : (
          <div class="card">
            <Empty icon={KeyRound} title="No grant is live">
              <p>A grant lets some calls in one folder run without asking. Make one here, or start a prompt with:</p>
              <code class="well selectable">sayso allow delete in data/exports for 20m</code>
            </Empty>
          </div>
        )}
      </Section>
      <Past />
      {asking && <GrantForm close={() => setAsking(false)} />}
    </Page>
  );
}

function Past(): JSX.Element | null {
  const [limit, setLimit] = useState(PAGE);
  const { value: past, error, reload } = useLoaded("past_grants", limit, useShared().pulse.revision);
  if (error) return <Failure what="past grants" error={error} retry={reload} />;
  if (!past?.grants.length) return null;
  return (
    <Section title="Past grants">
      <ul class="card items">
        {past.grants.map((grant) => (
          <PastGrant key={grant.id} grant={grant} />
        ))}
      </ul>
      {past.next && (
        <button class="button" onClick={() => setLimit(limit * 2)}>
          Show older grants
        </button>
      )}
    </Section>
  );
}
