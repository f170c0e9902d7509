// Makes time series of windows: one measure, for the keys that have most of it.

const MOST_SERIES = 6;
const MOST_WINDOWS = 120;

/** More than are drawn, so that a key that rises into the chart has its past. */
const KEPT_KEYS = 24;

/** Of entries whose second item is a number. It sorts only those that it keeps, of perhaps 100,000. */
function largest(entries, count) {
  const kept = [];
  for (const entry of entries) {
    if (kept.length < count || entry[1] > kept.at(-1)[1]) {
      kept.push(entry);
      kept.sort((a, b) => b[1] - a[1]).length = Math.min(kept.length, count);
    }
  }
  return kept;
}

/** For each measure, the sums of its largest keys. A key is the JSON of its values. */
export function summarize({ rows }, { keys, measures }) {
  const keyed = rows.map((row) => JSON.stringify(keys.map((key) => String(row[key] ?? 'NULL'))));
  return measures.map((measure) => {
    const sums = new Map();
    rows.forEach(
      (row, i) => row[measure] !== null && sums.set(keyed[i], (sums.get(keyed[i]) ?? 0) + Number(row[measure])),
    );
    return new Map(largest(sums, KEPT_KEYS));
  });
}

/** Those of the chart's span. Earlier ones with later times are from before a restart, or in another unit. */
function charted(windows, step) {
  const chosen = [];
  for (const window of windows.toReversed()) {
    if (
      chosen.length === 0 ||
      (window.time < chosen[0].time && window.time > chosen.at(-1).time - MOST_WINDOWS * step)
    ) {
      chosen.unshift(window);
    }
  }
  return chosen.filter((window) => !window.isCut);
}

/** Leaves out the values that all series have in common, such as the only interface. */
function labelsOf(keys, measure) {
  const values = keys.map((key) => JSON.parse(key));
  const tells = (_, i) => values.length === 1 || values.some((other) => other[i] !== values[0][i]);
  return values.map((own) => (own.length === 0 ? measure : own.filter(tells).join(' · ')));
}

/** Without a `measure`, it counts rows. */
export function chartOf(allWindows, layout, measure) {
  const windows = charted(allWindows, layout.step);
  const chart = { times: windows.map((window) => window.time), step: layout.step };
  if (!measure) {
    return { ...chart, series: [{ label: 'rows', values: windows.map((window) => window.count) }] };
  }
  const sums = windows.map(
    (window) => (window.summary ??= summarize(window, layout))[layout.measures.indexOf(measure)],
  );
  const totals = new Map();
  sums.forEach((own) => own.forEach((value, key) => totals.set(key, (totals.get(key) ?? 0) + value)));
  const keys = largest(totals, MOST_SERIES).map(([key]) => key);
  const series = labelsOf(keys, measure).map((label, i) => ({
    label,
    values: sums.map((own) => own.get(keys[i]) ?? null),
  }));
  return { ...chart, series, hasMore: totals.size > keys.length };
}
