// SPDX-License-Identifier: MIT
// Names for places with little room.  Tips and the side panel have them in full.
import { functions } from './data.js';

const LONG_NAME = 60;

/** @param {number} id */
export const shortName = (id) => functions.shortName[id] || functions.name[id];

const shortByFull = new Map(functions.name.map((name, id) => [name, shortName(id)]));

/**
 * For tables, where a class's template arguments would push the function's own name out of sight.
 * @param {string} name
 */
export const tableName = (name) => (name.length > LONG_NAME && shortByFull.get(name)) || name;

/**
 * @param {CanvasRenderingContext2D} context with the font
 * @param {string} text
 * @param {number} room in pixels
 * @param {boolean} [keepsEnd]
 */
export function fitText(context, text, room, keepsEnd) {
  const letters = [...text];
  /** @param {number} length */
  const cut = (length) => (length === letters.length ? text : keepsEnd ?
    `…${letters.slice(-length).join('')}` : `${letters.slice(0, length).join('')}…`);
  let length = Math.min(letters.length, Math.ceil(room / 3));
  for (let needed; length > 1 && (needed = context.measureText(cut(length)).width) > room;) {
    length = Math.max(Math.min(length - 1, Math.ceil(length * room / needed)), 1);
  }
  return cut(length);
}

/**
 * A name that must be cut loses its marks, such as the module, and then its start.
 * @param {CanvasRenderingContext2D} context with the font
 * @param {number} id
 * @param {number} room in pixels
 */
export function fitName(context, id, room) {
  const name = shortName(id);
  if (fitText(context, name, room) === name) return name;
  return fitText(context, name.replace(/( \([^()]*\))+$/, ''), room, true);
}

/** @type {Map<string, string>} */
export const PLACEHOLDER_HELP = new Map([
  ['<profiler>', 'The cost of counting and tracing. It is charged to no function.'],
  ['<unsampled>', 'CPU time that the process used, and no sample saw.'],
  ['<stack cut>', 'Stands for the callers of stacks that were too deep, switched, or in code ' +
    'without unwind tables.'],
  ['<callers left out>', 'Stands for the callers of rare stacks, for which the page has no room.'],
  ['<libraries>', 'Time outside the executable, of which gmon.out has no detail.'],
]);
