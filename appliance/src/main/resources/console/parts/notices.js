// The small pieces that every page is made of.
import { html, useState } from '../ui.js';

export const Card = ({ title, note, tools, children, class: kind = '' }) => html`
  <section class="card ${kind}">
    <header><h2>${title}</h2><span class="note">${note}</span><div class="tools">${tools}</div></header>
    ${children}
  </section>`;

export const Empty = ({ title, children }) => html`<div class="empty"><h3>${title}</h3><div>${children}</div></div>`;

export const Notice = ({ tone, children }) =>
  html`<div class="notice ${tone}" role=${tone === 'good' ? 'status' : 'alert'}>${children}</div>`;

export const Dot = ({ tone }) => html`<i class="dot ${tone}" />`;

export const Meter = ({ share, label }) =>
  html`<meter aria-label=${label} value=${share} low="0.5" high="0.9" optimum="0" />`;

/** Gives a handler that runs `act`, whether that is under way, and its refusal. */
export function useAction(act) {
  const [state, setState] = useState({});
  async function run(event) {
    event?.preventDefault();
    setState({ isBusy: true });
    try {
      await act();
      setState({ isDone: true });
    } catch (failure) {
      setState({ failure: failure.message });
    }
  }
  const notice = state.failure && html`<${Notice} tone="bad">${state.failure}<//>`;
  return { ...state, run, notice, reset: () => setState({}) };
}
