import {byId, setText} from './dom.js';
import {isSingleStep, ownSteps} from './graph.js';
import {bytes, count, counted, duration, holdings, percent, SECOND} from './words.js';
/** @import {State, Totals} from './types.js' */

const THROUGHPUT_SPAN = 2 * SECOND;

/** @type {Totals[]} */
let recent = [];

/** @param {Totals} totals */
function throughput(totals) {
  recent.push(totals);
  while (recent.length > 2 && totals.measuredAt - recent[1].measuredAt >= THROUGHPUT_SPAN) recent.shift();
  const elapsed = totals.measuredAt - recent[0].measuredAt;
  return elapsed > 0 ? count((SECOND * (totals.events - recent[0].events)) / elapsed) : '–';
}

/** @param {Totals} totals */
function lateNote({events, late, partlyLate}) {
  if (partlyLate > 0) return `and ${count(partlyLate)} partly late`;
  return late > 0 ? `${percent(late / events)} of all` : 'none dropped';
}

/** @param {Totals} totals */
function rejectNote({rejected, future, duplicates}) {
  const reasons = [[future, 'from the future'], [rejected - future, 'with no time or a bad value']];
  return [...reasons.filter(([number]) => number).map(([number, reason]) => `${count(Number(number))} ${reason}`),
    `and ${counted(duplicates, 'duplicate')}`].join(', ');
}

/** @param {State} state */
function stateNote(state) {
  const steps = ownSteps(state);
  const {distinctKeys} = state.totals;
  const {keys, 'open windows': windows} = steps[0].held;
  return isSingleStep(state) && windows && !keys && distinctKeys !== null ? counted(distinctKeys, 'key') : holdings(steps);
}

/** @param {State} state @param {boolean} fresh */
export function showTotals(state, fresh) {
  const {totals} = state;
  if (fresh) recent = [];
  setText('events', count(totals.events));
  setText('events-note', `gave ${counted(totals.rows, 'row')}`);
  setText('throughput', throughput(totals));
  setText('closed', count(totals.windowsClosed));
  setText('lates', count(totals.late));
  setText('lates-note', lateNote(totals));
  setText('rejected', count(totals.rejected));
  setText('duplicates', rejectNote(totals));
  setText('latency', duration(totals.p50));
  setText('latency-note', `p99\u00a0${duration(totals.p99)} · p99.9\u00a0${duration(totals.p999)}`);
  setText('lag', count(totals.lag));
  setText('lag-note', totals.journalBytes > 0 ? `records; ${bytes(totals.journalBytes)} on disk` : 'records; none on disk');
  setText('state', bytes(totals.stateBytes));
  setText('state-note', stateNote(state));
  byId('lates').classList.toggle('alarming', totals.late > 0);
  byId('rejected').classList.toggle('alarming', totals.rejected > 0);
}
