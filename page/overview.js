// SPDX-License-Identifier: MIT
// The strip above all views: how busy the run was, and which part of it is chosen.
import { addBrush, placeShade, rangeKeys } from './brush.js';
import { RULER_HEIGHT, drawRuler, startDrawing, valueAt } from './canvas.js';
import { themeColour } from './colours.js';
import { profile } from './data.js';
import { html, onKeys } from './dom.js';
import { extent, placedSeries, selectRange, sliceSamples, visibleRange } from './samples.js';
import { selection } from './selection.js';
import { stackCount, stacks } from './stacks.js';
import { addTips } from './tooltip.js';
import { momentText } from './units.js';

const OVERVIEW_HEIGHT = 54;

/** @param {number} width in pixels; a slice is never much less than a few samples */
function measureLoad(width) {
  const weight = placedSeries[selection.clock].reduce((most, each) =>
    Math.max(most, each.weight), 1);
  const length = extent[1] - extent[0];
  const count = Math.max(1, Math.floor(Math.min(width / 3, length / weight / 4)));
  const [all, marked] = [new Float64Array(count), new Float64Array(count)];
  const wanted = selection.matches || new Set(selection.functions);
  const passes = new Uint8Array(stackCount);
  const buckets = profile[selection.clock];
  for (let stack = 1; wanted.size && stack < stackCount; stack++) {
    passes[stack] = passes[stacks.parent[stack]] || Number(wanted.has(stacks.function[stack]));
  }
  sliceSamples(selection.clock, extent, count, (bucket, slice, time) => {
    all[slice] += time * count / length;
    if (passes[buckets.stack[bucket]]) marked[slice] += time * count / length;
  });
  return { all, marked };
}

/** @returns {import('./data.js').Panel} */
export function createOverview() {
  const canvas = html('canvas');
  const element = html('div', {
    id: 'overview',
    tabindex: 0,
    role: 'group',
    'aria-label': 'The whole run. Drag to choose a range of time, or use +, - and the arrows.',
  }, canvas);
  const shade = addBrush(element, () => extent, () => selectRange(extent));
  let load = { all: new Float64Array(1), marked: new Float64Array(1) };
  let drawn = '';

  onKeys(element, rangeKeys(visibleRange, selectRange));
  addTips(element, (event) => {
    const slice = Math.floor(valueAt(element, event, [0, load.all.length - 1e-6]));
    return {
      title: momentText(valueAt(element, event, extent), (extent[1] - extent[0]) / 1000),
      pairs: [
        [selection.clock === 'cpu' ? 'Busy CPUs' : 'Threads', load.all[slice].toFixed(2)],
        ['In the marked functions', load.marked[slice] > 0 && load.marked[slice].toFixed(2)],
        ['Drag', 'chooses a range'],
      ],
    };
  });

  function draw() {
    const width = element.clientWidth;
    const context = startDrawing(canvas, width, OVERVIEW_HEIGHT);
    load = measureLoad(width);
    const scale = (OVERVIEW_HEIGHT - RULER_HEIGHT - 2) / Math.max(1, ...load.all);
    for (const [colour, values] of Object.entries({ load: load.all, marked: load.marked })) {
      context.fillStyle = themeColour(colour);
      values.forEach((value, slice) => {
        const [left, right] = [slice, slice + 1].map((at) =>
          Math.round(at * width / values.length));
        context.fillRect(left, OVERVIEW_HEIGHT, right - left, -value * scale);
      });
    }
    drawRuler(context, width, extent);
  }

  return {
    element,
    update() {
      const key = [element.clientWidth, themeColour('load'), selection.clock, selection.search,
        selection.functions, [...selection.threads || []]].join(';');
      if (key !== drawn) draw();
      drawn = key;
      placeShade(shade, selection.range, extent);
    },
  };
}
