// A table of any length, of which only the rows in sight are elements.
import { dateAndTime, grouped } from '../format.js';
import { html, useEffect, useRef } from '../ui.js';

const ROW_PIXELS = 26;
const SPARE_ROWS = 20;

const MOST_COLUMN_CHARACTERS = 60;
const MOST_CELL_CHARACTERS = 2000;

function textOf(value, column, { time, hasDates, unitSeconds, isGrouped }) {
  if (value !== null && column.name === time && hasDates) {
    const millis = Math.floor(Number(value) * unitSeconds * 1000 + 1e-3);
    return dateAndTime(millis / 1000) + (unitSeconds < 1 ? `.${String(millis % 1000).padStart(3, '0')}` : '');
  }
  // A number of a selection may be a port, which should have no commas.
  const isAmount = column.isMeasure && (isGrouped || column.type === 'float');
  return value === null ? 'NULL' : isAmount ? grouped(value) : String(value).slice(0, MOST_CELL_CHARACTERS);
}

function Heading({ column, position, view, change }) {
  const direction = view.sortColumn === position ? view.direction : 0;
  const first = column.isMeasure ? -1 : 1;
  // A third click gives the query's own order back.
  const sort = () =>
    change({ sortColumn: direction === -first ? null : position, direction: direction ? -direction : first });
  return html`
    <div role="columnheader" class=${column.isMeasure ? 'number' : ''}
      aria-sort=${['descending', 'none', 'ascending'][direction + 1]}>
      <button onClick=${sort} title=${column.type}>${column.name}</button>
    </div>`;
}

export function Table({ layout, table, view, change }) {
  const box = useRef();
  const widths = useRef(layout.columns.map(({ name }) => name.length + 2));

  function look() {
    const { scrollTop, clientHeight } = box.current;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    change({ first, count: Math.ceil(clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS });
  }
  useEffect(() => {
    const observer = new ResizeObserver(() => box.current && look());
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => void (box.current.scrollTop = 0), [view.mode, view.filter, view.sortColumn, view.direction]);

  const texts = table.rows.map((row) => row.map((value, i) => textOf(value, layout.columns[i], layout)));
  // Columns only widen, so that they keep still.
  widths.current = widths.current.map((width, i) =>
    Math.max(width, ...texts.map((row) => Math.min(row[i].length, MOST_COLUMN_CHARACTERS))),
  );
  const columns = {
    gridTemplateColumns: widths.current.map((width) => `minmax(${width + 4}ch, ${width + 4}fr)`).join(' '),
  };
  const cell = (value, text, i) => html`
    <div role="cell" class="${layout.columns[i].isMeasure ? 'number' : ''} ${value === null ? 'null' : ''}"
      title=${String(value ?? '').slice(0, MOST_CELL_CHARACTERS)}>${text}</div>`;
  const below = table.matching - table.first - table.rows.length;
  return html`
    <div class="grid" role="table" aria-rowcount=${table.matching + 1} tabindex="0" ref=${box} onScroll=${look}>
      <div role="row" class="head" style=${columns}>
        ${layout.columns.map((column, position) => html`<${Heading} ...${{ column, position, view, change }} />`)}
      </div>
      <div role="rowgroup" style=${{ paddingTop: table.first * ROW_PIXELS, paddingBottom: below * ROW_PIXELS }}>
        ${table.rows.map(
          (row, at) => html`
          <div role="row" aria-rowindex=${table.first + at + 2} style=${columns}>
            ${row.map((value, i) => cell(value, texts[at][i], i))}
          </div>`,
        )}
      </div>
    </div>`;
}
