// The open window, and the bars of the last ten.
import {byId, make, rebuild, setText} from './dom.js';
import {isSingleStep, ownSteps} from './graph.js';
import {bounds, briefMoment, compact, count, counted, duration} from './words.js';
/** @import {State, WindowCount} from './types.js' */

const BARS = 10;

/** Counts that began part of the way through are lower bounds. @param {WindowCount} window @param {string} number */
const atLeast = (window, number) => (window.whole ? number : `≥${number}`);

/** @param {State} state @param {WindowCount} [open] */
function explain(state, open) {
  if (state.status === 'ended' || state.sources.every((source) => source.status === 'ended')) {
    return state.sources.length > 0 ? 'The input has ended, so every window has closed.' : 'There is no source yet.';
  }
  if (!state.windowed) return 'This query has no windows.';
  const waitsFor = state.slowest === null ? '' : ` The watermark waits for ${state.slowest}.`;
  if (!open) return explainNone(state, waitsFor);
  if (state.mode === 'complete') return 'This is the newest. In complete mode, windows close at the end of input.';
  if (state.watermark === null) {
    const until = state.slowest === null ? 'Windows close at the end of input.' : `There is no watermark until ${state.slowest} gives one.`;
    return `This is the newest. ${until}`;
  }
  const {late, partlyLate, delayToKeepAll} = state.totals;
  const advice = late + partlyLate > 0 ? ` A delay of ${duration(roundUp(delayToKeepAll))} would have kept every event.` : '';
  return `It closes when the watermark reaches its end.${waitsFor}${advice}`;
}

/** @param {State} state @param {string} waitsFor */
function explainNone(state, waitsFor) {
  const {events, rejected, future} = state.totals;
  const [{kind}] = ownSteps(state);
  if (events === 0) return 'No event has come yet.';
  if (future === events) return 'Every event was rejected as too far in the future. Check the clock of the sender, and max-ahead.';
  if (rejected === events) return 'Every event was rejected.';
  if (kind === 'sessions') return `Each key has sessions of its own, which close after a gap.${waitsFor}`;
  return kind === 'bars' ? `Each key has a bar of its own, which closes when it is full.${waitsFor}` : 'No event has entered a window yet.';
}

/** Up to a tenth of the unit that it is shown in, since a shorter delay would not do. @param {number} millis */
function roundUp(millis) {
  const unit = [86_400_000, 3_600_000, 60_000, 1000, 1].find((size) => millis >= size) ?? 0.001;
  return (Math.ceil((10 * millis) / unit - 1e-9) / 10) * unit;
}

/** @param {State} state @param {WindowCount} [open] */
function showOpen(state, open) {
  byId('open').hidden = !open;
  setText('open-bounds', open ? bounds(open, state.zoneOffset) : '');
  setText('open-note', explain(state, open));
  if (!open) return;
  const left = state.watermark === null || state.mode === 'complete' ? null : open.end - state.watermark;
  setText('open-events', atLeast(open, count(open.events)));
  setText('open-left', duration(left));
  /** @type {HTMLProgressElement} */ (byId('open-progress')).value = left === null ? 0 : 1 - left / (open.end - open.start);
}

/** @param {WindowCount} window @param {number} most @param {number} step @param {number} zoneOffset @param {boolean} last */
function bar(window, most, step, zoneOffset, last) {
  const late = make('div', 'late');
  const onTime = make('div', 'counted');
  late.style.height = `${(100 * window.late) / most}%`;
  late.style.minHeight = window.late > 0 ? '1px' : '0';
  onTime.style.minHeight = window.events > 0 ? '1px' : '0';
  onTime.style.height = `${(100 * window.events) / most}%`;
  const number = atLeast(window, compact(window.events));
  const item = make(
    'li', window.open ? 'open' : '',
    make('div', 'column', make('span', '', number), late, onTime),
    make('span', 'when', window.open && last ? 'open' : briefMoment(window.start, step, zoneOffset)));
  item.title = `${bounds(window, zoneOffset)}: ${counted(window.events, 'event')}, ${count(window.late)} late`
    + (window.whole ? '' : ', since the panel began');
  item.setAttribute('aria-label', item.title + (window.open ? ', open' : ''));
  return item;
}

/** @param {State} state */
export function showWindows(state) {
  const closesNone = state.watermark === null || state.mode === 'complete';
  const open = closesNone ? state.windows.findLast((window) => window.open) : state.windows.find((window) => window.open);
  byId('open-card').hidden = !isSingleStep(state);
  showOpen(state, open);
  // Nothing is known of a window that was over before the panel began.
  const shown = state.windows.slice(0, open ? state.windows.indexOf(open) + 1 : undefined).slice(-BARS)
    .filter((window) => window.whole || window.open || window.events + window.late > 0);
  setText('bars-note', shown.some((window) => !window.whole) ? '≥ marks a window that began before the panel did.' : '');
  byId('bars-card').hidden = shown.length === 0;
  const most = Math.max(1, ...shown.map((window) => window.events + window.late));
  const step = shown.length > 1 ? shown[1].start - shown[0].start : 1;
  rebuild('bars', shown, () => shown.map((window) => bar(window, most, step, state.zoneOffset, window === open)));
}
