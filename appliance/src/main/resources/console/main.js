// Chooses the page by the address, and puts the frame around it.
import { session } from './data/session.js';
import { useStatus } from './data/status.js';
import { HealthPage } from './pages/health.js';
import { NewQueryPage } from './pages/new-query.js';
import { PlanPage } from './pages/plan.js';
import { QueryPage } from './pages/query.js';
import { SignIn } from './pages/sign-in.js';
import { Header, Navigation } from './parts/frame.js';
import { Empty, Notice } from './parts/notices.js';
import { html, render, useErrorBoundary, useWatched } from './ui.js';

function Page({ place, status }) {
  const [fault] = useErrorBoundary();
  const [page, name] = place.split('/');
  if (fault) {
    return html`<${Notice} tone="bad">This page has failed: ${String(fault)}. Reload to try again.<//>`;
  }
  if (page === 'queries') {
    return html`<${QueryPage} status=${status} name=${name ?? ''} />`;
  }
  const Chosen = page === 'plan' ? PlanPage : page === 'new' && !status.readOnly ? NewQueryPage : HealthPage;
  return html`<${Chosen} status=${status} />`;
}

function Console() {
  const place = useWatched(window, 'hashchange', () => location.hash.slice(2));
  const status = useStatus();
  return html`
    <div class="console ${status.trouble ? 'offline' : ''}">
      <${Header} status=${status} />
      <${Navigation} status=${status} place=${place} />
      <main>
        ${
          status.stats
            ? html`<${Page} key=${place} place=${place} status=${status} />`
            : html`<${Empty} title="Waiting for the server">${status.trouble}<//>`
        }
      </main>
    </div>`;
}

function App() {
  const token = useWatched(session, 'change', () => session.token);
  return token ? html`<${Console} />` : html`<${SignIn} />`;
}

render(html`<${App} />`, document.body.appendChild(document.createElement('div')));
