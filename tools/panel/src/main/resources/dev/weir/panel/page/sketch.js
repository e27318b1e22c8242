// A HyperLogLog's registers as a heat grid.
import {byId, make, rebuild, setText} from './dom.js';
import {bounds, count, percent} from './words.js';
/** @import {Sketch, State} from './types.js' */

/** More registers than this leave no room for their numbers. */
const MOST_WITH_NUMBERS = 64;
/** The standard error, times the root of the number of registers (Flajolet and others, 2007). */
const ERROR_FACTOR = 1.04;

const signed = new Intl.NumberFormat('en', {style: 'percent', minimumFractionDigits: 1, signDisplay: 'exceptZero'});

/** The last one shown, whose shape stays while the key has no open window. @type {?Sketch} */
let last = null;

/** @param {number[]} ranks */
function showRegisters(ranks) {
  const grid = byId('registers');
  const hottest = Math.max(6, ...ranks);
  const coolest = Math.max(0, Math.min(...ranks) - 1);
  grid.style.setProperty('--across', String(2 ** Math.ceil(Math.log2(ranks.length) / 2)));
  grid.classList.toggle('dense', ranks.length > MOST_WITH_NUMBERS);
  grid.setAttribute('aria-label', `${ranks.filter((rank) => rank > 0).length} of ${ranks.length} registers are in use`);
  rebuild('registers', ranks, () => ranks.map((rank) => {
    const heat = (rank - coolest) / (hottest - coolest);
    const cell = make('span', heat > 0.7 ? 'hot' : '', rank > 0 ? String(rank) : '');
    cell.style.setProperty('--heat', `${100 * heat}%`);
    return cell;
  }));
}

/** @param {Sketch} sketch */
function error({estimate, exact}) {
  return exact ? signed.format((estimate - exact) / exact) : '–';
}

/** @param {State} state @param {boolean} fresh */
export function showSketch(state, fresh) {
  const {sketch} = state;
  last = sketch ?? (fresh && !(state.demo && state.query === state.queries[0]) ? null : last);
  byId('sketch-card').hidden = !last;
  if (!last) return;
  showRegisters(sketch?.registers ?? last.registers.map(() => 0));
  const key = state.key?.join(', ') ?? '';
  const when = !sketch ? 'no open window' : state.windowed ? bounds(sketch, state.zoneOffset) : '';
  setText('sketch-bounds', [key, when].filter(Boolean).join(' · '));
  setText('estimate', sketch ? count(sketch.estimate) : '–');
  setText('exact', sketch && sketch.exact !== null ? count(sketch.exact) : '–');
  setText('error', sketch ? error(sketch) : '–');
  for (const id of ['exact', 'error']) byId(id).parentElement?.toggleAttribute('hidden', last.exact === null);
  const all = 2 ** last.precision;
  const part = last.registers.length < all ? `The first ${count(last.registers.length)} of ` : '';
  setText('sketch-note', `${part}${count(all)} registers, for a standard error of ${percent(ERROR_FACTOR / Math.sqrt(all))}.`);
}
