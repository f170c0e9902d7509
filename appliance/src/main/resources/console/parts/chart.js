// A time chart, with a legend that has the values under the pointer or else the last.
import { brief, clock, dateAndTime } from '../format.js';
import uPlot from '../lib/uplot/uPlot.esm.js';
import { html, useEffect, useRef, useState, useWatched } from '../ui.js';
import { colour } from './theme.js';

const SLOTS = [0, 1, 2, 3, 4, 5];

function optionsOf(height, point) {
  const axis = {
    stroke: () => colour('muted'),
    font: `11px ${colour('sans')}`,
    ticks: { show: false },
    grid: { stroke: () => colour('line'), width: 1 },
  };
  const times = (_, ticks, __, ___, step) =>
    ticks.map((tick) => (step >= 86_400 ? dateAndTime(tick).slice(0, 10) : clock(tick)));
  const line = (slot) => ({
    stroke: () => colour(`series-${slot}`),
    width: 1.6,
    // A value between two gaps has no line.
    points: { show: false, size: 5, fill: () => colour(`series-${slot}`), filter: (plot, i) => lonely(plot.data[i]) },
  });
  return {
    width: 0,
    height,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 7 } },
    scales: {
      // It would give a single time a span of years.
      x: { range: ({ data: [own] }) => [own.length > 1 ? own[0] : (own[0] ?? 0) - 60, own.at(-1) ?? 0] },
      y: { range: (_, low, high) => [Math.min(0, 1.1 * low), high > 0 ? 1.1 * high : 1] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 28, space: 90, values: times },
      { ...axis, size: 50, values: (_, ticks) => ticks.map(brief) },
    ],
    series: [{}, ...SLOTS.map(line)],
    hooks: { setCursor: [(plot) => point(plot.data[0]?.[plot.cursor.idx] ?? null)] },
  };
}

const lonely = (values) =>
  [...values.keys()].filter((i) => values[i] !== null && (values[i - 1] ?? values[i + 1] ?? null) === null);

/** A series keeps its colour while it stays in the chart. */
function seated(labels, series) {
  const wanted = series.slice(0, SLOTS.length).map(({ label }) => label);
  const newcomers = wanted.filter((label) => !labels.includes(label));
  return SLOTS.map((slot) => (wanted.includes(labels[slot]) ? labels[slot] : newcomers.shift()));
}

/** Breaks the lines where windows are missing. */
function dataOf({ times, step, series }, labels) {
  const places = times.flatMap((time, i) => (time - times[i - 1] > 1.5 * step ? [-i, i] : [i]));
  const valuesOf = (label) => series.find((own) => own.label === label)?.values ?? [];
  return [
    places.map((i) => (i < 0 ? times[-i] - step : times[i])),
    ...labels.map(valuesOf).map((values) => places.map((i) => values[i] ?? null)),
  ];
}

/** A `chart` has `times`, the `step` between them, and `series`, each with a `label` and `values`. */
export function Chart({ chart = { times: [], series: [] }, height, blank = 'Nothing to draw' }) {
  const [box, plot, labels] = [useRef(), useRef(), useRef([])];
  const [pointed, point] = useState(null);
  const theme = useWatched(document.documentElement, 'theme', () => document.documentElement.dataset.theme);
  labels.current = seated(labels.current, chart.series);

  useEffect(() => {
    const own = (plot.current = new uPlot(optionsOf(height, point), dataOf(chart, labels.current), box.current));
    const observer = new ResizeObserver(([entry]) => own.setSize({ width: entry.contentRect.width, height }));
    observer.observe(box.current);
    return () => {
      observer.disconnect();
      own.destroy();
    };
  }, [theme]);
  useEffect(() => plot.current.setData(dataOf(chart, labels.current)), [chart]);

  const isBlank = chart.times.length === 0 || chart.series.length === 0;
  const at = pointed === null ? chart.times.length - 1 : chart.times.indexOf(pointed);
  const entry = ({ label, values }) => html`
    <li title=${label}>
      <i class="swatch series-${labels.current.indexOf(label)}" /><bdi>${label}</bdi><b>${brief(values[at] ?? null)}</b>
    </li>`;
  return html`
    <figure class="chart ${isBlank ? 'blank' : ''}">
      ${isBlank && html`<figcaption>${blank}</figcaption>`}
      <div key="plot" ref=${box} style=${{ height }} />
      <ul class="legend">
        ${at >= 0 && html`<li class="muted">${clock(chart.times[at])}</li>`}
        ${chart.series.slice(0, SLOTS.length).map(entry)}
      </ul>
    </figure>`;
}
