// One numeric column of the followed key, and the choice of both.
import {byId, CANVAS_FONT, colour, make, rebuild, setText} from './dom.js';
import {compact, count, moment, TIME_STEPS} from './words.js';
/** @import {Point, State} from './types.js' */

const MOST_SUGGESTIONS = 500;

const columns = /** @type {HTMLSelectElement} */ (byId('column'));
const inputs = () => [...byId('key').querySelectorAll('input')];

/** Empty while the engine chooses. @type {string[]} */
let chosen = [];
let keyError = '';
/** @type {?uPlot} */
let plot = null;
/** @type {State} */
let latest;

export const chosenKey = () => chosen;

export function forgetKey() {
  chosen = [];
  keyError = '';
}

/** @param {string} message */
export function showKeyError(message) {
  chosen = [];
  keyError = message;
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

function newPlot() {
  const look = {stroke: () => colour('muted'), font: CANVAS_FONT, ticks: {show: false}};
  const grid = {stroke: () => colour('line'), width: 1};
  const line = () => colour('counted');
  return new uPlot({
    width: 300, height: 170, legend: {show: false}, padding: [8, 24, 0, 0],
    cursor: {y: false, drag: {x: false}},
    scales: {x: {time: false, range: (_, least, most) => (least === most ? [least - 1, most + 1] : [least, most])}},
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

/** The demo draws its estimate, the second column, against its exact count. @param {Point} point */
const rival = (point) => (latest.demo && columns.selectedIndex === 0 ? point.values[1] : null);

/** Puts the point under the cursor, or else the last, into words. */
function describe() {
  const point = latest.series[plot?.cursor.idx ?? latest.series.length - 1];
  const where = point && (latest.windowed ? `from ${place(point.x, point.x % 1000 === 0 ? 1000 : 1)}` : `in row ${count(point.x)}`);
  const words = point ? `${columns.value} ${where}: ${point.values[columns.selectedIndex] ?? 'null'}` : 'Waiting for a row of this key.';
  setText('chart-note', keyError || words + (point && rival(point) !== null ? `; estimate ${rival(point)}` : ''));
}

function draw() {
  const {clientWidth: width, clientHeight: height} = byId('chart');
  plot ??= newPlot();
  if (plot.width !== width || plot.height !== height) plot.setSize({width, height});
  const {series} = latest;
  plot.setData([series.map(({x}) => x), series.map(({values}) => values[columns.selectedIndex]), series.map(rival)]);
  describe();
}

/** @param {State} state */
export function showChart(state) {
  latest = state;
  const names = state.columns.filter((_, index) => state.numeric[index]);
  byId('chart-card').hidden = names.length === 0;
  rebuild('column', names, () => names.map((name) => new Option(name, name)));
  showKey(state);
  if (names.length > 0) draw();
}

columns.addEventListener('change', draw);
byId('choice').addEventListener('submit', (event) => event.preventDefault());
byId('key').addEventListener('change', () => {
  chosen = inputs().map((input) => input.value || input.placeholder);
  keyError = '';
});
new ResizeObserver(() => plot && !byId('chart-card').hidden && draw()).observe(byId('chart'));
