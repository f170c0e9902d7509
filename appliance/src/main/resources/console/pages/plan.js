import { pathOf } from '../data/api.js';
import { session, useLoaded } from '../data/session.js';
import { Card, Empty } from '../parts/notices.js';
import { Diagram } from '../plan/diagram.js';
import { html, useRef } from '../ui.js';

/** Asks once for each query, and one at a time, so as to leave connections for the rest. */
async function plansOf(queries, known) {
  const plans = [];
  for (const { name, text } of queries) {
    plans.push(known.get(name + text) ?? (await session.call('GET', `${pathOf(name)}/plan`)));
    known.set(name + text, plans.at(-1));
  }
  return plans;
}

export function PlanPage({ status }) {
  const queries = status.stats.queries.filter((query) => query.schema.length > 0);
  const known = useRef(new Map());
  const plans = useLoaded(() => plansOf(queries, known.current), queries.map(({ name, text }) => name + text).join());
  return html`
    <div class="page">
      <header class="title"><h1>Running plan</h1></header>
      <${Card} class="whole-plan" title="Nodes"
        note="Rows in and out, over ten seconds. Click a node to see what it does.">
        ${
          status.stats.nodes.length === 0
            ? html`<${Empty} title="No nodes are running">Each query adds its low-level and high-level nodes here.<//>`
            : html`<${Diagram} status=${status} nodes=${status.stats.nodes} plans=${plans ?? []} />`
        }
      <//>
    </div>`;
}
