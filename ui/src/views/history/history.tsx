/** History: the calls on the left, and on the right one of them in full or else all of them counted. */

import { ChartColumn, Download, Hourglass, Inbox, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Search } from "../../components/controls.tsx";
import { View } from "../../components/layout.tsx";
import { Empty, Failure } from "../../components/note.tsx";
import { useSettled, useWindowEvent } from "../../hooks.ts";
import { useShared } from "../../state.ts";
import { type Choices, filterFor, isNarrowed, NO_CHOICES } from "./choices.ts";
import { CallDetail } from "./detail.tsx";
import { ExportSheet } from "./export.tsx";
import { Filters } from "./filters.tsx";
import { CallList, focusList } from "./list.tsx";
import { MissedCalls } from "./missed.tsx";
import { Overview } from "./overview.tsx";
import { useRows } from "./rows.ts";

interface Props {
  choices: Choices;
  setChoices: (choices: Choices) => void;
}

export function History({ choices, setChoices }: Props): JSX.Element {
  const { pulse, go } = useShared();
  const filter = filterFor({ ...choices, search: useSettled(choices.search) });
  const { rows, error, more, reload } = useRows(filter, pulse);
  const [selected, setSelected] = useState<string>();
  /** In a narrow window the side pane covers the list, so it shows only when it is asked for. */
  const [covering, setCovering] = useState(false);
  const [exporting, setExporting] = useState(false);

  const choose = (changes: Partial<Choices>): void => {
    setChoices({ ...choices, ...changes });
    setCovering(false);
  };
  const open = (id?: string): void => {
    setSelected(id);
    setCovering(true);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".side")?.focus());
  };
  const back = (): void => {
    setCovering(false);
    requestAnimationFrame(focusList);
  };
  const close = (): void => {
    setSelected(undefined);
    back();
  };
  useWindowEvent("keydown", (event) => {
    // These keys choose and cancel in an input method.
    if (event.isComposing) return;
    const focused = document.activeElement;
    if (event.key === "Escape" && focused?.closest(".side")) back();
    else if (event.key === "Escape") close();
    else if (event.key === "ArrowDown" && focused?.closest(".search")) focusList();
  });

  const showsOverview = covering && !selected;
  const tools = (
    <>
      <Search label="Search the history" value={choices.search} onChange={(search) => choose({ search })} />
      <button
        class="button icon narrow-only"
        aria-label="Overview"
        title="Overview"
        aria-pressed={showsOverview}
        onClick={() => (showsOverview ? back() : open())}
      >
        <ChartColumn />
      </button>
      <button class="button" aria-label="Export…" title="Export" onClick={() => setExporting(true)}>
        <Download />
        <span class="wide-only">Export…</span>
      </button>
    </>
  );
  return (
    <View title="History" tools={tools}>
      <Filters choices={choices} choose={choose} />
      {error && <Failure what="the history" error={error} retry={reload} />}
      {!rows && !error && (
        <div class="slow" role="status">
          <Empty icon={Hourglass} title="Reading the history…">
            <p>A large one is indexed first, which can take a minute. Dialogs and Consent work meanwhile.</p>
          </Empty>
        </div>
      )}
      {rows?.length === 0 &&
        (isNarrowed(choices) ? (
          <Empty icon={SearchX} title="No call matches">
            <p>A search looks in commands, folders, targets and rules.</p>
            <button class="button" onClick={() => setChoices(NO_CHOICES)}>
              Show every call
            </button>
          </Empty>
        ) : (
          <Empty icon={Inbox} title="Nothing has needed your say-so">
            <p>Ordinary calls pass in silence, and are not recorded. The irreversible ones will appear here.</p>
            <button class="button" onClick={() => go("welcome")}>
              See how it works
            </button>
          </Empty>
        ))}
      {rows && rows.length > 0 && (
        <div class={`split ${covering ? "covered" : ""}`}>
          <CallList rows={rows} selected={selected} select={setSelected} open={open} more={more}>
            {!isNarrowed(choices) && <MissedCalls open={open} showAll={() => choose({ outcome: "missed" })} />}
          </CallList>
          <aside class="side" tabindex={0} aria-label={selected ? "The call in full" : "Overview"}>
            {selected ? (
              <CallDetail key={selected} id={selected} choose={choose} close={close} />
            ) : (
              <Overview filter={filter} choose={choose} />
            )}
          </aside>
        </div>
      )}
      {exporting && <ExportSheet filter={filter} narrowed={isNarrowed(choices)} close={() => setExporting(false)} />}
    </View>
  );
}
