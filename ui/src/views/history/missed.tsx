/** What nobody got to answer since the user last looked. */

import type { JSX } from "preact";

import { call } from "../../api.ts";
import { ActionButton } from "../../components/controls.tsx";
import { count, moment } from "../../format.ts";
import { useShared } from "../../state.ts";
import { CommandLine, originOf, titleOf } from "./call.tsx";

interface Props {
  open: (id: string) => void;
  showAll: () => void;
}

export function MissedCalls({ open, showAll }: Props): JSX.Element | null {
  const { value: missed, reload } = useShared().missed;
  if (!missed?.count) return null;
  return (
    <section class="missed" data-tone="amber" aria-label="Missed calls">
      <header>
        <h2 class="grow">{count(missed.count, "call")} refused while you were away</h2>
        {missed.count > missed.rows.length && (
          <button class="button flat" onClick={showAll}>
            Show all
          </button>
        )}
        <ActionButton class="flat" run={() => call("seen", missed.seen).then(reload)}>
          Mark as seen
        </ActionButton>
      </header>
      <ul>
        {missed.rows.map((row) => (
          <li key={row.id}>
            <button class="grow" onClick={() => open(row.id)}>
              <p class="title one-line">
                {titleOf(row)} {!row.summary.includes(row.object) && <span class="quiet">{row.object}</span>}
              </p>
              <CommandLine row={row} />
              <p class="origin one-line quiet">
                {moment(row.time)} · {originOf(row)}
              </p>
            </button>
            <Retry id={row.id} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Shows a missed call's dialog again, for as long as its session can retry it. */
export function Retry({ id }: { id: string }): JSX.Element | null {
  if (!useShared().pulse.retries.includes(id)) return null;
  return <ActionButton run={() => call("offer_retry", id)}>Allow once…</ActionButton>;
}
