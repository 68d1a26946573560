/** The calls, by day. It is one stop for Tab, and the arrows move in it. */

import type { ComponentChildren, JSX } from "preact";
import { memo } from "preact/compat";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Emblem } from "../../components/layout.tsx";
import { clock, dayName } from "../../format.ts";
import type { Row } from "../../generated.ts";
import { CLASSES } from "../../words.ts";
import { CommandLine, lookOf, originOf, titleOf } from "./call.tsx";

/** How near the end, in heights of the list, the next page is loaded. */
const LOAD_AHEAD = 3;
/** How many rows each key moves. */
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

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
    if (clientHeight > 0 && scrollTop + LOAD_AHEAD * clientHeight > scrollHeight) more();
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
    if (!id) return;
    // Beside the side pane the list keeps the keyboard.
    if (document.querySelector(".side")?.clientWidth) select(id);
    else open(id);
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
    const calls = days.get(date);
    if (calls) calls.push(row);
    else days.set(date, [row]);
  }
  return [...days.values()].map((calls) => [dayName(calls[0].time), calls]);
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
