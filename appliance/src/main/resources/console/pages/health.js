// The first page: whether the answers can be trusted.
import { useCaptureHistory } from '../data/capture-history.js';
import { LOSSES, isOver, lostBy, sinkTroubles, sum } from '../data/health.js';
import { brief, bytes, duration, grouped, percent } from '../format.js';
import { Chart } from '../parts/chart.js';
import { bitRate, toneOf } from '../parts/frame.js';
import { Card, Dot, Empty, Meter, Notice } from '../parts/notices.js';
import { html } from '../ui.js';

const Tile = ({ label, value, tone = '', children }) => html`
  <div class="card tile">
    <h2>${label}</h2><strong class=${tone}>${value}</strong><div class="caption">${children}</div>
  </div>`;

function Tiles({ stats, rates }) {
  const losing = sum(LOSSES, ({ key }) => rates.total(key));
  return html`
    <div class="tiles">
      <${Tile} label="Packets a second" value=${brief(rates.total('packets'))}>${grouped(stats.packets)} in all<//>
      <${Tile} label="Bits a second" value=${brief(bitRate(rates))}>${bytes(stats.bytes)} in all<//>
      <${Tile} label="Lost a second" value=${brief(losing)} tone=${losing > 0 ? 'bad' : ''}>
        ${grouped(lostBy(stats))} in all
      <//>
      <${Tile} label="Fullest ring" value=${percent(stats.ring_fill)}>
        <${Meter} label="Ring fill" share=${stats.ring_fill} />
      <//>
      <${Tile} label="Query state" value=${bytes(sum(stats.queries, (query) => query.memory_bytes))}>
        ${bytes(stats.peak_state_bytes)} at most
      <//>
    </div>`;
}

function Losses({ stats }) {
  const row = ({ key, label, cause, remedy }) => html`
    <tr class=${stats[key] > 0 ? '' : 'muted'}>
      <td class="nowrap">${label}</td><td class="number ${stats[key] > 0 ? 'bad' : ''}">${grouped(stats[key])}</td>
      <td class="wide">${cause} ${stats[key] > 0 && remedy}</td>
    </tr>`;
  return html`<table class="plain losses"><tbody>${LOSSES.map(row)}</tbody></table>`;
}

function Queries({ stats, readOnly }) {
  if (stats.queries.length === 0) {
    return html`
      <${Empty} title="No queries are running">
        ${!readOnly && html`<a class="button primary" href="#/new">Write one, or start a ready one</a>`}
      <//>`;
  }
  const nodes = Map.groupBy(stats.nodes, (node) => node.query);
  const row = (query) => {
    const lost = sum(nodes.get(query.name) ?? [], lostBy);
    return html`
      <tr key=${query.name}>
        <td><a href="#/queries/${query.name}">${query.name}</a></td>
        <td class="nowrap"><${Dot} tone=${toneOf(query)} /> ${query.state}</td>
        <td class="number">${grouped(query.next_position)}</td>
        <td class="number ${lost > 0 ? 'bad' : ''}">${grouped(lost)}</td>
        <td class="number">
          ${bytes(query.memory_bytes)} <span class="muted">of ${bytes(query.memory_limit_bytes)}</span>
        </td>
        <td class="number">${bytes(query.journal_bytes)}</td>
      </tr>`;
  };
  const numbers = ['Rows', 'Packets lost', 'Memory', 'Journal'].map((name) => html`<th class="number">${name}</th>`);
  return html`
    <table class="plain">
      <thead><tr><th>Query</th><th>State</th>${numbers}</tr></thead>
      <tbody>${stats.queries.map(row)}</tbody>
    </table>`;
}

export const troublesOf = (query) =>
  [query.failure, query.journal_trouble, ...sinkTroubles(query).map((sink) => `${sink.sink}: ${sink.trouble}`)].filter(
    Boolean,
  );

export function HealthPage({ status }) {
  const { stats } = status;
  const history = useCaptureHistory();
  const troubles = stats.queries.flatMap((query) =>
    troublesOf(query).map(
      (text) => html`
    <${Notice} tone="warn"><a href="#/queries/${query.name}">${query.name}</a>: ${text.split('\n')[0]}<//>`,
    ),
  );
  return html`
    <div class="page">
      <header class="title">
        <h1>Capture health</h1>
        <span class="note">
          Up ${duration(Math.round(stats.seconds))} · capture threads: ${stats.threads} · offload: ${stats.offload}
        </span>
      </header>
      ${stats.problems.map((text) => html`<${Notice} tone=${isOver(text) ? 'idle' : 'warn'}>${text}<//>`)} ${troubles}
      <${Tiles} ...${status} />
      <div class="pair">
        <${Card} title="Packets a second" note="by interface"><${Chart} chart=${history.packets} height=${150} /><//>
        <${Card} title="Bits a second" note="by interface"><${Chart} chart=${history.bits} height=${150} /><//>
        <${Card} title="Lost a second" note="by cause">
          <${Chart} chart=${history.losses} height=${120} blank="Nothing lost in the last five minutes" />
        <//>
        <${Card} title="Lost in all" note="by the kernel, and by the queries that run now">
          <${Losses} stats=${stats} />
        <//>
      </div>
      <${Card} title="Queries"><${Queries} ...${status} /><//>
    </div>`;
}
