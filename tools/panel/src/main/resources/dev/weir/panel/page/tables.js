// The sources and the latest rows.
import {make, rebuild, setText} from './dom.js';
import {ownStreams} from './graph.js';
import {count, instant} from './words.js';
/** @import {Source, State} from './types.js' */

/** @param {Source} source @param {State} state */
const holdsBack = (source, state) =>
  state.graph.some((step) => step.slowestSource === source.name)
  && state.sources.some((other) => other !== source && other.stream === source.stream);

/** @param {Source} source @param {State} state */
function sourceRow(source, state) {
  const name = make('td', '', source.name);
  if (source.stream !== '') name.append(make('span', 'tag', source.stream));
  if (holdsBack(source, state)) name.append(make('span', 'tag slowest', 'holds back'));
  if (source.status !== 'active') name.append(make('span', 'tag', source.status));
  const followsClock = state.slowest === null && state.watermark !== null && source.status === 'active';
  const near = {clock: state.watermark ?? state.clock, zoneOffset: state.zoneOffset};
  const watermark = source.watermark !== null ? instant(source.watermark, near) : followsClock ? 'by the clock' : 'none';
  return make('tr', '', name, make('td', 'number', count(source.events)), make('td', 'number', watermark));
}

/** @param {State} state */
export function showSources(state) {
  const streams = new Set(ownStreams(state).map(({name}) => name));
  const watermark = state.watermark === null ? 'No watermark yet' : `Watermark ${instant(state.watermark, state)}`;
  setText('watermark', streams.size > 1 ? '' : watermark);
  // The list scrolls, so a source that holds its stream back comes first.
  const sources = state.sources.filter(({stream}) => streams.has(stream))
    .sort((one, other) => Number(holdsBack(other, state)) - Number(holdsBack(one, state)));
  rebuild('sources', [sources, sources.map((source) => holdsBack(source, state)), state.watermark === null], () =>
    sources.map((source) => sourceRow(source, state)));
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
  setText('rows-note', state.rows.length > 0 ? 'Newest first' : state.totals.rows > 0 ? 'None since the panel began' : 'None yet');
}
