// A query's chart and table, and the controls that choose what they show.
import { session } from '../data/session.js';
import { counted, dateAndTime, duration, grouped } from '../format.js';
import { Chart } from '../parts/chart.js';
import { Card, Empty, Notice } from '../parts/notices.js';
import { html, useEffect, useMemo, useState, useVisible } from '../ui.js';
import { Table } from './table.js';

function useWorker(query, layout, view) {
  const [results, setResults] = useState({ table: { rows: [], total: 0, isLoading: true } });
  const visible = useVisible();
  const worker = useMemo(() => new Worker(new URL('worker.js', import.meta.url), { type: 'module' }), []);
  useEffect(() => {
    worker.onmessage = ({ data }) => setResults((old) => ({ ...old, ...data }));
    worker.onerror = ({ message = 'The rows could not be loaded; reload the page.' }) =>
      setResults({ table: { rows: [], total: 0, failure: message } });
    worker.postMessage(['open', { token: session.token, name: query.name, layout }]);
    return () => worker.terminate();
  }, []);
  useEffect(() => worker.postMessage(['view', view]), [view]);
  useEffect(() => worker.postMessage(['follow', visible]), [visible]);
  useEffect(() => worker.postMessage(['position', query.next_position]), [query.next_position]);
  return results;
}

function Choice({ label, options, chosen, choose }) {
  const button = ([value, text]) =>
    html`<button aria-pressed=${value === chosen} onClick=${() => choose(value)}>${text}</button>`;
  return html`<div class="choice" role="group" aria-label=${label}>${options.map(button)}</div>`;
}

function Nothing({ query, layout, table, mode, peek }) {
  if (table.failure) {
    return html`<${Notice} tone="warn">${table.failure}<//>`;
  }
  if (table.isLoading || mode === 'peek' || query.state !== 'running') {
    const title = table.isLoading
      ? 'Loading rows'
      : mode === 'peek'
        ? 'The open window has no rows yet'
        : 'It gave no rows';
    return html`<${Empty} title=${title} />`;
  }
  return html`
    <${Empty} title="No rows yet">
      ${
        layout.isGrouped
          ? html`<p>They come as each window of ${duration(layout.step)} closes.</p>
            <button onClick=${peek}>Peek at the open window</button>`
          : 'They appear here as packets match.'
      }
    <//>`;
}

function caption(table, view) {
  const rows = counted(table.total, 'row');
  return [
    view.filter ? `${grouped(table.matching)} of ${rows}` : rows,
    typeof table.time === 'number'
      ? `window of ${dateAndTime(table.time)}`
      : view.mode === 'peek'
        ? 'as of the peek'
        : 'newest first',
    table.isCut && 'only part of it is loaded',
    table.skipped > 0 && `${counted(table.skipped, 'row')} skipped`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function ChartCard({ chart, layout, measure, choose }) {
  const what = measure ? `${layout.isGrouped ? '' : 'Sum of '}${measure}` : 'Rows';
  const keys = measure && layout.keys.length > 0 ? `, by ${layout.keys.join(', ')}` : '';
  const tools = html`
    <select aria-label="Measure" value=${measure} onChange=${(event) => choose(event.target.value)}>
      ${layout.measures.map((name) => html`<option value=${name}>${name}</option>`)}
      <option value="">number of rows</option>
    </select>`;
  const note = `per ${duration(layout.step)}${keys}${chart?.hasMore ? '; the largest' : ''}`;
  return html`<${Card} title=${what} note=${note} tools=${tools}><${Chart} chart=${chart} height=${190} /><//>`;
}

export function Results({ query, layout }) {
  const [view, setView] = useState({
    mode: layout.isGrouped ? 'window' : 'recent',
    measure: (layout.isGrouped && layout.measures[0]) || '',
    filter: '',
    sortColumn: null,
    direction: 1,
    first: 0,
    count: 0,
    peeks: 0,
    isPaused: false,
  });
  const change = (part) => setView((old) => ({ ...old, ...part }));
  const { table, chart } = useWorker(query, layout, view);
  const modes = [
    ['window', 'Latest window'],
    ['recent', 'Recent rows'],
    ['peek', 'Peek'],
  ];
  const choose = (mode) => change({ mode, peeks: view.peeks + 1 });
  const tools = html`
    <input type="search" aria-label="Filter" placeholder="Filter" value=${view.filter}
      onInput=${(event) => change({ filter: event.target.value })} />
    ${layout.isGrouped && html`<${Choice} label="Rows" options=${modes} chosen=${view.mode} choose=${choose} />`}
    <button aria-pressed=${view.isPaused} onClick=${() => change({ isPaused: !view.isPaused })}>
      ${view.isPaused ? 'Resume' : 'Pause'}
    </button>`;
  return html`
    ${
      layout.time !== null &&
      html`<${ChartCard} chart=${chart} layout=${layout} measure=${view.measure}
        choose=${(measure) => change({ measure })} />`
    }
    <${Card} class="rows" title="Rows" tools=${tools}>
      ${
        table.total > 0
          ? html`<${Table} layout=${layout} table=${table} view=${view} change=${change} />
            <p class="caption">${caption(table, view)}</p>`
          : html`<${Nothing} query=${query} layout=${layout} table=${table} mode=${view.mode}
              peek=${() => choose('peek')} />`
      }
    <//>`;
}
