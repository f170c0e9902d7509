// Which nodes are drawn, and where.

function inputsOf(nodes) {
  const inputs = new Map(nodes.map((node) => [node.name, []]));
  nodes.forEach((node) => node.consumers.forEach((consumer) => inputs.get(consumer)?.push(node.name)));
  return inputs;
}

/** A query's nodes with all that feed them, also those that it shares with others. */
export function withInputs(nodes, query) {
  const inputs = inputsOf(nodes);
  const wanted = new Set(nodes.filter((node) => node.query === query).map((node) => node.name));
  wanted.forEach((name) => inputs.get(name).forEach((input) => wanted.add(input)));
  return nodes.filter((node) => wanted.has(node.name));
}

/**
 * Gives each node its `inputs`, a `rank` below them all, and a `lane`: that of an input that has no reader below it
 * yet, or else a new one beside its first.
 */
export function place(nodes) {
  const inputs = inputsOf(nodes);
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const placed = new Map();
  const lanes = [];
  function visit(name) {
    if (!placed.has(name)) {
      const above = inputs.get(name).map(visit);
      const own = { node: byName.get(name), inputs: above, rank: Math.max(-1, ...above.map(({ rank }) => rank)) + 1 };
      let lane = lanes.find((each) => above.includes(each.at(-1)));
      if (!lane) {
        const beside = lanes.findIndex((each) => each.includes(above[0]));
        lanes.splice(beside < 0 ? lanes.length : beside + 1, 0, (lane = []));
      }
      lane.push(own);
      placed.set(name, own);
    }
    return placed.get(name);
  }
  nodes.forEach((node) => visit(node.name));
  lanes.forEach((members, lane) => members.forEach((member) => (member.lane = lane)));
  return [...placed.values()];
}
