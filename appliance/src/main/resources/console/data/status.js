// Polls the server's statistics, and makes rates of their counters.
import { useEffect, useRef, useState, useVisible } from '../ui.js';
import { send } from './api.js';
import { session } from './session.js';

const PERIOD_MILLIS = 1000;
const TIMEOUT_MILLIS = 10_000;

/** An offloaded count arrives once a second, so a rate over one poll would flicker. */
const TOTAL_SAMPLES = 4;

/** A node passes its rows on when a window closes, so its rate needs a longer span. */
const SAMPLES = 11;

/** Each function gives the growth per second of one counter, or null after a single sample. */
function ratesOf(samples) {
  const rate = (readings, key) => {
    const [first, last] = [readings[0], readings.at(-1)];
    return first === last ? null : Math.max(0, last[key] - first[key]) / (last.seconds - first.seconds);
  };
  const all = samples.flatMap(({ nodes, seconds }) => nodes.map((node) => ({ ...node, seconds })));
  const byNode = Map.groupBy(all, (node) => node.name);
  return {
    total: (key) => rate(samples.slice(-TOTAL_SAMPLES), key),
    node: (node, key) => rate(byNode.get(node.name), key),
  };
}

/** Gives `stats`, `rates`, `readOnly`, `trouble` while the server is away, and `refresh` for after a change. */
export function useStatus() {
  const [status, setStatus] = useState({ readOnly: true });
  const samples = useRef([]);
  const visible = useVisible();

  async function refresh() {
    try {
      const response = await send(session.token, 'GET', '/stats', { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
      const stats = await response.json();
      // The seconds begin anew with each start of the server.
      samples.current = [...samples.current.filter((old) => old.seconds < stats.seconds), stats].slice(-SAMPLES);
      const readOnly = response.headers.get('Tapscope-Access') !== 'full';
      setStatus({ stats, readOnly, rates: ratesOf(samples.current) });
    } catch (failure) {
      samples.current = [];
      setStatus((old) => ({ ...old, trouble: failure.message }));
      if (failure.status === 401 && session.token) {
        session.signOut('The server no longer accepts that token.');
      }
    }
  }

  useEffect(() => {
    let wanted = visible;
    async function poll() {
      const start = performance.now();
      if (wanted) {
        await refresh();
        // A server with very many queries is asked less often.
        setTimeout(poll, Math.max(PERIOD_MILLIS, Math.min(TIMEOUT_MILLIS, 4 * (performance.now() - start))));
      }
    }
    samples.current = [];
    poll();
    return () => (wanted = false);
  }, [visible]);

  return { ...status, refresh };
}
