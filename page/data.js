// SPDX-License-Identifier: MIT
// What gprof-lite puts in the page.  Tables are kept by column, times are in nanoseconds,
// and a position of -1 means none.

/**
 * @typedef {object} Functions
 * @property {string[]} name
 * @property {string[]} shortName empty if it is the name
 * @property {('own'|'library'|'other'|'hidden')[]} kind
 * @property {number[]} module
 * @property {number[]} file the id of a source file
 * @property {number[]} line
 * @property {number[]} self
 * @property {number[]} total
 * @property {number[]} calls 0 if none was counted
 * @property {number[]} cycle 0 for none
 */

/**
 * One thread's samples in order.  "spot" has the position of each sample's bucket, and each time
 * is a step from the one before.
 * @typedef {{thread: number, weight: number, spot: number[], time: number[]}} Series
 */

/**
 * The columns describe buckets: all the time of one thread with one stack, at one line.
 * @typedef {{stack: number[], thread: number[], file: number[], line: number[],
 *   time: number[], series: Series[]}} SampleSet
 */

/**
 * A stall is a stretch between two events in which the thread did not run the program for a time.
 * @typedef {{start: number[], end: number[], time: number[]}} Stalls
 */

/**
 * One traced thread, of which "lanes" is the list.
 * Calls are in the order of their entries, and each start is a step from the one before.
 * A remark has a call's position, whether all of it was seen, and its arguments.
 * Overhead is the profiler's work beyond its hooks.
 * @typedef {{thread: number, tid: number, function: number[], depth: number[], start: number[],
 *   length: number[], waiting: number[], overhead: number[],
 *   remarks: [number, boolean, string|null][], waits: Stalls, overheads: Stalls,
 *   markTime: number[], markText: string[]}} TracedTrack
 */

/**
 * In the text, a number is that of the next line.  A count of -1 is not known.
 * @typedef {{id: number, path: string, hasLineCounts: boolean, line: number[], time: number[],
 *   count: number[], text: (string|number)[], lineCount: number}} SourceFile
 */

/**
 * A count of -1 is not known.
 * @typedef {{name: string, oldTime: number, newTime: number, oldCalls: number,
 *   newCalls: number, isBeyondNoise: boolean}} Change
 */

/**
 * @typedef {object} Profile
 * @property {string} version
 * @property {string} program
 * @property {string|null} firstView
 * @property {number} total
 * @property {number} rate
 * @property {boolean} isEstimated some time has no stacks, so totals are guessed from calls
 * @property {boolean} isExcerpt of --since and --until
 * @property {string[]} modules
 * @property {Functions} functions
 * @property {{caller: number[], callee: number[], calls: number[], time: number[]}} arcs
 * @property {{name: string, tid: number, count: number, pid: number, tick: number}[]} threads
 * @property {{parent: number[], function: number[]}} stacks the first is empty
 * @property {SampleSet} cpu
 * @property {SampleSet} elapsed read off the trace
 * @property {{thread: number[], caller: number[], callee: number[],
 *   calls: number[]}} [threadCalls]
 * @property {{hasTimes: boolean, calls: number, keptCalls: number, shortest: number,
 *   lanes: TracedTrack[]}} [trace]
 * @property {{lighterArcs: number, lines: string[]}} [layout] from dot -Tplain
 * @property {{missing: string[], files: SourceFile[]}} [source]
 * @property {{oldProfile: string, newProfile: string, knowsSpread: boolean, total: Change,
 *   changes: Change[], changedTotals: Change[]}} [comparison]
 * @property {string[]} notes
 */

/**
 * @typedef {object} View
 * @property {string} name as in --view
 * @property {string} title
 * @property {string|null} obstacle why the profile cannot have it
 * @property {() => Panel} create
 */

/**
 * @typedef {object} Panel
 * @property {HTMLElement} element
 * @property {() => void} update for a new selection, size or theme
 * @property {() => void} [find] goes to the next match of the search
 */

/** @type {Profile} */
export const profile = JSON.parse(
  /** @type {string} */ (/** @type {HTMLElement} */ (document.getElementById('data')).textContent));

export const { functions } = profile;
export const functionCount = functions.name.length;
export const shownFunctions = [...functions.name.keys()]
  .filter((id) => functions.kind[id] !== 'hidden');

export const NO_RECORD = 'A classic gmon.out has no stacks, threads or times of samples. ' +
  'Build with gmon-cc, and keep gmon-out.rec beside the profile.';

const hasProcesses = new Set(profile.threads.map((thread) => thread.pid)).size > 1;

/**
 * @param {number} id
 * @param {number} [tid] of one of several threads that share the entry
 */
export function threadLabel(id, tid = profile.threads[id].tid) {
  const { name, count, pid } = profile.threads[id];
  return `${name} ${tid || `(${count} threads)`}${hasProcesses ? `, process ${pid}` : ''}`;
}

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf('/') + 1);

/**
 * @template T
 * @param {() => T} make
 * @returns {() => T} a function that makes it once
 */
export function lazily(make) {
  /** @type {T[]} */
  const made = [];
  return () => (made.length ? made[0] : made[made.push(make()) - 1]);
}

/**
 * @param {number} length
 * @param {(index: number) => boolean} isPast false up to some index, and true from there on
 */
export function firstIndex(length, isPast) {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {number[]} steps */
export function accumulate(steps) {
  let sum = 0;
  return steps.map((step) => (sum += step));
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
