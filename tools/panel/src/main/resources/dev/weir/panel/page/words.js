// Numbers and times in words.

export const SECOND = 1000;
const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const short = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const rounded = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});

/** @param {number} number */
export const count = (number) => (number < 1e9 ? whole : short).format(number);

/** @param {number} number */
export const compact = (number) => short.format(number);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** What some steps hold, added up by kind. @param {{held: Record<string, number>}[]} steps */
export function holdings(steps) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [things, number] of steps.flatMap(({held}) => Object.entries(held))) sums.set(things, (sums.get(things) ?? 0) + number);
  return [...sums].map(([things, number]) => counted(number, things.slice(0, -1))).join(', ') || 'nothing';
}

/** @param {number} fraction */
export const percent = (fraction) => `${rounded.format(100 * fraction)}%`;

/** @param {number} number @param {[number, string][]} units The largest first. */
function inUnits(number, units) {
  const [size, name] = units.find(([least]) => Math.abs(number) >= least) ?? units[units.length - 1];
  return `${rounded.format(number / size)}\u00a0${name}`;
}

/** @param {number} size */
export const bytes = (size) => inUnits(size, [[2 ** 30, 'GB'], [2 ** 20, 'MB'], [2 ** 10, 'KB'], [1, 'B']]);

/** @param {?number} millis */
export function duration(millis) {
  if (millis === null) return '–';
  if (millis === 0) return '0\u00a0s';
  return inUnits(millis, [[DAY, 'd'], [HOUR, 'h'], [MINUTE, 'min'], [SECOND, 's'], [1, 'ms'], [0.001, 'µs']]);
}

/** @param {number} time @param {number} zoneOffset */
const iso = (time, zoneOffset) => new Date(Math.floor(time) + zoneOffset).toISOString();

/** A time, with the parts that tell it from others a step away. @param {number} time @param {number} step @param {number} zoneOffset */
export function moment(time, step, zoneOffset) {
  const text = iso(time, zoneOffset);
  if (step >= 23 * HOUR) return text.slice(0, 10);
  return text.slice(11, step % MINUTE === 0 ? 16 : step % SECOND === 0 ? 19 : 23);
}

/** The same in five characters or so, for under a bar. @param {number} time @param {number} step @param {number} zoneOffset */
export function briefMoment(time, step, zoneOffset) {
  const text = moment(time, step, zoneOffset);
  return text.length === 12 ? text.slice(6, step % 100 === 0 ? 10 : 12) : text.slice(-5);
}

/** @param {{start: number, end: number}} window @param {number} zoneOffset */
export function bounds({start, end}, zoneOffset) {
  const step = start % SECOND === 0 && end > start ? end - start : 1;
  return `${moment(start, step, zoneOffset)} – ${moment(end, step, zoneOffset)}`;
}

/** With its date, unless that is the clock's. @param {number} time @param {{clock: number, zoneOffset: number}} state */
export function instant(time, {clock, zoneOffset}) {
  const text = iso(time, zoneOffset).slice(0, 23);
  return text.startsWith(iso(clock, zoneOffset).slice(0, 10)) ? text.slice(11) : text.replace('T', ' ');
}

/** Round steps for an axis of time. */
export const TIME_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap((step) => [step * SECOND, step * MINUTE]),
  ...[1, 2, 3, 6, 12].map((step) => step * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364, 3640, 36400].map((step) => step * DAY),
].sort((a, b) => a - b);
