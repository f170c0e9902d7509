// A running query's parameters and budget, changed in place.
import { pathOf } from '../data/api.js';
import { session } from '../data/session.js';
import { bytes } from '../format.js';
import { html, useState } from '../ui.js';
import { Card, Meter, useAction } from './notices.js';

const MIB = 2 ** 20;

/** Shows the server's `values` until the user types, and saves just those that were typed. */
function Fields({ values, labelOf, isFixed, save, kind, input }) {
  const [typed, setTyped] = useState({});
  const action = useAction(async () => {
    await save(typed);
    setTyped({});
  });
  const type = (name) => (event) => {
    setTyped((old) => ({ ...old, [name]: event.target.value }));
    action.reset();
  };
  const field = ([name, value]) => html`
    <label key=${name}>
      <span>${labelOf(name)}</span>
      ${
        isFixed
          ? html`<output>${value}</output>`
          : html`<input ...${input} name=${name} value=${Object.hasOwn(typed, name) ? typed[name] : value}
              onInput=${type(name)} />`
      }
    </label>`;
  const undo = () => (setTyped({}), action.reset());
  return html`
    <form class="fields ${kind}" onSubmit=${action.run} autocomplete="off">
      ${Object.entries(values).map(field)} ${action.notice}
      ${
        Object.keys(typed).length > 0 &&
        html`
        <div class="buttons">
          <button type="button" onClick=${undo}>Cancel</button>
          <button class="primary" disabled=${action.isBusy}>Apply</button>
        </div>`
      }
      ${action.isDone && html`<p class="done" role="status">In force</p>`}
    </form>`;
}

export function Settings({ query, status }) {
  const isFixed = status.readOnly;
  const patch = (path, body) => session.call('PATCH', pathOf(query.name) + path, body).then(status.refresh);
  const spilled = status.stats.nodes.reduce(
    (total, node) => total + (node.query === query.name ? node.spilled_bytes : 0),
    0,
  );
  return html`
    <${Card} title="Settings">
      <${Fields} kind="parameters" values=${query.parameters} labelOf=${(name) => html`<code>${`$${name}`}</code>`}
        isFixed=${isFixed} input=${{ spellcheck: false }} save=${(typed) => patch('/parameters', typed)} />
      <${Fields} kind="budget" values=${{ memory: Math.round((10 * query.memory_limit_bytes) / MIB) / 10 }}
        labelOf=${() => 'Memory, MiB'} isFixed=${isFixed}
        input=${{ type: 'number', min: 1, step: 'any', required: true }}
        save=${({ memory }) => patch('', { memory_limit_bytes: Math.round(memory * MIB) })} />
      <${Meter} label="Memory in use" share=${query.memory_bytes / query.memory_limit_bytes || 0} />
      <p class="caption">
        ${[
          `${bytes(query.memory_bytes)} in use`,
          spilled > 0 && `${bytes(spilled)} spilled`,
          `journal ${bytes(query.journal_bytes)}`,
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
    <//>`;
}
