// What stays around every page: the state of capture, and the way to each query.
import { isTroubled, lostBy, verdictOf } from '../data/health.js';
import { session } from '../data/session.js';
import { brief, percent } from '../format.js';
import { html } from '../ui.js';
import { Dot } from './notices.js';
import { toggleTheme } from './theme.js';

export const toneOf = (query) =>
  query.failure ? 'bad' : isTroubled(query) ? 'warn' : query.state === 'running' ? 'good' : 'idle';

export const bitRate = (rates) => (rates.total('bytes') === null ? null : 8 * rates.total('bytes'));

export function Header({ status }) {
  const { stats, rates, readOnly, trouble } = status;
  const { tone, text } = verdictOf(status);
  return html`
    <header class="top">
      <a class="brand" href="#/"><img src="icon.svg" alt="" />Tapscope</a>
      <a class="verdict ${tone}" href="#/" role="status"><${Dot} tone=${tone} />${text}</a>
      <div class="vitals">
        ${
          stats &&
          !trouble &&
          html`
          <span><b>${brief(rates.total('packets'))}</b> packets/s</span>
          <span><b>${brief(bitRate(rates))}</b> bit/s</span>
          <span><b>${brief(lostBy(stats))}</b> lost</span>
          <span>ring <b>${percent(stats.ring_fill)}</b></span>`
        }
      </div>
      ${stats && readOnly && html`<span class="badge">Read-only</span>`}
      <button class="quiet" onClick=${toggleTheme}>Theme</button>
      <button class="quiet" onClick=${() => session.signOut()}>Sign out</button>
    </header>`;
}

export function Navigation({ status: { stats, readOnly }, place }) {
  const link = (to, content) =>
    html`<a key=${to} href="#/${to}" aria-current=${to === place ? 'page' : 'false'}>${content}</a>`;
  const entry = (query) =>
    link(
      `queries/${query.name}`,
      html`
    <${Dot} tone=${toneOf(query)} /><span class="name" title=${query.name}>${query.name}</span>
    <small title="Rows so far">${query.state === 'running' ? brief(query.next_position) : query.state}</small>`,
    );
  return html`
    <nav>
      ${link('', 'Capture health')} ${link('plan', 'Running plan')} ${!readOnly && link('new', 'New query')}
      <h2>Queries</h2>
      ${stats?.queries.map(entry)} ${stats?.queries.length === 0 && html`<p class="muted">None yet</p>`}
    </nav>`;
}
