/** Says how much pruning would delete, and deletes it once that is confirmed. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import type { Option } from "../../components/controls.tsx";
import { ErrorNote } from "../../components/note.tsx";
import { Sheet } from "../../components/sheet.tsx";
import { toast } from "../../components/toast.tsx";
import { count, fullDate, midnight } from "../../format.ts";
import type { Pruned } from "../../generated.ts";
import { useLoaded } from "../../hooks.ts";

export const AGES: Option<number | null>[] = [
  [365, "Older than a year"],
  [90, "Older than 90 days"],
  [30, "Older than 30 days"],
  [7, "Older than 7 days"],
  [null, "Everything"],
];

export function PruneSheet({ days, close }: { days: number | null; close: () => void }): JSX.Element {
  // Fixed as the sheet opens, so that what comes later is neither counted nor deleted.
  const [before] = useState(() => (days === null ? new Date() : midnight(new Date(), -days)).toISOString());
  const { value: found, error } = useLoaded("prunable", before);
  const isEmpty = !found || found.calls + found.grants === 0;
  const when = days === null ? "" : ` from before ${fullDate(before)}`;
  const prune = async (): Promise<void> => toast("green", `Deleted ${amount(await call("prune", before))}.`);
  return (
    <Sheet
      title="Prune the history"
      action="Delete"
      destructive
      disabled={isEmpty}
      waiting="Deleting. A large history can take a minute."
      submit={prune}
      close={close}
    >
      <ErrorNote error={error} />
      {found && isEmpty && <p>There is nothing{when} to delete.</p>}
      {found && !isEmpty && (
        <p>
          This deletes <strong>{amount(found)}</strong>
          {when}. They cannot be brought back, so export them first if you may need them.
        </p>
      )}
    </Sheet>
  );
}

function amount({ calls, grants }: Pruned): string {
  return grants > 0 ? `${count(calls, "call")} and ${count(grants, "grant")}` : count(calls, "call");
}
