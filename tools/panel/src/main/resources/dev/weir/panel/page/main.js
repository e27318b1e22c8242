// Asks for the state a few times a second, and shows it. Each request waits for the last, so nothing piles up.
import {refuseKey, showChart} from './chart.js';
import {choose, chosen} from './choice.js';
import {showControls} from './controls.js';
import {byId, rebuild, setText} from './dom.js';
import {showGraph} from './graph.js';
import {showSketch} from './sketch.js';
import {showRows, showSources} from './tables.js';
import {lastArrival, showTimeline} from './timeline.js';
import {showTotals} from './totals.js';
import {showWindows} from './windows.js';
/** @import {State} from './types.js' */

const POLL_MILLIS = 250;
const RETRY_MILLIS = 1000;
const PATIENCE_MILLIS = 10_000;
const STATUS_WORDS = {
  live: 'Live', ended: 'Input ended', stopped: 'Engine stopped', paused: 'Paused', lost: 'Reconnecting',
};

const queries = /** @type {HTMLSelectElement} */ (byId('query'));
let paused = false;
/** @type {?State} */
let latest = null;

function address() {
  const parameters = new URLSearchParams(chosen('key').map((value) => ['key', value]));
  const [query] = chosen('query');
  if (query !== undefined) parameters.set('query', query);
  if (latest && latest.query === (query ?? latest.queries[0])) {
    parameters.set('engine', latest.engine);
    parameters.set('after', String(lastArrival()));
  }
  return `api/state?${parameters}`;
}

/** @param {keyof typeof STATUS_WORDS} status */
function showStatus(status) {
  byId('status').dataset.status = status;
  setText('status', STATUS_WORDS[status]);
}

/** @param {State} state */
function show(state) {
  const fresh = state.engine !== latest?.engine || state.query !== latest.query;
  latest = state;
  document.title = `${state.query} · Weir`;
  rebuild('query', state.queries, () => state.queries.map((name) => new Option(name, name)));
  if (fresh) queries.value = state.query;
  showStatus(state.status);
  showControls(state.demo);
  showTotals(state, fresh);
  showGraph(state, fresh);
  showWindows(state);
  showSources(state);
  showSketch(state, fresh);
  showChart(state, fresh);
  showRows(state);
  showTimeline(state, fresh);
}

/** Returns whether the server answered. */
async function refresh() {
  const asked = address();
  let response, text;
  try {
    response = await fetch(asked, {signal: AbortSignal.timeout(PATIENCE_MILLIS)});
    text = await response.text();
  } catch {
    return false;
  }
  if (paused || asked !== address()) return true;
  if (response.ok) {
    show(JSON.parse(text));
  } else if (response.status === 400 && chosen('key').length > 0) {
    refuseKey(text);
  } else if (response.status === 404) {
    // Another engine has taken the port, with other queries.
    choose('query', []);
  }
  return response.ok || response.status === 400 || response.status === 404;
}

async function poll() {
  let answered = false;
  try {
    answered = paused || document.hidden || (await refresh());
  } finally {
    if (!answered) showStatus('lost');
    setTimeout(poll, answered ? POLL_MILLIS : RETRY_MILLIS);
  }
}

queries.addEventListener('change', () => choose('query', [queries.value]));
byId('layers').addEventListener('click', ({target}) => {
  const {query} = /** @type {HTMLElement} */ (target).dataset;
  if (query !== undefined) choose('query', [query]);
});
byId('pause').addEventListener('click', () => {
  paused = !paused;
  setText('pause', paused ? 'Resume' : 'Pause');
  if (paused) showStatus('paused');
});
poll();
