// A query's recent rows by window, in bounded memory.
import { summarize } from './series.js';

export const MOST_ROWS = 250_000;
const MOST_WINDOWS = 5000;

/** Rows without a time are kept in lots, so that the oldest can go. */
const LOT_ROWS = 1000;

/** How many windows back a row may belong, unless its query groups by time. */
const DISORDER = 8;

export class Windows {
  /** Each has its `time`, `count` and `rows`, and `isCut` if it lacks some. An old one has only a `summary` of them. */
  all = [];
  #keptRows = 0;
  #firstKept = 0;
  #cutsNext = false;

  constructor(layout) {
    this.layout = layout;
  }

  add(row) {
    const window = this.#windowOf(row);
    window.count++;
    window.summary = null;
    window.isCut ||= this.#cutsNext || window.rows.length === MOST_ROWS;
    this.#cutsNext = false;
    if (window.rows.length < MOST_ROWS) {
      window.rows.push(row);
      this.#keptRows++;
    }
  }

  /** Rows are missing here, and may belong to the window on either side. */
  cut() {
    this.#cutsNext = true;
    this.all.slice(-1).forEach((window) => (window.isCut = true));
  }

  /** The last two stay, since the newest may still be arriving. */
  trim() {
    while (
      this.#firstKept < this.all.length - 2 &&
      (this.#keptRows > MOST_ROWS || this.all.length - this.#firstKept > MOST_WINDOWS)
    ) {
      const window = this.all[this.#firstKept++];
      window.summary ??= summarize(window, this.layout);
      this.#keptRows -= window.rows.length;
      window.rows = [];
    }
    const surplus = Math.max(0, this.all.length - MOST_WINDOWS);
    this.all.splice(0, surplus);
    this.#firstKept -= surplus;
  }

  /** The newest first. Within a window of groups, the query's own order stays. */
  recentRows() {
    const ordered = (window) => (this.layout.isGrouped ? window.rows : window.rows.toReversed());
    return [].concat(...this.all.slice(this.#firstKept).reverse().map(ordered)).slice(0, MOST_ROWS);
  }

  #windowOf(row) {
    const { time, unitSeconds, step, isGrouped } = this.layout;
    const start = time === null ? null : Math.floor((Number(row[time]) * unitSeconds) / step + 1e-7) * step;
    const oldest = Math.max(this.#firstKept, this.all.length - (isGrouped ? 1 : DISORDER));
    for (let i = this.all.length - 1; i >= oldest; i--) {
      if (this.all[i].time === start && (time !== null || this.all[i].count < LOT_ROWS)) {
        return this.all[i];
      }
    }
    this.all.push({ time: start, count: 0, rows: [], summary: null, isCut: false, firstMillis: performance.now() });
    return this.all.at(-1);
  }
}
