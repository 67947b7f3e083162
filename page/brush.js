// SPDX-License-Identifier: MIT
// Choosing a range of time by dragging, and moving one by keys.
import { valueAt } from './canvas.js';
import { html, onDrag } from './dom.js';
import { selectRange } from './samples.js';

/**
 * @param {HTMLElement} shade
 * @param {number[]|null} range that it is to cover
 * @param {number[]} bounds of its parent
 */
export function placeShade(shade, range, [from, to]) {
  shade.hidden = !range;
  if (!range) return;
  const [left, right] = range.map((value) =>
    100 * Math.min(Math.max((value - from) / (to - from), 0), 1));
  shade.style.left = `${left}%`;
  shade.style.width = `${right - left}%`;
}

/**
 * @param {HTMLElement} area
 * @param {() => number[]} bounds of its width
 * @param {(event: PointerEvent) => void} click
 * @returns {HTMLElement} the shade that shows the drag
 */
export function addBrush(area, bounds, click) {
  const shade = area.appendChild(html('div', { class: 'shade', hidden: true }));
  /** @type {(...ends: PointerEvent[]) => number[]} */
  const between = (...ends) => ends.map((end) => valueAt(area, end, bounds()))
    .sort((a, b) => a - b);
  onDrag(area, {
    move: (start, now) => placeShade(shade, between(start, now), bounds()),
    end(start, now) {
      shade.hidden = true;
      selectRange(between(start, now));
    },
    click,
  });
  return shade;
}

/**
 * @param {number[]} range
 * @param {number} factor
 * @param {number} [fixed] the value that stays in its place
 */
export const scaledRange = ([from, to], factor, fixed = (from + to) / 2) =>
  [fixed + (from - fixed) * factor, fixed + (to - fixed) * factor];

/** @type {(range: number[], share: number) => number[]} */
export const shiftedRange = ([from, to], share) =>
  [from + (to - from) * share, to + (to - from) * share];

/**
 * @param {() => number[]} range
 * @param {(range: number[], isGradual: boolean) => void} move
 * @returns {Record<string, () => void>} for onKeys
 */
export function rangeKeys(range, move) {
  const zoomIn = () => move(scaledRange(range(), 0.5), true);
  return {
    '+': zoomIn,
    '=': zoomIn,
    '-': () => move(scaledRange(range(), 2), true),
    ArrowLeft: () => move(shiftedRange(range(), -0.2), true),
    ArrowRight: () => move(shiftedRange(range(), 0.2), true),
  };
}
