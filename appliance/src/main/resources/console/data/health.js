// What counts as a loss, and the verdict on capture.
import { counted } from '../format.js';

/** Each key is a counter of the statistics and a column of CaptureStats. */
export const LOSSES = [
  ['kernel_drops', 'Kernel drops', 'The capture buffer was full.', 'Raise --buffer or --threads, or offload more.'],
  ['ring_drops', 'Ring drops', 'The high level was too far behind.', 'Let the query pass fewer rows up.'],
  ['shed', 'Shed', 'Kept from a query, to keep up.', 'Run fewer queries, or cheaper ones.'],
  ['late', 'Late', 'Came after their window had closed.', 'Raise --slack.'],
].map(([key, label, cause, remedy]) => ({ key, label, cause, remedy }));

export const sum = (items, valueOf) => items.reduce((total, item) => total + (valueOf(item) ?? 0), 0);

export const lostBy = (counters) => sum(LOSSES, ({ key }) => counters[key]);

export const sinkTroubles = (query) => (query.sinks ?? []).filter((sink) => sink.trouble);

export const isTroubled = (query) => Boolean(query.failure || query.journal_trouble || sinkTroubles(query).length);

/** The statistics keep a line about an outage after its end. */
export const isOver = (problem) => problem.endsWith('capture has resumed');

/** The worst that is true now, as a tone and a few words. */
export function verdictOf({ stats, rates, trouble }) {
  if (trouble || !stats) {
    return { tone: trouble ? 'bad' : 'idle', text: trouble ? 'No connection; trying again' : 'Connecting' };
  }
  const troubled = stats.queries.filter(isTroubled).length;
  const [, tone, text] = [
    [LOSSES.some(({ key }) => rates.total(key) > 0), 'bad', 'Losing packets'],
    [!stats.problems.every(isOver), 'warn', 'An input has a problem'],
    [troubled > 0, 'warn', `${counted(troubled, 'query', 'queries')} in trouble`],
    [stats.ring_fill > 0.5, 'warn', 'Falling behind'],
    [
      stats.queries.length > 0 && stats.queries.every((query) => query.state === 'ended'),
      'idle',
      'The input has ended',
    ],
    [rates.total('packets') === null, 'idle', 'Measuring'],
    [rates.total('packets') === 0, 'idle', 'No packets are arriving'],
    [lostBy(stats) > 0, 'good', 'Capturing, no loss now'],
    [true, 'good', 'Capturing, nothing lost'],
  ].find(([holds]) => holds);
  return { tone, text };
}
