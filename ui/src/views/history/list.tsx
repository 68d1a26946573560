/** The calls, by day. It is one stop for Tab, and the arrows move in it. */

import { Hourglass } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { memo } from "preact/compat";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Emblem } from "../../components/layout.tsx";
import { capitalized, clock, dayName, lastPart } from "../../format.ts";
import type { Row } from "../../generated.ts";
import { CLASSES, type Look, OUTCOMES } from "../../words.ts";

const WAITING: Look = { label: "Waiting", tone: "blue", icon: Hourglass, meaning: "It waits for your answer" };
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export function lookOf(row: Row): Look {
  return row.outcome ? OUTCOMES[row.outcome] : WAITING;
}

/** As in `Delete 14 files, and 2 more`. */
export function titleOf(row: Row): string {
  const more = row.actions > 1 ? `, and ${row.actions - 1} more` : "";
  return `${capitalized(row.summary)}${more}`;
}

/** As in `Codex · shop on devbox`. */
export function originOf(row: Row): string {
  return row.demo ? row.agent_name : `${row.agent_name} · ${lastPart(row.project)}${row.host ? ` on ${row.host}` : ""}`;
}

export function focusList(): void {
  document.querySelector<HTMLElement>("[role=listbox]")?.focus({ preventScroll: true });
}

interface Props {
  rows: Row[];
  selected?: string;
  select: (id: string) => void;
  open: (id: string) => void;
  more: () => void;
  /** What leads the list. */
  children: ComponentChildren;
}

export function CallList({ rows, selected, select, open, more, children }: Props): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  /** The top row, and how far down it was. */
  const anchor = useRef<{ id: string; top: number }>(null);

  const loadNearEnd = (): void => {
    const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = scroller.current ?? {};
    if (clientHeight > 0 && scrollTop + 3 * clientHeight > scrollHeight) more();
  };
  // A new call must not move the rows that are being read.
  useLayoutEffect(() => {
    const moved = anchor.current && (element(anchor.current.id)?.offsetTop ?? anchor.current.top) - anchor.current.top;
    if (moved && scroller.current?.scrollTop) scroller.current.scrollTop += moved;
    const top = rows[0] && element(rows[0].id);
    anchor.current = rows[0] && top ? { id: rows[0].id, top: top.offsetTop } : null;
    loadNearEnd();
  }, [rows]);

  const move = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    const at = rows.findIndex((row) => row.id === selected);
    const next = step && rows[Math.min(Math.max(at + step, 0), rows.length - 1)];
    if (next) {
      select(next.id);
      element(next.id)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && selected) open(selected);
    else return;
    event.preventDefault();
  };
  const click = ({ target }: MouseEvent): void => {
    const id = target instanceof Element && target.closest<HTMLElement>("[role=option]")?.dataset.call;
    // Beside the side pane the list keeps the keyboard.
    if (id) (document.querySelector(".side")?.checkVisibility() ? select : open)(id);
  };

  return (
    <div class="calls" ref={scroller} onScroll={loadNearEnd}>
      {children}
      <div
        role="listbox"
        aria-label="Calls"
        aria-activedescendant={selected && `call-${selected}`}
        tabindex={0}
        onKeyDown={move}
        onClick={click}
      >
        {byDay(rows).map(([day, calls]) => (
          <div key={day} role="group" aria-label={day}>
            <h2 aria-hidden="true">{day}</h2>
            {calls.map((row) => (
              <CallRow key={row.id} row={row} selected={row.id === selected} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

function element(id: string): HTMLElement | null {
  return document.getElementById(`call-${id}`);
}

function byDay(rows: Row[]): [string, Row[]][] {
  const days = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) {
    const date = new Date(row.time).toDateString();
    if (!days.get(date)?.push(row)) days.set(date, [row]);
  }
  return [...days.values()].map((calls) => [dayName(calls[0].time), calls]);
}

export function CommandLine({ row }: { row: Row }): JSX.Element {
  return <code class="one-line quiet">{row.command.replaceAll("\n", "\\n")}</code>;
}

const CallRow = memo(({ row, selected }: { row: Row; selected: boolean }): JSX.Element => {
  const { tone, label } = lookOf(row);
  return (
    <div id={`call-${row.id}`} class="call" role="option" aria-selected={selected} data-call={row.id} data-tone={tone}>
      <Emblem tone={tone} icon={CLASSES[row.class ?? "custom"].icon} />
      <p class="title one-line">{titleOf(row)}</p>
      <p class="state figures">
        <span class="toned">{label}</span> <time class="quiet">{clock(row.time)}</time>
      </p>
      <CommandLine row={row} />
      <p class="origin one-line quiet">{originOf(row)}</p>
    </div>
  );
});
