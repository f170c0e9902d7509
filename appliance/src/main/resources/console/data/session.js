// The token. It lasts as long as the tab and is no cookie, so no other site can make the browser send it.
import { useEffect, useState } from '../ui.js';
import { send } from './api.js';

class Session extends EventTarget {
  token = sessionStorage.getItem('token');
  farewell = '';

  async signIn(token) {
    await send(token, 'GET', '/queries');
    sessionStorage.setItem('token', token);
    this.#become(token, '');
  }

  signOut(farewell = '') {
    sessionStorage.clear();
    this.#become(null, farewell);
  }

  async call(method, path, body) {
    const response = await send(this.token, method, path, { body });
    return response.status === 204 ? null : response.json();
  }

  #become(token, farewell) {
    Object.assign(this, { token, farewell });
    this.dispatchEvent(new Event('change'));
  }
}

export const session = new Session();

/** What `load` gives, or null until then. It is tried again until it succeeds or the `key` changes. */
export function useLoaded(load, key) {
  const [loaded, setLoaded] = useState(null);
  useEffect(() => {
    let wanted = true;
    const attempt = () =>
      wanted &&
      load().then(
        (value) => wanted && setLoaded(value),
        () => setTimeout(attempt, 2000),
      );
    attempt();
    return () => (wanted = false);
  }, [key]);
  return loaded;
}
