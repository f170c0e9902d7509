// Writes a query, or takes a ready one, and starts it.
import { session, useLoaded } from '../data/session.js';
import { loadDraft, requestOf, saveDraft } from '../editor/draft.js';
import { Editor } from '../editor/editor.js';
import { Card, Notice, useAction } from '../parts/notices.js';
import { html, useEffect, useState } from '../ui.js';

const TYPING_MILLIS = 350;

/** The server's verdict on this very draft, or null while there is none. */
function useCheck(draft, serverKey) {
  const [checked, setChecked] = useState({});
  useEffect(() => {
    let wanted = draft.text.trim() !== '';
    const timer = setTimeout(async () => {
      const check = async () => session.call('POST', '/check', requestOf(draft));
      const verdict =
        wanted && (await check().catch(({ message }) => ({ queries: [], mistake: { message, line: null } })));
      if (wanted) {
        setChecked({ draft, verdict });
      }
    }, TYPING_MILLIS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [draft, serverKey]);
  return { verdict: checked.verdict, isFresh: checked.draft === draft };
}

function ReadyQueries({ take }) {
  const all = useLoaded(() => session.call('GET', '/ready-queries')) ?? [];
  const [filter, setFilter] = useState('');
  const shown = all.filter(({ name, purpose }) => `${name} ${purpose}`.toLowerCase().includes(filter.toLowerCase()));
  const search = html`
    <input type="search" aria-label="Search the ready queries" placeholder="Search"
      onInput=${(event) => setFilter(event.target.value)} />`;
  const entry = (ready) => html`
    <li key=${ready.name}>
      <button onClick=${() => take(ready)}><b>${ready.name}</b><span>${ready.purpose}</span></button>
    </li>`;
  return html`
    <${Card} class="ready" title="Ready queries" tools=${search}>
      <ul>${shown.map(entry)}</ul>
      ${all.length > 0 && shown.length === 0 && html`<p class="caption">None has these words.</p>`}
    <//>`;
}

function Explanation({ plan, isFresh }) {
  const column = ({ name, type }) => html`<li><code>${name}</code> <span class="muted">${type}</span></li>`;
  const step = ({ name, level, text }) =>
    html`<pre><b class="level-${level}">${level}-level ${name}</b>: ${text}</pre>`;
  return html`
    <${Card} class="explanation ${isFresh ? '' : 'stale'}" title="Plan of ${plan.name}">
      <ul class="columns">${plan.schema.map(column)}</ul>
      ${plan.nodes.map(step)}
    <//>`;
}

function Verdict({ verdict, isFresh }) {
  const { mistake } = verdict;
  const place = mistake?.line && html`<b>Line ${mistake.line}, column ${mistake.column}: </b>`;
  return html`
    <div class=${isFresh ? '' : 'stale'}>
      <${Notice} tone=${mistake ? 'bad' : 'good'}>${place}${mistake?.message ?? 'It compiles, and can start.'}<//>
    </div>`;
}

export function NewQueryPage({ status }) {
  const [draft, setDraft] = useState(loadDraft);
  const change = (part) => setDraft((old) => ({ ...old, ...part }));
  const { queries } = status.stats;
  const { verdict, isFresh } = useCheck(draft, [status.trouble, ...queries.map(({ name }) => name)].join());
  const start = useAction(async () => {
    const { names } = await session.call('POST', '/queries', requestOf(draft));
    await status.refresh();
    location.hash = `#/queries/${names.at(-1)}`;
    saveDraft({});
  });
  useEffect(() => {
    saveDraft(draft);
    start.reset();
  }, [draft]);
  const field = (key, label, placeholder) => html`
    <label>${label}<input name=${key} value=${draft[key]} placeholder=${placeholder} spellcheck=${false}
      onInput=${(event) => change({ [key]: event.target.value })} /></label>`;
  const hasVerdict = verdict && draft.text.trim() !== '';
  const showsVerdict = hasVerdict && (verdict.mistake || !start.failure);
  const take = ({ name, text }) =>
    change({ name: name.replaceAll('-', '_'), text, parameters: '', source: Date.now() });
  return html`
    <div class="page">
      <header class="title">
        <h1>New query</h1><span class="note">Ctrl-Space completes, and Ctrl-Enter starts.</span>
      </header>
      <div class="beside">
        <div class="stack">
          <section class="card writing">
            <${Editor} text=${draft.text} onText=${(text) => change({ text })}
              onStart=${() => start.isBusy || start.run()} source=${draft.source}
              mistake=${isFresh ? verdict.mistake : null}
              queries=${queries} />
            ${isFresh && verdict.mistake ? null : start.notice}
            ${showsVerdict && html`<${Verdict} verdict=${verdict} isFresh=${isFresh} />`}
            <form onSubmit=${start.run} autocomplete="off">
              ${field('name', 'Name', 'optional')} ${field('parameters', 'Parameters', 'port=443 seconds=10')}
              <button class="primary" disabled=${start.isBusy || draft.text.trim() === ''}>Start</button>
            </form>
          </section>
          ${hasVerdict && verdict.queries.map((plan) => html`<${Explanation} plan=${plan} isFresh=${isFresh} />`)}
        </div>
        <${ReadyQueries} take=${take} />
      </div>
    </div>`;
}
