// SPDX-License-Identifier: MIT
// A chart of tracks that can be zoomed, moved and searched, along any axis.
import { rangeKeys, scaledRange, shiftedRange } from './brush.js';
import { RULER_HEIGHT, drawRuler, startDrawing, valueAt } from './canvas.js';
import { kindLegend } from './colours.js';
import { clamp, functions } from './data.js';
import { button, fill, html, onDrag, onKeys, swatch } from './dom.js';
import {
  TRACK_HEAD, TRACK_ROW, createPainter, firstEndingAfter, placeTracks,
} from './track_painter.js';
import { TRACED_OVERHEAD, callTip, omissionText } from './tracks.js';
import { choosing, select, selection } from './selection.js';
import { addTips } from './tooltip.js';
import { countText, durationText, momentText, quantityText } from './units.js';

/**
 * @typedef {object} Axis
 * @property {boolean} isTimed
 * @property {() => number[]} range
 * @property {(range: number[], isGradual?: boolean) => void} move
 * @property {(call: import('./tracks.js').Call) => number[]} frame the range that shows a call
 * @property {(value: number, step: number, largest: number) => string} [label]
 * @property {{move: (start: PointerEvent, now: PointerEvent) => void}} [drag] instead of moving
 */

/** @typedef {{track: import('./tracks.js').Track, call: import('./tracks.js').Call}} Found */

/** @typedef {{at: number, name: string}} Point an end of a measure */

const GRIP_PIXELS = 5;

/** @type {(call: import('./tracks.js').Call) => Point[]} */
const endsOf = ({ id, left, right }) => [
  { at: left, name: `entry of ${functions.name[id]}` },
  { at: right, name: `exit of ${functions.name[id]}` }];

/** @type {(track: import('./tracks.js').Track) => Point[]} */
const markPoints = ({ marks }) => marks.map(({ at, text }) => ({ at, name: `mark ${text}` }));

/** @param {Axis} axis */
export function createTrackChart(axis) {
  const canvas = html('canvas');
  const spacer = html('div', {}, canvas);
  const scroller = html('div', {
    class: 'scroller lanes',
    tabindex: 0,
    role: 'group',
    'aria-label': 'Calls by thread. Use +, - and the arrows, and n for the next call.',
    scroll: () => draw(),
  }, spacer);
  const status = html('span', { class: 'status', role: 'status' });
  const legend = html('span');
  /** @type {Map<string, boolean>} */
  const opened = new Map();
  /** @type {import('./track_painter.js').Placed[]} */
  let placed = [];
  /** @type {Found|null} */
  let current = null;

  function draw() {
    const [width, height] = [scroller.clientWidth, scroller.clientHeight];
    const { scrollTop } = scroller;
    const context = startDrawing(canvas, width, height);
    const painter = createPainter(context, width, axis.range());
    for (const each of placed) {
      if (each.bottom <= Math.max(scrollTop, each.top) || each.top > scrollTop + height) continue;
      painter.paintTrack(each, scrollTop, height, axis.isTimed);
      if (current && current.track === each.track && current.call.depth < each.rowCount) {
        painter.outline(current.call,
          each.top + TRACK_HEAD + current.call.depth * TRACK_ROW - scrollTop, 3);
      }
    }
    drawRuler(context, width, axis.range(), axis.label);
  }

  /** @param {import('./tracks.js').Track[]} tracks */
  function place(tracks) {
    const { scrollTop } = scroller;
    const first = placed.find(({ bottom }) => bottom > scrollTop + RULER_HEIGHT);
    placed = placeTracks(tracks, opened, axis.range(), scroller.clientHeight);
    spacer.style.height = `${placed.length ? placed[placed.length - 1].bottom : 0}px`;
    // The track at the top stays there when those above it change their heights.
    const same = first && placed.find(({ track }) => track === first.track);
    if (!first || !same || !scrollTop) return;
    scroller.scrollTop = Math.min(scrollTop + same.top - first.top, same.bottom - RULER_HEIGHT);
  }

  function refresh() {
    place(placed.map(({ track }) => track));
    draw();
  }

  /** @param {MouseEvent} event */
  function lookAt(event) {
    const fromTop = event.y - canvas.getBoundingClientRect().top;
    const y = fromTop + scroller.scrollTop;
    const [from, to] = axis.range();
    const value = valueAt(canvas, event, [from, to]);
    const pixel = (to - from) / canvas.clientWidth;
    const under = placed.find(({ bottom }) => fromTop >= RULER_HEIGHT && y < bottom);
    if (!under) return { value, pixel };
    const { track, top, rowCount } = under;
    const depth = Math.floor((y - top - TRACK_HEAD) / TRACK_ROW);
    const row = depth >= 0 && depth < rowCount ? track.rows[depth] : [];
    const call = [value, value - pixel].map((at) => row[firstEndingAfter(row, at)])
      .find((each) => each && each.left <= value + (each.right > value ? 0 : pixel));
    return { value, pixel, track, row, call, isHead: depth < 0, isCut: rowCount < under.depth };
  }

  /** @type {(event: PointerEvent) => import('./tooltip.js').Tip|null} */
  function describe(event) {
    const { value, pixel, track, call, isHead, isCut } = lookAt(event);
    if (call) return callTip(call);
    if (!track || !isHead) return null;
    const mark = track.marks.find(({ at }) => Math.abs(at - value) < GRIP_PIXELS * pixel);
    if (mark) return { title: mark.text, pairs: [['Mark at', momentText(mark.time, 1000)]] };
    /** @param {import('./tracks.js').Stall[]} stalls a pixel can hold many */
    const timeHere = (stalls) => {
      const sum = stalls.filter(({ start, end }) => start - pixel < value && value < end + pixel)
        .reduce((total, { time }) => total + time, 0);
      return sum ? durationText(sum) : null;
    };
    return {
      title: track.label,
      pairs: [['Switched out for', timeHere(track.waits)],
        [track.isSampled ? 'Profiler' : TRACED_OVERHEAD, timeHere(track.overheads)],
        ['Click', isCut ? 'shows all levels' : 'folds it']],
    };
  }

  /** @param {PointerEvent} event */
  function click(event) {
    const { track, call, isHead, isCut } = lookAt(event);
    if (track && isHead) {
      opened.set(track.label, Boolean(isCut));
      refresh();
    } else if (track && call) {
      current = { track, call };
      select(choosing(call.id, event));
    }
  }

  /** The calls of the functions that are searched for, or else chosen, in order. */
  function findCalls() {
    const wanted = selection.matches || new Set(selection.functions);
    return !wanted.size ? [] : placed
      .flatMap(({ track }) =>
        track.calls.filter(({ id }) => wanted.has(id)).map((call) => ({ track, call })))
      .sort((a, b) => a.call.start - b.call.start);
  }

  /** @type {Found[]} */
  let found = [];
  let foundFor = '';
  const position = () => found.findIndex(({ call }) => current && call === current.call);

  /** @param {Found|undefined} target */
  function jump(target) {
    if (!target) return;
    current = target;
    axis.move(axis.frame(target.call));
    const { top, rowCount } = placed.filter(({ track }) => track.label === target.track.label)[0];
    if (target.call.depth >= rowCount) {
      opened.set(target.track.label, true);
      refresh();
    }
    const y = top + TRACK_HEAD + target.call.depth * TRACK_ROW - scroller.scrollTop;
    if (y < TRACK_HEAD || y > scroller.clientHeight - 3 * TRACK_ROW) {
      scroller.scrollBy(0, y - scroller.clientHeight / 3);
    }
  }
  const next = () => jump(found[(position() + 1) % found.length]);
  const previous = () => jump(found[(Math.max(position(), 0) || found.length) - 1]);
  const lengthOf = (/** @type {Found} */ { call }) => call.end - call.start;
  const longest = () =>
    jump(found.reduce((best, each) => (lengthOf(each) > lengthOf(best) ? each : best), found[0]));
  const finders = [button('Previous', previous), button('Next', next),
    button('Longest', longest)];

  function findingText() {
    if (!selection.matches && !selection.functions.length) return '';
    const isSampled = (found.length ? found : placed).some(({ track }) => track.isSampled);
    if (!current || position() < 0) {
      if (isSampled) return `${quantityText(found.length, 'span')} found in the samples`;
      return `${quantityText(found.length, 'call')} found` +
        (omissionText() ? ' among those kept' : found.length ? '' : ' in the trace');
    }
    const { id, start, end } = current.call;
    return `${isSampled ? 'Span' : 'Call'} ${countText(position() + 1)} of ` +
      `${countText(found.length)}: ` +
      `${end > start ? `${durationText(end - start)}, ` : ''}${functions.name[id]}`;
  }

  const keys = rangeKeys(axis.range, axis.move);
  onKeys(scroller, { ...keys, n: next, N: previous });
  addTips(canvas, describe);
  onDrag(canvas, {
    move: (start, now) => (axis.drag && !start.shiftKey ? axis.drag.move(start, now) :
      axis.move(shiftedRange(axis.range(), -now.movementX / canvas.clientWidth), true)),
    click,
  });
  canvas.addEventListener('dblclick', (event) => {
    const { track, call } = lookAt(event);
    if (track && call) jump({ track, call });
  });
  scroller.addEventListener('wheel', (event) => {
    const across = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      axis.move(scaledRange(axis.range(), 1.005 ** clamp(event.deltaY, -100, 100),
        lookAt(event).value), true);
    } else if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY)) {
      axis.move(shiftedRange(axis.range(), across / canvas.clientWidth), true);
    } else {
      return;
    }
    event.preventDefault();
  }, { passive: false });

  return {
    scroller,
    controls: [button('+', keys['+'], { 'aria-label': 'Zoom in' }),
      button('−', keys['-'], { 'aria-label': 'Zoom out' }), ...finders, status, legend],
    next,
    /** The entry and exit of the call that was last gone to; empty if there is none. */
    currentEnds: () => (current && placed.some(({ track }) => current && track === current.track) ?
      endsOf(current.call) : []),
    marks: () => placed.flatMap(({ track }) => markPoints(track)).sort((a, b) => a.at - b.at),
    /**
     * The entry, exit or mark that is under the pointer, or else just its place.
     * @param {MouseEvent} event
     */
    eventAt(event) {
      const { value, pixel, track, row = [] } = lookAt(event);
      const index = firstEndingAfter(row, value);
      const near = [
        ...row.slice(Math.max(index - 1, 0), index + 2).flatMap(endsOf),
        ...track ? markPoints(track) : [],
      ].filter(({ at }) => Math.abs(at - value) <= GRIP_PIXELS * pixel);
      return near.sort((a, b) => Math.abs(a.at - value) - Math.abs(b.at - value))[0] ||
        { at: value, name: momentText(value, pixel) };
    },
    /** @param {import('./tracks.js').Track[]} tracks */
    show(tracks) {
      const key = `${selection.search};${selection.functions}`;
      const isSame = tracks.length === placed.length &&
        tracks.every((track, i) => track === placed[i].track);
      place(tracks);
      if (!isSame || key !== foundFor) found = findCalls();
      foundFor = key;
      for (const each of finders) each.disabled = !found.length;
      status.textContent = findingText();
      fill(legend, [kindLegend(axis.isTimed && swatch('var(--overhead)', 'profiler'))]);
      draw();
    },
  };
}
