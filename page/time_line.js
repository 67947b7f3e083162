// SPDX-License-Identifier: MIT
// The time line: a lane for each thread, to scale.
import { placeShade, scaledRange } from './brush.js';
import { NO_RECORD, profile } from './data.js';
import { button, choice, fill, html } from './dom.js';
import { createLaneChart } from './lane_chart.js';
import { bestLanes, omissionText, sampledLanes } from './lanes.js';
import { NO_TIMES, extent, hasTimeAxis, selectRange, visibleRange } from './samples.js';
import { hasThread, select, setting } from './selection.js';
import { durationText } from './units.js';

const hasTimedTrace = Boolean(profile.trace && profile.trace.hasTimes && profile.trace.calls);

function timeLineHelp(/** @type {boolean} */ isTraced) {
  return `${isTraced ? omissionText() :
    'From samples: a span may stand for many calls, and short ones are missed.'} ` +
    'Drag to measure, Shift+drag to move, Ctrl+wheel to zoom. ' +
    'A thread\'s bar is thin while it is switched out, and pink while the profiler works.';
}

/** @returns {import('./data.js').Panel} */
function createTimeLine() {
  /** @type {{at: number, name: string}[]} */
  let measured = [];
  const measuredRange = () => (measured.length ? measured.map(({ at }) => at) : null);
  const shade = html('div', { class: 'shade', hidden: true });
  const footer = html('div', { class: 'controls footer' });
  const source = choice('Source', { trace: 'Trace', samples: 'Samples' },
    (value) => select({ lanes: value }));
  const isTraced = () =>
    hasTimedTrace && (setting('lanes') !== 'samples' || !profile.cpu.series.length);
  const chart = createLaneChart({
    isTimed: true,
    range: visibleRange,
    move: selectRange,
    frame: ({ left, right }) => scaledRange([left, right], 2),
    drag: {
      move(start, now) {
        measured = [start, now].map(chart.eventAt).sort((a, b) => a.at - b.at);
        showMeasure();
      },
    },
  });

  function showMeasure() {
    const range = measuredRange();
    /** @param {number[]|null} wanted */
    const finish = (wanted) => {
      measured = [];
      showMeasure();
      if (wanted) selectRange(wanted);
    };
    placeShade(shade, range, visibleRange());
    fill(footer, !range ? [html('span', { class: 'faint' }, timeLineHelp(isTraced()))] : [
      html('strong', { id: 'measured' }, durationText(range[1] - range[0])),
      html('span', { class: 'status' }, `from ${measured[0].name} to ${measured[1].name}`),
      button('Choose this range', () => finish(range)),
      button('Clear', () => finish(null)),
    ]);
  }

  const stage = html('div', { class: 'stage' }, shade);
  return {
    element: html('div', { class: 'framed' },
      html('div', { class: 'controls' },
        hasTimedTrace && profile.cpu.series.length > 0 && source.element,
        button('Whole run', () => selectRange(extent)), ...chart.controls),
      html('div', { class: 'layers' }, chart.scroller, stage), footer),
    update() {
      source.show(isTraced() ? 'trace' : 'samples');
      showMeasure();
      chart.show((isTraced() ? bestLanes() : sampledLanes())
        .filter(({ thread }) => hasThread(thread)));
      stage.style.width = `${chart.scroller.clientWidth}px`;
    },
    find: chart.next,
  };
}

/** @type {import('./data.js').View} */
export const timeLineView = {
  name: 'timeline',
  title: 'Time line',
  obstacle: hasTimeAxis ? null : profile.threads.length ? NO_TIMES : NO_RECORD,
  create: createTimeLine,
};
