// The sources and the latest rows.
import {make, rebuild, setText} from './dom.js';
import {count, instant} from './words.js';
/** @import {Source, State} from './types.js' */

/** @param {Source} source @param {State} state */
function sourceRow(source, state) {
  const name = make('td', '', source.name);
  if (source.stream !== '') name.append(make('span', 'tag', source.stream));
  if (source.name === state.slowest && state.sources.length > 1) name.append(make('span', 'tag slowest', 'holds back'));
  if (source.status !== 'active') name.append(make('span', 'tag', source.status));
  const followsClock = state.slowest === null && state.watermark !== null && source.status === 'active';
  const near = {clock: state.watermark ?? state.clock, zoneOffset: state.zoneOffset};
  const watermark = source.watermark !== null ? instant(source.watermark, near) : followsClock ? 'by the clock' : 'none';
  return make('tr', '', name, make('td', 'number', count(source.events)), make('td', 'number', watermark));
}

/** @param {State} state */
export function showSources(state) {
  setText('watermark', state.watermark === null ? 'No watermark yet' : `Watermark ${instant(state.watermark, state)}`);
  setText('waiting', state.waitingFor === null ? '' : `A join is waiting for ${state.waitingFor || 'the input'}.`);
  rebuild('sources', [state.sources, state.slowest, state.watermark === null], () =>
    state.sources.map((source) => sourceRow(source, state)));
}

/** @param {State} state */
export function showRows(state) {
  const changes = state.mode === 'update';
  const numeric = changes ? [false, ...state.numeric] : state.numeric;
  /** @param {'th'|'td'} tag @param {string} change @param {string[]} cells */
  const line = (tag, change, cells) =>
    make('tr', '', ...(changes ? [change, ...cells] : cells).map((cell, i) => make(tag, numeric[i] ? 'number' : '', cell)));
  rebuild('rows-head', [state.columns, numeric], () => [line('th', 'change', state.columns)]);
  rebuild('rows', state.rows, () => state.rows.map((row) => line('td', row.change, row.cells)).reverse());
  setText('rows-note', state.rows.length > 0 ? 'Newest first' : 'None yet');
}
