// SPDX-License-Identifier: MIT
// Functions against slices of time, coloured by their share of each slice.
import { addBrush } from './brush.js';
import { RULER_HEIGHT, drawRuler, startDrawing, valueAt } from './canvas.js';
import { heatColour } from './colours.js';
import { NO_RECORD, clamp, functions, profile, shownFunctions } from './data.js';
import { choice, fill, html, onKeys } from './dom.js';
import { figures } from './figures.js';
import { NO_TIMES, hasTimeAxis, placedSeries, sliceSamples, visibleRange } from './samples.js';
import { choosing, select, selection, setting } from './selection.js';
import { isOutermostCall, stackCount, stacks } from './stacks.js';
import { nameCell } from './table.js';
import { addTips } from './tooltip.js';
import { countText, durationText, percentText, quantityText, rangeText } from './units.js';

const DENSITY_ROW = 20;
const MOST_DENSITY_ROWS = 100;
const SAMPLES_PER_SLICE = 16;

const countsCallees = () => setting('share') === 'total';

/** @param {number} width in pixels */
function measureDensity(width) {
  const { self, total, inFocus } = figures();
  const times = countsCallees() ? total : self;
  const active = shownFunctions.filter((id) => times[id] > 0 &&
    (!selection.matches || selection.matches.has(id))).sort((a, b) => times[b] - times[a]);
  const ids = active.filter((id, rank) =>
    rank < MOST_DENSITY_ROWS || selection.functions.includes(id));
  const range = visibleRange();
  const weight = placedSeries[selection.clock].reduce((most, each) =>
    Math.max(most, each.weight), 1);
  const count = Math.floor(clamp((range[1] - range[0]) / weight / SAMPLES_PER_SLICE, 1, width / 5));
  const rows = new Map(ids.map((id) => [id, new Float64Array(count)]));
  const whole = new Float64Array(count);
  // From each stack, the nearest one that counts toward a row.
  const counted = new Int32Array(stackCount);
  for (let stack = 1; stack < stackCount; stack++) {
    const counts = rows.has(stacks.function[stack]) && (!countsCallees() || isOutermostCall[stack]);
    counted[stack] = counts ? stack : countsCallees() ? counted[stacks.parent[stack]] : 0;
  }
  const bucketStacks = profile[selection.clock].stack;
  const climbs = countsCallees();
  sliceSamples(selection.clock, range, count, (bucket, slice, time) => {
    if (!inFocus[bucketStacks[bucket]]) return;
    whole[slice] += time;
    for (let at = counted[bucketStacks[bucket]]; at; at = climbs ? counted[stacks.parent[at]] : 0) {
      /** @type {Float64Array} */ (rows.get(stacks.function[at]))[slice] += time;
    }
  });
  return { ids, cells: [...rows.values()], whole, activeCount: active.length };
}

/**
 * The share that gets the strongest colour.  Unless it is set, few cells exceed it,
 * but for the profiler's, which would leave the program's all pale.
 * @param {ReturnType<typeof measureDensity>} density
 */
function fullPercent({ ids, cells, whole }) {
  const rows = cells.filter((_, rank) => functions.name[ids[rank]] !== '<profiler>');
  const shares = Float64Array.from(rows.flatMap((row) =>
    [...row].map((time, slice) => time / whole[slice]).filter((share) => share > 0))).sort();
  const fitting = 5 * Math.ceil(20 * (shares[Math.floor(0.98 * shares.length)] || 1));
  return clamp(Number(setting('scale')) || fitting, 1, 100);
}

/** @returns {import('./data.js').Panel} */
function createDensity() {
  const [canvas, rulerCanvas] = [html('canvas'), html('canvas')];
  const map = html('div', { class: 'map' }, canvas);
  const names = html('div', { class: 'names' });
  const status = html('span', { class: 'status' });
  const ramp = html('span', { class: 'legend' });
  const share = choice('Share', { self: 'Self', total: 'With callees' },
    (value) => select({ share: value }));
  /** @type {HTMLInputElement} */
  const scale = html('input', {
    id: 'scale', type: 'range', min: 1, max: 100,
    input: () => select({ scale: scale.value }, true),
  });
  let density = measureDensity(5);

  /** @type {(step: number) => (event: Event) => void} */
  const walk = (step) => ({ target }) => {
    const next = names.children[[...names.children].findIndex((name) => name === target) + step];
    if (next instanceof HTMLElement) next.focus();
  };
  onKeys(names, { ArrowDown: walk(1), ArrowUp: walk(-1) });

  /** @param {MouseEvent} event */
  const rowAt = (event) => Math.floor((event.y - map.getBoundingClientRect().top) / DENSITY_ROW);
  addBrush(map, visibleRange, (event) => {
    if (rowAt(event) < density.ids.length) select(choosing(density.ids[rowAt(event)], event));
  });
  addTips(map, (event) => {
    const { ids, cells, whole } = density;
    const slice = Math.floor(valueAt(map, event, [0, whole.length - 1e-6]));
    const [from, to] = visibleRange();
    const length = (to - from) / whole.length;
    const row = cells[rowAt(event)];
    return !row ? null : {
      title: functions.name[ids[rowAt(event)]],
      pairs: [
        ['Share of the slice', percentText(row[slice], whole[slice])],
        ['Time', durationText(row[slice])],
        ['Slice', rangeText(from + slice * length, from + (slice + 1) * length)],
      ],
    };
  });

  /** @type {(width: number, full: number) => void} */
  function paint(width, full) {
    const { cells, whole } = density;
    const context = startDrawing(canvas, width, cells.length * DENSITY_ROW);
    const palette = Array.from({ length: 101 }, (_, level) => heatColour(level / 100));
    cells.forEach((row, rank) => row.forEach((time, slice) => {
      if (!time) return;
      const [left, right] = [slice, slice + 1].map((at) => Math.round(at * width / row.length));
      context.fillStyle = palette[Math.min(Math.round(1e4 * time / whole[slice] / full), 100)];
      context.fillRect(left, rank * DENSITY_ROW, right - left, DENSITY_ROW - 1);
    }));
    drawRuler(startDrawing(rulerCanvas, width, RULER_HEIGHT), width, visibleRange());
  }

  return {
    element: html('div', { class: 'framed' },
      html('div', { class: 'controls' }, share.element, html('label', {}, 'Scale', scale), ramp,
        status),
      html('div', { class: 'scroller' }, html('div', { class: 'density' },
        html('div', { class: 'head' }), html('div', { class: 'head' }, rulerCanvas), names, map))),
    update() {
      const width = map.clientWidth;
      density = measureDensity(width);
      const { ids, whole, activeCount } = density;
      const [from, to] = visibleRange();
      const full = fullPercent(density);
      share.show(countsCallees() ? 'total' : 'self');
      scale.value = String(full);
      status.textContent = `${countText(ids.length)} of ${quantityText(activeCount, 'function')}` +
        `, in slices of ${durationText((to - from) / whole.length)}. Drag to choose a range.`;
      fill(ramp, ['0', html('i', {
        class: 'ramp',
        style: `background:linear-gradient(90deg,${[0, 0.25, 0.5, 0.75, 1].map(heatColour)})`,
      }), `${full}%`]);
      fill(names, ids.map((id, rank) => html('button', {
        type: 'button',
        tabindex: rank ? -1 : 0,
        'data-key': id,
        'aria-current': selection.functions.includes(id) && 'true',
        click: (event) => select(choosing(id, event)),
      }, nameCell(id))));
      paint(width, full);
    },
  };
}

/** @type {import('./data.js').View} */
export const densityView = {
  name: 'density',
  title: 'Execution density',
  obstacle: hasTimeAxis ? null : profile.threads.length ? NO_TIMES : NO_RECORD,
  create: createDensity,
};
