// Holds a query's rows off the page's thread, and gives the page just those that are in sight.
import { parseExactly, pathOf, send } from '../data/api.js';
import { Follower } from '../data/follower.js';
import { arrange } from './arrange.js';
import { chartOf } from './series.js';
import { MOST_ROWS, Windows } from './windows.js';

/** The rows of a window come together, so after this silence it is whole. */
const QUIET_MILLIS = 150;
const BUSY_MILLIS = 1000;
const TRICKLE_MILLIS = 3000;

let follower, windows, layout, view;
let shown = { rows: [], isLoading: true };
let arranged = [];
let whole = [];
let skipped = 0;
let quietTimer, busyTimer;

function postSlice() {
  const first = Math.max(0, Math.min(view.first, arranged.length - view.count));
  const rows = arranged.slice(first, first + view.count).map((row) => layout.columns.map(({ name }) => row[name]));
  postMessage({ table: { ...shown, rows, first, skipped, total: shown.rows.length, matching: arranged.length } });
}

function show(source) {
  shown = source;
  arranged = arrange(shown.rows, layout.columns, view);
  postSlice();
}

function postChart() {
  if (layout.time !== null) {
    postMessage({ chart: chartOf(whole, layout, view.measure) });
  }
}

function showStream() {
  const { rows = [], time, isCut } = whole.at(-1) ?? {};
  const isLoading = !follower.isLoaded;
  show(
    view.mode === 'window' ? { rows: rows.slice(), time, isCut, isLoading } : { rows: windows.recentRows(), isLoading },
  );
}

async function showPeek() {
  const asked = view.peeks;
  show({ rows: [], isLoading: true });
  const peeked = await send(follower.token, 'GET', `${pathOf(follower.name)}/peek`)
    .then(async (response) => parseExactly(await response.text()))
    .then((rows) => ({ rows: rows.slice(0, MOST_ROWS), isCut: rows.length > MOST_ROWS }))
    .catch((failure) => ({ rows: [], failure: failure.message }));
  if (view.mode === 'peek' && view.peeks === asked) {
    show(peeked);
  }
}

/** While rows keep coming, the newest window is held back, unless they trickle in all through it. */
function publish(isQuiet) {
  clearTimeout(busyTimer);
  busyTimer = null;
  if (follower.isLoaded && !view.isPaused) {
    const newest = windows.all.at(-1);
    const isDue = isQuiet || newest === whole.at(-1) || performance.now() - newest?.firstMillis > TRICKLE_MILLIS;
    whole = windows.all.slice(0, isDue ? undefined : -1);
    if (view.mode !== 'peek') {
      showStream();
    }
    postChart();
  }
}

function accept(rows) {
  if (rows.length > 0 || shown.isLoading) {
    rows.forEach((row) => windows.add(row));
    windows.trim();
    clearTimeout(quietTimer);
    quietTimer = setTimeout(publish, QUIET_MILLIS, true);
    busyTimer ??= setTimeout(publish, BUSY_MILLIS, false);
  }
}

function skip(count, isHistory) {
  skipped += isHistory ? 0 : count;
  if (count > 0) {
    windows.cut();
  }
}

const handlers = {
  open({ token, name, layout: given }) {
    layout = given;
    windows = new Windows(layout);
    follower = new Follower(token, name, MOST_ROWS, { accept, skip });
  },

  follow: (wanted) => (wanted ? follower.start() : follower.stop()),

  position: (next) => follower.catchUp(next),

  view(next) {
    const before = view ?? next;
    const changed = (...keys) => keys.some((key) => before[key] !== next[key]);
    view = next;
    if (changed('mode', 'peeks')) {
      (view.mode === 'peek' ? showPeek : showStream)();
    } else if (changed('filter', 'sortColumn', 'direction')) {
      show(shown);
    } else {
      postSlice();
    }
    if (changed('measure')) {
      postChart();
    }
    if (changed('isPaused')) {
      publish(true);
    }
  },
};

onmessage = ({ data: [kind, content] }) => handlers[kind](content);
