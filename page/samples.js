// SPDX-License-Identifier: MIT
// Samples along the axis of time.
import { accumulate, clamp, firstIndex, profile } from './data.js';
import { hasThread, select, selection } from './selection.js';

/**
 * Each period is a share of a sample, which is 1 unless several came at once.
 * @typedef {{thread: number, weight: number, bucket: number[], end: number[],
 *   share: Float32Array}} PlacedSeries
 */

/**
 * A sample stands for the time up to it.  A coarse timer delivers several at once,
 * so those are moved back until none overlap.
 * @param {import('./data.js').Series} series
 * @returns {PlacedSeries}
 */
function placeSeries({ thread, weight, spot: bucket, time }) {
  const end = accumulate(time);
  for (let i = end.length - 1; i-- > 0;) end[i] = Math.min(end[i], end[i + 1] - weight);
  for (let i = 0; i < end.length; i++) end[i] = Math.max(end[i], i ? end[i - 1] + weight : weight);
  const share = new Float32Array(time.length);
  for (let first = 0, i = 1; i <= time.length; i++) {
    if (time[i] === 0) continue;
    share.fill(1 / (i - first), first, i);
    first = i;
  }
  return { thread, weight, bucket, end, share };
}

export const placedSeries = {
  cpu: profile.cpu.series.map(placeSeries),
  elapsed: profile.elapsed.series.map(placeSeries),
};

function findExtent() {
  let [from, to] = [Infinity, -Infinity];
  for (const { weight, end } of [...placedSeries.cpu, ...placedSeries.elapsed]) {
    from = Math.min(from, end[0] - weight);
    to = Math.max(to, end[end.length - 1]);
  }
  for (const track of profile.trace && profile.trace.hasTimes ? profile.trace.lanes : []) {
    accumulate(track.start).forEach((start, i) => {
      from = Math.min(from, start);
      to = Math.max(to, start + track.length[i]);
    });
  }
  return /** @type {[number, number]} */ (from < to ? [from, to] : [0, 0]);
}

/** The range of time that all samples and calls lie in; empty if the page knows no times. */
export const extent = findExtent();
export const hasTimeAxis = extent[1] > extent[0];
export const NO_TIMES = 'The run was too short for any sample. Let it work for longer, ' +
  'or build it with gmon-cc --trace.';

export const visibleRange = () => selection.range || extent;

/**
 * Moves a range into the bounds, keeping its length if that fits.
 * @param {number[]} range
 * @param {number[]} bounds
 * @param {number} shortest
 * @returns {[number, number]}
 */
export function confine([from, to], bounds, shortest) {
  const length = Math.min(Math.max(to - from, shortest), bounds[1] - bounds[0]);
  const start = clamp((from + to - length) / 2, bounds[0], bounds[1] - length);
  return [start, start + length];
}

/**
 * @param {number[]} range
 * @param {boolean} [isGradual]
 */
export function selectRange(range, isGradual) {
  const [from, to] = confine(range, extent, 20).map(Math.round);
  const isAll = to - from >= Math.floor(extent[1] - extent[0]);
  select({ from: isAll ? null : from, to: isAll ? null : to }, isGradual);
}

/**
 * Cuts a range into equal slices, and tells how much of each sample of the chosen
 * threads lies in each.
 * @param {'cpu'|'elapsed'} clock
 * @param {number[]} range
 * @param {number} sliceCount
 * @param {(bucket: number, slice: number, time: number, samples: number) => void} visit
 */
export function sliceSamples(clock, [from, to], sliceCount, visit) {
  const width = (to - from) / sliceCount;
  for (const { thread, weight, bucket, end, share } of placedSeries[clock]) {
    if (!hasThread(thread)) continue;
    const first = firstIndex(end.length, (i) => end[i] > from);
    for (let i = first; i < end.length && end[i] - weight < to; i++) {
      const [start, stop] = [Math.max(end[i] - weight, from), Math.min(end[i], to)];
      for (let slice = Math.floor((start - from) / width); slice < sliceCount; slice++) {
        const low = from + slice * width;
        if (low >= stop) break;
        const time = Math.min(stop, low + width) - Math.max(start, low);
        visit(bucket[i], slice, time, share[i] * time / weight);
      }
    }
  }
}
