// What the table and the chart make of a query's shape.

/** A selection has a time to the nanosecond, and is charted by the second. */
const LEAST_SELECTION_STEP = 1;

export function layoutOf(query, plan) {
  const { schema, shape } = query;
  const names = (positions) => positions.map((position) => schema[position].name);
  const time = schema[shape.time_column]?.name ?? null;
  const isGrouped = time !== null && plan.nodes.some((node) => /^(partial )?aggregate/.test(node.text));
  return {
    columns: schema.map(({ name, type }, position) => ({ name, type, isMeasure: shape.measures.includes(position) })),
    time,
    isGrouped,
    unitSeconds: shape.unit_nanos / 1e9,
    step: Math.max(shape.window_nanos / 1e9, isGrouped && shape.window_nanos >= 1e6 ? 0 : LEAST_SELECTION_STEP),
    keys: names(shape.keys),
    measures: names(shape.measures),
    // A parameter that divides the time, here or in a query that it reads, may have given earlier rows another unit.
    hasDates: shape.unit_nanos <= 1e9 || (query.reads.length === 0 && !/(\/|>>)[\s(]*\$/.test(query.text)),
  };
}
