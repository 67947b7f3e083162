// SPDX-License-Identifier: MIT
// Each thread's calls in order: from the trace, or else pieced together from samples.
import { accumulate, clamp, functions, lazily, profile, threadLabel } from './data.js';
import { placedSeries } from './samples.js';
import { stacks } from './stacks.js';
import { countText, durationText, momentText } from './units.js';

/**
 * @typedef {object} Call
 * @property {number} id its function
 * @property {number} depth
 * @property {number} start
 * @property {number} end
 * @property {number} left on the chart's axis, as is the next
 * @property {number} right
 * @property {number} [waiting] known only in a trace
 * @property {number} [overhead] likewise
 * @property {boolean} [isPartial]
 * @property {string|null} [detail]
 */

/** @typedef {{start: number, end: number, time: number}} Stall */

/**
 * @typedef {object} Track
 * @property {number} thread
 * @property {string} label
 * @property {boolean} [isSampled]
 * @property {Call[]} calls in the order of their entries
 * @property {Call[][]} rows the same, by depth
 * @property {Stall[]} waits
 * @property {Stall[]} overheads the profiler's work
 * @property {{at: number, time: number, text: string}[]} marks
 */

/** @param {Omit<Track, 'rows'>} track */
export function withRows(track) {
  /** @type {Call[][]} */
  const rows = [];
  for (const call of track.calls) {
    while (rows.length <= call.depth) rows.push([]);
    rows[call.depth].push(call);
  }
  return { ...track, rows };
}

/** @param {import('./data.js').TracedTrack} traced */
const readMarks = ({ markTime, markText }) =>
  markTime.map((time, i) => ({ at: time, time, text: markText[i] }));

/** @param {import('./data.js').Stalls} stalls */
const readStalls = ({ start, end, time }) =>
  start.map((_, i) => ({ start: start[i], end: end[i], time: time[i] }));

/** @param {number} thread a program that is not traced can still set marks */
const marksOf = (thread) => (profile.trace && profile.trace.hasTimes ? profile.trace.lanes : [])
  .filter((track) => track.thread === thread).flatMap(readMarks);

/** @type {(traced: import('./data.js').TracedTrack) => Track} */
function traceTrack(traced) {
  /** @type {Call[]} */
  const calls = accumulate(traced.start).map((start, i) => {
    const end = start + traced.length[i];
    return {
      id: traced.function[i], depth: traced.depth[i], start, end, left: start, right: end,
      waiting: traced.waiting[i], overhead: traced.overhead[i],
    };
  });
  // A forked child inherits open calls, but must not seem to run before it was born.
  const births = !traced.remarks.length ? [] : placedSeries.elapsed
    .filter(({ thread }) => thread === traced.thread).map(({ end, weight }) => end[0] - weight);
  const birth = births.length ? Math.min(...births) : 0;
  for (const [index, isWhole, detail] of traced.remarks) {
    const { start, end } = calls[index];
    Object.assign(calls[index],
      { isPartial: !isWhole, detail, left: isWhole ? start : clamp(birth, start, end) });
  }
  return withRows({
    thread: traced.thread,
    label: threadLabel(traced.thread, traced.tid),
    calls,
    waits: readStalls(traced.waits),
    overheads: readStalls(traced.overheads),
    marks: readMarks(traced),
  });
}

/** This limit keeps the page quick when deep stacks change with every sample. */
const MOST_SAMPLED_CALLS = 600000;
/** A busy machine takes the CPU away for up to this long, in the middle of any call. */
const LONGEST_PREEMPTION = 50e6;

/**
 * Samples that follow each other and share a stack's start become one call.
 * @param {import('./samples.js').PlacedSeries} series
 * @param {number} deepest
 * @returns {Track}
 */
function sampleTrack({ thread, weight, bucket, end }, deepest) {
  const longestGap = 1.5 * Math.max(weight, profile.threads[thread].tick);
  /** @type {Omit<Track, 'rows'>} */
  const track = {
    thread, label: threadLabel(thread), isSampled: true, calls: [], waits: [], overheads: [],
    marks: marksOf(thread),
  };
  /** @type {Map<number, Call>} by stack, the outermost first */
  const open = new Map();
  /** @type {number[]} */
  const openStacks = [];
  /** @type {(depth: number, time: number) => void} */
  const closeFrom = (depth, time) => {
    for (const stack of openStacks.splice(depth)) {
      Object.assign(open.get(stack) || {}, { end: time, right: time });
      open.delete(stack);
    }
  };
  end.forEach((time, i) => {
    const before = i ? end[i - 1] : time - weight;
    const gap = time - weight - before;
    const start = gap > longestGap ? time - weight : before;
    if (gap > longestGap) track.waits.push({ start: before, end: start, time: gap });
    if (gap > Math.max(longestGap, LONGEST_PREEMPTION)) closeFrom(0, before);
    let stack = profile.cpu.stack[bucket[i]];
    if (functions.name[stacks.function[stack]] === '<profiler>') {
      track.overheads.push({ start: time - weight, end: time, time: weight });
      // These samples have no stacks, and would cut every call to shreds.
      if (openStacks.length) return;
    }
    const entered = [];
    for (; stack && !open.has(stack); stack = stacks.parent[stack]) entered.push(stack);
    const shared = open.get(stack);
    closeFrom(shared ? shared.depth + 1 : 0, before);
    for (const each of entered.reverse().slice(0, deepest - openStacks.length)) {
      const depth = openStacks.push(each) - 1;
      const call = { id: stacks.function[each], depth, start, end: time, left: start, right: time };
      open.set(each, call);
      track.calls.push(call);
    }
  });
  closeFrom(0, end[end.length - 1]);
  return withRows(track);
}

export const tracedTracks = lazily(() =>
  (profile.trace ? profile.trace.lanes.map(traceTrack) : []));

const sampledLevels = Math.max(100, Math.floor(MOST_SAMPLED_CALLS /
  placedSeries.cpu.reduce((sum, series) => sum + series.end.length, 0)));

export const sampledTracks = lazily(() =>
  placedSeries.cpu.map((series) => sampleTrack(series, sampledLevels)));

/** @param {Track[]} tracks */
export const depthText = (tracks) =>
  (tracks.some(({ isSampled, rows }) => isSampled && rows.length === sampledLevels) ?
    `Samples show only the outer ${countText(sampledLevels)} levels. ` : '');

/** The trace, and samples for the threads of which it has no calls. */
export const bestTracks = lazily(() => {
  const traced = tracedTracks().filter(({ calls }) => calls.length);
  const threads = new Set(traced.map(({ thread }) => thread));
  return placedSeries.cpu.every(({ thread }) => threads.has(thread)) ? traced : [...traced,
    ...sampledTracks().filter(({ thread }) => !threads.has(thread))
      .map((track) => ({ ...track, label: `${track.label}, from samples` }))];
});

/** The hooks often cost more, but a trace cannot place them as samples do. */
export const TRACED_OVERHEAD = 'Profiler, beyond hooks';

/** @type {(call: Call) => import('./tooltip.js').Tip} */
export function callTip({ id, start, end, waiting, overhead, isPartial, detail }) {
  const isSampled = waiting === undefined;
  const hasTimes = isSampled || Boolean(profile.trace && profile.trace.hasTimes);
  return {
    title: functions.name[id],
    pairs: [
      [isSampled ? 'In samples for' : 'Duration',
        hasTimes && `${isPartial ? 'at least ' : ''}${durationText(end - start)}`],
      ['Waiting', waiting ? durationText(waiting) : null],
      [TRACED_OVERHEAD, overhead ? durationText(overhead) : null],
      ['Start', hasTimes && momentText(start, (end - start) / 100)],
      ['Arguments', detail || null],
    ],
  };
}

/** What the page lacks of the trace; empty if nothing. */
export function omissionText() {
  const { trace } = profile;
  if (!trace || trace.keptCalls === trace.calls) return '';
  const counts = `${countText(trace.keptCalls)} of ${countText(trace.calls)} calls`;
  return trace.hasTimes ?
    `Left out: calls shorter than ${durationText(trace.shortest)}. This has ${counts}; for ` +
      'all of a short range, make the report with --since and --until.' :
    `Left out: all but the first ${counts}.`;
}
