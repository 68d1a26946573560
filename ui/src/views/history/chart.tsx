/** Calls per day, stacked by outcome. Over a long time, a bar holds a week or several. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { count, fullDate, midnight, number, shortDate, startOf, written } from "../../format.ts";
import type { Day, Filter } from "../../generated.ts";
import { entries, OUTCOMES } from "../../words.ts";

const FEWEST_BARS = 14;
const MOST_BARS = 62;
/** Over about this many days, a date needs its year. */
const DAYS_WITHOUT_YEAR = 300;
const DAY_MS = 86_400_000;

interface Bar {
  first: Date;
  last: Date;
  counts: Day["counts"];
  total: number;
}

interface Props {
  days: Day[];
  filter: Filter;
  pick: (from: string, to: string) => void;
}

export function DayChart({ days, filter, pick }: Props): JSX.Element {
  const [pointed, setPointed] = useState<number>();
  const { bars, width } = useMemo(() => barsOf(days, filter), [days, filter.since, filter.until]);
  const top = roundUp(Math.max(...bars.map((bar) => bar.total)));
  const unit = width === 1 ? "day" : width === 7 ? "week" : `${width / 7} weeks`;
  const dateName = bars.length * width > DAYS_WITHOUT_YEAR ? fullDate : shortDate;
  const describe = (bar: Bar): string =>
    `${dateName(bar.first)}${width > 1 ? ` to ${dateName(bar.last)}` : ""}: ${count(bar.total, "call")}`;
  const shown = bars[pointed ?? -1];
  return (
    <figure class="chart">
      <figcaption class="quiet figures">{shown ? describe(shown) : `Per ${unit}, by outcome`}</figcaption>
      <div
        class="plot"
        role="img"
        aria-label={bars
          .filter((bar) => bar.total > 0)
          .map(describe)
          .join(". ")}
        onMouseLeave={() => setPointed(undefined)}
      >
        {bars.map((bar, index) => (
          <div onMouseEnter={() => setPointed(index)} onClick={() => pick(written(bar.first), written(bar.last))}>
            {entries(OUTCOMES).map(([outcome, { tone }]) => {
              const calls = bar.counts[outcome];
              return calls ? <div data-tone={tone} style={{ height: `${(calls / top) * 100}%` }} /> : null;
            })}
          </div>
        ))}
      </div>
      <div class="scale quiet figures" aria-hidden="true">
        {[top, top / 2, 0].map((tick) => (
          <span>{number(tick)}</span>
        ))}
      </div>
      <div class="axis quiet" aria-hidden="true">
        {[bars[0]?.first, bars.at(-1)?.last].map((date) => date && <span>{dateName(date)}</span>)}
      </div>
    </figure>
  );
}

/** Bars for every day from the first that has a call, or the filter's first, to the filter's last or today. */
function barsOf(days: Day[], filter: Filter): { bars: Bar[]; width: number } {
  const starts = days.map((day) => startOf(day.date));
  const today = midnight(new Date());
  const lastAsked = filter.until ? Math.min(+midnight(filter.until, -1), +today) : +today;
  const last = new Date(Math.max(lastAsked, +(starts.at(-1) ?? 0)));
  const before = (date: Date): number => Math.round((+last - +date) / DAY_MS);
  const asked = filter.since ? Math.min(before(midnight(filter.since)) + 1, MOST_BARS) : FEWEST_BARS;
  const length = Math.max(asked, before(starts[0] ?? last) + 1);
  const width = length <= MOST_BARS ? 1 : 7 * Math.ceil(length / 7 / MOST_BARS);

  const bars = Array.from({ length: Math.ceil(length / width) }, (_, back): Bar => {
    return { first: midnight(last, 1 - (back + 1) * width), last: midnight(last, -back * width), counts: {}, total: 0 };
  });
  for (const day of days) {
    const bar = bars[Math.floor(before(startOf(day.date)) / width)];
    if (!bar) continue;
    for (const [outcome] of entries(OUTCOMES)) {
      bar.counts[outcome] = (bar.counts[outcome] ?? 0) + (day.counts[outcome] ?? 0);
      bar.total += day.counts[outcome] ?? 0;
    }
  }
  return { bars: bars.toReversed(), width };
}

/** The next number that has a round half: 2, 4, … 20, 30, … 100, 200. */
function roundUp(amount: number): number {
  const step = amount <= 20 ? 2 : 10 ** Math.floor(Math.log10(amount));
  return Math.max(Math.ceil(amount / step) * step, 2);
}
