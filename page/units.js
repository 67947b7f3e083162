// SPDX-License-Identifier: MIT
// Numbers as text.

/** @type {[number, string][]} */
const TIME_UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];

/** @param {number} ns */
const unitFor = (ns) => TIME_UNITS.find(([size]) => Math.abs(ns) >= size * 0.9995) || [1, 'ns'];

/** @param {number} ns to three digits */
export function durationText(ns) {
  if (!ns) return '0';
  const [size, unit] = unitFor(ns);
  const value = Math.abs(ns / size);
  return `${(ns / size).toFixed(value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${unit}`;
}

/**
 * @param {number} ns since the start of the run
 * @param {number} step the difference that must show
 * @param {number} [largest] of the moments that are to have one unit
 */
export function momentText(ns, step, largest = ns) {
  const [size, unit] = unitFor(Math.max(largest, step));
  const decimals = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return `${(ns / size).toFixed(Math.max(decimals, 0))} ${unit}`;
}

/** @type {(from: number, to: number) => string} */
export const rangeText = (from, to) =>
  `${momentText(from, (to - from) / 100, to)} to ${momentText(to, (to - from) / 100)}`;

const wholeNumbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

/** @param {number} count NaN if it is not known */
export function countText(count) {
  if (Number.isNaN(count)) return '';
  return (Math.abs(count) > Number.MAX_SAFE_INTEGER ? '≈' : '') + wholeNumbers.format(count);
}

/** @type {(count: number, noun: string) => string} */
export const quantityText = (count, noun) =>
  `${countText(count)} ${noun}${Math.round(count) === 1 ? '' : 's'}`;

/** @type {(part: number, whole: number) => string} */
export function percentText(part, whole) {
  const percent = whole > 0 ? 100 * part / whole : 0;
  return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

/** @type {(part: number, whole: number) => string} */
export const shareText = (part, whole) => `${durationText(part)} (${percentText(part, whole)})`;
