import { session } from '../data/session.js';
import { Notice, useAction } from '../parts/notices.js';
import { html, useRef } from '../ui.js';

export function SignIn() {
  const input = useRef();
  const action = useAction(async () => {
    const wrong = new Error('That is not a token of this server.');
    const token = input.current.value.trim();
    // A header could not carry anything else.
    if (!/^[!-~]+$/.test(token)) {
      throw wrong;
    }
    await session.signIn(token).catch((failure) => Promise.reject(failure.status === 401 ? wrong : failure));
  });
  return html`
    <form class="card sign-in" onSubmit=${action.run}>
      <h1 class="brand"><img src="icon.svg" alt="" />Tapscope</h1>
      <label>
        Token<input ref=${input} name="token" type="password" autocomplete="current-password" required autofocus />
      </label>
      ${action.notice || (session.farewell && html`<${Notice} tone="warn">${session.farewell}<//>`)}
      <button class="primary" disabled=${action.isBusy}>Sign in</button>
      <p class="muted">
        It is in the server's state directory: the file <code>token</code> or, just to look,${' '}
        <code>token-read-only</code>.
      </p>
    </form>`;
}
