// SPDX-License-Identifier: MIT
// Where tracks lie in a chart, and how they are drawn.
import { RULER_HEIGHT } from './canvas.js';
import { functionColour, themeColour } from './colours.js';
import { firstIndex } from './data.js';
import { fitName, fitText } from './labels.js';
import { selection } from './selection.js';

export const TRACK_ROW = 17;
export const TRACK_HEAD = 30;
const TRACK_GAP = 8;
const STATE_HEIGHT = 7;
const LEAST_ROWS = 5;
const MANY_TRACKS = 8;

/** @typedef {import('./tracks.js').Track} Track */
/** @typedef {import('./tracks.js').Call} Call */
/**
 * @typedef {{track: Track, top: number, bottom: number, rowCount: number, depth: number}} Placed
 */

/** @type {(row: Call[], value: number) => number} */
export const firstEndingAfter = (row, value) => firstIndex(row.length, (i) => row[i].right > value);

/** @type {(track: Track, range: number[]) => number} */
const depthIn = ({ rows }, [from, to]) => firstIndex(rows.length, (depth) => {
  const call = rows[depth][firstEndingAfter(rows[depth], from)];
  return !call || call.left >= to;
});

/**
 * Threads share the height, so that a deep one does not push the others out of sight.
 * Nor do many that have nothing in the range: they get no height.
 * @param {Track[]} tracks
 * @param {Map<string, boolean>} opened by label: in full, or not at all
 * @param {number[]} range
 * @param {number} height
 * @returns {Placed[]}
 */
export function placeTracks(tracks, opened, range, height) {
  const depths = tracks.map((track) => depthIn(track, range));
  const isShown = tracks.map(({ marks }, i) => tracks.length <= MANY_TRACKS || depths[i] > 0 ||
    marks.some(({ at }) => at >= range[0] && at <= range[1]));
  const heads = isShown.filter(Boolean).length * (TRACK_HEAD + TRACK_GAP);
  const room = (height - RULER_HEIGHT - heads) / TRACK_ROW;
  const share = tracks.length === 1 ? Infinity : LEAST_ROWS + firstIndex(height, (more) =>
    depths.reduce((sum, depth) => sum + Math.min(depth, LEAST_ROWS + more + 1), 0) > room);
  let bottom = RULER_HEIGHT;
  return tracks.map((track, i) => {
    const most = opened.get(track.label) ? Infinity : opened.has(track.label) ? 0 : share;
    const [top, rowCount] = [bottom, Math.min(depths[i], most)];
    if (isShown[i]) bottom += TRACK_HEAD + rowCount * TRACK_ROW + TRACK_GAP;
    return { track, top, bottom, rowCount, depth: depths[i] };
  });
}

/** @param {Placed} placed */
const trackHeading = ({ track, rowCount, depth }) => (rowCount < depth ?
  `▸ ${track.label} (${rowCount} of ${depth} levels)` : `▾ ${track.label}`);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number[]} range
 */
export function createPainter(context, width, [from, to]) {
  const scale = width / (to - from);
  const colours = Object.fromEntries(['text', 'line', 'running', 'overhead']
    .map((name) => [name, themeColour(name)]));
  /** @param {number} value */
  const xOf = (value) => Math.min(Math.max((value - from) * scale, -4), width + 4);

  /** @type {(call: Call, y: number, lineWidth: number) => void} */
  function outline(call, y, lineWidth) {
    const left = xOf(call.left);
    context.lineWidth = lineWidth;
    context.strokeStyle = colours.text;
    context.strokeRect(left + 0.5, y + 0.5, Math.max(xOf(call.right) - left - 1.5, 0.5),
      TRACK_ROW - 2);
  }

  /** @type {(call: Call, y: number) => void} */
  function paintCall(call, y) {
    const left = xOf(call.left);
    const length = xOf(call.right) - left;
    context.fillStyle = functionColour(call.id);
    context.fillRect(left, y, length > 3 ? length - 1 : Math.max(length, 1), TRACK_ROW - 1);
    if (selection.functions.includes(call.id)) outline(call, y, 1);
    if (length < 30) return;
    const x = Math.max(left, 0) + 4;
    context.fillStyle = '#111';
    context.fillText(fitName(context, call.id, left + length - x - 3), x,
      y + TRACK_ROW / 2);
  }

  /** @type {(row: Call[], y: number) => void} */
  function paintRow(row, y) {
    const wanted = selection.matches || new Set(selection.functions);
    const first = firstEndingAfter(row, from);
    // One call to a pixel is enough.
    for (let i = first; i < row.length && row[i].left < to;) {
      paintCall(row[i], y);
      i = Math.max(i + 1, firstEndingAfter(row, row[i].left + 1 / scale));
    }
    for (let i = first, last = -Infinity; wanted.size && i < row.length && row[i].left < to; i++) {
      if (!wanted.has(row[i].id) || row[i].right < last + 1 / scale) continue;
      paintCall(row[i], y);
      last = row[i].right;
    }
  }

  /** @param {import('./tracks.js').Stall[]} stalls */
  function shareByPixel(stalls) {
    const shares = new Float32Array(Math.ceil(width));
    for (const { start, end, time } of stalls) {
      const [left, right] = [xOf(start), xOf(end)];
      const share = end > start ? Math.min(time / (end - start), 1) : 0;
      for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, width); x++) {
        shares[x] += share * (Math.min(right, x + 1) - Math.max(left, x));
      }
    }
    return shares;
  }

  /** @type {(track: Track, y: number) => void} a thick bar while it runs, a thin one while not */
  function paintState({ rows, waits, overheads }, y) {
    if (!rows.length) return;
    const [start, end] = [rows[0][0].left, rows[0][rows[0].length - 1].right].map(xOf);
    const [idle, overhead] = [waits, overheads].map(shareByPixel);
    for (let x = Math.max(Math.floor(start), 0); x < Math.min(end, width); x++) {
      const height = 1 + (STATE_HEIGHT - 1) * Math.max(1 - idle[x], 0);
      context.fillStyle = colours.running;
      context.fillRect(x, y + STATE_HEIGHT - height, 1, height);
      context.fillStyle = colours.overhead;
      context.fillRect(x, y + STATE_HEIGHT - height, 1,
        Math.min(STATE_HEIGHT * overhead[x], height));
    }
  }

  /** @type {(placed: Placed, y: number) => void} */
  function paintMarks(placed, y) {
    const { track, top, bottom } = placed;
    let free = context.measureText(trackHeading(placed)).width + 16;
    for (const { at, text } of track.marks) {
      if (at < from || at > to) continue;
      const x = Math.round(xOf(at));
      context.fillStyle = colours.text;
      context.globalAlpha = 0.45;
      context.fillRect(x, y + 20, 1, bottom - top - 20 - TRACK_GAP);
      context.globalAlpha = 1;
      context.fill(new Path2D(`M${x - 4},${y + 16}h9l-4.5,7z`));
      const label = fitText(context, text, 160);
      const room = context.measureText(label).width;
      const left = Math.min(x - 4, width - room - 2);
      if (left < free) continue;
      context.fillText(label, left, y + 9);
      free = left + room + 10;
    }
  }

  return {
    outline,
    /** @type {(placed: Placed, scroll: number, height: number, isTimed: boolean) => void} */
    paintTrack(placed, scroll, height, isTimed) {
      const { track, top, rowCount } = placed;
      const y = top - scroll;
      const first = Math.max(Math.floor((-y - TRACK_HEAD) / TRACK_ROW), 0);
      const end = Math.min(Math.ceil((height - y) / TRACK_ROW), rowCount);
      for (let depth = first; depth < end; depth++) {
        paintRow(track.rows[depth], y + TRACK_HEAD + depth * TRACK_ROW);
      }
      context.fillStyle = colours.line;
      context.fillRect(0, y, width, 1);
      context.fillStyle = colours.text;
      context.fillText(trackHeading(placed), 6, y + 10);
      if (isTimed) paintState(track, y + TRACK_HEAD - STATE_HEIGHT - 2);
      paintMarks(placed, y);
    },
  };
}
