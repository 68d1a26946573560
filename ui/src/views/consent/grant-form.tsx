/** The form for a new grant. It only asks: the native dialog grants. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import { FolderField, Menu } from "../../components/controls.tsx";
import { ANSWER_THE_DIALOG, Sheet } from "../../components/sheet.tsx";
import { span } from "../../format.ts";
import type { Class, GrantForm as Form } from "../../generated.ts";
import { useShared } from "../../state.ts";
import { CLASSES } from "../../words.ts";

const DURATIONS = [5, 15, 30, 60, 120, 240, 480, 720].map((minutes) => [minutes, span(minutes * 60_000)] as const);

export function GrantForm({ close }: { close: () => void }): JSX.Element {
  const { grantable } = useShared().start;
  const [form, setForm] = useState<Form>({ classes: [], folder: "", target: "", minutes: 15, uses: "" });
  const change = (fields: Partial<Form>): void => setForm((before) => ({ ...before, ...fields }));
  const toggle = (name: Class, on: boolean): void =>
    change({ classes: on ? [...form.classes, name] : form.classes.filter((each) => each !== name) });

  const chosen = grantable.filter((each) => form.classes.includes(each.class));
  const takesTarget = chosen.some((each) => !each.local);
  const submit = (): Promise<unknown> => call("propose", { ...form, target: takesTarget ? form.target : "" });
  return (
    <Sheet title="New grant" action="Review…" waiting={ANSWER_THE_DIALOG} submit={submit} close={close}>
      <p class="quiet">Lets any agent do these things in one folder, unasked, for a while.</p>
      <fieldset class="field">
        <legend>Allow</legend>
        <div class="classes">
          {grantable.map(({ class: name }) => {
            const { icon: Icon, label, about } = CLASSES[name];
            return (
              <label title={about}>
                <input
                  type="checkbox"
                  checked={form.classes.includes(name)}
                  onChange={(event) => toggle(name, event.currentTarget.checked)}
                />
                <Icon />
                {label}
              </label>
            );
          })}
        </div>
      </fieldset>
      <fieldset class="field">
        <legend>Folder</legend>
        <FolderField label="Folder" value={form.folder} onChange={(folder) => change({ folder })} />
        <p>Credentials, databases and .git inside it still ask.</p>
      </fieldset>
      {takesTarget && (
        <div class="field">
          <label for="target">Target</label>
          <input
            id="target"
            class="input code"
            placeholder="#reports"
            spellcheck={false}
            value={form.target}
            onInput={(event) => change({ target: event.currentTarget.value })}
          />
          <p>One channel, branch, recipient or database. A * stands for any text.</p>
        </div>
      )}
      <div class="pair">
        <fieldset class="field">
          <legend>Lasts</legend>
          <Menu label="Lasts" value={form.minutes} options={DURATIONS} onChange={(minutes) => change({ minutes })} />
        </fieldset>
        <div class="field">
          <label for="uses">Number of calls</label>
          <input
            id="uses"
            class="input"
            inputmode="numeric"
            placeholder="Any number"
            value={form.uses}
            onInput={(event) => change({ uses: event.currentTarget.value })}
          />
        </div>
      </div>
    </Sheet>
  );
}
