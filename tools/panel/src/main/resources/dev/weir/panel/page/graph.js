// The dataflow: a box for each step, in layers by distance from the streams, and what holds each back.
import {byId, make, rebuild, setText} from './dom.js';
import {count, holdings, instant, SECOND} from './words.js';
/** @import {State, Step} from './types.js' */

const RATE_SPAN = 2 * SECOND;
const SVG = 'http://www.w3.org/2000/svg';

/** @type {{at: number, rows: number[]}[]} */
let recent = [];
/** @type {?State} */
let latest = null;

/** @param {string} name */
const streamName = (name) => name || 'the input';

/** The steps of the shown query, its last step first. @param {State} state */
export const ownSteps = (state) => state.graph.filter((step) => step.query === state.query).reverse();

/** Whether the shown query reads one stream, with no view or join between. @param {State} state */
export const isSingleStep = (state) => ownSteps(state).length === 1;

/** @param {Step[]} graph @param {Step} step @returns {Step[]} */
const upstream = (graph, step) => [step, ...step.inputs.flatMap((input) => upstream(graph, graph[input]))];

/** The streams that the shown query reads. @param {State} state */
export const ownStreams = (state) => upstream(state.graph, ownSteps(state)[0]).filter((step) => step.query === null);

/** @param {Step[]} graph @param {Step} step */
const awaited = (graph, step) => graph.find((other) => other.query === null && other.name === step.waitingFor);

/** Why the shown query has no further row yet, by its earliest step that waits. @param {State} state */
export function whyNoRow(state) {
  const steps = ownSteps(state).filter((step) => step.waitingFor !== null);
  const step = steps.findLast(({inputs}) => inputs.length > 1) ?? steps.at(-1);
  const stream = step && awaited(state.graph, step);
  if (!step || !stream) return '';
  const where = stream.watermark === null ? 'has no watermark yet' : `has its watermark at ${instant(stream.watermark, state)}`;
  const source = stream.slowestSource === null ? '' : `, held back by ${stream.slowestSource}`;
  return `Waiting in the ${step.kind}: ${holdings([step])}. ${stream.name ? `The stream ${stream.name}` : 'The input'} ${where}${source}.`;
}

/** @param {State} state */
function rates({graph, totals}) {
  const now = {at: totals.measuredAt, rows: graph.map((step) => step.rows)};
  recent = [...recent.filter(({rows}) => rows.length === graph.length), now];
  while (recent.length > 2 && now.at - recent[1].at >= RATE_SPAN) recent.shift();
  const [then] = recent;
  return now.rows.map((rows, i) => (now.at > then.at ? count((SECOND * (rows - then.rows[i])) / (now.at - then.at)) : '–'));
}

/** @param {Step} step @param {number} index @param {string} shown */
function box(step, index, shown) {
  const named = step.query === null || step.isOutput || step.name !== step.query;
  const title = make(step.isOutput ? 'button' : 'strong', 'name', named ? streamName(step.name) : step.kind);
  if (step.isOutput) title.dataset.query = step.name;
  const kind = step.isOutput ? `${step.kind} → output` : named ? step.kind : `in ${step.query}`;
  const parts = ['flow', 'time', 'held', 'wait'].map((part) => Object.assign(make('span', part), {id: `step-${index}-${part}`}));
  const item = make('div', step.query === null ? 'step stream' : step.query === shown ? 'step' : 'step aside', title, make('span', 'kind', kind), ...parts);
  item.id = `step-${index}`;
  item.title = `Keeps ${step.keeps}`;
  return item;
}

/** A stream is drawn next to its first reader, so that no line passes behind a box that it could avoid. @param {State} state */
function layers({graph, query}) {
  /** @type {number[]} */
  const depths = [];
  for (const {inputs} of graph) depths.push(Math.max(-1, ...inputs.map((input) => depths[input])) + 1);
  graph.forEach(({inputs}, index) => {
    if (inputs.length === 0) depths[index] = Math.min(...depths.filter((_, reader) => graph[reader].inputs.includes(index))) - 1;
  });
  return Array.from({length: Math.max(...depths) + 1}, (_, depth) =>
    make('div', 'layer', ...graph.flatMap((step, index) => (depths[index] === depth ? [box(step, index, query)] : []))));
}

/** @param {State} state */
function drawLines({graph}) {
  const origin = byId('layers').getBoundingClientRect();
  const across = getComputedStyle(byId('layers')).flexDirection === 'row';
  const lines = graph.flatMap((step, index) => step.inputs.map((input) => {
    const [from, to] = [input, index].map((place) => byId(`step-${place}`).getBoundingClientRect());
    const ends = across
      ? [from.right, from.top + from.height / 2, to.left, to.top + to.height / 2]
      : [from.left + from.width / 2, from.bottom, to.left + to.width / 2, to.top];
    const [x, y, toX, toY] = ends.map((place, i) => Math.round(place - (i % 2 === 0 ? origin.left : origin.top)));
    const bend = across ? `${(x + toX) / 2} ${y} ${(x + toX) / 2} ${toY}` : `${x} ${(y + toY) / 2} ${toX} ${(y + toY) / 2}`;
    const stream = step.inputs.length > 1 ? awaited(graph, step) : undefined;
    return {path: `M${x} ${y}C${bend} ${toX} ${toY}`, waits: stream !== undefined && upstream(graph, graph[input]).includes(stream)};
  }));
  rebuild('lines', lines, () => lines.map(({path, waits}) => {
    const line = document.createElementNS(SVG, 'path');
    line.setAttribute('d', path);
    line.classList.toggle('waits', waits);
    return line;
  }));
}

/** @param {Step} step @param {State} state */
function hindrance(step, state) {
  if (step.trouble !== null) return step.trouble;
  if (step.waitingFor !== null) return `waits for ${streamName(step.waitingFor)}`;
  const several = state.sources.filter((source) => source.stream === step.name).length > 1;
  return step.slowestSource !== null && several ? `held back by ${step.slowestSource}` : '';
}

/** @param {State} state @param {boolean} fresh */
export function showGraph(state, fresh) {
  if (fresh) recent = [];
  latest = state;
  rebuild('layers', [state.query, state.graph.map(({name, kind, inputs}) => [name, kind, inputs])], () => layers(state));
  const perSecond = rates(state);
  state.graph.forEach((step, index) => {
    setText(`step-${index}-flow`, `${perSecond[index]} /s${step.query === null ? '' : ` · ${count(step.late)} late`}`);
    setText(`step-${index}-time`, step.watermark === null ? '' : `at ${instant(step.watermark, state)}`);
    setText(`step-${index}-held`, step.query === null || step.keeps === 'nothing' ? '' : `holds ${holdings([step])}`);
    setText(`step-${index}-wait`, hindrance(step, state));
    byId(`step-${index}`).classList.toggle('blocked', step.trouble !== null || (step.inputs.length > 1 && step.waitingFor !== null));
  });
  setText('waiting', whyNoRow(state));
  drawLines(state);
}

new ResizeObserver(() => latest && drawLines(latest)).observe(byId('layers'));
