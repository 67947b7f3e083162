// SPDX-License-Identifier: MIT
// The traced calls in order, each innermost one as wide as any other.
import { firstIndex, profile } from './data.js';
import { html } from './dom.js';
import { createTrackChart } from './track_chart.js';
import { omissionText, tracedTracks, withRows } from './tracks.js';
import { confine } from './samples.js';
import { hasThread, selection } from './selection.js';
import { countText } from './units.js';

const FIRST_STEPS = 10;

/**
 * The calls of the chosen time, with the count of innermost ones as their axis.
 * @param {import('./tracks.js').Track} track
 */
function spaceEvenly(track) {
  const hasTimes = Boolean(profile.trace && profile.trace.hasTimes);
  const [from, to] = (hasTimes && selection.range) || [-Infinity, Infinity];
  const calls = track.calls.filter(({ start, end }) => end >= from && start <= to)
    .map((call) => ({ ...call }));
  /** @type {import('./tracks.js').Call[]} */
  const open = [];
  let steps = 0;
  calls.forEach((call, i) => {
    call.left = steps;
    open.push(call);
    const nextDepth = i + 1 < calls.length ? calls[i + 1].depth : 0;
    if (nextDepth <= call.depth) steps++;
    for (const closed of open.splice(nextDepth)) closed.right = steps;
  });
  const marks = track.marks.filter(({ time }) => hasTimes && time >= from && time <= to)
    .map((mark) => {
      const after = calls[firstIndex(calls.length, (i) => calls[i].start >= mark.time)];
      return { ...mark, at: after ? after.left : steps };
    });
  return { track: withRows({ ...track, calls, marks, waits: [], overheads: [] }), steps };
}

/** @returns {import('./data.js').Panel} */
function createNesting() {
  /** @type {import('./tracks.js').Track[]} */
  let tracks = [];
  let range = [0, FIRST_STEPS];
  let length = 1;
  let builtFor = '-';
  /** @type {HTMLInputElement} */
  const slider = html('input', {
    type: 'range',
    class: 'position',
    step: 'any',
    'aria-label': 'Position among the calls',
    input: () => move([slider.valueAsNumber, slider.valueAsNumber + range[1] - range[0]]),
  });
  /** @param {number[]} wanted */
  function move(wanted) {
    range = confine(wanted, [0, length], 1);
    slider.max = String(length - (range[1] - range[0]));
    slider.value = String(range[0]);
    chart.show(tracks);
  }
  const chart = createTrackChart({
    isTimed: false,
    range: () => range,
    move,
    frame: ({ left }) => [left - 2, left - 2 + range[1] - range[0]],
    label: (value) => countText(value + 1),
  });
  return {
    element: html('div', { class: 'framed' },
      html('div', { class: 'controls' }, ...chart.controls),
      html('div', { class: 'layers' }, chart.scroller), slider,
      html('div', { class: 'controls footer faint' },
        `${omissionText()} Calls are in order, and not to scale. Drag to move.`)),
    update() {
      const key = `${selection.range};${[...selection.threads || []]}`;
      if (key !== builtFor) {
        const spaced = tracedTracks().filter(({ thread }) => hasThread(thread)).map(spaceEvenly);
        tracks = spaced.map(({ track }) => track);
        length = spaced.reduce((most, { steps }) => Math.max(most, steps), 1);
        range = [0, FIRST_STEPS];
      }
      builtFor = key;
      move(range);
    },
    find: chart.next,
  };
}

/** @type {import('./data.js').View} */
export const nestingView = {
  name: 'nesting',
  title: 'Call nesting',
  obstacle: profile.trace && profile.trace.calls ? null :
    'The order of calls is known only from a trace. Run the program with gmon-run --trace, ' +
    'or build it with gmon-cc --trace.',
  create: createNesting,
};
