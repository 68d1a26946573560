/** Previews the narrow rule for a call. Only the native dialog saves it. */

import type { JSX } from "preact";

import { call } from "../../api.ts";
import { ErrorNote } from "../../components/note.tsx";
import { ANSWER_THE_DIALOG, Sheet } from "../../components/sheet.tsx";
import { toast } from "../../components/toast.tsx";
import { useLoaded } from "../../hooks.ts";

export function StopAsking({ id, close }: { id: string; close: () => void }): JSX.Element {
  const { value: rule, error } = useLoaded("narrow_rule", id);
  const save = async (): Promise<void> => {
    await call("stop_asking", id);
    toast("green", "The rule is saved. This call passes from now on.");
  };
  return (
    <Sheet
      title="Stop asking about this"
      action="Save the rule…"
      disabled={!rule}
      waiting={ANSWER_THE_DIALOG}
      submit={save}
      close={close}
    >
      <ErrorNote error={error} tone="amber" />
      {rule && (
        <>
          <p class="quiet">
            This goes at the end of <code>{rule.file}</code>. It passes the same action on the same thing in the same
            folder, and everything else still asks.
          </p>
          <pre class="well">{rule.toml.trim()}</pre>
        </>
      )}
    </Sheet>
  );
}
