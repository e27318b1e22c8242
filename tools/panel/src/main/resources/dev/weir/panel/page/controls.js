// The demo's sliders.
import {byId, setText} from './dom.js';
import {count, duration} from './words.js';
/** @import {DemoSettings} from './types.js' */

/** @type {{name: keyof DemoSettings, stops: number[], words: (value: number) => string}[]} */
const SLIDERS = [
  {name: 'rate', stops: [1, 10, 100, 1e3, 1e4, 1e5].flatMap((ten) => [2 * ten, 5 * ten, 10 * ten]), words: (rate) => `${count(rate)} /s`},
  {name: 'window', stops: [500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000], words: duration},
  {name: 'delay', stops: [0, 250, 500, 1000, 2000, 3000, 5000, 10_000], words: duration},
  {name: 'late', stops: [0, 1, 2, 5, 10, 20, 30, 50, 75, 100], words: (chance) => `${chance}%`},
  {name: 'precision', stops: [4, 5, 6, 7, 8, 9, 10, 12, 14], words: (bits) => `${bits} bits`},
];
/** For this long after a slider has moved, the server's older word on it is ignored. */
const SETTLE_MILLIS = 1500;

/** @type {Map<string, number>} */
const movedAt = new Map();
/** Changes are sent one after another, so that the last one stands. @type {Promise<unknown>} */
let sending = Promise.resolve();

/** @param {string} name */
const slider = (name) => /** @type {HTMLInputElement} */ (byId(name));

/** @param {string} name @param {string} words */
function label(name, words) {
  setText(`${name}-value`, words);
  slider(name).setAttribute('aria-valuetext', words);
}

for (const {name, stops, words} of SLIDERS) {
  const input = slider(name);
  input.max = String(stops.length - 1);
  input.addEventListener('input', () => {
    movedAt.set(name, Infinity);
    label(name, words(stops[input.valueAsNumber]));
  });
  const settle = () => movedAt.set(name, performance.now());
  input.addEventListener('pointerup', settle);
  input.addEventListener('change', () => {
    // If it fails, the slider goes back to what the server says.
    const send = () => fetch(`api/demo?${name}=${stops[input.valueAsNumber]}`, {method: 'POST'});
    sending = sending.then(send).then(settle, settle);
  });
}

/** @param {?DemoSettings} settings */
export function showControls(settings) {
  byId('controls').hidden = !settings;
  for (const {name, stops, words} of SLIDERS) {
    if (settings && performance.now() - (movedAt.get(name) ?? -Infinity) > SETTLE_MILLIS) {
      slider(name).value = String(stops.filter((stop) => stop < settings[name]).length);
      label(name, words(settings[name]));
    }
  }
}
