// SPDX-License-Identifier: MIT
// Where lanes lie in a chart, and how they are drawn.
import { RULER_HEIGHT } from './canvas.js';
import { functionColour, themeColour } from './colours.js';
import { firstIndex } from './data.js';
import { fitText, shortName } from './labels.js';
import { selection } from './selection.js';

export const LANE_ROW = 17;
export const LANE_HEAD = 30;
const LANE_GAP = 8;
const STATE_HEIGHT = 7;
const LEAST_ROWS = 5;
const MANY_LANES = 8;

/** @typedef {import('./lanes.js').Lane} Lane */
/** @typedef {import('./lanes.js').Call} Call */
/** @typedef {{lane: Lane, top: number, bottom: number, rowCount: number, depth: number}} Placed */

/** @type {(row: Call[], value: number) => number} */
export const firstEndingAfter = (row, value) => firstIndex(row.length, (i) => row[i].right > value);

/** @type {(lane: Lane, range: number[]) => number} */
const depthIn = ({ rows }, [from, to]) => firstIndex(rows.length, (depth) => {
  const call = rows[depth][firstEndingAfter(rows[depth], from)];
  return !call || call.left >= to;
});

/**
 * Threads share the height, so that a deep one does not push the others out of sight.
 * Nor do many that have nothing in the range: they get no height.
 * @param {Lane[]} lanes
 * @param {Map<string, boolean>} opened by label: in full, or not at all
 * @param {number[]} range
 * @param {number} height
 * @returns {Placed[]}
 */
export function placeLanes(lanes, opened, range, height) {
  const depths = lanes.map((lane) => depthIn(lane, range));
  const isShown = lanes.map(({ marks }, i) => lanes.length <= MANY_LANES || depths[i] > 0 ||
    marks.some(({ at }) => at >= range[0] && at <= range[1]));
  const heads = isShown.filter(Boolean).length * (LANE_HEAD + LANE_GAP);
  const room = (height - RULER_HEIGHT - heads) / LANE_ROW;
  const share = lanes.length === 1 ? Infinity : LEAST_ROWS + firstIndex(height, (more) =>
    depths.reduce((sum, depth) => sum + Math.min(depth, LEAST_ROWS + more + 1), 0) > room);
  let bottom = RULER_HEIGHT;
  return lanes.map((lane, i) => {
    const most = opened.get(lane.label) ? Infinity : opened.has(lane.label) ? 0 : share;
    const [top, rowCount] = [bottom, Math.min(depths[i], most)];
    if (isShown[i]) bottom += LANE_HEAD + rowCount * LANE_ROW + LANE_GAP;
    return { lane, top, bottom, rowCount, depth: depths[i] };
  });
}

/** @param {Placed} placed */
const laneHeading = ({ lane, rowCount, depth }) => (rowCount < depth ?
  `▸ ${lane.label} (${rowCount} of ${depth} levels)` : `▾ ${lane.label}`);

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
      LANE_ROW - 2);
  }

  /** @type {(call: Call, y: number) => void} */
  function paintCall(call, y) {
    const left = xOf(call.left);
    const length = xOf(call.right) - left;
    context.fillStyle = functionColour(call.id);
    context.fillRect(left, y, length > 3 ? length - 1 : Math.max(length, 1), LANE_ROW - 1);
    if (selection.functions.includes(call.id)) outline(call, y, 1);
    if (length < 30) return;
    const x = Math.max(left, 0) + 4;
    context.fillStyle = '#111';
    context.fillText(fitText(context, shortName(call.id), left + length - x - 3), x,
      y + LANE_ROW / 2);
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

  /** @param {import('./lanes.js').Lapse[]} lapses */
  function shareByPixel(lapses) {
    const shares = new Float32Array(Math.ceil(width));
    for (const { start, end, time } of lapses) {
      const [left, right] = [xOf(start), xOf(end)];
      const share = end > start ? Math.min(time / (end - start), 1) : 0;
      for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, width); x++) {
        shares[x] += share * (Math.min(right, x + 1) - Math.max(left, x));
      }
    }
    return shares;
  }

  /** @type {(lane: Lane, y: number) => void} a thick bar while it runs, a thin one while not */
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
    const { lane, top, bottom } = placed;
    let free = context.measureText(laneHeading(placed)).width + 16;
    for (const { at, text } of lane.marks) {
      if (at < from || at > to) continue;
      const x = Math.round(xOf(at));
      context.fillStyle = colours.text;
      context.globalAlpha = 0.45;
      context.fillRect(x, y + 20, 1, bottom - top - 20 - LANE_GAP);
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
    paintLane(placed, scroll, height, isTimed) {
      const { lane, top, rowCount } = placed;
      const y = top - scroll;
      const first = Math.max(Math.floor((-y - LANE_HEAD) / LANE_ROW), 0);
      const end = Math.min(Math.ceil((height - y) / LANE_ROW), rowCount);
      for (let depth = first; depth < end; depth++) {
        paintRow(lane.rows[depth], y + LANE_HEAD + depth * LANE_ROW);
      }
      context.fillStyle = colours.line;
      context.fillRect(0, y, width, 1);
      context.fillStyle = colours.text;
      context.fillText(laneHeading(placed), 6, y + 10);
      if (isTimed) paintState(lane, y + LANE_HEAD - STATE_HEIGHT - 2);
      paintMarks(placed, y);
    },
  };
}
