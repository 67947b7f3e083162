// SPDX-License-Identifier: MIT
// The times and counts of the selection.
import { functionCount, functions, profile } from './data.js';
import { sliceSamples } from './samples.js';
import { hasThread, selection } from './selection.js';
import {
  arcs, findArc, isOutermostArc, isOutermostCall, stackArc, stackCount, stacks, unknownCallers,
} from './stacks.js';

/** Marks the stacks that the choice of functions lets through. */
function markFocus() {
  const marks = new Uint8Array(stackCount).fill(Number(!selection.isFocused));
  const chosen = new Set(selection.functions);
  for (let stack = 1; selection.isFocused && stack < stackCount; stack++) {
    marks[stack] = marks[stacks.parent[stack]] || Number(chosen.has(stacks.function[stack]));
  }
  return marks;
}

/** @param {Uint8Array} inFocus */
function weighBuckets(inFocus) {
  const buckets = profile[selection.clock];
  const bucketTime = new Float64Array(buckets.time.length);
  let samples = 0;
  if (selection.range) {
    sliceSamples(selection.clock, selection.range, 1, (bucket, slice, time, count) => {
      if (!inFocus[buckets.stack[bucket]]) return;
      bucketTime[bucket] += time;
      samples += count;
    });
  } else {
    buckets.time.forEach((time, bucket) => {
      if (!hasThread(buckets.thread[bucket]) || !inFocus[buckets.stack[bucket]]) return;
      bucketTime[bucket] = time;
    });
  }
  return { bucketTime, samples };
}

/** @param {Float64Array} bucketTime */
function sumStacks(bucketTime) {
  const stackSelf = new Float64Array(stackCount);
  profile[selection.clock].stack
    .forEach((stack, bucket) => (stackSelf[stack] += bucketTime[bucket]));
  const stackTotal = stackSelf.slice();
  const [self, total] = [new Float64Array(functionCount), new Float64Array(functionCount)];
  const arcTime = new Float64Array(arcs.caller.length);
  for (let stack = stackCount - 1; stack > 0; stack--) {
    const time = stackTotal[stack];
    stackTotal[stacks.parent[stack]] += time;
    self[stacks.function[stack]] += stackSelf[stack];
    if (isOutermostCall[stack]) total[stacks.function[stack]] += time;
    if (isOutermostArc[stack] && stackArc[stack] >= 0) arcTime[stackArc[stack]] += time;
  }
  return { stackSelf, stackTotal, self, total, arcTime, time: stackTotal[0] };
}

/** The calls of each function and arc in the chosen threads.  NaN means "not counted". */
function countCalls() {
  const shares = profile.threadCalls;
  /** @type {(count: number) => number} */
  const start = (count) => {
    if (!count || (selection.threads && !shares)) return NaN;
    return selection.threads ? 0 : count;
  };
  const calls = functions.calls.map(start);
  const arcCalls = arcs.caller.map((_, arc) => start(profile.arcs.calls[arc]));
  for (let i = 0; selection.threads && shares && i < shares.calls.length; i++) {
    if (!hasThread(shares.thread[i])) continue;
    const arc = shares.caller[i] < 0 ? undefined : findArc(shares.caller[i], shares.callee[i]);
    calls[shares.callee[i]] += shares.calls[i];
    if (arc !== undefined) arcCalls[arc] += shares.calls[i];
  }
  return { calls, arcCalls };
}

/**
 * Whether the page's stacks say all that the reader knew.  They do not if a profile had no stacks,
 * or if some stacks were cut short, or have lost the frames of hidden modules.
 */
const hasAllStacks = !profile.isEstimated && !functions.kind.includes('hidden') &&
  !stacks.function.some((id, stack) => stack > 0 && unknownCallers.includes(id));

/**
 * Replaces sums of the whole run by the reader's, which cover what the page's stacks lack.
 * @param {ReturnType<typeof sumStacks>} sums
 */
function takeReadersTimes(sums) {
  for (let id = 0; id < functionCount; id++) {
    if (unknownCallers.includes(id)) continue;
    sums.self[id] = functions.self[id];
    sums.total[id] = functions.total[id];
  }
  sums.time = profile.total;
  // The reader gives an arc inside a cycle no time, so there the sum of stacks is the better one.
  profile.arcs.time.forEach((time, arc) => {
    if (profile.isEstimated || time > sums.arcTime[arc]) sums.arcTime[arc] = time;
  });
}

function findFigures() {
  const inFocus = markFocus();
  const { bucketTime, samples } = weighBuckets(inFocus);
  const sums = sumStacks(bucketTime);
  const isPartial = Boolean(selection.range) || selection.isFocused;
  const isWhole = !isPartial && !selection.threads && selection.clock === 'cpu';
  const isEstimated = isWhole && profile.isEstimated;
  if (isWhole && !hasAllStacks) takeReadersTimes(sums);
  const callsMatchTimes = !isPartial && !profile.isExcerpt;
  return {
    ...sums, ...countCalls(), inFocus, bucketTime, samples, isWhole, isEstimated, callsMatchTimes,
    timeTitle: selection.clock === 'cpu' ? 'CPU time' :
      `Elapsed time${profile.elapsed.series.length > 1 ? ', summed over threads' : ''}`,
    totalTitle: isEstimated ? 'Total (estimated)' : 'Total',
    callsTitle: callsMatchTimes ? 'Calls' : 'Calls (whole run)',
  };
}

/** @type {{key: string, value: ReturnType<typeof findFigures>}|null} */
let known = null;

export function figures() {
  const key = [selection.clock, selection.range, [...selection.threads || []],
    selection.isFocused && selection.functions].join(';');
  if (!known || known.key !== key) known = { key, value: findFigures() };
  return known.value;
}
