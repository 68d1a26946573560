/** One grant, live or past. */

import { KeyRound } from "lucide-preact";
import type { JSX } from "preact";

import { call } from "../../api.ts";
import { ActionButton } from "../../components/controls.tsx";
import { Emblem, Meter } from "../../components/layout.tsx";
import { capitalized, count, countdown, moment } from "../../format.ts";
import type { GrantRecord } from "../../generated.ts";
import { useNow } from "../../hooks.ts";
import { useShared } from "../../state.ts";

const SOURCES: Record<string, string> = {
  prompt: "from a prompt",
  terminal: "from a terminal",
  window: "from this window",
  dialog: "from the dialog",
  retry: "for a missed call",
};

const ENDS: Record<string, string> = {
  expired: "Expired",
  revoked: "Revoked",
  "used-up": "Used up",
  "session-ended": "Session ended",
  "app-stopped": "Sayso stopped",
};

export function LiveGrant({ grant }: { grant: GrantRecord }): JSX.Element {
  const until = Date.parse(grant.until);
  const left = until - useNow(250);
  return (
    <li class="item grant">
      <Emblem tone="teal" icon={KeyRound} />
      <GrantWords grant={grant} />
      <div class="countdown">
        <p class="figures" role="timer">
          <strong>{countdown(left)}</strong> <span class="quiet">left</span>
        </p>
        <Meter tone="teal" share={left / (until - Date.parse(grant.time))} />
      </div>
      <ActionButton run={() => call("revoke", grant.id)}>Revoke</ActionButton>
    </li>
  );
}

export function PastGrant({ grant }: { grant: GrantRecord }): JSX.Element {
  return (
    <li class="item grant">
      <Emblem tone="grey" icon={KeyRound} />
      <GrantWords grant={grant} />
      {grant.ended && (
        <div class="ending">
          <p>{ENDS[grant.ending ?? ""] ?? grant.ending}</p>
          <p class="quiet figures">{moment(grant.ended)}</p>
        </div>
      )}
    </li>
  );
}

/** What a grant covers, whose it is, and the way to the calls that it has covered. */
export function GrantWords({ grant }: { grant: GrantRecord }): JSX.Element {
  const { showCalls } = useShared();
  const uses = grant.uses === null ? count(grant.used, "use") : `${grant.used} of ${count(grant.uses, "use")}`;
  return (
    <div class="grow">
      <p class="covers selectable">{capitalized(grant.summary)}</p>
      <p class="quiet">
        {capitalized(grant.holder)} · {SOURCES[grant.source] ?? grant.source} ·{" "}
        {grant.used > 0 ? (
          <button class="link" title="Show the calls that it covered" onClick={() => showCalls({ grant: grant.id })}>
            {uses}
          </button>
        ) : (
          uses
        )}
      </p>
    </div>
  );
}
