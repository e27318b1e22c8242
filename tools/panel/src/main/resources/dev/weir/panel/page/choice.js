// The query, column and key that the viewer has chosen. They live in the address, so a reload or a link keeps them.

const read = () => new URLSearchParams(location.hash.slice(1));

/** @param {'query'|'column'|'key'} name */
export const chosen = (name) => read().getAll(name);

/** @param {'query'|'column'|'key'} name @param {string[]} values */
export function choose(name, values) {
  const all = name === 'query' ? new URLSearchParams() : read();
  all.delete(name);
  for (const value of values) all.append(name, value);
  history.replaceState(null, '', `#${all}`);
}
