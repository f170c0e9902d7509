// Requests to the HTTP API, from the page and from its worker.

const ROOT = new URL('../api/v1', import.meta.url).href;

/** Its status is 0 if there was no answer. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function send(token, method, path, { body, signal } = {}) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(ROOT + path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal(0, 'The server does not answer.');
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.error ?? `The server answered with status ${response.status}.`);
  }
  return response;
}

export const pathOf = (query) => `/queries/${encodeURIComponent(query)}`;

export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** Integers that a double would round, such as timestamps, become BigInts. */
export function parseExactly(json) {
  const exactly = (_, value, { source = '' } = {}) => (/^-?\d{16,}$/.test(source) ? BigInt(source) : value);
  return JSON.parse(json, /\d{16}/.test(json) ? exactly : undefined);
}
