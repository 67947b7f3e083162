// SPDX-License-Identifier: MIT
// Drawing at the screen's resolution, and the ruler that charts share.
import { themeColour } from './colours.js';
import { momentText } from './units.js';

export const RULER_HEIGHT = 20;

/**
 * Empties the canvas and gives it its size.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function startDrawing(canvas, width, height) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.height = `${height}px`;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

/**
 * Where in the range the pointer is.
 * @param {Element} element
 * @param {MouseEvent} event
 * @param {number[]} range
 */
export function valueAt(element, event, [from, to]) {
  const { left, width } = element.getBoundingClientRect();
  return from + (to - from) * Math.min(Math.max((event.x - left) / width, 0), 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number[]} range
 * @param {(value: number, step: number, largest: number) => string} [label]
 */
export function drawRuler(context, width, [from, to], label = momentText) {
  const least = Math.max((to - from) * 110 / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
  context.fillStyle = themeColour('surface');
  context.fillRect(0, 0, width, RULER_HEIGHT);
  context.fillStyle = themeColour('faint');
  for (let i = 0; i < width; i++) {
    const value = (Math.ceil(from / step) + i) * step;
    const x = Math.round((value - from) / (to - from) * width);
    if (!(x < width)) break;
    const text = label(value, step, to);
    context.fillRect(x, 4, 1, RULER_HEIGHT - 4);
    if (x + 4 + context.measureText(text).width < width) context.fillText(text, x + 4, 11);
  }
}
