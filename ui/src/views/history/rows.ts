/** The calls that pass a filter: a page at first, older ones on demand, and new ones as they come. */

import { useEffect, useMemo, useState } from "preact/hooks";

import { call } from "../../api.ts";
import type { Filter, Listing, Pulse, Row } from "../../generated.ts";

export interface Rows {
  /** Those of the filter before stay until the first page has come. */
  rows?: Row[];
  error?: string;
  /** Loads the next page, if there is one. */
  more: () => void;
  reload: () => void;
}

export function useRows(filter: Filter, { revision, prunes }: Pulse): Rows {
  const [state, setState] = useState<{ rows?: Row[]; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const list = useMemo(() => new List(filter, setState), [JSON.stringify(filter), attempt, prunes]);
  useEffect(() => () => list.close(), [list]);
  useEffect(() => list.refresh(), [list, revision]);
  return { ...state, more: () => list.more(), reload: () => setAttempt(attempt + 1) };
}

class List {
  readonly #filter: Filter;
  #show: (state: { rows?: Row[]; error?: string }) => void;
  #listing?: Listing;
  /** Each change builds on the one before, so they are made in turn. */
  #queue: Promise<void> = Promise.resolve();

  constructor(filter: Filter, show: (state: { rows?: Row[]; error?: string }) => void) {
    this.#filter = filter;
    this.#show = show;
  }

  close(): void {
    this.#show = () => {};
  }

  refresh(): void {
    const filter = this.#filter;
    this.#change(async (listing) => {
      if (!listing) return call("calls", { filter, after: null });
      const { rows, cursor } = await call("changes", { filter, cursor: listing.cursor });
      // One that is older than all of these comes with a later page.
      const oldest = listing.next?.time_ms ?? -Infinity;
      const within = rows.filter((row) => Date.parse(row.time) >= oldest);
      return { ...listing, cursor, rows: merged(within, listing.rows) };
    });
  }

  more(): void {
    const after = this.#listing?.next;
    if (!after) return;
    this.#change(async (listing) => {
      if (listing?.next !== after) return listing;
      const { rows, next } = await call("calls", { filter: this.#filter, after });
      return { ...listing, next, rows: merged(listing.rows, rows) };
    });
  }

  #change(change: (listing?: Listing) => Promise<Listing | undefined>): void {
    const apply = async (): Promise<void> => {
      try {
        this.#listing = await change(this.#listing);
        this.#show({ rows: this.#listing?.rows });
      } catch (error) {
        this.#show({ error: String(error) });
      }
    };
    this.#queue = this.#queue.then(apply);
  }
}

/** Newest first. Of two rows with one id, that in `first` stays. */
function merged(first: Row[], second: Row[]): Row[] {
  const ids = new Set(first.map((row) => row.id));
  const all = [...first, ...second.filter((row) => !ids.has(row.id))];
  return all.toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time));
}
