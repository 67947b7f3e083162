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
function weighSpots(inFocus) {
  const spots = profile[selection.clock];
  const spotTime = new Float64Array(spots.time.length);
  let samples = 0;
  if (selection.range) {
    sliceSamples(selection.clock, selection.range, 1, (spot, slice, time, count) => {
      if (!inFocus[spots.stack[spot]]) return;
      spotTime[spot] += time;
      samples += count;
    });
  } else {
    spots.time.forEach((time, spot) => {
      if (hasThread(spots.thread[spot]) && inFocus[spots.stack[spot]]) spotTime[spot] = time;
    });
  }
  return { spotTime, samples };
}

/** @param {Float64Array} spotTime */
function sumStacks(spotTime) {
  const stackSelf = new Float64Array(stackCount);
  profile[selection.clock].stack.forEach((stack, spot) => (stackSelf[stack] += spotTime[spot]));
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

/** NaN stands for what was not counted. */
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

function findFigures() {
  const inFocus = markFocus();
  const { spotTime, samples } = weighSpots(inFocus);
  const sums = sumStacks(spotTime);
  const isPartial = Boolean(selection.range) || selection.isFocused;
  const isWhole = !isPartial && !selection.threads && selection.clock === 'cpu';
  const isEstimated = isWhole && profile.isEstimated;
  // The reader's own figures also cover the time that has no stacks in the page.
  if (isWhole) {
    for (let id = 0; id < functionCount; id++) {
      if (unknownCallers.includes(id)) continue;
      sums.self[id] = functions.self[id];
      sums.total[id] = functions.total[id];
    }
    sums.time = profile.total;
  }
  // So do its arcs, beyond the ends of stacks that were cut.  It has no times inside a cycle.
  profile.arcs.time.forEach((time, arc) => {
    if (isEstimated || (isWhole && time > sums.arcTime[arc])) sums.arcTime[arc] = time;
  });
  const callsMatchTimes = !isPartial && !profile.isExcerpt;
  return {
    ...sums, ...countCalls(), inFocus, spotTime, samples, isWhole, isEstimated, callsMatchTimes,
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
