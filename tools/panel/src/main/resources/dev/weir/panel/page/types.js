// The answer of /api/state. Times and durations are milliseconds.

/**
 * @typedef {{number: number, time: number, at: number, watermark: ?number,
 *   fate: 'counted'|'partly_late'|'late'|'duplicate'|'rejected'}} Arrival
 * @typedef {{start: number, end: number, events: number, late: number, open: boolean, whole: boolean}} WindowCount
 * @typedef {{number: number, change: string, cells: string[], key: string[]}} Row
 * @typedef {{x: number, end: ?number, values: (?number)[], texts: string[]}} Point A row of the followed key, with a value for each
 *   numeric column. The texts are exact.
 * @typedef {{query: ?string, isOutput: boolean, name: string, kind: string, keeps: string, inputs: number[], rows: number, late: number,
 *   watermark: ?number, held: Record<string, number>, waitingFor: ?string, slowestSource: ?string, trouble: ?string}} Step A stream has no query.
 * @typedef {{start: number, end: number, precision: number, registers: number[], estimate: number,
 *   exact: ?number}} Sketch
 * @typedef {{name: string, stream: string, events: number, watermark: ?number, status: 'active'|'idle'|'ended'}} Source
 * @typedef {Record<'rate'|'window'|'delay'|'late'|'precision', number>} DemoSettings
 * @typedef {Record<'measuredAt'|'events'|'rows'|'windowsClosed'|'late'|'partlyLate'|'rejected'|'duplicates'|
 *   'future'|'delayToKeepAll'|'lag'|'keys'|'stateBytes'|'journalBytes', number> & Record<'distinctKeys'|'p50'|'p99'|'p999', ?number>} Totals
 *
 * @typedef {object} State
 * @property {string} engine
 * @property {'live'|'ended'|'stopped'} status
 * @property {string[]} queries
 * @property {string} query
 * @property {?DemoSettings} demo
 * @property {string[]} columns
 * @property {boolean[]} numeric
 * @property {string[]} keyNames
 * @property {boolean} windowed
 * @property {'append'|'update'|'complete'} mode
 * @property {number} zoneOffset
 * @property {number} clock
 * @property {?number} watermark
 * @property {Arrival[]} arrivals Those after the number that the request gave.
 * @property {WindowCount[]} windows
 * @property {Row[]} rows
 * @property {?string[]} key
 * @property {Point[]} series
 * @property {?Sketch} sketch
 * @property {Totals} totals
 * @property {Step[]} graph Each step comes after its inputs.
 * @property {?string} slowest
 * @property {Source[]} sources
 */
export {};
