// One numeric column of the followed key, and the choice of both.
import {choose, chosen} from './choice.js';
import {byId, CANVAS_FONT, colour, make, rebuild, setText} from './dom.js';
import {compact, count, DAY, HOUR, moment, SECOND, TIME_STEPS} from './words.js';
/** @import {Point, State} from './types.js' */

const MOST_SUGGESTIONS = 500;

const columns = /** @type {HTMLSelectElement} */ (byId('column'));
const inputs = () => [...byId('key').querySelectorAll('input')];

/** Whether the chosen key was typed for the engine that is on show, and so deserves a complaint if it is wrong. */
let typed = false;
let keyError = '';
/** @type {?uPlot} */
let plot = null;
/** @type {State} */
let latest;

/** @param {string} message */
export function refuseKey(message) {
  choose('key', []);
  keyError = typed ? message : '';
}

/** @param {string} name @param {number} index */
function keyField(name, index) {
  const input = make('input', '');
  const suggestions = make('datalist', '');
  input.type = 'text';
  input.autocomplete = 'off';
  suggestions.id = `suggestions-${index}`;
  input.setAttribute('list', suggestions.id);
  // A list suggests only what matches the text, so the key steps aside while another is chosen.
  input.addEventListener('focus', () => {
    input.placeholder = input.value;
    input.value = '';
  });
  input.addEventListener('blur', () => (input.value ||= input.placeholder));
  return make('label', 'field', name, input, suggestions);
}

/** @param {State} state */
function showKey(state) {
  rebuild('key', [state.query, state.keyNames], () => state.keyNames.map(keyField));
  inputs().forEach((input, index) => {
    if (document.activeElement !== input && !keyError) input.value = state.key?.[index] ?? '';
    input.setAttribute('aria-invalid', String(keyError !== ''));
    const known = new Set([...(input.list?.options ?? [])].map((option) => option.value));
    for (const value of new Set(state.rows.map((row) => row.key[index]))) {
      if (!known.has(value) && known.size < MOST_SUGGESTIONS) input.list?.append(new Option('', value));
    }
  });
}

/** @param {number} x @param {number} step */
const place = (x, step) => (latest.windowed ? moment(x, step, latest.zoneOffset) : count(x));

/** Enough digits to tell neighbouring ticks apart. @param {number} value @param {number} step */
function tick(value, step) {
  const brief = Math.abs(value) >= 1e4 && Math.abs(value) <= 50 * step;
  return brief ? compact(value) : value.toLocaleString('en', {maximumFractionDigits: 12});
}

/** uPlot would stretch the axis of a single point from 0 to twice its value. @returns {[number, number]} */
function xRange() {
  const [first, last] = [latest.series[0], latest.series.at(-1)];
  if (!last) return [0, 1];
  const margin = first === last ? Math.max(1, (last.end ?? 0) - last.x) : 0;
  return [first.x - margin, last.x + margin];
}

function newPlot() {
  const look = {stroke: () => colour('muted'), font: CANVAS_FONT, ticks: {show: false}};
  const grid = {stroke: () => colour('line'), width: 1};
  const line = () => colour('counted');
  return new uPlot({
    width: 300, height: 170, legend: {show: false}, padding: [8, 24, 0, 0],
    cursor: {y: false, drag: {x: false}},
    scales: {x: {time: false, range: xRange}},
    series: [{}, {stroke: line, width: 2, points: {show: true, size: 5, fill: line}},
      {stroke: () => colour('other'), width: 2, dash: [5, 4], points: {show: false}}],
    axes: [
      {...look, grid: {show: false}, size: 28, gap: 8, space: 84, incrs: TIME_STEPS,
        values: (_, ticks, _axis, _space, step) => ticks.map((x) => (latest.series.length > 0 ? place(x, step) : ''))},
      {...look, grid, size: (_, labels) => 14 + 7 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
        values: (_, ticks, _axis, _space, step) => ticks.map((y) => tick(y, step))},
    ],
    hooks: {setCursor: [describe]},
  }, [[], [], []], byId('chart'));
}

/** The demo draws its estimate of viewers, the second column, against its exact count. @param {Point} point */
const rival = (point) => (latest.demo && latest.query === latest.queries[0] && columns.selectedIndex === 0 ? point.values[1] : null);

/** With its date, if the chart spans more than a day. @param {Point} point */
function start({x, end}) {
  const time = place(x, x % SECOND === 0 ? SECOND : 1);
  if ((end ?? x) - x >= DAY - HOUR) return place(x, DAY);
  return latest.series[latest.series.length - 1].x - latest.series[0].x >= DAY ? `${place(x, DAY)} ${time}` : time;
}

/** Puts the point under the cursor, or else the last, into words. */
function describe() {
  const point = latest.series[plot?.cursor.idx ?? latest.series.length - 1];
  const where = point && (latest.windowed ? `from ${start(point)}` : `in row ${count(point.x)}`);
  const words = point ? `${columns.value} ${where}: ${point.texts[columns.selectedIndex] || 'null'}` : 'Waiting for a row of this key.';
  setText('chart-note', keyError || words + (point && rival(point) !== null ? `; estimate ${rival(point)}` : ''));
}

function draw() {
  const {clientWidth: width, clientHeight: height} = byId('chart');
  plot ??= newPlot();
  if (plot.width !== width || plot.height !== height) plot.setSize({width, height});
  const {series} = latest;
  plot.setData([series.map(({x}) => x), series.map(({values}) => values[columns.selectedIndex]), series.map(rival)]);
  const [from, to] = [plot.scales.x.min, plot.scales.x.max];
  byId('chart').dataset.range = series.length > 0 && from && to ? `${from} ${to}` : '';
  describe();
}

/** @param {State} state @param {boolean} fresh */
export function showChart(state, fresh) {
  latest = state;
  if (fresh) keyError = '';
  // Once an answer has come with the typed key, a later refusal is another engine's.
  if (chosen('key').length > 0 || fresh) typed = false;
  const names = state.columns.filter((_, index) => state.numeric[index]);
  byId('chart-card').hidden = names.length === 0;
  rebuild('column', names, () => names.map((name) => new Option(name, name, false, chosen('column').includes(name))));
  showKey(state);
  if (names.length > 0) draw();
}

columns.addEventListener('change', () => {
  choose('column', [columns.value]);
  draw();
});
byId('choice').addEventListener('submit', (event) => event.preventDefault());
byId('key').addEventListener('change', () => {
  choose('key', inputs().map((input) => input.value || input.placeholder));
  typed = true;
  keyError = '';
});
new ResizeObserver(() => plot && !byId('chart-card').hidden && draw()).observe(byId('chart'));
