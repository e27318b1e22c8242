// Events by their own time (across) and by when they arrived (upwards), with the watermark's path between them.
import {byId, CANVAS_FONT, colour} from './dom.js';
import {isSingleStep} from './graph.js';
import {duration, moment, SECOND, TIME_STEPS} from './words.js';
/** @import {Arrival, State} from './types.js' */
/** @typedef {{x: (time: number) => number, y: (at: number) => number, from: number, to: number, since: number,
 *   left: number, right: number, top: number, bottom: number}} Frame */

const MOST_ARRIVALS = 4000;
const CLOSED_WINDOWS = 3;
const MARGIN = {left: 52, right: 8, top: 22, bottom: 22};

const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/** @type {Arrival[]} */
let arrivals = [];
/** @type {?State} */
let latest = null;

export const lastArrival = () => arrivals.at(-1)?.number ?? 0;

/** The event times on show: a few windows around the watermark, or without any, most of the recent events. @param {State} state */
function timeRange({windows, watermark}) {
  const open = windows.findIndex((window) => window.open);
  const times = arrivals.slice(-MOST_ARRIVALS / 8).filter(({fate}) => fate === 'counted').map(({time}) => time).sort((a, b) => a - b);
  const newest = Math.max(times.at(-1) ?? -Infinity, watermark ?? -Infinity);
  if (windows.length === 0) {
    const oldest = Math.min(times[Math.floor(times.length / 20)] ?? Infinity, watermark ?? Infinity);
    const span = Math.max(1, newest - oldest);
    return [oldest - 0.05 * span, oldest + 1.05 * span];
  }
  const last = windows[windows.length - 1];
  const step = windows.length > 1 ? last.start - windows[windows.length - 2].start : last.end - last.start;
  const present = open < 0 ? last.end : Math.max(watermark ?? -Infinity, windows[open].end - step);
  const ahead = Math.min(Math.max(0, newest - present), 50 * step);
  return [present - CLOSED_WINDOWS * step, present + Math.max(step, ahead + 0.4 * step)];
}

/** @param {State} state @param {number} from @param {number} to @returns {Frame} */
function frame(state, from, to) {
  const [left, right] = [MARGIN.left, canvas.clientWidth - MARGIN.right];
  const [top, bottom] = [MARGIN.top, canvas.clientHeight - MARGIN.bottom];
  const first = arrivals.find(({time, fate}) => time >= from && fate === 'counted');
  const since = Math.max(SECOND / 2, 1.04 * (state.clock - (first?.at ?? state.clock)));
  return {
    from, to, since, left, right, top, bottom,
    x: (time) => left + ((right - left) * (time - from)) / (to - from),
    y: (at) => top + 4 + ((bottom - top - 8) * Math.max(0, state.clock - at)) / since,
  };
}

/** @param {State} state @param {Frame} at */
function drawWindows({windows}, at) {
  windows.forEach((window, index) => {
    const step = index > 0 ? window.end - windows[index - 1].end : window.end - window.start;
    const start = Math.max(window.start, window.end - step);
    pen.fillStyle = colour(window.open ? 'open' : 'band');
    pen.fillRect(at.x(start) + 1, at.top, at.x(window.end) - at.x(start) - 2, at.bottom - at.top);
  });
}

/** @param {State} state @param {Frame} at */
function drawAxes({windows, zoneOffset}, at) {
  const least = ((at.to - at.from) * 76) / (at.right - at.left);
  const slide = windows.length > 1 ? windows[1].end - windows[0].end : 0;
  const step = slide > 0 ? slide * Math.ceil(least / slide) : TIME_STEPS.find((size) => size >= least) ?? least;
  const origin = slide > 0 ? windows[0].end % slide : -zoneOffset;
  pen.fillStyle = colour('muted');
  pen.textAlign = 'center';
  const first = origin + Math.ceil((at.from - origin) / step) * step;
  for (let i = 0; i * step <= at.to - first; i++) {
    const x = at.x(first + i * step);
    if (x < at.right - 24) pen.fillText(moment(first + i * step, step, zoneOffset), x, at.bottom + 16);
  }
  pen.textAlign = 'right';
  const ago = TIME_STEPS.find((size) => size >= at.since / 5) ?? at.since;
  for (let age = 0; age <= at.since; age += ago) {
    pen.fillText(age === 0 ? 'now' : `−${duration(age)}`, at.left - 6, at.top + 8 + ((at.bottom - at.top - 8) * age) / at.since);
  }
}

/** @param {Frame} at */
function drawArrivals(at) {
  const dots = {counted: new Path2D(), late: new Path2D(), other: new Path2D()};
  for (const {time, at: arrived, watermark, fate} of arrivals) {
    // One that was left out, and was too far off ever to be on show, stays in sight at the edge.
    const farOff = fate !== 'counted' && (time > at.to || (watermark ?? Infinity) - time > 0.7 * (at.to - at.from));
    const x = farOff ? Math.max(at.left + 4, Math.min(at.right - 4, at.x(time))) : at.x(time);
    const y = at.y(arrived);
    if (y > at.bottom) continue;
    if (fate === 'counted') {
      dots.counted.moveTo(x + 2, y);
      dots.counted.arc(x, y, 2, 0, 2 * Math.PI);
    } else if (fate === 'late' || fate === 'partly_late') {
      dots.late.moveTo(x - 3.5, y);
      for (const [across, down] of [[0, -3.5], [3.5, 0], [0, 3.5]]) dots.late.lineTo(x + across, y + down);
    } else {
      dots.other.rect(x - 2.5, y - 2.5, 5, 5);
    }
  }
  pen.globalAlpha = 0.8;
  for (const [name, path] of Object.entries(dots)) {
    pen.fillStyle = colour(name);
    pen.fill(path);
  }
  pen.globalAlpha = 1;
}

/** @param {number} watermark @param {Frame} at */
function drawWatermark(watermark, at) {
  pen.strokeStyle = colour('watermark');
  pen.lineWidth = 2;
  pen.lineJoin = 'round';
  pen.beginPath();
  let highest = -Infinity;
  for (const arrival of arrivals) {
    highest = Math.max(highest, arrival.watermark ?? -Infinity);
    if (highest > -Infinity) pen.lineTo(at.x(highest), at.y(arrival.at));
  }
  pen.lineTo(at.x(watermark), at.top);
  pen.stroke();
  pen.lineWidth = 1;
  pen.setLineDash([3, 4]);
  pen.beginPath();
  pen.moveTo(at.x(watermark), at.top);
  pen.lineTo(at.x(watermark), at.bottom);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {State} state */
function draw(state) {
  if (canvas.clientWidth <= MARGIN.left + MARGIN.right) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = CANVAS_FONT;
  pen.textAlign = 'center';
  const [from, to] = timeRange(state);
  if (!(from < to) || !Number.isFinite(to - from)) {
    pen.fillStyle = colour('muted');
    pen.fillText('No event with a time has come yet.', canvas.clientWidth / 2, canvas.clientHeight / 2);
    return;
  }
  const at = frame(state, from, to);
  if (state.watermark !== null && state.watermark >= from) {
    pen.fillStyle = colour('watermark');
    pen.fillText('watermark', Math.min(at.x(state.watermark), at.right - 28), at.top - 7);
  }
  drawAxes(state, at);
  pen.beginPath();
  pen.rect(at.left, at.top, at.right - at.left, at.bottom - at.top);
  pen.clip();
  drawWindows(state, at);
  drawArrivals(at);
  if (state.watermark !== null) drawWatermark(state.watermark, at);
}

/** @param {State} state @param {boolean} fresh */
export function showTimeline(state, fresh) {
  arrivals = (fresh ? [] : arrivals).concat(state.arrivals);
  if (arrivals.length > MOST_ARRIVALS) {
    // Those that have scrolled away go first; if that is not enough, the older ones are thinned.
    const [from] = timeRange(state);
    arrivals = arrivals.slice(Math.max(0, arrivals.findIndex(({time}) => time >= from)));
    const crowded = arrivals.length > 0.75 * MOST_ARRIVALS;
    arrivals = arrivals.filter((_, index) => !crowded || index % 2 === 0 || index > arrivals.length * 0.75);
  }
  latest = state;
  byId('timeline-card').hidden = !isSingleStep(state);
  const late = arrivals.filter(({fate}) => fate === 'late' || fate === 'partly_late').length;
  canvas.setAttribute('aria-label', `A sample of ${arrivals.length} events, of which ${late} were late`);
  draw(state);
}

new ResizeObserver(() => latest && draw(latest)).observe(canvas);
