// The last minutes of the stream CaptureStats, as charts.
import { useEffect, useMemo, useState, useVisible } from '../ui.js';
import { Follower } from './follower.js';
import { LOSSES, sum } from './health.js';
import { session } from './session.js';

const SECONDS = 300;
const BACKLOG_ROWS = 5000;

/** A replay begins its times anew with each start of the server. */
function append(seconds, rows) {
  for (const row of rows) {
    if (row.time < seconds.at(-1)?.time) {
      seconds.length = 0;
    }
    if (row.time !== seconds.at(-1)?.time) {
      seconds.push({ time: row.time, rows: [] });
    }
    seconds.at(-1).rows.push(row);
  }
  return seconds.filter(({ time }) => time > seconds.at(-1).time - SECONDS);
}

function chartsOf(seconds) {
  // A file need not name its interface, and the row of a query has none.
  const linkOf = (row) => (row.query === null ? (row.iface ?? 'input') : null);
  const links = [...new Set(seconds.flatMap(({ rows }) => rows.map(linkOf)))].filter((name) => name !== null);
  const chart = (series) => ({ times: seconds.map(({ time }) => time), step: 1, series });
  const totals = (valueOf) => seconds.map(({ rows }) => sum(rows, valueOf));
  const byLink = (valueOf) =>
    chart(links.map((label) => ({ label, values: totals((row) => (linkOf(row) === label ? valueOf(row) : 0)) })));
  const causes = LOSSES.map(({ key, label }) => ({ label, values: totals((row) => row[key]) }));
  return {
    packets: byLink((row) => row.packets),
    bits: byLink((row) => 8 * row.bytes),
    losses: chart(causes.filter(({ values }) => values.some(Boolean))),
  };
}

export function useCaptureHistory() {
  const [seconds, setSeconds] = useState([]);
  const visible = useVisible();
  const follower = useMemo(() => {
    let kept = [];
    const accept = (rows) => rows.length > 0 && setSeconds((kept = append(kept, rows)));
    return new Follower(session.token, 'CaptureStats', BACKLOG_ROWS, { accept, skip() {} });
  }, []);
  useEffect(() => {
    if (visible) {
      follower.start();
    }
    return () => follower.stop();
  }, [visible]);
  return useMemo(() => chartsOf(seconds), [seconds]);
}
