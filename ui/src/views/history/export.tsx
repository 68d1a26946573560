/** Saves what the list shows as a file. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { call } from "../../api.ts";
import { Menu } from "../../components/controls.tsx";
import { Sheet } from "../../components/sheet.tsx";
import { toast } from "../../components/toast.tsx";
import { count } from "../../format.ts";
import type { Filter, Format } from "../../generated.ts";

const FORMATS = [
  ["csv", "CSV, for a spreadsheet"],
  ["json", "JSON Lines, with every field"],
] as const;

export function ExportSheet(props: { filter: Filter; narrowed: boolean; close: () => void }): JSX.Element {
  const [format, setFormat] = useState<Format>("csv");
  const save = async (): Promise<void> => {
    const saved = await call("export", { filter: props.filter, format });
    if (saved) toast("green", `Saved ${count(saved.lines, "record")} to \`${saved.file}\``);
  };
  return (
    <Sheet title="Export the history" action="Save as…" submit={save} close={props.close}>
      <p class="quiet">
        {props.narrowed ? "Only what passes the search and the filters is saved." : "Every call and grant is saved."}{" "}
        Secrets stay masked.
      </p>
      <fieldset class="field">
        <legend>Format</legend>
        <Menu label="Format" value={format} options={FORMATS} onChange={setFormat} />
      </fieldset>
    </Sheet>
  );
}
