// SPDX-License-Identifier: MIT
// Orange stands against blue, and scales run from light to dark, so no meaning rests on
// telling red from green.
import { functions } from './data.js';
import { html, swatch } from './dom.js';
import { selection } from './selection.js';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export const isDark = () => document.documentElement.dataset.theme === 'dark';

/** @param {string} theme empty for the system's */
export function applyTheme(theme) {
  const wantsDark = theme ? theme === 'dark' : darkScheme.matches;
  document.documentElement.dataset.theme = wantsDark ? 'dark' : 'light';
}

/** @param {() => void} listener */
export const onSystemTheme = (listener) => darkScheme.addEventListener('change', listener);

/** @param {string} name of a variable of the style sheet */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @type {(kind: string, shade: number, tint: number) => string} both from 0 to 1 */
function kindColour(kind, shade, tint) {
  const lightness = (isDark() ? 56 : 66) + 14 * shade;
  if (kind === 'own') return `hsl(${22 + 24 * tint}, ${isDark() ? 72 : 90}%, ${lightness}%)`;
  if (kind === 'library') return `hsl(${198 + 18 * tint}, 62%, ${lightness + 4}%)`;
  return `hsl(220, 6%, ${lightness + 4}%)`;
}

const nameHashes = functions.name.map((name) => {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x9e3779b1);
  return hash >>> 16;
});

/** @param {number} id */
export const ownColour = (id) =>
  kindColour(functions.kind[id], (nameHashes[id] & 255) / 255, (nameHashes[id] >> 8) / 255);

/** @param {number} id faded if the search does not match it */
export function functionColour(id) {
  if (!selection.matches || selection.matches.has(id)) return ownColour(id);
  return isDark() ? '#858b96' : '#e4e6ea';
}

/** @param {...import('./dom.js').Child} more */
export const kindLegend = (...more) => html('span', { class: 'legend' },
  swatch(kindColour('own', 0.4, 0.4), 'your code'),
  swatch(kindColour('library', 0.4, 0.4), 'libraries'),
  swatch(kindColour('other', 0.4, 0.4), 'other'), ...more);

const HEAT = {
  light: [[255, 249, 232], [254, 224, 160], [251, 171, 84], [221, 96, 32], [122, 36, 10]],
  dark: [[42, 40, 58], [96, 48, 110], [186, 66, 88], [243, 140, 52], [252, 236, 150]],
};

/** @param {number} level from 0 to 1 */
export function heatColour(level) {
  const stops = HEAT[isDark() ? 'dark' : 'light'];
  const position = Math.min(level, 1) * (stops.length - 1);
  const low = Math.min(Math.floor(position), stops.length - 2);
  return `rgb(${stops[low].map((value, channel) =>
    Math.round(value + (stops[low + 1][channel] - value) * (position - low)))})`;
}

/** @param {number} level */
export const inkOnHeat = (level) => (level > (isDark() ? 0.6 : 0.8) === isDark() ? '#111' : '#fff');
