// Filters and sorts rows for the table.

/** Text that sorts as the address does, with IPv4 first. */
function addressKey(address) {
  if (!address.includes(':')) {
    return `4${address
      .split('.')
      .map((part) => part.padStart(3, '0'))
      .join('')}`;
  }
  const [head, tail = ''] = address.split('::').map((half) =>
    half
      .split(':')
      .map((part) => part.padStart(4, '0'))
      .join(''),
  );
  return `6${head.padEnd(32 - tail.length, '0')}${tail}`;
}

/** NULL comes last in both directions. */
function sorted(rows, { name, type }, direction) {
  const keyOf = (value) => (type === 'ip' ? addressKey(value) : value);
  return rows
    .filter((row) => row[name] !== null)
    .map((row) => ({ row, key: keyOf(row[name]) }))
    .sort((a, b) => (a.key < b.key ? -direction : a.key > b.key ? direction : 0))
    .map(({ row }) => row)
    .concat(rows.filter((row) => row[name] === null));
}

export function arrange(rows, columns, { filter, sortColumn, direction }) {
  const wanted = filter.toLowerCase();
  const matches = (row) =>
    columns.some(({ name }) =>
      String(row[name] ?? '')
        .toLowerCase()
        .includes(wanted),
    );
  const kept = wanted ? rows.filter(matches) : rows;
  return sortColumn === null ? kept : sorted(kept, columns[sortColumn], direction);
}
