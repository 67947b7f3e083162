// SPDX-License-Identifier: MIT
// The time line: a track for each thread, to scale.
import { placeShade, scaledRange } from './brush.js';
import { NO_RECORD, profile } from './data.js';
import { button, choice, fill, html, onKeys } from './dom.js';
import { createTrackChart } from './track_chart.js';
import { bestTracks, depthText, omissionText, sampledTracks } from './tracks.js';
import { NO_TIMES, extent, hasTimeAxis, selectRange, visibleRange } from './samples.js';
import { hasThread, select, setting } from './selection.js';
import { durationText } from './units.js';

const hasTimedTrace = Boolean(profile.trace && profile.trace.hasTimes && profile.trace.calls);

function timeLineHelp(/** @type {boolean} */ isTraced) {
  return `${isTraced ? omissionText() :
    'From samples: a span may stand for many calls, and short ones are missed.'} ` +
    depthText(isTraced ? bestTracks() : sampledTracks()) +
    'Drag to measure (or press e, x or m), Shift+drag to move, Ctrl+wheel to zoom. ' +
    'A thread\'s bar is thin while it is switched out, and pink for the profiler\'s work' +
    (isTraced ? ' beyond its hooks.' : '.');
}

/** @returns {import('./data.js').Panel} */
function createTimeLine() {
  /** @type {import('./track_chart.js').Point[]} up to two, in the order of their choice */
  let measured = [];
  const shade = html('div', { class: 'shade', hidden: true });
  const footer = html('div', { class: 'controls footer', 'aria-live': 'polite' });
  const source = choice('Source', { trace: 'Trace', samples: 'Samples' },
    (value) => select({ lanes: value }));
  const isTraced = () =>
    hasTimedTrace && (setting('lanes') !== 'samples' || !profile.cpu.series.length);
  const chart = createTrackChart({
    isTimed: true,
    range: visibleRange,
    move: selectRange,
    frame: ({ left, right }) => scaledRange([left, right], 2),
    drag: {
      move(start, now) {
        measured = [start, now].map(chart.eventAt);
        showMeasure();
      },
    },
  });

  /** @param {import('./track_chart.js').Point|undefined} point replaces the older end */
  function measureTo(point) {
    if (point) measured = [...measured.slice(-1), point];
    showMeasure();
  }

  /** @param {boolean} isForward from the last end, or else from the edge of what is shown */
  function measureToMark(isForward) {
    const last = measured[measured.length - 1];
    const from = last ? last.at : visibleRange()[isForward ? 0 : 1];
    const marks = isForward ? chart.marks() : chart.marks().reverse();
    measureTo(marks.find(({ at }) => (at === from ? !last : at > from === isForward)));
  }

  onKeys(chart.scroller, {
    e: () => measureTo(chart.currentEnds()[0]),
    x: () => measureTo(chart.currentEnds()[1]),
    m: () => measureToMark(true),
    M: () => measureToMark(false),
  });

  function showMeasure() {
    const ends = [...measured].sort((a, b) => a.at - b.at);
    const range = ends.length ? [ends[0].at, ends[ends.length - 1].at] : null;
    /** @param {number[]|null} wanted */
    const finish = (wanted) => {
      measured = [];
      showMeasure();
      chart.scroller.focus({ preventScroll: true });
      if (wanted) selectRange(wanted);
    };
    placeShade(shade, range, visibleRange());
    fill(footer, !range ? [html('span', { class: 'faint' }, timeLineHelp(isTraced()))] : [
      ...ends.length < 2 ? [
        html('span', { class: 'status' }, `From ${ends[0].name}; e, x or m sets the other end`),
      ] : [
        html('strong', { id: 'measured' }, durationText(range[1] - range[0])),
        html('span', { class: 'status' }, `from ${ends[0].name} to ${ends[1].name}`),
        button('Choose this range', () => finish(range)),
      ],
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
      chart.show((isTraced() ? bestTracks() : sampledTracks())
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
