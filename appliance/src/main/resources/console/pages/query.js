// One running query: its results, settings and plan.
import { pathOf } from '../data/api.js';
import { session, useLoaded } from '../data/session.js';
import { saveDraft } from '../editor/draft.js';
import { grouped } from '../format.js';
import { toneOf } from '../parts/frame.js';
import { Card, Dot, Empty, Notice, useAction } from '../parts/notices.js';
import { Settings } from '../parts/settings.js';
import { Diagram } from '../plan/diagram.js';
import { place, withInputs } from '../plan/graph.js';
import { layoutOf } from '../rows/layout.js';
import { Results } from '../rows/results.js';
import { html, useState } from '../ui.js';
import { troublesOf } from './health.js';

function Title({ query, status }) {
  const [asks, ask] = useState(false);
  const drop = useAction(async () => {
    ask(false);
    await session.call('DELETE', pathOf(query.name));
    location.hash = '#/';
    await status.refresh();
  });
  const copy = () => saveDraft({ name: `${query.name}_2`, text: query.text, parameters: query.parameters });
  const buttons = asks
    ? html`<span>Drop it? Its journal stays.</span>
        <button class="danger" onClick=${drop.run}>Drop ${query.name}</button>
        <button onClick=${() => ask(false)}>Keep</button>`
    : html`<a class="button" href="#/new" onClick=${copy}>Edit a copy</a>
        <button onClick=${() => ask(true)} disabled=${drop.isBusy}>Drop</button>`;
  const links = (label, names) =>
    names.length > 0 && html` · ${label} ${names.map((name) => html` <a href="#/queries/${name}">${name}</a>`)}`;
  const reads = query.reads.filter((read) => status.stats.queries.some(({ name }) => name === read));
  return html`
    <header class="title">
      <h1>${query.name}</h1>
      <span class="note">
        <${Dot} tone=${toneOf(query)} /> ${query.state}
        ${links('reads', reads)}${links('read by', query.consumers)}
      </span>
      <div class="tools">${!status.readOnly && buttons}</div>
    </header>
    ${drop.notice}`;
}

function Sinks({ sinks }) {
  const entry = ({ sink, position, behind, lost, trouble }) => html`
    <li>
      <${Dot} tone=${trouble ? 'bad' : lost > 0 ? 'warn' : 'good'} /> <code>${sink}</code>
      <p class="caption">At row ${grouped(position)} · ${grouped(behind)} behind · ${grouped(lost)} lost</p>
    </li>`;
  return html`<${Card} title="Sinks"><ul class="sinks">${sinks.map(entry)}</ul><//>`;
}

function Query({ query, status }) {
  const isCompiled = query.shape !== null;
  const plan = useLoaded(async () => isCompiled && session.call('GET', `${pathOf(query.name)}/plan`), isCompiled);
  const nodes = withInputs(status.stats.nodes, query.name);
  const diagram =
    nodes.length > 0 &&
    html`
    <${Card} title="Plan"><${Diagram} status=${status} nodes=${nodes} plans=${plan ? [plan] : []} /><//>`;
  const results =
    plan &&
    isCompiled &&
    html`
    <${Results} key=${JSON.stringify(query.shape)} query=${query} layout=${layoutOf(query, plan)} />`;
  const isNarrow = place(nodes).every(({ lane }) => lane === 0);
  return html`
    <div class="page query">
      <${Title} query=${query} status=${status} />
      ${troublesOf(query).map((text) => html`<${Notice} tone="bad">${text}<//>`)}
      <div class="beside">
        <div class="stack">
          ${results}
          <${Card} title="GSQL"><pre>${query.text}</pre><//>
          ${!isNarrow && diagram}
        </div>
        <div class="stack">
          ${isCompiled && html`<${Settings} query=${query} status=${status} />`}
          ${query.sinks?.length > 0 && html`<${Sinks} sinks=${query.sinks} />`}
          ${isNarrow && diagram}
        </div>
      </div>
    </div>`;
}

export function QueryPage({ status, name }) {
  const query = status.stats.queries.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return query
    ? html`<${Query} key=${query.text} query=${query} status=${status} />`
    : html`<${Empty} title="There is no query named ${name}">It may have been dropped.<//>`;
}
