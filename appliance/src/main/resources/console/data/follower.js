// Follows a query's rows through outages and restarts, with none missed or repeated unless it says so.
import { parseExactly, pathOf, send, sleep } from './api.js';

const RETRY_MILLIS = 1000;

/** EventSource cannot send a token, so the events are read here. It gives those of each chunk together. */
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split('\n\n');
    rest = blocks.pop();
    yield blocks.map((block) => {
      const event = {};
      for (const line of block.split('\n')) {
        const colon = line.indexOf(':');
        event[line.slice(0, colon)] = line.slice(colon + 2);
      }
      return event;
    });
  }
}

export class Follower {
  #stopper;
  #position;
  #loadedAt = Infinity;

  /**
   * Starts at most `backlog` rows back. `accept` takes arrays of rows, also empty ones. `skip` is told how many rows
   * it will not get before the next, and whether those are the history from before its start.
   */
  constructor(token, name, backlog, { accept, skip }) {
    Object.assign(this, { token, name, backlog, accept, skip });
  }

  /** Whether it has the rows that there were at its start. */
  get isLoaded() {
    return this.#position >= this.#loadedAt;
  }

  async start() {
    this.stop();
    const { signal } = (this.#stopper = new AbortController());
    while (!signal.aborted) {
      // The page's own polling reports an outage.
      await this.#read(signal).catch(() => {});
      await sleep(RETRY_MILLIS);
    }
  }

  stop() {
    this.#stopper?.abort();
  }

  /** A browser that cannot keep up shows the present, and not an ever older past. */
  catchUp(nextPosition) {
    if (!this.#stopper?.signal.aborted && nextPosition - this.#position > 4 * this.backlog) {
      this.start();
    }
  }

  async #read(signal) {
    const {
      queries: [query],
    } = await (await send(this.token, 'GET', pathOf(this.name), { signal })).json();
    const oldest = Math.max(query.first_position, query.next_position - this.backlog);
    const isNew = !(this.#position <= query.next_position);
    if (isNew || this.#position < oldest) {
      this.skip(isNew ? oldest : oldest - this.#position, isNew);
      this.#position = oldest;
      this.#loadedAt = isNew ? query.next_position : this.#loadedAt;
    }
    const response = await send(this.token, 'GET', `${pathOf(this.name)}/rows?from=${this.#position}`, { signal });
    for await (const events of eventsOf(response)) {
      signal.throwIfAborted();
      this.#take(events);
    }
  }

  #take(events) {
    let rows = [];
    for (const { id, data } of events.filter((event) => event.id)) {
      // The ids jump where rows have left the journal.
      const missed = Number(id) - this.#position - (data ? 1 : 0);
      if (missed > 0) {
        this.accept(rows);
        this.skip(missed, false);
        rows = [];
      }
      this.#position = Number(id);
      if (data) {
        rows.push(parseExactly(data));
      }
    }
    this.accept(rows);
  }
}
