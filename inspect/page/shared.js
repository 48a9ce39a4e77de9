// What the parts of the page have in common.

export const shared = {
  state: null, // the answer of api/state
  world: null, // the answer of api/world
  filter: {with: [], without: []},
  entity: '', // the selected one
  cell: null, // likewise: {x, y, index, shape}
};

const listeners = {state: [], world: [], filter: [], selection: [], edit: []};

export const on = (topic, listener) => listeners[topic].push(listener);

export function announce(topic, changes = {}) {
  Object.assign(shared, changes);
  listeners[topic].forEach(listener => listener());
}

export const select = (entity, cell = null) => announce('selection', {entity, cell});
