// The running plan from the top down: the NIC, the low-level nodes, the ring and the high-level nodes.
import { lostBy } from '../data/health.js';
import { brief, bytes, perSecond, percent } from '../format.js';
import { Meter } from '../parts/notices.js';
import { html, useState } from '../ui.js';
import { place } from './graph.js';

const [LANE, WIDTH, HEIGHT, RANK] = [284, 268, 46, 58];
const [LOW_TOP, RING_TOP, HIGH_TOP] = [88, 146, 202];
const NIC = ' NIC';

const leftOf = ({ lane }) => lane * LANE;
const topOf = ({ rank }) => (rank === 0 ? LOW_TOP : HIGH_TOP + (rank - 1) * RANK);

/** It goes down its own lane, and crosses over just above its reader. */
function edge(from, to) {
  const [x, toX, y] = [leftOf(from) + WIDTH / 2, leftOf(to) + WIDTH / 2, topOf(to)];
  return `M${x} ${topOf(from) + HEIGHT}V${y - 6}H${toX}V${y}`;
}

function Box({ level, title, name, flow, extra, losses, style, isChosen, choose }) {
  const lost = losses
    .filter(([count]) => count > 0)
    .map(([count, what]) => `${brief(count)} ${what}`)
    .join(', ');
  return html`
    <button class="node ${level} ${lost ? 'losing' : ''}" style=${style} aria-pressed=${isChosen} onClick=${choose}>
      <b>${title}</b><span class="name" title=${name}>${name}</span>
      <span>${flow}</span><span class=${lost ? 'bad' : 'muted'} title=${lost}>${lost || extra}</span>
    </button>`;
}

function describeNic({ stats, rates }) {
  return {
    title: 'NIC',
    name: stats.offload === 'none' ? 'no offload' : `${stats.offload} offload`,
    flow: `${perSecond(rates.total('packets'))} → ${perSecond(rates.total('packets_to_host'))} to the host`,
    losses: [[stats.kernel_drops + (stats.card_drops ?? 0), 'dropped']],
    text: stats.placement || 'Every packet goes to the capture threads.',
  };
}

function describe(node, step, rates) {
  const isOutput = /#out\d+$/.test(node.name);
  const rate = (key) => perSecond(rates.node(node, key));
  const latency =
    node.latency_nanos && `a batch takes ${brief(node.latency_nanos.p99 / 1e6)} ms at the 99th percentile\n`;
  return {
    title: isOutput ? 'journal' : (step?.text.match(/^.*?(?= of |,|$)/m)[0] ?? 'node'),
    name: isOutput ? node.query : node.name,
    flow: isOutput ? rate('rows_in') : `${rate('rows_in')} → ${rate('rows_out')}`,
    extra:
      node.backlog_bytes > 0
        ? `${bytes(node.backlog_bytes)} waiting`
        : node.memory_bytes > 0 && bytes(node.memory_bytes),
    losses: [
      [lostBy(node), 'lost'],
      [node.given_up, 'given up'],
    ],
    text:
      `${step?.text.replace(/^ +/gm, '') ?? ''}${latency ?? ''}` +
      `${brief(node.rows_in)} rows in, ${brief(node.rows_out)} out, ` +
      `${brief(node.evictions)} evicted, ${bytes(node.spilled_bytes)} spilled\n` +
      `${brief(node.ring_drops)} ring drops, ${brief(node.shed)} shed, ${brief(node.late)} late`,
  };
}

export function Diagram({ status, nodes, plans }) {
  const [chosen, setChosen] = useState(null);
  const steps = new Map(plans.flatMap((plan) => plan.nodes.map((step) => [step.name, step])));
  const placed = place(nodes);
  const width = Math.max(...placed.map(leftOf)) + WIDTH;
  const height = Math.max(HIGH_TOP, ...placed.map(topOf)) + HEIGHT;
  const boxes = [
    { key: NIC, level: 'nic', style: { left: 0, top: 0, width: WIDTH }, ...describeNic(status) },
    ...placed.map((at) => ({
      key: at.node.name,
      level: at.node.level,
      style: { left: leftOf(at), top: topOf(at), width: WIDTH },
      ...describe(at.node, steps.get(at.node.name), status.rates),
    })),
  ];
  const edges = placed.flatMap((at) =>
    at.rank === 0
      ? `M${WIDTH / 2} ${HEIGHT}v10H${leftOf(at) + WIDTH / 2}V${LOW_TOP}`
      : at.inputs.map((input) => edge(input, at)),
  );
  const detail = boxes.find(({ key }) => key === chosen);
  const fill = status.stats.ring_fill;
  return html`
    <div class="diagram">
      <div style=${{ width, height }}>
        <svg width=${width} height=${height} aria-hidden="true"><path d=${edges.join('')} /></svg>
        <h3 class="level-low" style=${{ top: LOW_TOP - 20 }}>Low level</h3>
        <div class="ring" style=${{ top: RING_TOP }}>
          Ring <${Meter} label="Ring fill" share=${fill} /> ${percent(fill)} full
        </div>
        <h3 class="level-high" style=${{ top: HIGH_TOP - 20 }}>High level</h3>
        ${boxes.map(
          (box) => html`
          <${Box} ...${box} isChosen=${box === detail} choose=${() => setChosen(box === detail ? null : box.key)} />`,
        )}
      </div>
    </div>
    ${
      detail &&
      html`
      <aside class="card detail">
        <header><h2>${detail.title}</h2><span class="note">${detail.name}</span>
          <div class="tools"><button class="quiet" onClick=${() => setChosen(null)}>Close</button></div></header>
        <pre>${detail.text}</pre>
      </aside>`
    }`;
}
